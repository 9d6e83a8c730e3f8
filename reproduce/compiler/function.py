"""A routine in one machine's instructions, before registers are chosen: each value is written once."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reproduce.tracing import Array
from reproduce.tracing.routine import Op

from .instruction import Instruction


class Access(NamedTuple):
    """Where a load or store goes: a region, plus a sum of unknowns, plus a constant."""

    region: object
    unknowns: Collection[Any]  # (term, bytes for each of it)
    offset: int
    width: int

    @property
    def kind(self) -> str:
        """The kind of the array; arrays that share a region are arguments."""
        return getattr(self.region, "kind", "argument")

    @property
    def looks_up(self) -> bool:
        """Whether the address depends on data."""
        return any(term.name != "counter" for term, _ in self.unknowns)

    def may_overlap(self, other: "Access") -> bool:
        """Within one region: true unless the addresses provably differ."""
        return self.unknowns != other.unknowns or -self.width < self.offset - other.offset < other.width


class Slot(NamedTuple):
    """A place in the stack frame or, if `incoming`, among the caller's arguments above it."""

    offset: int
    incoming: bool = False


@dataclass(eq=False, slots=True)
class Value:
    """What one register holds for a while."""

    form: str
    file: str
    invariant: bool = False  # made from arguments and constants alone
    register: str = ""  # set for the stack pointer, which is never allocated
    home: Slot | None = None  # set if no instruction makes it: it is loaded when needed


@dataclass(eq=False, slots=True)
class Node:
    """An instruction with its operands: values, constants, and a label named `target`."""

    instruction: Instruction
    operands: dict[str, "Value | int | str"]
    origin: Op | None = None  # the traced operation that it serves
    access: Access | None = None
    closes: bool = False  # it must be the last of its block
    memory: str = ""  # a further resource that it takes
    hint: int = 0  # the cycle at which an earlier pass could issue it

    def value(self, name: str) -> Value:
        """A register operand."""
        return self.operands[name]  # type: ignore[return-value]

    @property
    def gene(self) -> object:
        """What the copies of an unrolled or interleaved instruction have in common."""
        return (self.origin.original or self.origin, self.instruction) if self.origin else self

    @property
    def sources(self) -> list[Value]:
        """The values read."""
        return [*map(self.operands.__getitem__, self.instruction.sources)]  # type: ignore[list-item]

    @property
    def results(self) -> list[Value]:
        """The values made."""
        return [*map(self.operands.__getitem__, self.instruction.results)]  # type: ignore[list-item]


@dataclass(eq=False)
class Block:
    """Straight-line code, which runs `weight` times for each cipher block."""

    label: str
    weight: float = 1
    nodes: list[Node] = field(default_factory=list)

    def add(self, node: Node) -> None:
        """Put a node at the end, but before a closing one."""
        self.nodes.insert(len(self.nodes) - bool(self.nodes and self.nodes[-1].closes), node)


@dataclass(eq=False)
class Variable:
    """A loop's variable. `first` is None where the body never reads `inside`."""

    first: Value | None
    inside: Value
    next: Value
    result: Value
    data: bool = False  # the cipher's own, not a pointer or counter


@dataclass(eq=False)
class Region:
    """A loop, or a whole function. Its parts start and end with a block; a block lies between loops."""

    parts: list["Block | Region"]
    variables: list[Variable] = field(default_factory=list)

    def block(self, index: int) -> Block:
        """The part at an even index, or at -1."""
        part = self.parts[index]
        assert isinstance(part, Block)
        return part

    def blocks(self) -> Iterator[Block]:
        """All the blocks in order, inner loops' too."""
        for part in self.parts:
            yield from [part] if isinstance(part, Block) else part.blocks()

    def loops(self) -> Iterator[tuple[Block, "Region", Block]]:
        """Each loop inside, inner ones first, with the blocks before and after it."""
        for index, part in enumerate(self.parts):
            if isinstance(part, Region):
                yield from part.loops()
                yield self.block(index - 1), part, self.block(index + 1)

    def nodes(self) -> Iterator[Node]:
        """All the nodes in order."""
        return (node for block in self.blocks() for node in block.nodes)


