"""The layout of the constant tables in memory."""

from collections.abc import Container, Iterable

from reproduce.tracing import Array
from reproduce.tracing.routine import Routine, operations


def lay_out_tables(routines: Iterable[Routine], last: Container[Array] = ()) -> dict[Array, int]:
    """Each table's offset: large ones first, each aligned to its size or to 1 KB."""
    used = (op.array for routine in routines for op in operations(routine.body) if op.name == "load")
    offsets, end = {}, 0
    for table in sorted(
        dict.fromkeys(a for a in used if a and a.kind == "table"), key=lambda a: (a in last, -a.size)
    ):
        offsets[table] = end = end + -end % min(1024, max(4, 1 << table.size.bit_length() - 1))
        end += table.size
    return offsets
