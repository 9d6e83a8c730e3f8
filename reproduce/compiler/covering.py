"""Choose the instructions that cover the terms.

Each term, in order, takes its cheapest cover: an instruction, or a rule followed by the covers of
what the rule makes. A cover is credited with its share of the terms that it swallows, and charged
for the constants and conversions that it needs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

from reproduce.tracing import Word
from reproduce.tracing.operations import MASK

from .expression import Symbol, Tree, tree_of
from .instruction import Instruction, Rule
from .matching import Binding, matches, may_match, outline
from .rules import COMMON
from .target import Target
from .terms import Operand, Scope, Simplifier, Term, folded

HOISTED = 0.1  # the share of its cost that a constant or a term of an outer loop is charged
NEVER = 1e9


@dataclass(slots=True)
class Cover:
    """How a term is computed: by an instruction with these operands, or as another term.

    `needs` prices what must be made for its sake, so that a term which a rule uses twice is paid once.
    """

    own: float
    form: str
    instruction: Instruction | None = None
    binding: Binding | None = None
    instead: Operand | None = None
    needs: dict[Any, float] = field(default_factory=dict)
    cost: float = field(init=False)

    def __post_init__(self) -> None:
        self.cost = self.own + sum(self.needs.values())


Way = Instruction | Rule


@lru_cache(4096)
def _ways(target: Target, idiom: str, names: tuple[str, ...]) -> list[Way]:
    """The instructions and rules that may match a term of this outline."""
    ways = *target.idioms.get(idiom, ()), *target.instructions, *target.rules, *COMMON
    return [way for way in ways if may_match(way.tree, names, way.limits)]


class Offer(NamedTuple):
    """An instruction on one machine: its cost, the forms that it takes, and the form that it gives."""

    cost: float
    sources: list[tuple[str, str]]  # flags last, as nothing may come between their making and their use
    result: str
    pinned: bool  # it names a register or touches the flags, so it is neither shared nor hoisted


@lru_cache(4096)
def offer_of(target: Target, way: Instruction) -> Offer:
    form = {name: way.forms.get(name, target.word) for name in (*way.sources, "d")}
    flags = {name: target.forms[form[name]].file in target.flags for name in form}
    sources = [(name, form[name]) for name in sorted(way.sources, key=flags.__getitem__)]
    pinned = bool(way.named_reads or way.named_writes or any(flags.values()))
    return Offer(target.cost(way), sources, form["d"], pinned)


@lru_cache(4096)
def conversions_for(target: Target, have: str, want: str) -> tuple[Instruction, ...] | None:
    """The shortest way from one form to another."""
    ways = [way for way in target.instructions if isinstance(way.tree, str) and way.tree not in way.limits]
    paths: dict[str, tuple[Instruction, ...]] = {have: ()}
    for form in (pending := [have]):
        if target.serves(form, want):
            return paths[form]
        for way in ways:
            source, result = (way.forms.get(name, target.word) for name in (way.tree, "d"))
            if target.serves(form, source) and result not in paths:
                paths[result] = *paths[form], way
                pending.append(result)
    return None


class Coverer:
    """Finds a cover for each of a routine's terms, and for a constant when asked."""

    def __init__(self, terms: Simplifier, idiom: str) -> None:
        self.target, self.idiom = terms.target, idiom
        self.covers: dict[Operand, Cover] = {terms.stack: Cover(0, self.target.stack_form)}
        self.covers |= dict.fromkeys(terms.arguments, Cover(0, self.target.argument_form))
        self.winners: dict[object, tuple[Way, int, Cover]] = {}  # by situation
        self.kinds: dict[object, object] = {}
        self.shapes: list[dict[Term, object]] = [{}, {}, {}]  # by how far down they go
        self.trying: list[Rule] = []
        self.made: dict[Any, Operand] = {}
        self._choose(terms.top)

    def _choose(self, scope: Scope) -> None:
        for carried in scope.carried:
            form = self.target.pointer if carried.kind == "pointer" else self.target.word
            self.covers[carried.inside] = self.covers[carried.result] = Cover(0, form)
        for item in scope.items:
            if isinstance(item, Scope):
                self._choose(item)
            else:
                self.cover(item)

    def _needs(self, operand: Operand, form: str, depth: int) -> dict[Any, float]:
        """What it takes to have the operand in a register of this form."""
        cover, needs = self.cover(operand, form), {}
        conversions = conversions_for(self.target, cover.form, form)
        if conversions is None or cover.cost >= NEVER / 2:
            return {operand: NEVER}
        if isinstance(operand, int) or not operand.uses:
            needs = {operand: cover.own, **cover.needs}
        if conversions:
            needs[operand, form] = len(conversions)
        if isinstance(operand, int) or operand.depth < depth:
            return {operand: HOISTED * sum(needs.values())}
        return needs

    def _shape(self, operand: Operand, depth: int) -> object:
        """One token for all the terms that are alike as far down as a pattern can see."""
        if isinstance(operand, int):
            return operand
        shapes = self.shapes[depth]
        if operand not in shapes:
            shape = [operand.name, operand.uses, operand.bits, operand.uses and self.covers[operand].form]
            for arg in operand.args if depth and not operand.access else ():
                shape.append(self._shape(arg, depth - 1))
            shapes[operand] = self.kinds.setdefault(tuple(shape), object())
        return shapes[operand]

    def _situation(self, operand: Operand) -> object:
        """What bears on a term's cover, so that its like need not try every way again."""
        if isinstance(operand, int):
            return None
        origin = operand.origin if operand.access else None
        facts: list[object] = [origin and (origin.original or origin), operand.name, *self.trying]
        for arg in operand.args:
            facts.append(self._shape(arg, 2))
            if isinstance(arg, Term):
                facts += arg.depth < operand.depth, arg.last_user is operand
        return tuple(facts)

    def cover(self, operand: Operand, form: str = "") -> Cover:
        """The cheapest cover; ties go to the earlier instruction. A constant is made in the form wanted."""
        key: Any = (operand, form) if isinstance(operand, int) else operand
        if key not in self.covers:
            self.covers[key] = never = Cover(NEVER, self.target.word)
            situation = self._situation(operand)
            best = self._as_before(operand, situation) or self._cheapest(operand, form, situation) or never
            if best is never and self.trying:  # it may yet be covered, by a rule now in use
                return self.covers.pop(key)
            self.covers[key] = best
        return self.covers[key]

    def _cheapest(self, operand: Operand, form: str, situation: object) -> Cover | None:
        best, least = None, NEVER / 2
        for way, index, cover in self._covers(
            operand, form, _ways(self.target, self.idiom, outline(operand))
        ):
            if isinstance(operand, int) and not self.target.serves(cover.form, form):
                cover = replace(cover, own=cover.own + 1)
            if cover.cost < least - 1e-9:
                best, least, self.winners[situation] = cover, cover.cost, (way, index, cover)
        return best

    def _as_before(self, operand: Operand, situation: object) -> Cover | None:
        """The cover that won in the same situation. An instruction's is not priced again."""
        if situation is None or situation not in self.winners:
            return None
        way, index, cover = self.winners[situation]
        if isinstance(way, Instruction) and not cover.needs and (not way.when or way.when(operand)):
            for binding, _ in matches(way.tree, operand, way.limits, ({}, ()))[index : index + 1]:
                if self._at_hand(way, binding):
                    return Cover(cover.own, cover.form, way, binding)
        best, least = None, NEVER / 2
        for _, _, cover in self._covers(operand, "", [way]):
            if cover.cost < least:
                best, least = cover, cover.cost
        return best

    def _at_hand(self, way: Instruction, binding: Binding) -> bool:
        for name, form in offer_of(self.target, way).sources:
            term = binding[name]
            if isinstance(term, int) or not term.uses or not self.target.serves(self.covers[term].form, form):
                return False
        return True

    def _covers(self, operand: Operand, form: str, ways: list[Way]) -> Iterator[tuple[Way, int, Cover]]:
        depth = operand.depth if isinstance(operand, Term) else 0
        for way in ways:
            if way in self.trying or (isinstance(way, Instruction) and way.when and not way.when(operand)):
                continue
            for index, (binding, covered) in enumerate(matches(way.tree, operand, way.limits, ({}, ()))):
                credit = 0.0
                if inner := covered[1:]:
                    if any(term.access for term in inner):  # an access keeps its place among the others
                        continue
                    credit = sum(
                        min(self.covers[t].cost, 9) / t.uses for t in inner if t.uses and t.depth == depth
                    )
                if isinstance(way, Instruction):
                    offer = offer_of(self.target, way)
                    needs: dict[Any, float] = {}
                    for name, wanted in offer.sources:
                        needs |= self._needs(binding[name], wanted, depth)
                    yield way, index, Cover(offer.cost - credit, offer.result, way, binding, None, needs)
                elif (instead := self._rewritten(way, binding, operand)) is not None:
                    self.trying.append(way)
                    cover = self.cover(instead, form or self.target.word)
                    self.trying.pop()
                    fresh = isinstance(instead, int) or not instead.uses or cover.cost >= NEVER / 2
                    own, needs = (cover.own, cover.needs) if fresh else (0, {})
                    yield way, index, Cover(own - credit, cover.form, instead=instead, needs=needs)
                    if way in self.target.idioms.get(self.idiom, ()) and cover.cost < NEVER / 2:
                        return  # an idiom is used wherever it applies

    def _rewritten(self, rule: Rule, binding: Binding, operand: Operand) -> Operand | None:
        result = rule.into(**{n: v if n in rule.limits else Symbol(v) for n, v in binding.items()})
        return None if result is None else self._build(result, operand)

    def _build(self, tree: Tree, root: Operand) -> Operand:
        tree = tree_of(tree) if isinstance(tree, Word) else tree
        if not isinstance(tree, tuple):
            return tree & MASK if isinstance(tree, int) and tree < 0 else tree
        name, args = tree[0], tuple(self._build(arg, root) for arg in tree[1:])
        if isinstance(root, Term) and root.access and name.startswith(("load", "store")):
            return Term(name, args, root.origin, root.depth, root.bits, root.access)
        if (name, args) not in self.made:
            self.made[name, args] = folded(name, args, root.origin if isinstance(root, Term) else None)
        return self.made[name, args]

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
