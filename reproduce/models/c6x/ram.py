"""Bank conflicts in the C6x's data memory, as far as the compiler can foresee them.

The memory is blocks of RAM, each interleaved over several banks. Two accesses in one cycle stall the
machine if they share a block and a bank.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from reproduce.compiler.ir import Access, Function, Placement

NOTE = "starts the second block of RAM"


class Bank(NamedTuple):
    """Where an access goes: its block, its first bank if that is known, and how many banks it covers."""

    upper: bool
    first: int | None
    width: int


def _address(function: Function, region: object, offset: int) -> tuple[float, int]:
    """A key that sorts as the addresses do. The stack lies between the tables and the arguments."""
    for index, array in enumerate(function.arrays):
        if region in (array, array.shares):
            return index, offset
    return sum(array.kind == "table" for array in function.arrays) - 0.5, offset


def split_across_blocks(function: Function) -> None:
    """Choose where the second block starts, so that each block gets half of the table look-ups."""
    look_ups = Counter[tuple[float, int]]()
    for block in function.body.blocks():
        for access in (node.access for node in block.nodes):
            if access and access.looks_up and access.offset % 8 == 0 and access.region in function.arrays:
                look_ups[_address(function, access.region, access.offset)] += int(block.weight)
    if len(look_ups) > 1:
        imbalance = {at: abs(sum(n if p < at else -n for p, n in look_ups.items())) for at in look_ups}
        index, offset = min(sorted(look_ups)[1:], key=imbalance.__getitem__)
        function.placements = (Placement(function.arrays[int(index)], offset, "boundary", NOTE),)


def bank(access: Access, function: Function, parameters: Mapping[str, int]) -> Bank:
    """The access's bank, assuming that arrays start in the first one. A wrong guess costs only time."""
    size, banks = parameters["bank_bytes"], parameters["banks"]
    address = _address(function, access.region, access.offset)
    upper = any(address >= _address(function, at.array, at.offset) for at in function.placements)
    known = access.kind != "scratch" and all(factor % (size * banks) == 0 for _, factor in access.unknowns)
    return Bank(upper, access.offset // size % banks if known else None, -(-access.width // size))


def stall(a: Bank, b: Bank, parameters: Mapping[str, int]) -> float:
    """The probability that two accesses conflict."""
    if a.upper != b.upper:
        return 0
    if a.first is None or b.first is None:
        return min(1, max(a.width, b.width) / parameters["banks"])
    return -a.width < a.first - b.first < b.width
