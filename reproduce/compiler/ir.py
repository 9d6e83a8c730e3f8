"""The machine IR: one machine's instructions on virtual registers in SSA form, in nested loops."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

from reproduce.isa import Instruction
from reproduce.tracing import Array, Op


class Access(NamedTuple):
    """The address of a load or store, for alias analysis: a region, plus unknown terms, plus a constant."""

    region: object
    unknowns: Collection[Any]  # (term, bytes for each of it)
    offset: int
    width: int
    iteration: Hashable = 0  # of the loops around it, where the unknowns differ between iterations

    @property
    def base(self) -> object:
        """A key that is equal for two accesses to one region if only their offsets differ."""
        return self.unknowns, self.iteration

    @property
    def kind(self) -> str:
        """The kind of the array; arrays that share a region are arguments."""
        return getattr(self.region, "kind", "argument")

    @property
    def looks_up(self) -> bool:
        """Whether the address depends on data."""
        return any(term.name != "counter" for term, _ in self.unknowns)

    def may_overlap(self, other: "Access") -> bool:
        """Whether two accesses to one region may alias: true unless their addresses provably differ."""
        return self.base != other.base or -self.width < self.offset - other.offset < other.width

    def in_iteration(self, depth: int, iteration: int) -> "Access":
        """The same access some iterations later, for a loop that lies `depth` loops deep."""
        varying = [(term, factor) for term, factor in self.unknowns if term.depth >= depth]
        if any(term.name != "counter" for term, _ in varying):
            return self._replace(iteration=iteration)
        return self._replace(offset=self.offset + iteration * sum(factor for _, factor in varying))

    def at(self, counters: tuple[int, ...]) -> "Access":
        """The same access when the loops around it have these counters, the outermost first."""
        values = [(term, factor, term.value(counters)) for term, factor in self.unknowns]
        offset = self.offset + sum(factor * value for _, factor, value in values if value)
        left = frozenset((term, factor) for term, factor, value in values if value is None)
        depth = max([0, *(term.depth for term, _ in left)])
        return Access(self.region, left, offset, self.width, counters[:depth] or 0)


class Slot(NamedTuple):
    """A place in the stack frame or, if `incoming`, among the caller's arguments above it."""

    offset: int
    incoming: bool = False


class Placement(NamedTuple):
    """A byte of an array that the code's timing assumes to lie at a special address."""

    array: Array
    offset: int
    kind: str  # of the `Extent` that tells the timing model
    note: str  # for the user; it completes "byte 8 of `K` ..."


@dataclass(eq=False, slots=True)
class Value:
    """A virtual register. One instruction, phi or argument defines it."""

    regclass: str
    file: str
    invariant: bool = False  # made from arguments and constants alone
    register: str = ""  # set for the stack pointer, which is never allocated
    home: Slot | None = None  # set if no instruction makes it: it is loaded when needed


Operands = Mapping[str, Any]  # values, constants, and a label named `target`


@dataclass(eq=False, slots=True)
class Node:
    """An instruction with its operands. Change those two only through `become` and `set`."""

    instruction: Instruction
    operands: Operands
    origin: Op | None = None  # the traced operation that it serves
    access: Access | None = None
    terminator: bool = False  # it must be the last of its block
    planned: int = 0  # the cycle that an earlier pass planned for it, which guides the scheduler
    sources: list[Value] = field(init=False)  # the values read; kept, as every pass asks for them
    results: list[Value] = field(init=False)

    def __post_init__(self) -> None:
        self.sources = [*map(self.operands.__getitem__, self.instruction.sources)]
        self.results = [*map(self.operands.__getitem__, self.instruction.results)]

    def become(self, instruction: Instruction, operands: Operands) -> None:
        """Change the instruction and operands in place."""
        self.instruction, self.operands = instruction, operands
        self.__post_init__()

    def set(self, **operands: Any) -> None:
        """Change or add some operands."""
        self.become(self.instruction, {**self.operands, **operands})

    def renamed(self, names: Mapping[Value, Value]) -> "Node":
        """A copy, with other values in place of these."""
        operands = {name: names.get(operand, operand) for name, operand in self.operands.items()}
        return Node(self.instruction, operands, self.origin, self.access, self.terminator, self.planned)

    def value(self, name: str) -> Value:
        """A register operand."""
        value: Value = self.operands[name]
        return value

    @property
    def copy_class(self) -> object:
        """A key that is equal for all the unrolled or interleaved copies of one instruction."""
        return (self.origin.original or self.origin, self.instruction) if self.origin else self


@dataclass(eq=False)
class Block:
    """A basic block. `weight` is how often it runs in a call of its function."""

    label: str
    weight: float = 1
    nodes: list[Node] = field(default_factory=list)
    early: int = 0  # cycles by which its branch is scheduled too soon; `Target.finish` then rotates the loop

    def add(self, node: Node) -> None:
        """Put a node at the end, but before the terminator."""
        if self.nodes and self.nodes[-1].terminator:
            self.nodes.insert(-1, node)
        else:
            self.nodes.append(node)

    def renamed(self, names: Mapping[Value, Value]) -> "Block":
        """A copy, with another value in place of each."""
        return replace(self, nodes=[node.renamed(names) for node in self.nodes])


