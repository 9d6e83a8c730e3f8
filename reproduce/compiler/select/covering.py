"""Chooses the instructions that cover the terms, by greedy tree pattern matching.

Each term, in order, takes its cheapest cover: an instruction, or a rule followed by the covers of
what the rule makes. A cover is credited with its share of the terms that it swallows, and charged
for the constants and conversions that it needs.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from reproduce.isa.expression import Symbol, Tree, operation, tree_of
from reproduce.isa.instruction import Instruction, Rule
from reproduce.tracing import Word
from reproduce.tracing.operations import MASK

from .catalogue import Candidate, catalogue_of
from .matching import Binding, matches
from .terms import Expr, Scope, Simplifier, Term, folded

HOISTED = 0.1  # the share of its cost that a constant or a term of an outer loop is charged
NEVER = 1e9  # the cost of what cannot be computed
TIE = 1e-9  # costs this close are equal; how a sum is rounded differs between Pythons
Needs = Mapping[Any, float]
NOTHING: Needs = {}


@dataclass(slots=True)
class Cover:
    """How a term is computed: by an instruction with these operands, or as another term.

    `needs` prices what must be made for its sake, so that a term which a rule uses twice is paid once.
    """

    cost: float  # its own and that of its needs
    own: float
    regclass: str
    needs: Needs
    instruction: Instruction | None = None
    binding: Binding | None = None
    instead: Expr | None = None


def _given(regclass: str) -> Cover:
    return Cover(0, 0, regclass, NOTHING)


Choice = tuple[Candidate, int, Cover]  # with the number of the candidate's match


class _Memo:
    """Remembers which candidate won for a term, so that a term that looks alike tries that one alone.

    It only saves time: unrolled code has the same few shapes again and again.
    """

    def __init__(self, covers: Mapping[Any, Cover]) -> None:
        self.covers = covers
        self.winners: dict[object, Choice] = {}  # by key
        self.tokens: dict[object, object] = {}
        self.shapes: list[dict[Term, object]] = [{}, {}, {}]  # by how many levels of operands they include

    def _shape(self, term: Term, levels: int) -> object:
        """One token for all the terms that are alike down to this many levels of operands."""
        shape: list[object] = [term.name, term.uses, term.ones, term.uses and self.covers[term].regclass]
        if levels and not term.access:
            known = self.shapes[levels - 1]
            for arg in term.args:
                shape.append(arg if isinstance(arg, int) else known.get(arg) or self._shape(arg, levels - 1))
        self.shapes[levels][term] = token = self.tokens.setdefault(tuple(shape), object())
        return token

    def key(self, term: Term, trying: list[Rule]) -> object:
        """Everything that decides a term's cover, while these rules are being expanded."""
        origin, known = term.origin if term.access else None, self.shapes[2]
        facts: list[object] = [origin and (origin.original or origin), term.name, *trying]
        for arg in term.args:
            if isinstance(arg, int):
                facts.append(arg)
            else:
                facts += known.get(arg) or self._shape(arg, 2), arg.depth < term.depth, arg in term.frees
        return tuple(facts)


