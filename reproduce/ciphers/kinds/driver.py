"""What lies between a caller's bytes and the routines: one driver for native code and every machine."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.tracing import Array, Host, NativeHost, Trace, kernel

from . import checks, modes
from .modes import Function

Words = NDArray[Any]


def to_words(data: bytes, byteorder: str, width: int = 4) -> Words:
    return np.frombuffer(data, f"{'>' if byteorder == 'big' else '<'}u{width}").astype(f"<u{width}")


@dataclass(frozen=True)
class Schedule:
    """How a key of one size becomes the array K."""

    setup: Function | None
    key: Array
    K: Array

    def fill(self, host: Host, key: Words, traced: bool) -> Words:
        if self.setup is None:
            return host.array(key)
        K = np.zeros(self.K.length, "<u4")
        if traced:
            host.call("setup", host.array(key), K := host.array(K))
            return K
        kernel.native(self.setup, (self.key.width, self.K.width))(key, K)
        return host.array(K)


@dataclass(frozen=True)
class Driver:
    """An algorithm with its key size, mode and direction chosen.

    `start` checks the data and the other inputs, and gives the message and the first state.
    A cipher has a schedule, and writes a stream; a hash has none, and gives its last state.
    """

    name: str
    step: Function  # the routine for one block
    block: Array
    state_words: int
    byteorder: str
    start: Callable[..., tuple[bytes, Words]]
    schedule: Schedule | None = None
    inputs: Mapping[str, int] = field(default_factory=dict)  # besides key and data: bytes, or 0 if optional

    @property
    def arguments(self) -> list[Array]:
        state = [Array("state", self.state_words, kind="state")] if self.state_words else []
        src, dst = (Array(name, self.block.length, self.block.width, "stream") for name in ("src", "dst"))
        return [self.schedule.K, *state, src, dst] if self.schedule else [*state, src]

    def run(self, host: Host, inputs: Mapping[str, Any], interleave: int = 1, setup: bool = False) -> bytes:
        checks.only(self.name, inputs, ["key"] * bool(self.schedule) + ["data", *self.inputs])
        data = checks.octets("data", inputs.get("data"))
        data, first = self.start(data, *(inputs.get(name) for name in self.inputs))
        arrays = []
        if schedule := self.schedule:
            key = checks.octets(f"the key of this {self.name} trace", inputs.get("key"), [schedule.key.size])
            arrays.append(schedule.fill(host, to_words(key, self.byteorder, schedule.key.width), setup))
        if not data:
            return b""
        if self.state_words:
            arrays.append(state := host.array(first))
        padded = data + bytes(-len(data) % (interleave * self.block.size))
        src = host.array(np.frombuffer(padded, f"<u{self.block.width}"))
        if not schedule:
            host.call("blocks", *arrays, src)
            return to_words(state.tobytes(), self.byteorder).tobytes()
        host.call("blocks", *arrays, src, dst := host.array(np.zeros(len(src), src.dtype)))
        return dst.view(np.uint8)[: len(data)].tobytes()

    def native(self, **inputs: Any) -> bytes:
        return self.run(NativeHost({"blocks": self._blocks}), inputs)

    def _blocks(self, *arrays: Words) -> None:
        kernel.check(self.step, self.arguments)
        whole = modes.over_blocks(self.step, self.block.length, self.state_words, bool(self.schedule))
        kernel.native(whole, [array.width for array in self.arguments])(*arrays)

    def sample(self, size: int) -> dict[str, Any]:
        """Seeded inputs, with `size` bytes of data rounded up to whole blocks."""
        sizes = {"key": self.schedule.key.size} if self.schedule else {}
        sizes |= {name: length for name, length in self.inputs.items() if length}
        sizes["data"] = size + -size % self.block.size
        generator = random.Random(0)
        return {name: generator.randbytes(length) for name, length in sizes.items()}

    def trace(self, interleave: int, setup: bool) -> Trace:
        routines = {}
        # Where there is no key schedule, asking to time it adds nothing.
        if checks.choice("setup", setup, (False, True)) and self.schedule and self.schedule.setup:
            routines["setup"] = kernel.trace(self.schedule.setup, (self.schedule.key, self.schedule.K))
        routines["blocks"] = kernel.trace(self.step, self.arguments)

        def driver(host: Host, **inputs: Any) -> bytes:
            return self.run(host, inputs, interleave, "setup" in routines)

        return Trace(self.name, routines, driver, self.native, self.sample, self.block.size, interleave)
