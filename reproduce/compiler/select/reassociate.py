"""Reassociates chains of XORs and of additions, so that the operand that is ready last is added last."""

from bisect import insort
from collections.abc import Iterator

from reproduce.compiler.target import Target
from reproduce.isa import Tree

from .catalogue import Pattern, catalogue_of
from .matching import Immediates, Match, matches
from .terms import Expr, Scope, Term, count_uses, folded

CHAINS = "xor", "add", "xor64", "add64"
ARRIVALS = LOAD, MULTIPLY, ALU = "load", "multiply", "alu"  # the units by whose latencies a term arrives


def chained(tree: Tree, name: str) -> list[Tree]:
    """The operands of a pattern that is a chain of this operation."""
    link = isinstance(tree, tuple) and tree[0] == name
    return [part for operand in tree[1:] for part in chained(operand, name)] if link else [tree]


def _picks(parts: list[Tree], leaves: list[Expr], valid: Immediates, so_far: Match) -> Iterator[list[int]]:
    """A different leaf for each part of a pattern, the first leaves first."""
    if not parts:
        yield []
        return
    for j, leaf in enumerate(leaves):
        for match in matches(parts[0], leaf, valid, so_far):
            for rest in _picks(parts[1:], leaves[:j] + leaves[j + 1 :], valid, match):
                yield [j, *(k + (k >= j) for k in rest)]


class _Reassociator:
    def __init__(self, target: Target, everywhere: bool) -> None:
        self.units, self.everywhere = target.costs.units, everywhere
        # For each operation, the patterns that are chains of it, with their parts.
        self.wanted: dict[str, list[tuple[Pattern, list[Tree]]]] = {name: [] for name in CHAINS}
        for pattern in catalogue_of(target).patterns:
            if pattern.instruction.reassociate and pattern.tree[0] in CHAINS:
                self.wanted[pattern.tree[0]].append((pattern, chained(pattern.tree, pattern.tree[0])))
        self.arrival: dict[Expr, int] = {}  # only what depends on the data is in here
        self.made: list[Term | Scope] = []

    def time(self, operand: Expr) -> int:
        return self.arrival.get(operand, -1)

    def note(self, term: Term) -> None:
        unit = LOAD if term.access else MULTIPLY if term.kind in ("mul", "mulhi", "mulmod") else ALU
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

    def fits(self, leaf: Expr, name: str) -> bool:
        """Whether some pattern has a part that could match the leaf's own operation."""
        parts = ((part, pattern) for pattern, parts in self.wanted[name] for part in parts)
        return any(matches(part, leaf, p.immediates) for part, p in parts if isinstance(part, tuple))

    def fused(self, root: Term, leaves: list[Expr], special: set[Expr]) -> Expr | None:
        """Remove the leaves that a single instruction can combine, and give the term that combines them.

        A plain operand takes one of the `special` leaves last, as the next instruction may include it.
        """
        offered = sorted(leaves, key=special.__contains__)
        for pattern, parts in self.wanted[root.name]:
            order = sorted(range(len(parts)), key=lambda j: isinstance(parts[j], str))
            ways = _picks([parts[j] for j in order], offered, pattern.immediates, ({}, ()))
            for picks in ways if len(parts) <= len(leaves) else ():
                chosen = [offered[picks[order.index(j)]] for j in range(len(parts))]
                for leaf in chosen:
                    leaves.remove(leaf)
                return self.shaped(root, pattern.tree, iter(chosen))
        return None

    def rebuild(self, root: Term, leaves: list[Expr]) -> None:
        wanted, start = self.everywhere, len(self.made)
        special = {leaf for leaf in leaves if self.fits(leaf, root.name)}
        leaves.sort(key=self.time)
        while (group := self.fused(root, leaves, special)) is not None:
            wanted = True
            insort(leaves, group, key=self.time)
        while wanted and len(leaves) > 1:
            insort(leaves, self.join(root, leaves.pop(0), leaves.pop(0)), key=self.time)
        if wanted and len(self.made) > start and (last := self.made[-1]) is leaves[0]:
            assert isinstance(last, Term)
            root.args = last.args
            self.made.pop()
        else:
            del self.made[start:]

    def scope(self, scope: Scope) -> None:
        self.arrival.update((c.inside, 0) for c in scope.variables if c.kind == "data")
        chains = [item for item in scope.items if isinstance(item, Term) and item.name in CHAINS]
        links = {
            arg
            for term in chains
            for arg in term.args
            if isinstance(arg, Term) and (arg.name, arg.uses, arg.depth) == (term.name, 1, term.depth)
            if not arg.look_up  # a table in an instruction may hold all of that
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


def reassociate(top: Scope, target: Target, everywhere: bool) -> None:
    """Reassociate every chain, or only those in which an instruction that asks for it then applies."""
    _Reassociator(target, everywhere).scope(top)
    count_uses(top)