class Coverer:
    """Finds a cover for each of a routine's terms, and for a constant when asked."""

    def __init__(self, terms: Simplifier, idiom: str) -> None:
        self.isa, self.catalogue, self.idiom = terms.target.isa, catalogue_of(terms.target), idiom
        self.covers: dict[Expr, Cover] = {terms.stack: _given(self.isa.convention.stack_class)}
        self.covers |= dict.fromkeys(terms.arguments, _given(self.isa.convention.argument_class))
        self.memo = _Memo(self.covers)
        self.never = Cover(NEVER, NEVER, self.isa.word, NOTHING)
        self.trying: list[Rule] = []  # the rules being expanded, which may not apply inside themselves
        self.made: dict[Any, Expr] = {}  # the terms that rules have made
        self._choose(terms.top)

    def _choose(self, scope: Scope) -> None:
        for variable in scope.variables:
            regclass = self.isa.pointer if variable.kind == "pointer" else self.isa.word
            self.covers[variable.inside] = self.covers[variable.result] = _given(regclass)
        for item in scope.items:
            if isinstance(item, Scope):
                self._choose(item)
            else:
                self.cover(item)

    def _needs(self, operand: Expr, regclass: str, depth: int) -> Needs:
        """What it takes to have the operand in a register of this class."""
        cover, needs = self.cover(operand, regclass), {}
        conversions = self.catalogue.conversions[cover.regclass].get(regclass)
        if conversions is None or cover.cost >= NEVER / 2:
            return {operand: NEVER}
        if isinstance(operand, int) or not operand.uses:
            needs = {operand: cover.own, **cover.needs}
        if conversions:
            needs[operand, regclass] = len(conversions)
        if isinstance(operand, int) or operand.depth < depth:
            return {operand: HOISTED * sum(needs.values())}
        return needs

    def cover(self, expr: Expr, regclass: str = "") -> Cover:
        """The cheapest cover; ties go to the earlier instruction. A constant is made in the class wanted."""
        key: Any = (expr, regclass) if isinstance(expr, int) else expr
        if best := self.covers.get(key):
            return best
        self.covers[key], alike = self.never, isinstance(expr, Term) and self.memo.key(expr, self.trying)
        if isinstance(expr, Term) and (winner := self.memo.winners.get(alike)):
            best = self._repeat(expr, *winner)
        if not best and (winner := self._cheapest(expr, regclass)):
            self.memo.winners[alike], best = winner, winner[2]
        if not best and self.trying:  # it may yet be covered, by a rule now in use
            return self.covers.pop(key)
        self.covers[key] = best = best or self.never
        return best

    def _repeat(self, term: Term, winner: Candidate, index: int, cover: Cover) -> Cover | None:
        """Cover a term as one like it was. An instruction with all operands ready is not priced again."""
        if isinstance(winner, Instruction) and not cover.needs and (not winner.when or winner.when(term)):
            for binding, _ in matches(winner.tree, term, winner.immediates)[index : index + 1]:
                if all(self._ready(binding[n], c) for n, c in self.catalogue.signatures[winner].sources):
                    return Cover(cover.own, cover.own, cover.regclass, NOTHING, winner, binding)
        again = self._cheapest(term, "", winner)
        return again[2] if again else None

    def _ready(self, expr: Expr, regclass: str) -> bool:
        return type(expr) is Term and expr.uses > 0 and self.isa.serves(self.covers[expr].regclass, regclass)

    def _credit(self, swallowed: tuple[Term, ...], depth: int) -> float | None:
        """The cost saved by not computing these terms, or None if one is an access, which keeps its place."""
        credit = 0.0
        for term in swallowed:
            if term.access:
                return None
            if term.uses and term.depth == depth:
                credit += min(self.covers[term].cost, 9) / term.uses
        return credit

    def _cheapest(self, expr: Expr, regclass: str, only: Candidate | None = None) -> Choice | None:
        best, least, depth = None, NEVER / 2, expr.depth if isinstance(expr, Term) else 0
        for each in [only] if only else self.catalogue.candidates(expr, self.idiom):
            if each in self.trying or (isinstance(each, Instruction) and each.when and not each.when(expr)):
                continue
            for index, (binding, covered) in enumerate(matches(each.tree, expr, each.immediates)):
                if (credit := self._credit(covered[1:], depth) if len(covered) > 1 else 0.0) is None:
                    continue
                if isinstance(each, Instruction):
                    cover = self._by_instruction(each, binding, depth, credit)
                elif (instead := self._rewritten(each, binding, expr)) is not None:
                    cover = self._by_rule(each, instead, regclass or self.isa.word, credit)
                else:
                    continue
                if isinstance(expr, int) and not self.isa.serves(cover.regclass, regclass):
                    cover.own, cover.cost = cover.own + 1, cover.cost + 1
                if cover.cost < least - TIE:
                    best, least = (each, index, cover), cover.cost
                if self.idiom and each in self.catalogue.idioms[self.idiom] and cover.cost < NEVER / 2:
                    return best  # an idiom is used wherever it applies
        return best

    def _by_instruction(self, instruction: Instruction, binding: Binding, depth: int, credit: float) -> Cover:
        signature = self.catalogue.signatures[instruction]
        needs: dict[Any, float] = {}
        for name, wanted in signature.sources:
            needs |= self._needs(binding[name], wanted, depth)
        own = signature.cost - credit
        return Cover(own + sum(needs.values()), own, signature.result, needs, instruction, binding)

    def _by_rule(self, rule: Rule, instead: Expr, regclass: str, credit: float) -> Cover:
        self.trying.append(rule)
        cover = self.cover(instead, regclass)
        self.trying.pop()
        if isinstance(instead, Term) and instead.uses and cover.cost < NEVER / 2:  # it is made anyway
            cover = _given(cover.regclass)
        return Cover(cover.cost - credit, cover.own - credit, cover.regclass, cover.needs, instead=instead)

    def _rewritten(self, rule: Rule, binding: Binding, expr: Expr) -> Expr | None:
        result = rule.into(**{n: v if n in rule.immediates else Symbol(v) for n, v in binding.items()})
        return None if result is None else self._build(result, expr)

    def _build(self, tree: Tree, root: Expr) -> Expr:
        tree = tree_of(tree) if isinstance(tree, Word) else tree
        if not isinstance(tree, tuple):
            return tree & MASK if isinstance(tree, int) and tree < 0 else tree
        name, args = tree[0], tuple([a if type(a) is Term else self._build(a, root) for a in tree[1:]])
        if isinstance(root, Term) and root.access and operation(name).kind in ("load", "store"):
            return Term(name, args, root.origin, root.depth, root.ones, root.access)
        if (made := self.made.get((name, args))) is None:
            made = self.made[name, args] = folded(name, args, root.origin if isinstance(root, Term) else None)
        return made

    def needed(self, top: Scope) -> set[Term]:
        """The terms that no cover swallows."""
        pending: list[Expr] = [term for term in top.terms() if term.access]
        pending += [end for scope in top.scopes() for v in scope.variables for end in (v.first, v.next)]
        needed = set()
        while pending:
            if isinstance(term := pending.pop(), Term) and term not in needed:
                needed.add(term)
                if cover := self.covers.get(term):
                    pending += cover.binding.values() if cover.binding else [cover.instead or 0]
        return needed
