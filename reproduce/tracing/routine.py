"""A folded trace: operations, and loops that carry values from trip to trip."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from .tape import Array, Source


@dataclass(eq=False, slots=True)
class Op:
    """One operation and its result. A load is (index), a store (index, value), of `width` bytes.

    Values that no operation computes have these names: `counter`, `carried`, `result`, `blocks`.
    """

    name: str
    args: tuple["Op | int", ...] = ()
    source: Source | None = None
    array: Array | None = None
    offset: int = 0  # bytes from the start of the array to index 0
    width: int = 0
    block: int = 0  # which of several interleaved blocks it works on
    original: "Op | None" = None  # what it is a copy of, in the folded trace
    entries: int = 0  # of the slice that a load or store was written on; copies do not keep it

    def __repr__(self) -> str:
        return f"<{self.name} at {self.source}>"


Operand = Op | int


@dataclass(eq=False)
class Carried:
    """A variable of a loop: `inside` starts as `first` and becomes `next`; `result` is its last value."""

    first: Operand
    next: Operand = 0
    inside: Op = field(default_factory=lambda: Op("carried"))
    result: Op = field(default_factory=lambda: Op("result"))


@dataclass(eq=False)
class Loop:
    """Runs its body `trips` times, at least once. Only the results of `carried` outlive it."""

    iterations: Operand
    source: Source | None = None
    counter: Op = field(default_factory=lambda: Op("counter"))
    carried: list[Carried] = field(default_factory=list)
    body: list["Op | Loop"] = field(default_factory=list)


Body = list[Op | Loop]


@dataclass(frozen=True, eq=False)
class Routine:
    """A function of arrays."""

    name: str
    arguments: tuple[Array, ...]
    body: Body


def operations(body: Body) -> Iterator[Op]:
    """Every operation once, loops entered."""
    for item in body:
        if isinstance(item, Loop):
            yield from operations(item.body)
        else:
            yield item


def size(body: Body) -> int:
    """How many operations run; a loop over the blocks counts as one trip."""
    return sum(
        size(item.body) * (item.iterations if isinstance(item.iterations, int) else 1)
        if isinstance(item, Loop)
        else 1
        for item in body
    )


class Copier:
    """Copies a body, unrolling each loop by the factor that `unroll` gives for it."""

    def __init__(self, unroll: Callable[[Loop], int] = lambda _: 1) -> None:
        self.unroll = unroll
        self.values: dict[Op, Operand] = {}

    def get(self, operand: Operand) -> Operand:
        """The copy of a value."""
        return self.values.get(operand, operand) if isinstance(operand, Op) else operand

    def operation(self, op: Op, out: Body) -> Operand:
        """Append what stands for the operation, and return its value."""
        args = tuple(self.get(arg) for arg in op.args)
        new = Op(op.name, args, op.source, op.array, op.offset, op.width, op.block, op.original or op)
        out.append(new)
        return new

    def copy(self, body: Body, out: Body | None = None) -> Body:
        """Append the copy to `out`, or return it."""
        out = [] if out is None else out
        for item in body:
            if isinstance(item, Loop):
                self._loop(item, out)
            else:
                self.values[item] = self.operation(item, out)
        return out

    def _trip(self, loop: Loop, counter: Operand, state: list[Operand], out: Body) -> list[Operand]:
        self.values[loop.counter] = counter
        self.values.update(zip((c.inside for c in loop.carried), state, strict=True))
        self.copy(loop.body, out)
        return [self.get(c.next) for c in loop.carried]

    def _loop(self, loop: Loop, out: Body) -> None:
        state = [self.get(c.first) for c in loop.carried]
        iterations, factor, rest = self.get(loop.iterations), 1, range(0)
        if isinstance(iterations, int):
            factor = max(1, self.unroll(loop))
            kept = iterations // factor if iterations >= 2 * factor else 0
            iterations, rest = kept, range(kept * factor, iterations)
        if iterations != 0:
            new = Loop(iterations, loop.source, carried=[Carried(first) for first in state])
            state = [c.inside for c in new.carried]
            for j in range(factor):
                counter = new.counter
                if factor > 1:
                    new.body.append(scaled := Op("mul", (counter, factor), loop.source))
                    new.body.append(counter := Op("add", (scaled, j), loop.source))
                state = self._trip(loop, counter, state, new.body)
            for carried, value in zip(new.carried, state, strict=True):
                carried.next = value
            out.append(new)
            state = [c.result for c in new.carried]
        for iteration in rest:
            state = self._trip(loop, iteration, state, out)
        self.values.update(zip((c.result for c in loop.carried), state, strict=True))


def unrolled(routine: Routine) -> Routine:
    """The routine without its counted loops."""
    return replace(routine, body=Copier(lambda _: 1 << 30).copy(routine.body))
