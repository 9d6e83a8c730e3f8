"""Post-increment: a loop's pointer moves with its accesses, in a pointer or an index register."""

from collections.abc import Iterator
from itertools import pairwise

from reproduce.compiler import Block, Function, Node, Phi, Region, Value

from .instructions import SCALED, STEP, access, constant, set_index, stepping, streaming

INDEX_REGISTERS = "I0", "I1", "I2", "I3"
Walk = list[tuple[Node, int]]  # accesses in order, and the direction in which each moves the pointer


def _offset(node: Node) -> int:
    return int(node.operands["n"])


def _walk(accesses: list[Node], stride: int) -> Walk:
    """Empty unless steps of one element lead from each access to the next, and on into the next trip."""
    offsets = [*map(_offset, accesses), _offset(accesses[0]) + stride]
    steps = [(after - at) / node.instruction.width for node, (at, after) in zip(accesses, pairwise(offsets))]
    return list(zip(accesses, map(int, steps), strict=True)) if set(steps) <= {-1, 0, 1} else []


def _pointers(loop: Region) -> Iterator[tuple[Phi, int, list[Node]]]:
    """Each pointer that the loop's own blocks use only for accesses, with its stride and those accesses."""
    own = [node for part in loop.parts if isinstance(part, Block) for node in part.nodes]
    inner = {w.first for _, other, _ in loop.loops() for w in other.phis}
    for phi in list(loop.phis):
        users = [node for node in loop.nodes() if phi.inside in node.sources]
        steps = [node for node in users if node.instruction is STEP and phi.next in node.results]
        accesses = [node for node in users if node.access and node in own]
        shared = phi.inside in inner or any(phi.next in n.sources for n in loop.nodes()) or phi.next in inner
        if steps and accesses and len(accesses) + 1 == len(users) and not shared:
            yield phi, _offset(steps[0]), accesses


def _start(before: Block, phi: Phi, offset: int) -> Value:
    """The pointer's first value, moved by the offset."""
    assert phi.first
    if not offset:
        return phi.first
    distance, moved = Value("pointer", "P"), Value("pointer", "P")
    before.add(Node(constant("pointer", offset), {"n": offset, "d": distance}))
    before.add(Node(SCALED[0], {"p": phi.first, "q": distance, "d": moved}))
    return moved


def _through_index(before: Block, phi: Phi, walk: Walk, index: str) -> None:
    before.add(Node(set_index(index), {"p": _start(before, phi, _offset(walk[0][0]))}))
    for node, direction in walk:
        data = {name: value for name, value in node.operands.items() if name not in ("p", "n")}
        node.become(streaming(bool(node.instruction.stores), index, direction), data)


def _through_pointer(before: Block, phi: Phi, walk: Walk) -> None:
    phi.first, pointer = _start(before, phi, _offset(walk[0][0])), phi.inside
    for node, direction in walk:
        storing, width = bool(node.instruction.stores), node.instruction.width
        operands = {**node.operands, "p": pointer, "n": 0}
        if direction:
            operands["e"] = pointer = Value("pointer", "P")
        node.become(stepping(storing, width, direction) if direction else access(storing, width, 0), operands)
    phi.next = pointer


def post_increment(function: Function, indexing: bool) -> None:
    """Replace each addition that advances a loop's pointer by post-increments, where that is possible.

    With `indexing`, an innermost loop walks over words with index registers, which fit either slot of
    a bundle. Accesses of one pointer that lie too far apart get one each, as long as there are any.
    """
    for before, loop, _ in function.body.loops():
        free = list(INDEX_REGISTERS) if indexing and len(loop.parts) == 1 else []
        for phi, stride, accesses in _pointers(loop):
            groups = [accesses]
            if not _walk(accesses, stride):
                offsets = dict.fromkeys(map(_offset, accesses))
                groups = [[node for node in accesses if _offset(node) == at] for at in offsets]
            rest = []
            for group in groups:
                walk = _walk(group, stride)
                if free and walk and all(node.instruction.width == 4 for node in group):
                    _through_index(before, phi, walk, free.pop(0))
                else:
                    rest += group
            if rest and (walk := _walk([node for node in accesses if node in rest], stride)):
                _through_pointer(before, phi, walk)
    function.remove_dead()
