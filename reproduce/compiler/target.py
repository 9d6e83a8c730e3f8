"""What the compiler and the executor need to know about a family of machines."""

from abc import ABC, abstractmethod
from collections.abc import Container, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from .code import Code, Extent, Frame, Line, Packet, Section
from .function import Block, Function, Node, Region, Value, Variable
from .instruction import Instruction, Rule

if TYPE_CHECKING:
    from .selection import Selector

Resources = tuple[str, ...]


class Form(NamedTuple):
    """A way to hold a word: in which register file, and with what promise about it.

    Selection converts between forms with the instructions whose pattern is `lambda a: a`.
    """

    file: str
    counts_as: tuple[str, ...] = ()  # the forms that it may stand for without conversion
    only: tuple[str, ...] = ()  # an operand of this form must be in one of these registers


class Unit(NamedTuple):
    """A class of instructions. Each choice lists resources that are taken together, its unit first."""

    latency: int
    choices: tuple[Resources, ...]


class Margin(NamedTuple):
    """Registers that spilling leaves free for the scheduler: everywhere, and further in a loop, by its
    invariants and by the values that only pass by."""

    everywhere: int = 0
    invariants: int = 0
    passing: int = 0


@dataclass(frozen=True)
class Options:
    """The choices of one compilation; see `Machine.compile`."""

    unroll: bool | int = False
    regroup: bool = False
    per_call: bool = False
    state_in_memory: bool = False
    seed: int = 0
    idiom: str = ""
    in_order: bool = False  # pack instructions into cycles without reordering them
    straddle: bool = False  # see `layout.straddle`
    steps: int = 0  # how many instructions the search for a better schedule may place


class Timing(Protocol):
    """Turns the executed instructions into cycles, in memory that does not grow with the session."""

    remembers: bool  # whether it has caches or predictors, which a rehearsal warms

    def advance(self, lines: NDArray[np.int32], addresses: NDArray[np.int64]) -> None:
        """Take the next instructions: indices of `Code.lines`, and for each the address of its first
        access or, for a jump, whether it was taken. A chunk never ends inside a packet."""

    def causes(self) -> dict[str, int]:
        """Let what is in flight finish, and give all cycles so far, each booked to one cause."""


