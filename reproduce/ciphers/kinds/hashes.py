"""Hashes that are made from a compression function."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from reproduce.tracing import Array, Host

from . import checks, modes
from .algorithm import Algorithm, Options, Plan, sample, to_words
from .modes import Function


class Hash(Algorithm):
    """A Merkle-Damgard hash, padded with a one bit, zeros and a 64-bit length.

    `compress(H, block)` takes two tuples of words, and returns the next H. The first H is `initial`,
    and the last is the digest.
    """

    _nature = "is a hash"

    def __init__(
        self,
        name: str,
        compress: Function,
        initial: Iterable[int],
        *,
        block_bits: int = 512,
        byteorder: str = "big",
    ) -> None:
        super().__init__(name)
        self.block_bytes, self._byteorder = checks.block_bits(block_bits) // 8, checks.byteorder(byteorder)
        self._compress = checks.function("compress", compress, "H", "block")
        words = list(initial) if isinstance(initial, Iterable) else []
        if not 0 < len(words) <= 64 or not all(isinstance(w, int) and 0 <= w < 1 << 32 for w in words):
            raise ValueError("initial must be 1 to 64 integers, each of at most 32 bits")
        self._initial = np.array(words, "<u4")

    def digest(self, data: bytes) -> bytes:
        """Hash natively."""
        return self._native(Options(), data=data)

    def _drive(self, host: Host, **inputs: Any) -> bytes:
        checks.only(self.name, inputs, ["data"])
        data = checks.octets("data", inputs.get("data"))
        length = (8 * len(data)).to_bytes(8, self._byteorder)
        data += b"\x80" + bytes(-(len(data) + 9) % self.block_bytes) + length
        host.call("blocks", state := host.array(self._initial), host.array(np.frombuffer(data, "<u4")))
        return to_words(state.tobytes(), self._byteorder).tobytes()

    def _plan(self, options: Options) -> Plan:
        size, n, words = self.block_bytes, self.block_bytes // 4, len(self._initial)
        checks.returns(self._compress, words, words, n)
        step = modes.chain(self._compress, n, modes.ORDERS[self._byteorder], words)
        arrays = Array("state", words, kind="state"), Array("src", n, kind="stream")
        return Plan(self.name, {"blocks": (step, arrays)}, self._drive, partial(sample, {}, size), size)