@dataclass(eq=False)
class Function:
    """The body, the registers that its arguments arrive in, and the bytes of frame used so far."""

    body: Region
    arguments: dict[Value, str]
    stack: Value
    frame: int = 0
    idioms: tuple[str, ...] = ()  # those of the target's that could apply to it
    boundary: tuple[Array, int] | None = None  # see `layout.straddle`

    def rename(self, names: dict[Value, Value]) -> None:
        """Replace values throughout."""
        for node in self.body.nodes():
            for name, operand in node.operands.items():
                if operand in names:
                    node.operands[name] = names[operand]
        for _, loop, _ in self.body.loops():
            for v in loop.variables:
                v.first, v.next = v.first and names.get(v.first, v.first), names.get(v.next, v.next)

    def remove_dead(self) -> None:
        """Drop the nodes and variables that nothing stored or branched on depends upon."""
        needs: dict[Value, list[Value]] = {}
        pending = []
        for node in self.body.nodes():
            needs.update((result, node.sources) for result in node.results)
            if node.closes or node.instruction.stores or node.instruction.named_writes:
                pending += node.sources + node.results
        for _, loop, _ in self.body.loops():
            for v in loop.variables:
                needs[v.inside], needs[v.result] = [v.next, v.first or v.next], [v.next]
        live = set()
        while pending:
            if (value := pending.pop()) not in live:
                live.add(value)
                pending += needs.get(value, ())
        for block in self.body.blocks():
            block.nodes = [n for n in block.nodes if not n.results or not live.isdisjoint(n.results)]
        for _, loop, _ in self.body.loops():
            loop.variables = [v for v in loop.variables if v.inside in live or v.result in live]
            for v in loop.variables:
                v.first = v.first if v.inside in live else None


class Lifetimes:
    """Numbers the nodes in their present order, and finds where each value is made, used and last needed.

    A value holds its register over range(start, end): its last reader's result may take it over.
    """

    def __init__(self, function: Function) -> None:
        self.position: dict[Node, int] = {}
        self.span: dict[Block | Region, tuple[int, int]] = {}  # positions that no node has
        self.start: dict[Value, int] = dict.fromkeys(function.arguments, 0)
        self.end: dict[Value, int] = dict.fromkeys(function.arguments, 0)
        self.uses: dict[Value, list[int]] = {}
        self.outside: dict[Region, dict[Value, float]] = {}  # values made before a loop -> uses inside it
        self.now = 0
        self._region(function.body)

    def _use(self, value: Value) -> None:
        if not value.register:
            self.uses.setdefault(value, []).append(self.now)
            self.end[value] = self.now

    def _make(self, value: Value, needed: int) -> None:
        self.start[value], self.end[value] = self.now, self.now + needed

    def _region(self, region: Region) -> dict[Value, float]:
        opened, used = self.now, dict[Value, float]()
        for part in region.parts:
            self.now += 1
            first = self.now
            if isinstance(part, Block):
                for node in part.nodes:
                    self.now += 1
                    self.position[node] = self.now
                    for value in node.sources:
                        self._use(value)
                        used[value] = used.get(value, 0) + part.weight
                    for value in node.results:
                        self._make(value, 1)
                self.now += 1
            else:
                for v in part.variables:
                    if v.first:
                        self._use(v.first)
                        used[v.first] = used.get(v.first, 0) + region.block(0).weight
                        self._make(v.inside, 0)
                for value, count in self._region(part).items():
                    used[value] = used.get(value, 0) + count
                for v in part.variables:
                    self._make(v.result, 0)
            self.span[part] = first, self.now
        self.now += 1
        for v in region.variables:
            self._use(v.next)
            used.setdefault(v.next, 0)
        own = {v.inside for v in region.variables}
        outside = {
            value: count
            for value, count in used.items()
            if value not in own and not value.register and self.start.get(value, opened + 1) <= opened
        }
        self.end.update(dict.fromkeys(outside if opened else (), self.now))
        self.outside[region] = outside
        return outside
