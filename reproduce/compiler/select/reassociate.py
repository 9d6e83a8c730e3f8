"""Reassociates chains of XORs and of additions, so that the operand that is ready last is added last."""

from collections.abc import Iterator, Sequence

from reproduce.compiler.target import Target
from reproduce.isa.expression import Tree
from reproduce.isa.instruction import Instruction

from .matching import Match, matches
from .terms import Expr, Scope, Term, count_uses, folded

CHAINS = "xor", "add"
ARRIVALS = LOAD, MULTIPLY, ALU = "load", "multiply", "alu"  # the units by whose latencies a term arrives


def _parts(tree: Tree, name: str) -> list[Tree]:
    """The operands of a pattern that is a chain of this operation."""
    chained = isinstance(tree, tuple) and tree[0] == name
    return [part for operand in tree[1:] for part in _parts(operand, name)] if chained else [tree]


def _picks(parts: list[Tree], leaves: list[Expr], so_far: Match) -> Iterator[list[int]]:
    """A different leaf for each part of a pattern, the earliest leaves first."""
    if not parts:
        yield []
        return
    for j, leaf in enumerate(leaves):
        for match in matches(parts[0], leaf, {}, so_far):
            for rest in _picks(parts[1:], leaves[:j] + leaves[j + 1 :], match):
                yield [j, *(k + (k >= j) for k in rest)]


class _Reassociator:
    def __init__(self, target: Target, own_instructions: Sequence[Instruction], everywhere: bool) -> None:
        self.units, self.own_instructions, self.everywhere = target.costs.units, own_instructions, everywhere
        self.arrival: dict[Expr, int] = {}  # only what depends on the data is in here
        self.made: list[Term | Scope] = []

    def time(self, operand: Expr) -> int:
        return self.arrival.get(operand, -1)

    def note(self, term: Term) -> None:
        unit = LOAD if term.access else MULTIPLY if term.name in ("mul", "mulmod") else ALU
        if (latest := max(map(self.time, term.args), default=-1)) >= 0:
            self.arrival[term] = latest + self.units[unit].latency
        elif term.access and term.access.kind != "argument":
            self.arrival[term] = 0

    def join(self, root: Term, a: Expr, b: Expr) -> Expr:
        term = folded(root.name, (a, b), root.origin)
        if isinstance(term, Term) and term not in (a, b):
            self.made.append(term)
            self.note(term)
        return term

    def shaped(self, root: Term, tree: Tree, leaves: Iterator[Expr]) -> Expr:
        if isinstance(tree, tuple) and tree[0] == root.name:
            return self.join(root, self.shaped(root, tree[1], leaves), self.shaped(root, tree[2], leaves))
        return next(leaves)

    def fused(self, root: Term, leaves: list[Expr]) -> Expr | None:
        """Take out the leaves that one of the user's instructions can join, and join them its way."""
        for instruction in self.own_instructions:
            parts = _parts(instruction.tree, root.name)
            order = sorted(range(len(parts)), key=lambda j: isinstance(parts[j], str))
            if 1 < len(parts) <= len(leaves):
                for picks in _picks([parts[j] for j in order], leaves, ({}, ())):
                    chosen = [leaves[picks[order.index(j)]] for j in range(len(parts))]
                    leaves[:] = [leaf for j, leaf in enumerate(leaves) if j not in picks]
                    return self.shaped(root, instruction.tree, iter(chosen))
        return None

    def rebuild(self, root: Term, leaves: list[Expr]) -> None:
        wanted, start = self.everywhere, len(self.made)
        while len(leaves) > 1:
            leaves.sort(key=self.time)
            group = self.fused(root, leaves)
            wanted |= group is not None
            leaves.append(self.join(root, leaves.pop(0), leaves.pop(0)) if group is None else group)
        if wanted and len(self.made) > start and (last := self.made[-1]) is leaves[0]:
            assert isinstance(last, Term)
            root.args = last.args
            self.made.pop()
        else:
            del self.made[start:]

    def scope(self, scope: Scope) -> None:
        self.arrival.update((c.inside, 0) for c in scope.variables if c.kind == "data")
        chained = [item for item in scope.items if isinstance(item, Term) and item.name in CHAINS]
        links = {
            arg
            for term in chained
            for arg in term.args
            if isinstance(arg, Term) and (arg.name, arg.uses, arg.depth) == (term.name, 1, term.depth)
        }
        outer, self.made = self.made, []
        for item in scope.items:
            if isinstance(item, Scope):
                self.scope(item)
                self.arrival.update((variable.result, 0) for variable in item.variables)
            elif item not in links and item.name in CHAINS and not links.isdisjoint(item.args):
                leaves, pending = [], list(item.args[::-1])
                while pending:
                    if isinstance(leaf := pending.pop(), Term) and leaf in links:
                        pending += leaf.args[::-1]
                    else:
                        leaves.append(leaf)
                self.rebuild(item, leaves)
            if isinstance(item, Term):
                self.note(item)
            self.made.append(item)
        scope.items, self.made = self.made, outer


def reassociate(
    top: Scope, target: Target, own_instructions: Sequence[Instruction], everywhere: bool
) -> None:
    """Reassociate every chain, or only those in which one of the user's instructions then applies."""
    _Reassociator(target, own_instructions, everywhere).scope(top)
    count_uses(top)
