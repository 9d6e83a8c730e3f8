"""Hashes: those that chain a compression function, and sponges."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from reproduce.errors import InputError
from reproduce.tracing import Array, Host, NativeHost

from . import checks, modes
from .algorithm import Algorithm, Options, Plan, Routines, Words, lend, sample, to_words
from .modes import Function

Padding = bytes | Callable[[int], bytes]
MAX_OUTPUT = 1 << 30


class _Unkeyed(Algorithm):
    """A state that starts as constants, and takes in the padded message block by block."""

    _nature = "is a hash"

    def __init__(
        self, name: str, initial: Iterable[int], bits: int, word_bits: int, byteorder: str, padding: Padding
    ) -> None:
        super().__init__(name)
        self._width, self._byteorder = checks.word_bits(word_bits) // 8, checks.byteorder(byteorder)
        self._order = modes.ORDERS[self._byteorder, self._width]
        words = list(initial) if isinstance(initial, Iterable) else []
        fit = all(isinstance(w, int | np.integer) and 0 <= int(w) < 1 << word_bits for w in words)
        if not (fit and 0 < len(words) <= 64):
            raise InputError(f"initial must be 1 to 64 integers, each of at most {word_bits} bits")
        self.block_bytes, self._initial = bits // 8, np.array([*map(int, words)], f"<u{self._width}")
        self._padding = padding if callable(padding) else checks.octets("padding, if no function,", padding)

    def _arrays(self, last: str) -> tuple[Array, Array]:
        """The shapes of the state and of a block. `last` ends the state's description."""
        start = ", ".join(f"{word:#0{2 + 2 * self._width}x}" for word in self._initial.tolist())
        holds = f"at first {start if self._initial.any() else 'zeros'}; {last}"
        state = Array("state", len(self._initial), self._width, "state", description=holds)
        holds = "the message, as bytes in their own order, with its padding"
        return state, Array("src", self.block_bytes // self._width, self._width, "stream", description=holds)

    def _absorbed(self, host: Host, data: bytes, length_field: bytes = b"") -> Words:
        """The state after the message, its padding and the length field."""
        if callable(self._padding):
            tail = checks.octets("what padding() returns", self._padding(len(data))) + length_field
        else:
            zeros = -(len(data) + len(self._padding) + len(length_field)) % self.block_bytes
            tail = self._padding + bytes(zeros) + length_field
        if (total := len(data) + len(tail)) % self.block_bytes:
            raise InputError(f"{len(data)} bytes are padded to {total}, not to blocks of {self.block_bytes}")
        state = host.array(self._initial)
        # Native code reads the whole blocks where they lie. A machine is timed on one call.
        whole = len(data) - len(data) % self.block_bytes if isinstance(host, NativeHost) else 0
        pieces = memoryview(data)[:whole], memoryview(data[whole:] + tail)
        for piece in filter(len, pieces):
            host.call("blocks", state, lend(host, np.frombuffer(piece, state.dtype)))
        return state


class Hash(_Unkeyed):
    """A Merkle-Damgard hash.

    `compress(H, block)` takes two tuples of words, and returns the next H. The first H is `initial`, and the
    last, cut to `digest_bits`, is the digest. The message is followed by `padding`, by zeros, and by its
    length in bits in a field of `length_bits` that ends the block. A function in place of `padding` takes
    the message's length in bytes, and returns all that comes between it and that field.
    """

    def __init__(
        self,
        name: str,
        compress: Function,
        initial: Iterable[int],
        *,
        block_bits: int = 512,
        byteorder: str = "big",
        word_bits: int = 32,
        padding: Padding = b"\x80",
        length_bits: int = 64,
        digest_bits: int | None = None,
    ) -> None:
        block_bits = checks.block_bits(block_bits, word_bits)
        super().__init__(name, initial, block_bits, word_bits, byteorder, padding)
        self._compress = checks.function("compress", compress, "H", "block")
        self._length_bits = checks.choice("length_bits", length_bits, range(0, 513, 8))
        sizes = range(8, 8 * self._initial.nbytes + 1, 8)
        digest_bits = sizes[-1] if digest_bits is None else digest_bits
        self._digest_bytes = checks.choice("digest_bits", digest_bits, sizes) // 8

    def digest(self, data: bytes, **others: None) -> bytes:
        """Hash natively."""
        return self._native(Options(), data=data, **others)

    def _drive(self, host: Host, **inputs: Any) -> bytes:
        checks.only(self.name, inputs, ["data"])
        data = checks.octets("data", inputs.get("data"))
        length = (8 * len(data) % 2**self._length_bits).to_bytes(self._length_bits // 8, self._byteorder)
        state = self._absorbed(host, data, length)
        return to_words(state.tobytes(), self._byteorder, self._width).tobytes()[: self._digest_bytes]

    def _plan(self, options: Options) -> Plan:
        state, src = self._arrays(f"at last the digest, read as {self._byteorder}-endian words")
        checks.returns(self._compress, state.length, state.length, src.length, width=self._width)
        step = modes.chain(self._compress, src.length, self._order, state.length)
        routines = {"blocks": (step, (state, src))}
        return Plan(self.name, routines, self._drive, partial(sample, {}, src.size), src.size)


class Sponge(_Unkeyed):
    """A hash made from a permutation, which `permute(S)` does to the array S in place.

    S starts as `initial`, and its first `rate_bits` take in the message and give out the digest. Without
    `digest_bits`, the caller chooses the output's length. `padding` is as for Hash, with no length field.
    """

    def __init__(
        self,
        name: str,
        permute: Function,
        initial: Iterable[int],
        *,
        rate_bits: int,
        digest_bits: int | None = None,
        byteorder: str = "little",
        word_bits: int = 64,
        padding: Padding = b"\x01",
    ) -> None:
        rate = checks.block_bits(rate_bits, word_bits, "rate_bits")
        super().__init__(name, initial, rate, word_bits, byteorder, padding)
        if self.block_bytes > self._initial.nbytes:
            raise InputError(f"rate_bits must be at most the state's {8 * self._initial.nbytes}, not {rate}")
        self._permute = checks.function("permute", permute, "S")
        self._digest_bytes = None
        if digest_bits is not None:
            self._digest_bytes = checks.choice("digest_bits", digest_bits, range(8, 8193, 8)) // 8

    def digest(self, data: bytes, length: int | None = None, **others: None) -> bytes:
        """Hash natively. `length` is the bytes of output, if the sponge leaves that to its caller."""
        return self._native(Options(), data=data, length=length, **others)

    def _plan(self, options: Options) -> Plan:
        (state, src), fixed = self._arrays("kept from call to call"), self._digest_bytes
        checks.returns(self._permute, 0, state)
        words = -(-min(fixed or src.size, src.size) // src.width)
        holds = "the next bytes of the output; for more, first take in a block of zeros"
        dst = Array("dst", words, src.width, description=holds)

        def driver(host: Host, **inputs: Any) -> bytes:
            checks.only(self.name, inputs, ["data"] if fixed else ["data", "length"])
            length = fixed or checks.choice("length, in bytes,", inputs.get("length"), range(MAX_OUTPUT + 1))
            S = self._absorbed(host, checks.octets("data", inputs.get("data")))
            zeros, out = (host.array(np.zeros(array.length, S.dtype)) for array in (src, dst))
            output = bytearray()
            while len(output) < length:
                if output:  # taking in zeros only permutes, so the program needs one copy of the permutation
                    host.call("blocks", S, zeros)
                host.call("squeeze", S, out)
                output += out.tobytes()
            return bytes(output[:length])

        def inputs(size: int) -> dict[str, Any]:
            return sample({}, src.size, size) | ({} if fixed else {"length": 32})

        def blocks(permute: Function) -> Routines:
            return {"blocks": (modes.absorb(permute, src.length, self._order), (state, src))}

        routines = {"squeeze": (modes.squeeze(words, self._order), (state, dst)), **blocks(self._permute)}
        natively = blocks(getattr(self._permute, "natively", self._permute))  # a faster form, if it has one
        return Plan(self.name, routines, driver, inputs, src.size, natively=natively)
