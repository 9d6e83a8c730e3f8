"""MACs and authenticated ciphers.

They differ too much for one fixed order of steps, so the author writes the driver: a Python function that
pads and cuts bytes, and has every computation done by `run(routine, array=contents, ...)`.
"""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from reproduce.errors import InputError
from reproduce.tracing import CipherError, Host, Memory, word
from reproduce.tracing.reach import defined_at

from . import checks
from .algorithm import Algorithm, Options, Plan, Sizes, sample
from .arguments import Argument, Arguments, Runner, declared, routine
from .modes import Function

Arrays = Arguments | Callable[[int], Arguments]  # or a function of the key's bits
Steps = Sequence[Function]


def compare_tags(difference: Memory, computed: Memory, received: Memory) -> None:
    bits = word(0)
    for j in range(len(computed)):
        bits |= computed[j] ^ received[j]
    difference[0] = bits


class _Authenticated(Algorithm):
    def __init__(self, name: str, routines: Steps, arrays: Arrays, key_bits: Any) -> None:
        super().__init__(name)
        self.key_bits = () if key_bits is None else checks.key_sizes(key_bits, 8)
        self._routines, sizes = _named("routines", routines), self.key_bits or (0,)
        self._arrays = {bits: declared(arrays(bits) if callable(arrays) else arrays) for bits in sizes}
        self.block_bytes = self._block_bytes(routines[-1])

    def _block_bytes(self, main: Function) -> int:
        arrays = self._arrays[self._key_size(None)]
        for name in inspect.signature(main).parameters:
            if name in arrays and arrays[name].stream:
                return arrays[name].length * arrays[name].bits // 8
        raise CipherError(defined_at(main), "the last routine works on the data, so it must take a stream.")

    def _input(self, inputs: dict[str, Any], name: str, size: int) -> bytes:
        return checks.octets(f"the {name} of {self.name}", inputs.get(name), [size]) if size else b""


