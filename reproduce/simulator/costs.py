"""What a machine's instructions cost. The scheduler and the timing models both read it from here."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from reproduce.isa import Architecture, Code, Extent, Instruction, Parameters

Resources = tuple[str, ...]


class Unit(NamedTuple):
    """The latency of a class of instructions, and the ways to issue one.

    Each choice lists resources that are taken together, its functional unit first.
    """

    latency: int
    choices: tuple[Resources, ...] = (("issue",),)


class Timing(Protocol):
    """A timing model. It turns executed instructions into cycles, in memory that does not grow."""

    remembers: bool  # whether it has caches or predictors, which a rehearsal warms

    def advance(self, lines: NDArray[np.int32], addresses: NDArray[np.int64]) -> None:
        """Take the next instructions: indices of `Code.lines`, and for each the address of its first
        access or, for a jump, whether it was taken. A chunk never ends inside a packet."""

    def causes(self) -> dict[str, int]:
        """Let what is in flight finish, and give all cycles so far, each booked to one cause."""


class Costs(ABC):
    """The units, latencies and timing model of one machine. Each family has a subclass."""

    units: dict[str, Unit]  # by `Instruction.unit`; at least `alu`, `shift`, `multiply` and `load`
    resources: dict[str, int] = {"issue": 1}  # how many of each are free in a cycle
    occupancies: Mapping[str, int] = {}  # the cycles for which a slow class keeps its unit

    def __init__(self, isa: Architecture) -> None:
        self.isa, self.parameters = isa, isa.parameters
        self.configure(isa.parameters)

    @abstractmethod
    def configure(self, p: Parameters) -> None:
        """Set the attributes above for a machine with these parameters."""

    def latency(self, instruction: Instruction, result: str = "d") -> int:
        """The cycles from an instruction's issue until one of its results can be used."""
        return self.units[instruction.unit].latency if instruction.latency is None else instruction.latency

    def occupancy(self, instruction: Instruction) -> int:
        """The cycles for which an instruction keeps its unit."""
        cycles = instruction.occupancy
        return cycles if instruction.own else self.occupancies.get(instruction.unit, cycles)

    def delay(self, producer: Instruction, result: str, consumer: Instruction | None) -> int:
        """The latency of a result as one consumer sees it. The consumer is None if it is not known."""
        return self.latency(producer, result)

    def memory_delay(self, earlier: Instruction, later: Instruction) -> int:
        """The least distance between two accesses that may overlap, one of them a store."""
        return int(earlier.stores > 0)

    @abstractmethod
    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        """A timing model with cold caches. `memory` says where the tables and the stack lie."""

    @abstractmethod
    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """The cycles of a driver's own code: its calls, their arguments, and its branches on data."""
