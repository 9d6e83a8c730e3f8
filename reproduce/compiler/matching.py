"""Match a pattern against terms."""

from collections.abc import Container, Iterator, Mapping

from reproduce.tracing.operations import COMMUTATIVE, MASK

from .expression import Tree
from .terms import Operand, Term, signed

Binding = dict[str, Operand]
Match = tuple[Binding, tuple[Term, ...]]  # the parameters, and the terms that the pattern covers


def matches(
    tree: Tree, operand: Operand, limits: Mapping[str, Container[int]], so_far: Match
) -> Iterator[Match]:
    """Every way to extend a match so that the tree stands for the operand."""
    binding, covered = so_far
    if isinstance(tree, str):
        if tree in limits:
            if not isinstance(operand, int):
                return
            if operand not in limits[tree] and (operand := signed(operand)) not in limits[tree]:
                return
        if tree not in binding:
            yield {**binding, tree: operand}, covered
        elif binding[tree] == operand:
            yield so_far
    elif isinstance(tree, int):
        if operand == tree & MASK:
            yield so_far
    elif isinstance(operand, Term) and operand.name == tree[0]:
        for args in (operand.args, operand.args[::-1]) if tree[0] in COMMUTATIVE else (operand.args,):
            found = [(binding, (*covered, operand))]
            for part, arg in zip(tree[1:], args, strict=True):
                found = [match for earlier in found for match in matches(part, arg, limits, earlier)]
            yield from found
    if isinstance(tree, tuple) and tree[0] == "lea" and tree[2] in limits and covered:  # displacement 0
        for match in matches(tree[2], 0, limits, so_far):
            yield from matches(tree[1], operand, limits, match)


def outline(operand: Operand) -> tuple[str, ...]:
    """A term's operation and those of its operands; "" stands for a constant."""
    if isinstance(operand, int):
        return ("",)
    return operand.name, *(arg.name if isinstance(arg, Term) else "" for arg in operand.args)


def may_match(tree: Tree, names: tuple[str, ...], limits: Mapping[str, Container[int]]) -> bool:
    """A quick test against an outline: whether the pattern is worth trying."""

    def fits(part: Tree, name: str) -> bool:
        if isinstance(part, tuple):
            return bool(part[0] == name or (part[0] == "lea" and part[2] in limits))
        return not name or (isinstance(part, str) and part not in limits)

    if not isinstance(tree, tuple):
        return not names[0] and (isinstance(tree, int) or tree in limits)
    if tree[0] in ("shl", "shr", "rotl", "rotr") and names[2:] == ("",) and tree[2] not in limits:
        return tree[0] == names[0] and isinstance(tree[2], int)  # a constant count never needs a register
    orders = (names[1:], names[:0:-1]) if tree[0] in COMMUTATIVE else (names[1:],)
    return tree[0] == names[0] and any(all(map(fits, tree[1:], order)) for order in orders)
