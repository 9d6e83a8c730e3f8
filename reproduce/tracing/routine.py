"""The form of a traced function: operations in SSA form, and counted loops around them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from .tape import Array, Source


@dataclass(eq=False, slots=True)
class Op:
    """One operation, which also stands for its result.

    A load's `args` are (index,) and a store's are (index, value). Values that no operation computes
    are Ops too, named `counter`, `phi`, `result` and `blocks`.
    """

    name: str
    args: tuple["Op | int", ...] = ()
    source: Source | None = None
    array: Array | None = None
    offset: int = 0  # bytes from the start of the array to index 0
    width: int = 0  # bytes that a load or store moves
    block: int = 0  # which of several interleaved blocks it works on
    original: "Op | None" = None  # what it is a copy of, in the folded trace
    entries: int = 0  # length of the slice that a load or store indexes, for the range check
    bits: int = 32  # the width of its result; `operations.operand_bits` gives those of its operands

    def __repr__(self) -> str:
        return f"<{self.name} at {self.source}>"


Operand = Op | int


@dataclass(eq=False)
class Phi:
    """A loop-carried value: `inside` is `first`, then each `next`; `result` is its value after the loop."""

    first: Operand
    next: Operand = 0
    bits: int = 32

    def __post_init__(self) -> None:
        self.inside, self.result = Op("phi", bits=self.bits), Op("result", bits=self.bits)


@dataclass(eq=False)
class Loop:
    """A loop that runs at least once. Only the results of its `phis` may be used after it."""

    iterations: Operand
    source: Source | None = None
    counter: Op = field(default_factory=lambda: Op("counter"))
    phis: list[Phi] = field(default_factory=list)
    body: list["Op | Loop"] = field(default_factory=list)


Body = list[Op | Loop]


@dataclass(frozen=True, eq=False)
class Routine:
    """A traced function. Its arguments are arrays, and it returns nothing."""

    name: str
    arguments: tuple[Array, ...]
    body: Body


def operations(body: Body) -> Iterator[Op]:
    """Every operation of a body once, those inside loops included."""
    for item in body:
        if isinstance(item, Loop):
            yield from operations(item.body)
        else:
            yield item


def stretches(body: Body, runs: int = 1) -> Iterator[tuple[int, list[Op]]]:
    """For a body and for each loop in it: how often it runs, and the operations directly inside.

    A loop over a message's blocks counts as one iteration.
    """
    yield runs, [item for item in body if isinstance(item, Op)]
    for loop in (item for item in body if isinstance(item, Loop)):
        yield from stretches(loop.body, runs * (loop.iterations if isinstance(loop.iterations, int) else 1))


def size(body: Body) -> int:
    """How many operations run for one block."""
    return sum(runs * len(ops) for runs, ops in stretches(body))


class Copier:
    """Copies a body, unrolling each loop by the factor `unroll(loop)`. A loop's copies share its counter."""

    def __init__(self, unroll: Callable[[Loop], int] = lambda _: 1) -> None:
        self.unroll = unroll
        self.values: dict[Op, Operand] = {}

    def get(self, operand: Operand) -> Operand:
        """The copy of a value."""
        return self.values.get(operand, operand) if isinstance(operand, Op) else operand

    def operation(self, op: Op, out: Body) -> Operand:
        """Append the copy of an operation to `out`, and return its value."""
        args = tuple(self.get(arg) for arg in op.args)
        out.append(new := Op(op.name, args, op.source, op.array, op.offset, op.width, op.block, bits=op.bits))
        new.original = op.original or op
        return new

    def copy(self, body: Body, out: Body | None = None) -> Body:
        """Append the copy of a body to `out`, and return `out`."""
        out = [] if out is None else out
        for item in body:
            if isinstance(item, Loop):
                self._loop(item, out)
            else:
                self.values[item] = self.operation(item, out)
        return out

    def _iteration(self, loop: Loop, counter: Operand, state: list[Operand], out: Body) -> list[Operand]:
        self.values[loop.counter] = counter
        self.values.update(zip((phi.inside for phi in loop.phis), state, strict=True))
        self.copy(loop.body, out)
        return [self.get(phi.next) for phi in loop.phis]

    def _loop(self, loop: Loop, out: Body) -> None:
        state = [self.get(phi.first) for phi in loop.phis]
        iterations, factor, rest = self.get(loop.iterations), 1, range(0)
        if isinstance(iterations, int):
            factor = max(1, self.unroll(loop))
            kept = iterations // factor if iterations >= 2 * factor else 0
            iterations, rest = kept, range(kept * factor, iterations)
        if iterations != 0:
            phis = [Phi(first, bits=phi.bits) for first, phi in zip(state, loop.phis)]
            new = Loop(iterations, loop.source, loop.counter, phis)
            state = [phi.inside for phi in new.phis]
            for j in range(factor):
                counter = new.counter
                if factor > 1:
                    new.body.append(scaled := Op("mul", (counter, factor), loop.source))
                    new.body.append(counter := Op("add", (scaled, j), loop.source))
                state = self._iteration(loop, counter, state, new.body)
            for phi, value in zip(new.phis, state, strict=True):
                phi.next = value
            out.append(new)
            state = [phi.result for phi in new.phis]
        for iteration in rest:
            state = self._iteration(loop, iteration, state, out)
        self.values.update(zip((phi.result for phi in loop.phis), state, strict=True))


def unrolled(routine: Routine) -> Routine:
    """The routine with every loop of a constant length unrolled."""
    return replace(routine, body=Copier(lambda _: 1 << 30).copy(routine.body))
