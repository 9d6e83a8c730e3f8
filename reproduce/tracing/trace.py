"""A traced algorithm: its routines, and the driver that calls them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from numpy.typing import NDArray

from reproduce.errors import InputError
from reproduce.shown import Shown

from .functions import Native
from .multiblock import multiblock
from .operations import MEANINGS, evaluate
from .routine import Op, Routine, operations, unrolled
from .tape import Array

if TYPE_CHECKING:
    import networkx as nx

MAX_INTERLEAVE = 16


class Host(Protocol):
    """What runs a driver's routines: native code, or a machine's program."""

    def array(self, contents: NDArray[Any]) -> NDArray[Any]:
        """A copy of the array in the host's memory. Routines take these, or slices of them."""

    def call(self, routine: str, *arrays: NDArray[Any]) -> None:
        """Run a routine. One with streams runs over all their blocks, which must be whole groups."""

    def branch(self, taken: bool) -> bool:
        """Return a decision that the driver makes on data, so that a machine can charge for it."""


@dataclass(frozen=True)
class NativeHost:
    """The Host that runs routines as native code."""

    routines: Mapping[str, Native]

    def array(self, contents: NDArray[Any]) -> NDArray[Any]:
        return contents.copy()

    def call(self, routine: str, *arrays: NDArray[Any]) -> None:
        self.routines[routine](*arrays)

    def branch(self, taken: bool) -> bool:
        return taken


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Shown):
    """An algorithm as machine-independent operations, valid for every key of one size and any data."""

    name: str
    routines: Mapping[str, Routine]  # for one block each; `main` comes last
    driver: Callable[..., Any]  # driver(host, **inputs) gives the output
    native: Callable[..., Any]  # native(**inputs) gives the same output, from the native cipher
    sample: Callable[[int], dict[str, Any]]  # seeded inputs with at least so many bytes of data
    block_bytes: int
    interleave: int = 1
    description: str = ""  # what a caller of exported code must know, beyond what each array holds
    messages: tuple[str, ...] = ("data",)  # the inputs that may have any length
    message_bytes: Callable[[Mapping[str, Any]], int] = lambda inputs: len(inputs["data"])  # of a sample

    def __post_init__(self) -> None:
        if type(self.interleave) is not int or not 1 <= self.interleave <= MAX_INTERLEAVE:
            raise InputError(f"interleave must be 1 to {MAX_INTERLEAVE}, not {self.interleave!r}")
        if self.interleave > 1:
            multiblock(self.routines[self.main], self.interleave)

    def __repr__(self) -> str:
        return f"<Trace of {self.name}>"

    @property
    def main(self) -> str:
        """The routine that works on a block: the one that graphs and critical paths describe."""
        return list(self.routines)[-1]

    def streams(self, routine: str) -> list[Array]:
        """The routine's arguments that move on with each block. With any, it takes a whole message."""
        return [array for array in self.routines[routine].arguments if array.kind == "stream"]

    def graph(self) -> "nx.DiGraph[int]":
        """One block (or one group of interleaved blocks), unrolled, as a graph of its operations.

        Nodes are numbered in program order and have `op` and `source`. Edges have `latency` 1 and
        lead from a producer to its consumers, and order the accesses to an array that may collide.
        """
        import networkx as nx

        body = unrolled(multiblock(self.routines[self.main], self.interleave)).body
        number = {op: n for n, op in enumerate(operations(body))}
        graph: nx.DiGraph[int] = nx.DiGraph()
        orders = {op.array: _Order() for op in number if op.name == "store"}
        constants: dict[Op, int] = {}  # what unrolling has made constant, though the trace computes it
        for op, n in number.items():
            graph.add_node(n, op=op.name, source=op.source)
            before = [arg for arg in op.args if isinstance(arg, Op)]
            args = [constants.get(arg) if isinstance(arg, Op) else arg for arg in op.args]
            if op.name in MEANINGS and None not in args:
                constants[op] = evaluate(op.name, *(arg or 0 for arg in args), bits=op.bits)
            if op.array in orders:
                before += orders[op.array].after(op, args[0])
            graph.add_edges_from(((number[other], n) for other in before), latency=1)
        return graph


class _Order:
    """Orders the accesses to one array. Keys are byte offsets, or None for an index that is not constant."""

    def __init__(self) -> None:
        self.stores: dict[int | None, Op] = {}
        self.loads: dict[int | None, list[Op]] = {}

    def after(self, op: Op, index: int | None) -> list[Op]:
        """Note an access, and give those that it must follow."""
        start = op.offset + (index or 0) * op.width
        own: list[int | None] = [None] if index is None else [*range(start, start + op.width)]
        touched = [*self.stores, *self.loads] if index is None else own
        before = [last for at in touched if (last := self.stores.get(at) or self.stores.get(None))]
        if op.name == "load":
            for at in own:
                self.loads.setdefault(at, []).append(op)
            return before
        before += self.loads.get(None, [])
        for at in touched:
            before += self.loads.pop(at, [])
            self.stores.pop(at, None)
        self.stores |= dict.fromkeys(own, op)
        return before
