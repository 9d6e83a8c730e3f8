"""What every kind of algorithm is made of: routines over arrays, and a driver that calls them."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproduce.errors import InputError
from reproduce.tracing import Array, Host, NativeHost, Trace, functions

from . import checks
from .modes import Function

Words = NDArray[Any]
Sizes = int | Iterable[int]
Routines = Mapping[str, tuple[Function, Sequence[Array]]]  # each function and its arguments, by name


class Options(NamedTuple):
    """The arguments of `Algorithm.trace`."""

    key_bits: int | None = None
    mode: str | None = None
    decrypt: bool = False
    interleave: int = 1
    setup: bool = False
    verify: bool = False


@dataclass(frozen=True)
class Plan:
    """An algorithm with its options chosen. The fields are those of a Trace, before tracing."""

    name: str
    routines: Routines
    driver: Callable[..., Any]
    sample: Callable[[int], dict[str, Any]]
    block_bytes: int
    interleave: int = 1
    description: str = ""
    messages: tuple[str, ...] = ("data",)
    message_bytes: Callable[[Mapping[str, Any]], int] = Trace.message_bytes
    natively: Routines = field(default_factory=dict)  # faster forms of some routines, which are not traced

    def host(self) -> NativeHost:
        routines = {**self.routines, **self.natively}
        return NativeHost({name: functions.native(*routine) for name, routine in routines.items()})

    def native(self, **inputs: Any) -> Any:
        return self.driver(self.host(), **inputs)

    def trace(self) -> Trace:
        routines = {name: functions.trace(*routine) for name, routine in self.routines.items()}
        fields: dict[str, Any] = vars(self) | {"routines": routines, "native": self.native}
        del fields["natively"]
        return Trace(**fields)


class Algorithm:
    """The base of all kinds. A kind says which options it has, and makes a Plan for each choice of them."""

    modes: tuple[str, ...] = ()
    key_bits: tuple[int, ...] = ()  # the default first
    block_bytes: int
    _plan: Callable[[Options], Plan]
    _options: tuple[str, ...] = ()  # those that apply; `setup` is always allowed
    _nature: str  # why it has no other options, as in "is a hash"

    def __init__(self, name: str) -> None:
        if not isinstance(name, str) or not name.strip() or not name.isprintable():
            raise InputError(f"the first argument must be a name of one line, not {name!r}")
        self.name = name

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def trace(
        self,
        key_bits: int | None = None,
        mode: str | None = None,
        decrypt: bool = False,
        interleave: int = 1,
        setup: bool = False,
        *,
        verify: bool = False,
    ) -> Trace:
        """The algorithm's operations, for `interleave` blocks at a time, to be compiled for a machine.

        `setup` includes the key schedule, if there is one, and `verify` checks a signature. The defaults are
        ECB, and a key of 128 bits or else the smallest. An option that does not apply raises ValueError.
        """
        for option, switch in ("decrypt", decrypt), ("setup", setup), ("verify", verify):
            checks.choice(option, switch, (False, True))
        options = Options(key_bits, mode, decrypt, interleave, setup, verify)
        for option, value, default in zip(Options._fields, options, Options()):
            if value != default and option not in (*self._options, "setup"):
                raise InputError(f"{self.name} {self._nature}, so leave out {option}")
        return self._plan(options).trace()

    def _key_size(self, bits: int | None) -> int:
        sizes = self.key_bits or (0,)
        return checks.choice(f"key_bits of {self.name}", sizes[0] if bits is None else bits, sorted(sizes))

    def _native(self, options: Options, **inputs: Any) -> Any:
        """Run at full speed, with the size of the key that is given."""
        if self.key_bits:
            sizes = sorted(bits // 8 for bits in self.key_bits)
            key = checks.octets(f"the key of {self.name}", inputs["key"], sizes)
            options = options._replace(key_bits=8 * len(key))
        return self._plan(options).native(**inputs)


def lend(host: Host, array: Words) -> Words:
    """`host.array` for a long array that is new, or only read. Native code needs no copy of that."""
    return array if isinstance(host, NativeHost) else host.array(array)


def to_words(data: bytes, byteorder: str, width: int = 4) -> Words:
    """Bytes as an array of words, which are stored little-endian whatever order they were read in."""
    return np.frombuffer(data, f"{'>' if byteorder == 'big' else '<'}u{width}").astype(f"<u{width}")


def sample(sizes: Mapping[str, int], block_bytes: int, size: int) -> dict[str, Any]:
    """Seeded inputs of these sizes, and `size` bytes of data rounded up to whole blocks."""
    generator, sizes = random.Random(0), {**sizes, "data": size + -size % block_bytes}
    return {name: generator.randbytes(length) for name, length in sizes.items() if length or name == "data"}
