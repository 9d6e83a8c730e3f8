"""Where the tables lie in memory."""

from collections import Counter
from collections.abc import Iterable, Mapping

from reproduce.tracing import Array
from reproduce.tracing.routine import Routine, operations

from .ir import Access, Function


def lay_out_tables(routines: Iterable[Routine]) -> dict[Array, int]:
    """Each table's offset: large ones first, each aligned to its size or to 1 KB."""
    used = (op.array for routine in routines for op in operations(routine.body) if op.name == "load")
    offsets, end = {}, 0
    for table in sorted(dict.fromkeys(a for a in used if a and a.kind == "table"), key=lambda a: -a.size):
        offsets[table] = end = end + -end % min(1024, max(4, 1 << table.size.bit_length() - 1))
        end += table.size
    return offsets


def straddle(function: Function, tables: Mapping[Array, int], arguments: tuple[Array, ...]) -> None:
    """Plan for data that lies across the boundary of two memories, half of the look-ups on either side.

    Accesses to different memories never conflict, so each access is made to take its memory for its cycle.
    Memory holds the tables, then the stack, then the arguments in order.
    """

    def place(access: Access) -> tuple[int, int]:
        if isinstance(access.region, Array) and access.region in tables:
            return -2, tables[access.region] + access.offset
        return arguments.index(access.region) if access.region in arguments else -1, access.offset

    weights = Counter[tuple[int, int]]()
    regions = {}
    for block in function.body.blocks():
        for node in block.nodes:
            access = node.access
            if access and access.looks_up and access.offset % 8 == 0 and place(access)[0] != -1:
                weights[place(access)] += int(block.weight)
                regions[place(access)] = access
    if len(weights) > 1:
        middle = min(
            sorted(weights)[1:], key=lambda at: abs(sum(n if p < at else -n for p, n in weights.items()))
        )
        array = regions[middle].region
        assert isinstance(array, Array)
        function.boundary = array, regions[middle].offset
        for node in function.body.nodes():
            if node.access:
                node.memory = "upper memory" if place(node.access) >= middle else "lower memory"
