"""Chooses the instructions that cover the terms, by greedy tree pattern matching.

Each term, in order, takes its cheapest cover: an instruction, or a rule followed by the covers of
what the rule makes. A cover is credited with its share of the terms that it swallows, and charged
for the constants and conversions that it needs.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from reproduce.compiler.ir import Access
from reproduce.isa.expression import Symbol, Table, Tree, operation, sized, tree_of
from reproduce.isa.instruction import QUAD, Rule
from reproduce.tracing import MASK, Word

from .catalogue import Candidate, Pattern, catalogue_of
from .matching import Binding, Match, matches
from .simplify import Simplifier
from .terms import SWAPPABLE, Expr, Scope, Term, folded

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
    pattern: Pattern | None = None
    binding: Binding | None = None
    access: Access | None = None
    partner: Term | None = None  # the term that the instruction's other result is
    instead: Expr | None = None
    converts: bool = False  # whether that other term must be converted to `regclass`


def _given(regclass: str) -> Cover:
    return Cover(0, 0, regclass, NOTHING)


Choice = tuple[Candidate, int, Cover]  # with the number of the candidate's match


class _Memo:
    """Remembers what won for a term, so that a term that looks alike takes the same without a search.

    It only saves time: unrolled code has the same few shapes again and again. A shape is a token for all
    the terms that are alike down to some level of operands.
    """

    def __init__(self, covers: Mapping[Any, Cover], displacement: Callable[[int], object]) -> None:
        self.covers, self.displacement = covers, displacement
        self.winners: dict[object, Choice] = {}  # by key
        self.tokens: dict[object, object] = {}
        self.shallower: dict[object, object] = {}  # each shape without its last level
        self.shapes: dict[Term, object] = {}  # with two levels

    def _token(self, levels: int, facts: object, operands: list[object]) -> object:
        operands = [*map(self.shallower.get, operands, operands)] if levels else []
        if not (token := self.tokens.get(key := (levels, facts, *operands))):
            self.tokens[key] = token = object()
            self.shallower[token] = levels and self._token(levels - 1, facts, operands)
        return token

    def _shape(self, term: Term) -> object:
        address = term.kind == "lea"  # it may have no cover yet
        facts = term.name, term.uses, term.ones, term.uses and not address and self.covers[term].regclass
        args = () if term.access else term.args
        operands = [arg if isinstance(arg, int) else self.shapes.get(arg) or self._shape(arg) for arg in args]
        if address and isinstance(offset := operands[1], int):
            operands[1] = self.displacement(offset)
        self.shapes[term] = token = self._token(2, facts, operands)
        return token

    def key(self, term: Term, trying: list[Rule]) -> object:
        """Everything that decides a term's cover, while these rules are being expanded."""
        # The pattern of a look-up reaches deeper than a shape, so only copies of one access are alike.
        origin, known = term.origin if term.access and term.access.unknowns else None, self.shapes
        facts: list[object] = [origin and (origin.original or origin), term.name, *trying]
        for arg in term.args:
            if isinstance(arg, int):
                facts.append(arg)
            else:
                facts += known.get(arg) or self._shape(arg), arg.depth < term.depth, arg.last_user == id(term)
        return tuple(facts)