class MAC(_Authenticated):
    """A message authentication code.

    `driver(run, key, data)` returns the tag. `routines` lists the functions that it runs, and ends with the
    one that takes the data. `arrays` has an Argument for each of their parameters. With `key_bits=None`
    it is a hash of any build, whose driver gets an empty key.
    """

    _options, _nature = ("key_bits",), "is a MAC"

    def __init__(
        self, name: str, driver: Function, routines: Steps, arrays: Arrays, *, key_bits: Sizes | None = 128
    ) -> None:
        super().__init__(name, routines, arrays, key_bits)
        self._driver = checks.function("driver", driver, "run", "key", "data")

    def digest(self, data: bytes, key: bytes | None = None, **others: None) -> bytes:
        """The tag, computed natively."""
        return self._native(Options(), key=key, data=data, **others)

    def _plan(self, options: Options) -> Plan:
        bits, size = self._key_size(options.key_bits), self.block_bytes
        routines = {function.__name__: routine(function, self._arrays[bits]) for function in self._routines}

        def driver(host: Host, **inputs: Any) -> bytes:
            checks.only(self.name, inputs, ["key", "data"] if bits else ["data"])
            key, data = self._input(inputs, "key", bits // 8), checks.octets("data", inputs.get("data"))
            tag = self._driver(Runner(host, routines, self._arrays[bits]), key, data)
            return checks.octets("the tag that the driver returns", tag)

        inputs = partial(sample, {"key": bits // 8}, size)
        return Plan(self.name, routines, driver, inputs, size, description=_described(self._driver))


class AEAD(_Authenticated):
    """An authenticated cipher with associated data. The arguments are those of MAC, but for the drivers.

    `encrypt(run, key, nonce, associated, data)` returns the ciphertext and the tag. `decrypt` takes the
    received tag as well, and returns the plaintext and the tag that it computes; this class compares them.
    `decrypt_routines` takes the place of `routines` where decryption runs others.
    """

    _options, _nature = ("key_bits", "decrypt"), "is an authenticated cipher"

    def __init__(
        self,
        name: str,
        encrypt: Function,
        decrypt: Function,
        routines: Steps,
        arrays: Arrays,
        *,
        key_bits: Sizes = 128,
        nonce_bits: int = 128,
        tag_bits: int = 128,
        decrypt_routines: Steps | None = None,
    ) -> None:
        super().__init__(name, routines, arrays, key_bits)
        parameters = "run", "key", "nonce", "associated", "data"
        self._encrypt = checks.function("encrypt", encrypt, *parameters)
        self._decrypt = checks.function("decrypt", decrypt, *parameters, "tag")
        self._decrypt_routines = compare_tags, *_named("decrypt_routines", decrypt_routines or routines)
        self._nonce_bytes = checks.choice("nonce_bits", nonce_bits, range(8, 2049, 8)) // 8
        self._tag_bytes = checks.choice("tag_bits", tag_bits, range(8, 2049, 8)) // 8

    def encrypt(
        self, key: bytes, data: bytes, nonce: bytes | None = None, associated: bytes = b"", **others: None
    ) -> bytes:
        """The ciphertext followed by the tag, computed natively."""
        return self._native(Options(), key=key, data=data, nonce=nonce, associated=associated, **others)

    def decrypt(
        self, key: bytes, data: bytes, nonce: bytes | None = None, associated: bytes = b"", **others: None
    ) -> bytes:
        """Undo `encrypt`. Raises ValueError if the tag is wrong."""
        options = Options(decrypt=True)
        return self._native(options, key=key, data=data, nonce=nonce, associated=associated, **others)

    def _comparison(self) -> Arguments:
        """The arrays of `compare_tags`."""
        width = 1 if self._tag_bytes % 4 else 4
        tag = partial(Argument, self._tag_bytes // width, 8 * width, "in")
        return {
            "difference": Argument(1, 32, "out", "0 if the tags agree; if not, discard the output"),
            "computed": tag("the bytes of the tag that decryption gave"),
            "received": tag("the bytes of the tag that came with the ciphertext"),
        }

    def _plan(self, options: Options) -> Plan:
        bits, comparison = self._key_size(options.key_bits), self._comparison()
        listed, arrays = self._decrypt_routines if options.decrypt else self._routines, self._arrays[bits]
        routines = {f.__name__: routine(f, comparison if f is compare_tags else arrays) for f in listed}
        size, appended = self._block_bytes(listed[-1]), self._tag_bytes * options.decrypt

        def driver(host: Host, **inputs: Any) -> bytes:
            checks.only(self.name, inputs, ["key", "data", "nonce", "associated"])
            key = self._input(inputs, "key", bits // 8)
            nonce = self._input(inputs, "nonce", self._nonce_bytes)
            header = inputs.get("associated")
            given = key, nonce, b"" if header is None else checks.octets("associated", header)
            run, data = Runner(host, routines, arrays), checks.octets("data", inputs.get("data"))
            if not options.decrypt:
                return b"".join(self._text_and_tag(self._encrypt, run, *given, data))
            if len(data) < appended:
                raise InputError(f"data must end with a tag of {appended} bytes, but has only {len(data)}")
            text, tag = self._text_and_tag(self._decrypt, run, *given, data[:-appended], data[-appended:])
            if any(Runner(host, routines, comparison)(compare_tags, computed=tag, received=data[-appended:])):
                raise InputError("the tag is wrong: the key, nonce, associated data or ciphertext is another")
            return text

        def inputs(length: int) -> dict[str, Any]:
            made = sample({"key": bits // 8, "nonce": self._nonce_bytes}, size, length)
            return made | {"data": self.encrypt(**made)} if options.decrypt else made

        described = _described(self._decrypt if options.decrypt else self._encrypt)
        plan = Plan(self.name, routines, driver, inputs, size, 1, described, ("data", "associated"))
        return replace(plan, message_bytes=lambda given: len(given["data"]) - appended)

    def _text_and_tag(self, driver: Function, *arguments: Any) -> tuple[bytes, bytes]:
        match driver(*arguments):
            case (bytes() | bytearray() as text, bytes() | bytearray() as tag) if len(tag) == self._tag_bytes:
                return bytes(text), bytes(tag)
        sentence = f"this must return its output and a tag of {self._tag_bytes} bytes."
        raise CipherError(defined_at(driver), sentence)


def _named(what: str, given: Any) -> tuple[Function, ...]:
    """The value, if it is a list of functions whose names can label machine code."""
    names = [getattr(f, "__name__", "") for f in given if callable(f)] if isinstance(given, Sequence) else []
    labels = {name for name in names if name.isascii() and name.isidentifier()} - {compare_tags.__name__}
    if not labels or len(labels) != len(given):
        raise InputError(f"{what} must list functions with distinct ASCII names, none of them compare_tags")
    return tuple(given)


def _described(driver: Function) -> str:
    calls = f"The driver at {defined_at(driver)} shows the calls, in Python."
    return f"{inspect.getdoc(driver) or ''} {calls} Arrays start as zeros, and hold bytes lowest first."
