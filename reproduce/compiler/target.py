"""The interface between the compiler and a family's back end, and the options of a compilation."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from reproduce.dataflow.clusters import Clusters
from reproduce.isa import Architecture, Frame, Line, Parameters, Section
from reproduce.isa.instruction import Instruction, Rule, with_occupancy
from reproduce.simulator.costs import Costs, Resources

from .ir import Access, Block, Function, Node, Phi, Region, Value
from .select.own_instructions import selectable

if TYPE_CHECKING:
    from .select.emit import Selector


class Headroom(NamedTuple):
    """How many registers the spiller leaves free, so that the scheduler has room to reorder."""

    everywhere: int = 0
    invariants: int = 0  # further ones, which a loop's invariants may not take
    passing: int = 0  # further ones, which values that a loop does not use may not take
    # Registers at the end of each file that nothing takes, so that they need no saving. A negative number
    # gambles on the registers that are free while a result is on its way.
    unused: int = 0


@dataclass(frozen=True)
class Options:
    """The choices of one compilation; see `Machine.compile`."""

    unroll: bool | int = False
    reassociate: bool = False
    per_call: bool = False
    state_in_memory: bool = False
    seed: int = 0
    pipeline: bool = False
    idiom: str = ""
    in_order: bool = False  # pack instructions into cycles without reordering them
    place_data: bool = False  # let the family choose where data lies; see `Placement`
    cramped: bool = False  # a first attempt was short of registers, so `assign_files` should spare them
    steps: int = 0  # how many instructions a family's search may place


class Target(ABC):
    """The compiler's back end for one machine and one style of coding. Each family has a subclass.

    `isa` says what the machine is, and `costs` what its instructions take.
    """

    architecture: ClassVar[type[Architecture]]
    cost_model: ClassVar[type[Costs]]

    rules: list[Rule]  # tried before the common ones
    idioms: Mapping[str, list[Rule]] = {}  # further rules, which the search for the best program tries
    indexed = True  # whether a look-up takes base + index, rather than base + displacement
    reach = 4096  # constant addresses within so many bytes share a base register
    optimise = True  # false is -O0: no hoisting, sharing or reordering, and results go to the frame
    reassociate = False  # whether to reassociate without being asked
    reorders = False  # whether the hardware finds out as it runs which accesses collide
    reads_per_register = 1 << 20  # in one cycle
    headrooms: Sequence[Headroom] = (Headroom(),)  # the least first; the others if registers run short
    searched_headrooms: Sequence[Headroom] = ()  # further ones for pipelining and `effort="best"`
    unused_registers: Sequence[int] = ()  # values of `Headroom.unused` to try where the saves weigh much
    save_cycles = 1  # what it costs to save and restore a register

    decrement: Instruction  # d = a - 1; if it has a second result, `branch` reads that
    branch: Instruction  # to `target` if a is not 0
    skip: Instruction | None = None  # the opposite of `branch`; without it no loop over blocks is pipelined
    # What `move`, `spill` and `reload` give, unless a family with several kinds overrides those.
    moves: Instruction
    spills: Instruction
    reloads: Instruction

    def __init__(self, parameters: Parameters, style: str, own: Sequence[Instruction] = ()) -> None:
        self.parameters, self.style, self._own = parameters, style, own
        self.isa = self.architecture(parameters)
        self.costs = self.cost_model(self.isa)

    @cached_property
    def own_instructions(self) -> list[Instruction]:
        """The instructions that the user added. Raises ValueError if one does not suit the machine."""
        return [form for instruction in self._own for form in selectable(instruction, self)]

    @cached_property
    def instructions(self) -> list[Instruction]:
        """All that selection may use. Ties go to the earlier."""
        occupancies = ((i, self.costs.occupancy(i)) for i in (*self.built_in(), *self.own_instructions))
        return [i if cycles == i.occupancy else with_occupancy(i, cycles) for i, cycles in occupancies]

    def built_in(self) -> Sequence[Instruction]:
        """The machine's instructions that this style uses."""
        return self.isa.instructions

    @classmethod
    def styles_of(cls, parameters: Parameters) -> tuple[str, ...]:
        """The ways to code for such a machine. The last is the default."""
        return ("plain",)

    def move(self, to: str, source: str) -> Instruction:
        """The instruction d = a, between two register files or within one."""
        return self.moves

    def spill(self, file: str, offset: int) -> Instruction:
        """The instruction that stores the whole register a at the stack pointer p plus the constant n."""
        return self.spills

    def reload(self, file: str, offset: int) -> Instruction:
        """The instruction that loads d from there. A stack argument's offset is not known yet, and is -1."""
        return self.reloads

    @abstractmethod
    def frame_bytes(self, frame: Frame) -> int:
        """How far the body's stack pointer lies below the caller's."""

    @abstractmethod
    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        """Turn a schedule into finished code, with a prologue and an epilogue and without empty packets.

        This is the place for peepholes, padding and literal pools.
        """

    def combine(self, function: Function) -> None:  # noqa: B027
        """Replace selected instructions in ways that patterns cannot; a block's graph sees the result."""

    def passes(self, function: Function, options: Options) -> None:  # noqa: B027
        """Change the selected instructions in place, before any scheduling."""

    def assign_files(self, function: Function, options: Options) -> None:  # noqa: B027
        """Choose each value's register file, on a machine where its class leaves that open."""

    def shorten_loop(self, before: Block, by: int) -> None:  # noqa: B027
        """Take iterations off a hardware loop that `before` sets up. Other loops need nothing."""

    def choices(self, node: Node) -> tuple[Resources, ...]:
        """The ways to issue a node, whatever files its values get."""
        return self.costs.units[node.instruction.unit].choices

    def clusters(self, nodes: Sequence[Node]) -> Clusters | None:
        """On a machine with two sides, the ways to issue the nodes, which tighten the lower bound."""
        return None

    def bank(self, access: Access, function: Function) -> Hashable:
        """What is known of the memory bank that an access goes to, or None if banks never conflict."""
        return None

    def stall(self, bank: Any, other: Any) -> float:
        """The expected stall when accesses to these two banks issue in one cycle."""
        return 0

    def issues(self, node: Node) -> tuple[Resources, ...]:
        """The ways to issue a node once its values have their files. `pools` says how they may differ."""
        return self.choices(node)

    def cost(self, instruction: Instruction) -> float:
        """What selection pays for an instruction. Size and, but for an access, latency break ties."""
        latency = 0 if instruction.width else self.costs.latency(instruction)
        return instruction.occupancy + instruction.size / 1000 + latency / 100

    @cached_property
    def selects_by(self) -> Hashable:
        """The key under which machines share selected code: the style, the instructions with their costs,
        and the parameters whose `changes` is `instructions`."""
        features = [self.parameters[key] for key, p in self.isa.schema.items() if p.changes == "instructions"]
        return type(self), self.style, *features, *((way, self.cost(way)) for way in self.instructions)

    def delay(self, producer: Node, value: Value, consumer: Node | None) -> int:
        """The latency on one dependence. The consumer is None where it lies in a later block."""
        result = "e" if value is producer.operands.get("e") else "d"
        return self.costs.delay(producer.instruction, result, consumer.instruction if consumer else None)

    def counted(self, node: Node) -> bool:
        """Whether `Program.graph` has the node: all but constants and the compiler's own state accesses."""
        state = node.access and node.access.kind == "state" and not (node.origin and node.origin.source)
        return not state and not any(value.invariant for value in node.results)

    def unit_in_graph(self, node: Node) -> str:
        """The class of units that the lower bound assumes: the freest that `passes` could give the node."""
        return node.instruction.unit

    def reads_late(self, node: Node) -> bool:
        """Whether nothing else in its packet may overwrite the node's sources."""
        return False

    def close_loop(self, selector: "Selector", before: Block, loop: Region, iterations: Any) -> None:
        """Add a loop's counter and branch. `iterations` is a term or a constant."""
        classes = {n: self.decrement.classes.get(n, self.isa.word) for n in ("a", *self.decrement.results)}
        inside, result = selector.new_value(classes["a"]), selector.new_value(classes["a"])
        made = {name: selector.new_value(classes[name]) for name in self.decrement.results}
        loop.phis.append(Phi(selector.initial(iterations, classes["a"]), inside, made["d"], result))
        tested = made[self.decrement.results[-1]]
        loop.block(-1).nodes += [
            Node(self.decrement, {"a": inside, **made}),
            Node(self.branch, {"a": tested, "target": loop.block(0).label}, terminator=True),
        ]


def enclose(sections: list[Section], prologue: Iterable[Line], epilogue: Iterable[Line]) -> None:
    """Put a prologue before a function's body and an epilogue after it, a line in each packet."""
    sections[0].packets[:0] = [[line] for line in prologue]
    sections[-1].packets += [[line] for line in epilogue]


def one_by_one(sections: list[Section]) -> list[Section]:
    """A schedule as code for a machine with interlocks: no empty cycles, and a packet for each line."""
    return [Section(s.label, [[line] for p in s.packets for line in p], s.weight) for s in sections]