class Coverer:
    """Finds a cover for each of a routine's terms, and for a constant when asked."""

    def __init__(self, terms: Simplifier, idiom: str) -> None:
        self.isa, self.catalogue, self.idiom = terms.target.isa, catalogue_of(terms.target), idiom
        self.covers: dict[Expr, Cover] = {terms.stack: _given(self.isa.convention.stack_class)}
        self.covers |= dict.fromkeys(terms.arguments, _given(self.isa.convention.argument_class))
        self.memo = _Memo(self.covers, self.catalogue.displacement)
        self.never = Cover(NEVER, NEVER, self.isa.word, NOTHING)
        self.trying: list[Rule] = []  # the rules being expanded, which may not apply inside themselves
        self.made: dict[Any, Expr] = {}  # the terms that rules have made
        self.terms, self.shares = terms.top.terms(), terms.optimise
        self.position: dict[Term, int] = {}  # in its scope
        self.follows: dict[Term, object] = {}  # the last store or loop before it
        self._choose(terms.top)

    def _choose(self, scope: Scope) -> None:
        for variable in scope.variables:
            data = QUAD if variable.inside.bits == 64 else self.isa.word
            regclass = self.isa.pointer if variable.kind == "pointer" else data
            self.covers[variable.inside] = self.covers[variable.result] = _given(regclass)
        last: object = scope
        for position, item in enumerate(scope.items):
            if isinstance(item, Scope):
                self.position.update((variable.result, position) for variable in item.variables)
            else:
                self.position[item], self.follows[item] = position, last
            last = item if isinstance(item, Scope) or item.kind == "store" else last
        # An access mostly swallows its address, which is therefore covered only on demand.
        addresses = {item.args[0] for item in scope.items if isinstance(item, Term) and item.access}
        for item in scope.items:
            if isinstance(item, Scope):
                self._choose(item)
            elif not (item.kind == "lea" and item.uses == 1 and item in addresses):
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
        if not best:
            candidates, simple = self.catalogue.candidates(expr, self.idiom)
            if winner := self._cheapest(expr, regclass, candidates):
                self.memo.winners[simple and alike], best = winner, winner[2]
        if not best and self.trying:  # it may yet be covered, by a rule now in use
            return self.covers.pop(key)
        self.covers[key] = best = best or self.never
        if best.partner and best.pattern:  # the other result takes the same instruction, at its old price
            other, share = self.catalogue.other_result(best.pattern), self._share(best.partner)
            forced = Cover(share, share, other.regclass, NOTHING, other, best.binding, partner=key)
            self.covers[best.partner] = forced
        return best

    def _repeat(self, term: Term, winner: Candidate, index: int, cover: Cover) -> Cover | None:
        """Cover a term as one like it was. An instruction with all operands ready is not priced again."""
        plain = not cover.needs and bool(cover.access) == bool(term.access)
        if plain and isinstance(winner, Pattern) and (not winner.when or winner.when(term)):
            for binding, _ in matches(winner.tree, term, winner.immediates)[index : index + 1]:
                if all(self._ready(binding[name], regclass) for name, regclass in winner.sources):
                    return Cover(cover.own, cover.own, cover.regclass, NOTHING, winner, binding, term.access)
        again = self._cheapest(term, "", [winner])
        return again[2] if again else None

    def _ready(self, expr: Expr, regclass: str) -> bool:
        cover = type(expr) is Term and expr.uses and self.covers.get(expr)
        return bool(cover and self.isa.serves(cover.regclass, regclass))

    def _credit(self, covered: tuple[Term, ...], candidate: Candidate) -> float | None:
        """The cost saved by not computing the terms under the root, or None if they may not be swallowed."""
        credit, root = 0.0, covered[0]
        for term in covered[1:]:
            if term.access and term.access.kind != "table":  # a load may move only where nothing is stored
                in_the_routine = isinstance(candidate, Pattern) and root.uses and term.uses
                if not in_the_routine or self.follows[term] is not self.follows[root]:
                    return None
            if term.uses and term.depth == root.depth:
                credit += min(self.cover(term).cost, 9) / term.uses
        return credit

    def _cheapest(self, expr: Expr, regclass: str, candidates: list[Candidate]) -> Choice | None:
        best, least = None, NEVER / 2
        for each in candidates:
            if isinstance(each, Rule) and (each in self.trying or (best and each.last_resort)):
                continue
            if isinstance(each, Pattern) and each.when and not each.when(expr):
                continue
            for index, (binding, covered) in enumerate(matches(each.tree, expr, each.immediates)):
                if (credit := self._credit(covered, each) if len(covered) > 1 else 0.0) is None:
                    continue
                if isinstance(each, Pattern):
                    cover = self._by_instruction(each, (binding, covered), credit)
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

    def _by_instruction(self, pattern: Pattern, match: Match, credit: float) -> Cover:
        binding, covered = match
        needs: dict[Any, float] = {}
        for name, wanted in pattern.sources:
            needs |= self._needs(binding[name], wanted, covered[0].depth if covered else 0)
        access = next((t.access for t in covered if t.access), None) if pattern.instruction.width else None
        partner = pattern.partner and self._partner(pattern.partner, binding, covered[0])
        own = pattern.cost - credit - (self._share(partner) if partner else 0)
        cost = own + sum(needs.values())
        return Cover(cost, own, pattern.regclass, needs, pattern, binding, access, partner)

    def _share(self, partner: Term) -> float:
        """What a term would cost by itself, if that is known yet."""
        return max(0, self.covers[partner].cost) if partner in self.covers else 1

    @cached_property
    def _by_operands(self) -> dict[object, Term]:
        found: dict[object, Term] = {(term.name, term.args): term for term in self.terms}
        for term in self.terms:
            if term.look_up:
                found[sized("entry", term.bits), (term.look_up.at, Table(term.look_up.values))] = term
        return found

    def _existing(self, tree: Tree, binding: Binding) -> Any:
        """The term that a tree stands for, if the routine has it."""
        if not isinstance(tree, tuple):
            return binding[tree] if isinstance(tree, str) else tree
        args = tuple(self._existing(part, binding) for part in tree[1:])
        swapped = (*args[1::-1], *args[2:]) if operation(tree[0]).kind in SWAPPABLE else args
        return self._by_operands.get((tree[0], args)) or self._by_operands.get((tree[0], swapped))

    def _partner(self, tree: Tree, binding: Binding, term: Term) -> Term | None:
        """The term for an instruction's other result, if there is one and it comes after all the operands."""
        other = self._existing(tree, binding) if self.shares and term.uses else None
        if other is term or other not in self.position or other.depth != term.depth:
            return None
        near = (x for x in binding.values() if isinstance(x, Term) and x.depth == term.depth)
        return other if all(self.position.get(x, -1) < self.position[other] for x in near) else None

    def _by_rule(self, rule: Rule, instead: Expr, regclass: str, credit: float) -> Cover:
        if rule.regclass:
            needs = self._needs(instead, rule.regclass, instead.depth if isinstance(instead, Term) else 0)
            cost = sum(needs.values()) - credit
            return Cover(cost, -credit, rule.regclass, needs, instead=instead, converts=True)
        self.trying.append(rule)
        cover = self.cover(instead, regclass)
        self.trying.pop()
        if isinstance(instead, Term) and instead.uses and cover.cost < NEVER / 2:  # it is made anyway
            cover = _given(cover.regclass)
        return Cover(cover.cost - credit, cover.own - credit, cover.regclass, cover.needs, instead=instead)

    def _rewritten(self, rule: Rule, binding: Binding, expr: Expr) -> Expr | None:
        given = {n: v if n in rule.immediates else Symbol(v, rule.bits) for n, v in binding.items()}
        result = rule.into(**given)
        return None if result is None else self._build(result, expr)

    def _build(self, tree: Tree, root: Expr) -> Expr:
        tree = tree_of(tree) if isinstance(tree, Word) else tree
        if not isinstance(tree, tuple):
            return tree & MASK if isinstance(tree, int) and tree < 0 else tree
        name, args = tree[0], tuple([a if type(a) is Term else self._build(a, root) for a in tree[1:]])
        if isinstance(root, Term) and root.access and operation(name).kind in ("load", "store"):
            return replace(root, name=name, args=args, look_up=None, uses=0, last_user=0)
        if (made := self.made.get((name, args))) is None:
            made = self.made[name, args] = folded(name, args, root.origin if isinstance(root, Term) else None)
        return made

    def needed(self, top: Scope) -> set[Term]:
        """The terms that need an instruction of their own, because no other term's pattern includes them."""
        pending: list[Expr] = [term for term in self.terms if term.kind == "store"]
        pending += [end for scope in top.scopes() for v in scope.variables for end in (v.first, v.next)]
        needed = set()
        while pending:
            if isinstance(term := pending.pop(), Term) and term not in needed:
                needed.add(term)
                if cover := self.covers.get(term):
                    pending += cover.binding.values() if cover.binding else [cover.instead or 0]
        return needed