class Target(ABC):
    """One machine in one style. A subclass sets these attributes, from `parameters` where they vary."""

    schema: ClassVar[Mapping[str, Container[Any]]]  # parameter -> its valid values, a range or a tuple

    instructions: list[Instruction]  # what selection may use; ties go to the earlier
    extra: Sequence[Instruction] = ()  # the user's, which are among `instructions` too
    rules: list[Rule]  # tried before the common ones
    idioms: Mapping[str, list[Rule]] = {}  # further rules, which the search for the best program tries
    units: dict[str, Unit]  # at least `alu`, `shift`, `multiply` and `load`
    resources: dict[str, int]  # how many of each there are a cycle

    files: dict[str, tuple[str, ...]]  # allocatable registers, the cheapest to use first
    flags: frozenset[str] = frozenset()  # files of one register that can be neither copied nor spilled
    forms: dict[str, Form]
    word = "word"  # the form of an operand that names none, and of a loop's data
    pointer = "word"  # the form of a loop's pointers
    register_bytes = 4

    arguments: tuple[str, ...]  # the registers that bring the first arguments
    argument_form = "word"
    stack_arguments_at = 0  # where the others start, from the caller's stack pointer
    stack_pointer: str
    stack_form = "word"
    frame_start = 0  # bytes at the stack pointer that a function leaves alone
    link_register: str
    preserved: frozenset[str]

    indexed = True  # a look-up takes base + index and no displacement; else the reverse
    reach = 4096  # constant addresses within so many bytes share a base register
    optimise = True  # false: no hoisting, sharing, strength reduction or reordering; results go to the frame
    regroup = False  # whether to regroup chains without being asked
    exposed = False  # a result lands after its latency, and nothing waits for it
    two_memories = False  # then `resources` has `lower memory` and `upper memory`
    reorders = False  # it finds out as it runs which accesses collide, so a block's graph cannot know
    reads_per_register = 1 << 20  # in one cycle
    margins: Sequence[Margin] = (Margin(),)  # the least first; the others if its schedule lacks registers

    decrement: Instruction  # d = a - 1; if it has a second result, `branch` reads that
    branch: Instruction  # to `target` if a is not 0

    def __init__(self, parameters: Mapping[str, Any], style: str) -> None:
        self.parameters, self.style = parameters, style

    @classmethod
    def styles_of(cls, parameters: Mapping[str, Any]) -> tuple[str, ...]:
        """The ways to code for such a machine. The last is the default."""
        return ("plain",)

    @classmethod
    def fault(cls, parameters: Mapping[str, Any]) -> str:
        """A sentence that names the keys, if parameters that are each valid do not go together."""
        return ""

    @abstractmethod
    def move(self, to: str, source: str) -> Instruction:
        """d = a, from one file to another or the same."""

    @abstractmethod
    def spill(self, file: str, offset: int) -> Instruction:
        """Store the whole register a at the stack pointer p plus the constant n."""

    @abstractmethod
    def reload(self, file: str, offset: int) -> Instruction:
        """Load d from there. For a stack argument the offset is -1: it is not known yet."""

    @abstractmethod
    def frame_bytes(self, frame: Frame) -> int:
        """How far the body's stack pointer lies below the caller's."""

    @abstractmethod
    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        """Add entry and exit code, and make the schedule a program: no empty packets. The lines of
        a packet all read before any writes. The place for peepholes, padding and literal pools."""

    @abstractmethod
    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        """A timing model with cold caches. `memory` holds the tables and the stack."""

    @abstractmethod
    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """What a driver's calls, the moves of their arguments, and its tests and branches cost."""

    def check(self, code: Code) -> None:  # noqa: B027
        """Raise ValueError if a packet is illegal, judging by the manual and not by `units`."""

    def combine(self, function: Function) -> None:  # noqa: B027
        """Replace selected instructions in ways that patterns cannot; a block's graph sees the result."""

    def passes(self, function: Function, options: Options) -> None:  # noqa: B027
        """Change the selected instructions in place, before ordering and register allocation."""

    def issues(self, node: Node) -> tuple[Resources, ...]:
        """The ways to issue a node, the preferred one first."""
        return self.units[node.instruction.unit].choices

    def latency(self, instruction: Instruction) -> int:
        """Cycles from its issue until its result can be used."""
        return self.units[instruction.unit].latency if instruction.latency is None else instruction.latency

    def serves(self, have: str, want: str) -> bool:
        """Whether a value of one form will do for an operand of another."""
        return have == want or want in self.forms[have].counts_as

    def cost(self, instruction: Instruction) -> float:
        """What selection pays for an instruction. Size and, but for an access, latency break ties."""
        latency = 0 if instruction.width else self.latency(instruction)
        return instruction.hold + instruction.size / 1000 + latency / 100

    def selects_by(self) -> Hashable:
        """All that selection and `combine` take from the parameters. Machines that agree share their work."""
        return type(self), self.style, *((way, self.cost(way)) for way in self.instructions)

    def delay(self, producer: Node, value: Value, consumer: Node | None) -> int:
        """The latency on one edge; the consumer is None where it lies in a later block."""
        return self.latency(producer.instruction)

    def memory_delay(self, earlier: Node, later: Node) -> int:
        """The least distance between two accesses that may overlap, one of them a store."""
        return int(earlier.instruction.stores > 0)

    def counted(self, node: Node) -> bool:
        """Whether a block's graph has the node. What a session does only once is left out."""
        state = node.access and node.access.kind == "state"
        return not state and not any(value.invariant for value in node.results)

    def unit_in_graph(self, node: Node) -> str:
        """The class that a bound assumes: the freest that `passes` could move the node to."""
        return node.instruction.unit

    def reads_late(self, node: Node) -> bool:
        """Whether nothing else in its packet may overwrite the node's sources."""
        return False

    def close_loop(self, selector: "Selector", before: Block, loop: Region, trips: Any) -> None:
        """Make the loop repeat: count down to zero. `trips` is a term or a constant."""
        form = self.decrement.forms.get("a", self.word)
        inside, result = selector.new_value(form), selector.new_value(form)
        made = {n: selector.new_value(self.decrement.forms.get(n, self.word)) for n in self.decrement.results}
        loop.variables.append(Variable(selector.initial(trips, form), inside, made["d"], result))
        tested = made[self.decrement.results[-1]]
        loop.block(-1).nodes += [
            Node(self.decrement, {"a": inside, **made}),
            Node(self.branch, {"a": tested, "target": loop.block(0).label}, closes=True),
        ]

    def text(self, packet: Packet) -> list[tuple[str, Line]]:
        """A packet as rows of assembly, each with the line that it shows."""
        return [(str(line), line) for line in packet]


def one_by_one(sections: list[Section]) -> list[Section]:
    """The schedule for a machine that waits by itself: a packet for each line."""
    return [Section(s.label, [[line] for p in s.packets for line in p], s.weight) for s in sections]
