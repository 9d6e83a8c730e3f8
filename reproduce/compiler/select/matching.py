"""Matches the patterns of instructions and rules against terms."""

from collections.abc import Container, Iterable, Mapping

from reproduce.isa import Instruction, Rule
from reproduce.isa.expression import Tree, operation, subtrees

from .terms import SWAPPABLE, Expr, Scope, Term, signed

Immediates = Mapping[str, Container[int]]
Binding = dict[str, Expr]
Match = tuple[Binding, tuple[Term, ...]]  # the parameters, and the terms that the pattern covers


def matches(
    tree: Tree, expr: Expr, immediates: Immediates, so_far: Match = ({}, ()), bits: int = 32
) -> list[Match]:
    """Every way to extend a match so that the tree stands for the term, or for a constant of this width."""
    binding, covered = so_far
    if type(tree) is str:
        if tree in immediates:
            if type(expr) is not int:
                return []
            valid = immediates[tree]
            if expr not in valid and (expr >> bits or (expr := signed(expr, bits)) not in valid):
                return []
        if tree not in binding:
            return [({**binding, tree: expr}, covered)]
        return [so_far] if binding[tree] == expr else []
    if type(tree) is int:
        return [so_far] if expr == tree % (1 << bits) else []
    every: list[Match] = []
    kind = operation(tree[0]).kind
    if type(expr) is not Term:
        pass
    elif kind == "entry":
        return _look_ups(tree, expr, immediates, so_far)
    elif expr.name == tree[0]:
        for args in (expr.args, (*expr.args[1::-1], *expr.args[2:])) if kind in SWAPPABLE else (expr.args,):
            found = matches(tree[1], args[0], immediates, (binding, (*covered, expr)), expr.bits)
            for j in range(1, len(args)) if found else ():
                if len(found) == 1:  # by far the commonest case
                    found = matches(tree[j + 1], args[j], immediates, found[0], expr.bits)
                else:
                    further = (matches(tree[j + 1], args[j], immediates, old, expr.bits) for old in found)
                    found = [match for each in further for match in each]
            every += found
    elif kind == "rotr" and tree[2] in immediates and expr.kind == "rotl" and type(n := expr.args[1]) is int:
        for match in matches(tree[2], expr.bits - n, immediates, (binding, (*covered, expr))):
            every += matches(tree[1], expr.args[0], immediates, match)
    if kind == "lea" and tree[2] in immediates and covered:  # a bare pointer has displacement 0
        for match in matches(tree[2], 0, immediates, so_far):
            every += matches(tree[1], expr, immediates, match)
    return every


def _look_ups(tree: Tree, term: Term, immediates: Immediates, so_far: Match) -> list[Match]:
    """A table in a pattern matches any function of a look-up that has the same values."""
    _, index_tree, table = tree
    if not term.look_up or term.bits != operation(tree[0]).bits:
        return []
    index, values = term.look_up
    if not index.uses or table.values[: len(values)] != values:
        return []
    between, pending = dict[Term, None](), [term]  # the function, its loads and their addresses
    while pending:
        between[each := pending.pop()] = None
        inner = (arg for arg in each.args if isinstance(arg, Term) and arg.args and arg.depth == term.depth)
        pending += [arg for arg in inner if arg is not index and arg not in between]
    so_far = so_far[0], (*so_far[1], *between)
    found = matches(index_tree, index, immediates, so_far)
    mask = index_tree[2] if isinstance(index_tree, tuple) and index_tree[0] == "and" else None
    if isinstance(mask, int) and not index.ones & ~mask:  # the instruction's mask does no harm
        found += matches(index_tree[1], index, immediates, so_far)
    return found


def binds(tree: Tree, instruction: Instruction) -> bool:
    """Whether a match of the tree gives a value to every operand that can have more than one."""
    leaves = {leaf for part in subtrees(tree) for leaf in part[1:] if isinstance(leaf, str)}
    free = (name for name, v in instruction.immediates.items() if not isinstance(v, tuple) or len(v) != 1)
    return leaves.issuperset((*instruction.sources, *free))


def outline(expr: Expr) -> tuple[str, ...]:
    """A term's operation and those of its operands; "" stands for a constant."""
    if isinstance(expr, int):
        return ("",)
    return expr.name, *[arg.name if isinstance(arg, Term) else "" for arg in expr.args]


def may_match(tree: Tree, names: tuple[str, ...], immediates: Immediates) -> bool:
    """A quick test against an outline: whether the pattern is worth trying."""

    def fits(part: Tree, name: str) -> bool:
        if not isinstance(part, tuple):
            return not name or (isinstance(part, str) and part not in immediates)
        kind = operation(part[0]).kind
        if kind in ("lea", "rotr") and part[2] in immediates:
            return kind == "lea" or operation(name).kind == "rotl"
        return name != "" if kind == "entry" else part[0] == name

    if not isinstance(tree, tuple):
        return not names[0] and (isinstance(tree, int) or tree in immediates)
    kind = operation(tree[0]).kind
    if tree[0] != names[0] or kind == "entry":
        return kind != "lea" and fits(tree, names[0])
    if kind in ("shl", "shr", "sar", "rotl", "rotr") and not names[2] and tree[2] not in immediates:
        return isinstance(tree[2], int)  # a constant count never needs a register
    orders = (names[1:], (*names[2:0:-1], *names[3:])) if kind in SWAPPABLE else (names[1:],)
    return any(all(map(fits, tree[1:], order)) for order in orders)


def applies(rules: Iterable[Rule], top: Scope) -> bool:
    """Whether one of the rules matches anywhere."""
    terms = top.terms()
    return any(matches(r.tree, t, r.immediates) for r in rules for t in terms if t.name == r.tree[0])