@dataclass(eq=False)
class Phi:
    """A loop's phi node: its value `inside` starts as `first`, and then is the previous iteration's `next`.

    `result` is the final `next`, after the loop. `first` is None if the body never reads `inside`.
    """

    first: Value | None
    inside: Value
    next: Value
    result: Value
    data: bool = False  # the cipher's own, not a pointer or counter
    late: int = 0  # cycles after the body's end by which `next` must have arrived
    skippable: bool = False  # a branch may skip the loop, and then `result` is `first`

    def renamed(self, names: Mapping[Value, Value]) -> "Phi":
        """A copy, with another value in place of each."""
        values = self.first and names[self.first], names[self.inside], names[self.next], names[self.result]
        return Phi(*values, self.data, self.late, self.skippable)

    def values(self) -> list[Value]:
        """The phi's values: `first` if there is one, `inside`, `next` and `result`."""
        return [value for value in (self.first, self.inside, self.next, self.result) if value]


@dataclass(eq=False)
class Region:
    """The body of a loop or function. Blocks and inner loops alternate, with a block at each end."""

    parts: list["Block | Region"]
    phis: list[Phi] = field(default_factory=list)

    def block(self, index: int) -> Block:
        """The basic block at this index of `parts`, which must be even or -1."""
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

    def all_phis(self) -> list[Phi]:
        """The variables of all the loops inside."""
        return [phi for _, loop, _ in self.loops() for phi in loop.phis]

    def nodes(self) -> Iterator[Node]:
        """All the nodes in order."""
        return chain.from_iterable(block.nodes for block in self.blocks())

    def renamed(self, names: Mapping[Value, Value]) -> "Region":
        """A copy, with another value in place of each."""
        return Region([part.renamed(names) for part in self.parts], [phi.renamed(names) for phi in self.phis])


@dataclass(eq=False)
class Function:
    """A routine in the IR, with the registers that its arguments arrive in and its frame's bytes so far."""

    body: Region
    arguments: dict[Value, str]
    stack: Value
    frame: int = 0
    looped: bool = False  # whether its outermost loop is over blocks, with a count that the caller gives
    idioms: tuple[str, ...] = ()  # those of the target's that could apply to it
    arrays: tuple[Array, ...] = ()  # by rising address: the tables, then (after the stack) the arguments
    placements: tuple[Placement, ...] = ()
    memo: dict[Hashable, Any] = field(default_factory=dict, init=False)  # see `passes._no_slower`

    def copy(self) -> "Function":
        """A copy that shares nothing that a pass may change."""
        values = {self.stack, *self.arguments}.union(*map(Phi.values, self.body.all_phis()))
        for node in self.body.nodes():
            values.update(node.sources, node.results)
        names = {v: Value(v.regclass, v.file, v.invariant, v.register, v.home) for v in values}
        arguments = {names[value]: register for value, register in self.arguments.items()}
        return replace(self, body=self.body.renamed(names), arguments=arguments, stack=names[self.stack])

    def outline(self) -> Hashable:
        """A key that is equal for two functions with the same instructions, operands and frame."""
        parts: list[object] = [*self.arguments]
        for block in self.body.blocks():
            parts.append(block.label)
            for node in block.nodes:
                parts += node.instruction, *node.operands.values()
        parts += [value for v in self.body.all_phis() for value in (v.first, v.inside, v.next, v.result)]
        names: dict[Value, tuple[int]] = {}
        return self.frame, *[names.setdefault(p, (len(names),)) if type(p) is Value else p for p in parts]

    def rename(self, names: dict[Value, Value]) -> None:
        """Replace values throughout, in new nodes."""
        unaffected = names.keys().isdisjoint
        for block in self.body.blocks():
            block.nodes = [n if unaffected(n.operands.values()) else n.renamed(names) for n in block.nodes]
        for v in self.body.all_phis():
            v.first, v.next = v.first and names.get(v.first, v.first), names.get(v.next, v.next)

    def remove_dead(self) -> None:
        """Dead-code elimination: keep only what a store or a branch depends upon."""
        needs: dict[Value, list[Value]] = {}
        pending = []
        for node in self.body.nodes():
            for result in node.results:
                needs[result] = node.sources
            if node.terminator or node.instruction.stores or node.instruction.named_writes:
                pending += node.sources + node.results
        for v in self.body.all_phis():
            needs[v.inside] = [v.next, v.first or v.next]
            needs[v.result] = [v.inside if v.skippable else v.next]
        live = set()
        while pending:
            if (value := pending.pop()) not in live:
                live.add(value)
                pending += needs.get(value, ())
        for block in self.body.blocks():
            block.nodes = [n for n in block.nodes if not n.results or not live.isdisjoint(n.results)]
        for _, loop, _ in self.body.loops():
            loop.phis = [v for v in loop.phis if v.inside in live or v.result in live]
            for v in loop.phis:
                v.first = v.first if v.inside in live else None
