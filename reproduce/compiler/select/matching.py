"""Matches the patterns of instructions and rules against terms."""

from collections.abc import Container, Iterable, Mapping

from reproduce.isa.expression import Tree
from reproduce.isa.instruction import Rule
from reproduce.tracing.operations import COMMUTATIVE, MASK

from .terms import Expr, Scope, Term, signed

Immediates = Mapping[str, Container[int]]
Binding = dict[str, Expr]
Match = tuple[Binding, tuple[Term, ...]]  # the parameters, and the terms that the pattern covers


def matches(tree: Tree, operand: Expr, immediates: Immediates, so_far: Match = ({}, ())) -> list[Match]:
    """Every way to extend a match so that the tree stands for the operand."""
    binding, covered = so_far
    if type(tree) is str:
        if tree in immediates:
            if type(operand) is not int:
                return []
            if operand not in immediates[tree] and (operand := signed(operand)) not in immediates[tree]:
                return []
        if tree not in binding:
            return [({**binding, tree: operand}, covered)]
        return [so_far] if binding[tree] == operand else []
    if type(tree) is int:
        return [so_far] if operand == tree & MASK else []
    every: list[Match] = []
    if type(operand) is Term and operand.name == tree[0]:
        for args in (operand.args, operand.args[::-1]) if tree[0] in COMMUTATIVE else (operand.args,):
            found = matches(tree[1], args[0], immediates, (binding, (*covered, operand)))
            for j in range(1, len(args)):
                if len(found) == 1:  # by far the commonest case
                    found = matches(tree[j + 1], args[j], immediates, found[0])
                elif found:
                    found = [m for old in found for m in matches(tree[j + 1], args[j], immediates, old)]
            every += found
    if tree[0] == "lea" and tree[2] in immediates and covered:  # a bare pointer has displacement 0
        for match in matches(tree[2], 0, immediates, so_far):
            every += matches(tree[1], operand, immediates, match)
    return every


def outline(operand: Expr) -> tuple[str, ...]:
    """A term's operation and those of its operands; "" stands for a constant."""
    if isinstance(operand, int):
        return ("",)
    return operand.name, *(arg.name if isinstance(arg, Term) else "" for arg in operand.args)


def may_match(tree: Tree, names: tuple[str, ...], immediates: Immediates) -> bool:
    """A quick test against an outline: whether the pattern is worth trying."""

    def fits(part: Tree, name: str) -> bool:
        if isinstance(part, tuple):
            return bool(part[0] == name or (part[0] == "lea" and part[2] in immediates))
        return not name or (isinstance(part, str) and part not in immediates)

    if not isinstance(tree, tuple):
        return not names[0] and (isinstance(tree, int) or tree in immediates)
    if tree[0] in ("shl", "shr", "rotl", "rotr") and names[2:] == ("",) and tree[2] not in immediates:
        return tree[0] == names[0] and isinstance(tree[2], int)  # a constant count never needs a register
    orders = (names[1:], names[:0:-1]) if tree[0] in COMMUTATIVE else (names[1:],)
    return tree[0] == names[0] and any(all(map(fits, tree[1:], order)) for order in orders)


def applies(rules: Iterable[Rule], top: Scope) -> bool:
    """Whether one of the rules matches anywhere."""
    terms = top.terms()
    return any(matches(r.tree, t, r.immediates) for r in rules for t in terms if t.name == r.tree[0])
