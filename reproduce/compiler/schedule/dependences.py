"""The dependences between the instructions of a basic block."""

from collections.abc import Iterator, Mapping, Sequence

from ..ir import Access, Node, Value
from ..target import Target

Edge = tuple[int, int, int]  # the positions of an earlier and a later node, and the least distance in cycles
Webs = Mapping[Value, object]  # values with the same web share a register
MOST_EDGES = 64  # into one access; see `_History`


class _History:
    """The accesses to one region that a later access may have to follow directly.

    Where an access has over `most` of them it becomes a barrier, which all later ones follow. That may
    order two loads needlessly, but keeps the number of edges in proportion to the code.
    """

    def __init__(self, most: float) -> None:
        # By base, and then by aligned 8 bytes: accesses with one base can meet only within those.
        self.loads: dict[object, dict[int, dict[int, Access]]] = {}
        self.stores: dict[object, dict[int, dict[int, Access]]] = {}
        self.most, self.barrier = most, list[int]()
        self.latest_store: tuple[int, object] = -1, None

    def _forget(self, before: int, but_base: object) -> list[int]:
        forgotten = []
        for bases in self.loads, self.stores:
            for base in [base for base in bases if base != but_base]:
                for cell in bases[base].values():
                    forgotten += (old := [i for i in cell if i < before])
                    for i in old:
                        del cell[i]
                if not any(bases[base].values()):
                    del bases[base]
        return forgotten

    def add(self, j: int, access: Access, stores: bool) -> list[int]:
        """Record the access at position j, and give the earlier ones that it must follow."""
        own, earlier = access.base, [*self.barrier]
        for bases in (self.stores, self.loads) if stores else (self.stores,):
            for base, cells in bases.items():
                if base != own:
                    earlier += [i for cell in cells.values() for i in cell]
                elif cell := cells.get(access.offset >> 3):
                    earlier += [i for i, other in cell.items() if access.may_overlap(other)]
                    for i in [i for i, other in cell.items() if stores and other == access]:
                        del cell[i]
        if len(earlier) > self.most:
            earlier, self.barrier = earlier + self._forget(j, None), [j]
        if stores:
            # Any later access follows one of two stores with different bases, and so what both follow.
            if self.latest_store[1] != own:
                self._forget(*self.latest_store)
            self.latest_store = j, own
        cells = (self.stores if stores else self.loads).setdefault(own, {})
        cells.setdefault(access.offset >> 3, {})[j] = access
        return earlier


def memory_edges(nodes: Sequence[Node], target: Target, most: float = MOST_EDGES) -> Iterator[Edge]:
    """An access follows each earlier one to its region, unless both load or they provably differ."""
    regions = {node.access.region for node in nodes if node.access and node.instruction.stores}
    histories = {region: _History(most) for region in regions}
    for j, node in enumerate(nodes if regions else ()):
        if node.access and (history := histories.get(node.access.region)):
            for i in history.add(j, node.access, node.instruction.stores > 0):
                yield i, j, target.costs.memory_delay(nodes[i].instruction, node.instruction)


def register_edges(nodes: Sequence[Node], target: Target, webs: Webs | None = None) -> Iterator[Edge]:
    """The dependences through values, and through the registers of webs and those that instructions name."""
    makers: dict[object, int] = {}
    writers: dict[object, int] = {}
    readers: dict[object, list[int]] = {}
    for j, node in enumerate(nodes):
        for value in node.sources:
            if value in makers:
                yield makers[value], j, target.delay(nodes[makers[value]], value, node)
            if webs and value in webs:
                readers.setdefault(webs[value], []).append(j)
        for name in node.instruction.named_reads:
            if name in writers:
                yield writers[name], j, target.costs.latency(nodes[writers[name]].instruction, name)
            readers.setdefault(name, []).append(j)
        written: tuple[object, ...] = node.instruction.named_writes
        for value in reversed(node.results):
            makers[value] = j
            if webs and value in webs:
                written = webs[value], *written
        for register in written:
            yield from ((i, j, int(target.reads_late(nodes[i]))) for i in readers.pop(register, ()) if i != j)
            if (i := writers.get(register, j)) != j:  # without interlocks, results must land in order
                yield i, j, target.costs.latency(nodes[i].instruction) if target.isa.exposed else 1
            writers[register] = j


def edges(nodes: Sequence[Node], target: Target, webs: Webs | None = None) -> list[Edge]:
    """All the dependences, some pairs more than once."""
    return [*register_edges(nodes, target, webs), *memory_edges(nodes, target)]
