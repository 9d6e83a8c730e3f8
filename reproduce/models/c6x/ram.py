"""The placement of data in the C6201's two blocks of RAM. Accesses to different blocks never conflict."""

from collections import Counter

from reproduce.compiler.ir import Access, Function, Placement

NOTE = "starts the second block of RAM"


def split_across_blocks(function: Function) -> None:
    """Choose where the second block starts, so that each block gets half of the table look-ups.

    Each access then reserves its block for its cycle, which keeps the scheduler from pairing two in one.
    """
    order = {array: index for index, array in enumerate(function.arrays)}
    stack = sum(array.kind == "table" for array in order) - 0.5

    def address(access: Access) -> tuple[float, int]:
        return order.get(access.region, stack), access.offset  # type: ignore[call-overload]

    look_ups = Counter[tuple[float, int]]()
    for block in function.body.blocks():
        for access in (node.access for node in block.nodes):
            if access and access.looks_up and access.offset % 8 == 0 and access.region in order:
                look_ups[address(access)] += int(block.weight)
    if len(look_ups) > 1:
        middle = min(
            sorted(look_ups)[1:], key=lambda at: abs(sum(n if p < at else -n for p, n in look_ups.items()))
        )
        function.placements = (Placement(function.arrays[int(middle[0])], middle[1], "boundary", NOTE),)
        for node in function.body.nodes():
            if node.access:
                node.reserves = "upper memory" if address(node.access) >= middle else "lower memory"
