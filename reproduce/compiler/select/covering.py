"""Choose the instructions that cover the terms.

Each term, in order, takes its cheapest cover: an instruction, or a rule followed by the covers of
what the rule makes. A cover is credited with its share of the terms that it swallows, and charged
for the constants and conversions that it needs.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from reproduce.compiler.target import Target
from reproduce.isa.expression import Symbol, Tree, tree_of
from reproduce.isa.instruction import Instruction, Rule
from reproduce.tracing import Word
from reproduce.tracing.operations import MASK

from .matching import Binding, matches, may_match, outline
from .rules import COMMON
from .terms import Operand, Scope, Simplifier, Term, folded

HOISTED = 0.1  # the share of its cost that a constant or a term of an outer loop is charged
NEVER = 1e9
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
    instead: Operand | None = None


def _given(regclass: str) -> Cover:
    return Cover(0, 0, regclass, NOTHING)


Way = Instruction | Rule
Choice = tuple[Way, int, Cover]  # with the number of the way's match


@lru_cache(4096)
def _ways(target: Target, idiom: str, names: tuple[str, ...]) -> list[Way]:
    """The instructions and rules that may match a term of this outline."""
    ways = *target.idioms.get(idiom, ()), *target.instructions, *target.rules, *COMMON
    return [way for way in ways if may_match(way.tree, names, way.immediates)]


class Offer(NamedTuple):
    """An instruction on one machine: its cost, the forms that it takes, and the form that it gives."""

    cost: float
    sources: list[tuple[str, str]]  # flags last, as nothing may come between their making and their use
    result: str
    pinned: bool  # it names a register or touches the flags, so it is neither shared nor hoisted


@lru_cache(4096)
def offer_of(target: Target, way: Instruction) -> Offer:
    regclass = {name: way.classes.get(name, target.isa.word) for name in (*way.sources, "d")}
    flags = {name: target.isa.classes[regclass[name]].file in target.isa.flags for name in regclass}
    sources = [(name, regclass[name]) for name in sorted(way.sources, key=flags.__getitem__)]
    pinned = bool(way.named_reads or way.named_writes or any(flags.values()))
    return Offer(target.cost(way), sources, regclass["d"], pinned)


@lru_cache(4096)
def conversions_for(target: Target, have: str, want: str) -> tuple[Instruction, ...] | None:
    """The shortest way from one form to another."""
    ways = [
        way for way in target.instructions if isinstance(way.tree, str) and way.tree not in way.immediates
    ]
    paths: dict[str, tuple[Instruction, ...]] = {have: ()}
    for regclass in (pending := [have]):
        if target.isa.serves(regclass, want):
            return paths[regclass]
        for way in ways:
            source, result = (way.classes.get(name, target.isa.word) for name in (way.tree, "d"))
            if target.isa.serves(regclass, source) and result not in paths:
                paths[result] = *paths[regclass], way
                pending.append(result)
    return None


class Coverer:
    """Finds a cover for each of a routine's terms, and for a constant when asked."""

    def __init__(self, terms: Simplifier, idiom: str) -> None:
        self.target, self.idiom = terms.target, idiom
        self.covers: dict[Operand, Cover] = {terms.stack: _given(self.target.isa.convention.stack_class)}
        self.covers |= dict.fromkeys(terms.arguments, _given(self.target.isa.convention.argument_class))
        self.winners: dict[object, Choice] = {}  # by situation
        self.kinds: dict[object, object] = {}
        self.shapes: list[dict[Term, object]] = [{}, {}, {}]  # by how far down they go
        self.never = Cover(NEVER, NEVER, self.target.isa.word, NOTHING)
        self.trying: list[Rule] = []
        self.made: dict[Any, Operand] = {}
        self._choose(terms.top)

    def _choose(self, scope: Scope) -> None:
        for carried in scope.carried:
            regclass = self.target.isa.pointer if carried.kind == "pointer" else self.target.isa.word
            self.covers[carried.inside] = self.covers[carried.result] = _given(regclass)
        for item in scope.items:
            if isinstance(item, Scope):
                self._choose(item)
            else:
                self.cover(item)

    def _needs(self, operand: Operand, regclass: str, depth: int) -> Needs:
        """What it takes to have the operand in a register of this form."""
        cover, needs = self.cover(operand, regclass), {}
        conversions = (
            () if cover.regclass == regclass else conversions_for(self.target, cover.regclass, regclass)
        )
        if conversions is None or cover.cost >= NEVER / 2:
            return {operand: NEVER}
        if isinstance(operand, int) or not operand.uses:
            needs = {operand: cover.own, **cover.needs}
        if conversions:
            needs[operand, regclass] = len(conversions)
        if isinstance(operand, int) or operand.depth < depth:
            return {operand: HOISTED * sum(needs.values())}
        return needs

    def _shape(self, term: Term, depth: int) -> object:
        """One token for all the terms that are alike as far down as a pattern can see."""
        shape: list[object] = [term.name, term.uses, term.bits, term.uses and self.covers[term].regclass]
        if depth and not term.access:
            known = self.shapes[depth - 1]
            for arg in term.args:
                shape.append(arg if isinstance(arg, int) else known.get(arg) or self._shape(arg, depth - 1))
        self.shapes[depth][term] = token = self.kinds.setdefault(tuple(shape), object())
        return token

    def _situation(self, term: Term) -> object:
        """What bears on a term's cover, so that its like need not try every way again."""
        origin, known = term.origin if term.access else None, self.shapes[2]
        facts: list[object] = [origin and (origin.original or origin), term.name, *self.trying]
        for arg in term.args:
            if isinstance(arg, int):
                facts.append(arg)
            else:
                facts += known.get(arg) or self._shape(arg, 2), arg.depth < term.depth, arg in term.frees
        return tuple(facts)

    def cover(self, operand: Operand, regclass: str = "") -> Cover:
        """The cheapest cover; ties go to the earlier instruction. A constant is made in the form wanted."""
        key: Any = (operand, regclass) if isinstance(operand, int) else operand
        if best := self.covers.get(key):
            return best
        self.covers[key], situation = self.never, None
        if isinstance(operand, Term) and (winner := self.winners.get(situation := self._situation(operand))):
            best = self._as_before(operand, *winner)
        if not best and (
            winner := self._cheapest(operand, regclass, _ways(self.target, self.idiom, outline(operand)))
        ):
            self.winners[situation], best = winner, winner[2]
        if not best and self.trying:  # it may yet be covered, by a rule now in use
            return self.covers.pop(key)
        self.covers[key] = best = best or self.never
        return best

    def _as_before(self, term: Term, way: Way, index: int, cover: Cover) -> Cover | None:
        """The cover that won in the same situation. An instruction's is not priced again."""
        if isinstance(way, Instruction) and not cover.needs and (not way.when or way.when(term)):
            for binding, _ in matches(way.tree, term, way.immediates, ({}, ()))[index : index + 1]:
                if self._at_hand(way, binding):
                    return Cover(cover.own, cover.own, cover.regclass, NOTHING, way, binding)
        again = self._cheapest(term, "", [way])
        return again[2] if again else None

    def _at_hand(self, way: Instruction, binding: Binding) -> bool:
        for name, regclass in offer_of(self.target, way).sources:
            term = binding[name]
            if (
                isinstance(term, int)
                or not term.uses
                or not self.target.isa.serves(self.covers[term].regclass, regclass)
            ):
                return False
        return True

    def _credit(self, swallowed: tuple[Term, ...], depth: int) -> float | None:
        """None if one is an access, which keeps its place among the others."""
        credit = 0.0
        for term in swallowed:
            if term.access:
                return None
            if term.uses and term.depth == depth:
                credit += min(self.covers[term].cost, 9) / term.uses
        return credit

    def _cheapest(self, operand: Operand, regclass: str, ways: list[Way]) -> Choice | None:
        target, best, least = self.target, None, NEVER / 2
        depth = operand.depth if isinstance(operand, Term) else 0
        for way in ways:
            if way in self.trying or (isinstance(way, Instruction) and way.when and not way.when(operand)):
                continue
            for index, (binding, covered) in enumerate(matches(way.tree, operand, way.immediates, ({}, ()))):
                if (credit := self._credit(covered[1:], depth) if len(covered) > 1 else 0.0) is None:
                    continue
                if isinstance(way, Instruction):
                    cover = self._by_instruction(way, binding, depth, credit)
                elif (instead := self._rewritten(way, binding, operand)) is not None:
                    cover = self._by_rule(way, instead, regclass or target.isa.word, credit)
                else:
                    continue
                if isinstance(operand, int) and not target.isa.serves(cover.regclass, regclass):
                    cover.own, cover.cost = cover.own + 1, cover.cost + 1
                if cover.cost < least - TIE:
                    best, least = (way, index, cover), cover.cost
                if self.idiom and way in target.idioms[self.idiom] and cover.cost < NEVER / 2:
                    return best  # an idiom is used wherever it applies
        return best

    def _by_instruction(self, way: Instruction, binding: Binding, depth: int, credit: float) -> Cover:
        offer = offer_of(self.target, way)
        needs: dict[Any, float] = {}
        for name, wanted in offer.sources:
            needs |= self._needs(binding[name], wanted, depth)
        own = offer.cost - credit
        return Cover(own + sum(needs.values()), own, offer.result, needs, way, binding)

    def _by_rule(self, rule: Rule, instead: Operand, regclass: str, credit: float) -> Cover:
        self.trying.append(rule)
        cover = self.cover(instead, regclass)
        self.trying.pop()
        if isinstance(instead, Term) and instead.uses and cover.cost < NEVER / 2:  # it is made anyway
            cover = _given(cover.regclass)
        return Cover(
            cover.cost - credit, cover.own - credit, cover.regclass, cover.needs, None, None, instead
        )

    def _rewritten(self, rule: Rule, binding: Binding, operand: Operand) -> Operand | None:
        result = rule.into(**{n: v if n in rule.immediates else Symbol(v) for n, v in binding.items()})
        return None if result is None else self._build(result, operand)

    def _build(self, tree: Tree, root: Operand) -> Operand:
        tree = tree_of(tree) if isinstance(tree, Word) else tree
        if not isinstance(tree, tuple):
            return tree & MASK if isinstance(tree, int) and tree < 0 else tree
        name, args = tree[0], tuple([a if type(a) is Term else self._build(a, root) for a in tree[1:]])
        if isinstance(root, Term) and root.access and name.startswith(("load", "store")):
            return Term(name, args, root.origin, root.depth, root.bits, root.access)
        if (made := self.made.get((name, args))) is None:
            made = self.made[name, args] = folded(name, args, root.origin if isinstance(root, Term) else None)
        return made

    def needed(self, top: Scope) -> set[Term]:
        """The terms that no cover swallows."""
        pending: list[Operand] = []
        for scope in top.scopes():
            pending += [end for carried in scope.carried for end in (carried.first, carried.next)]
            pending += [item for item in scope.items if isinstance(item, Term) and item.access]
        needed = set()
        while pending:
            if isinstance(term := pending.pop(), Term) and term not in needed:
                needed.add(term)
                if cover := self.covers.get(term):
                    pending += cover.binding.values() if cover.binding else [cover.instead or 0]
        return needed
