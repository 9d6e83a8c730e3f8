"""A traced algorithm: its routines, and the driver that calls them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from numpy.typing import NDArray

from .kernel import Native
from .operations import MEANINGS, evaluate
from .routine import Op, Routine, operations, unrolled
from .session import session

if TYPE_CHECKING:
    import networkx as nx

MAX_INTERLEAVE = 16


class Host(Protocol):
    """What runs a driver's routines: native code, or a machine's program."""

    def array(self, contents: NDArray[Any]) -> NDArray[Any]:
        """A copy of the array in the host's memory. Routines take these, or slices of them."""

    def call(self, routine: str, *arrays: NDArray[Any]) -> None:
        """Run a routine; one with streams runs over all of them, whole groups of interleaved blocks."""

    def branch(self, taken: bool) -> bool:
        """Return a decision that the driver makes on data, so that a machine can charge for it."""


@dataclass(frozen=True)
class NativeHost:
    """Runs a driver at full speed."""

    routines: Mapping[str, Native]

    def array(self, contents: NDArray[Any]) -> NDArray[Any]:
        return contents.copy()

    def call(self, routine: str, *arrays: NDArray[Any]) -> None:
        self.routines[routine](*arrays)

    def branch(self, taken: bool) -> bool:
        return taken


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """An algorithm as neutral operations, good for every key of one size and any data."""

    name: str
    routines: Mapping[str, Routine]  # for one block each; `main` comes last
    driver: Callable[..., Any]  # driver(host, **inputs) gives the output
    native: Callable[..., Any]  # native(**inputs) gives the same output, from the native cipher
    sample: Callable[[int], dict[str, Any]]  # seeded inputs with at least so many bytes of data
    block_bytes: int
    interleave: int = 1

    def __post_init__(self) -> None:
        if type(self.interleave) is not int or not 1 <= self.interleave <= MAX_INTERLEAVE:
            raise ValueError(f"interleave must be 1 to {MAX_INTERLEAVE}, not {self.interleave!r}")
        if self.interleave > 1:
            session(self.routines[self.main], self.interleave)

    def __repr__(self) -> str:
        return f"<Trace of {self.name}>"

    @property
    def main(self) -> str:
        """The routine that works on a block: the one that graphs and critical paths describe."""
        return list(self.routines)[-1]

    def graph(self) -> "nx.DiGraph[int]":
        """One block (or one group of interleaved blocks), unrolled, as a graph of its operations.

        Nodes are numbered in program order and have `op` and `source`. Edges have `latency` 1 and
        lead from a producer to its consumers, and between accesses to an array that may collide.
        """
        import networkx as nx

        body = unrolled(session(self.routines[self.main], self.interleave)).body
        number = {op: n for n, op in enumerate(operations(body))}
        graph: nx.DiGraph[int] = nx.DiGraph()
        accesses: dict[object, list[Op]] = {op.array: [] for op in number if op.name == "store"}
        for op, n in number.items():
            graph.add_node(n, op=op.name, source=op.source)
            before = [arg for arg in op.args if isinstance(arg, Op)]
            if op.array in accesses:
                before += [other for other in accesses[op.array] if _may_collide(other, op)]
                accesses[op.array].append(op)
            graph.add_edges_from(((number[other], n) for other in before), latency=1)
        return graph


def _constant(operand: Op | int, depth: int = 6) -> int | None:
    """An index that unrolling has made constant, though the trace still computes it."""
    if isinstance(operand, int) or not depth or operand.name not in MEANINGS:
        return operand if isinstance(operand, int) else None
    args = [value for arg in operand.args if (value := _constant(arg, depth - 1)) is not None]
    return evaluate(operand.name, *args) if len(args) == len(operand.args) else None


def _may_collide(a: Op, b: Op) -> bool:
    if a.name == b.name == "load":
        return False
    i, j = _constant(a.args[0]), _constant(b.args[0])
    if i is None or j is None:
        return True
    return -a.width < (a.offset + i * a.width) - (b.offset + j * b.width) < b.width
