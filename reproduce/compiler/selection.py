"""Cover the terms with a machine's instructions.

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
from .function import Block, Function, Node, Region, Slot, Value, Variable
from .instruction import Instruction, Rule
from .matching import Binding, matches, may_match, outline
from .rules import COMMON
from .target import Target
from .terms import Operand, Scope, Simplifier, Term, folded

HOISTED = 0.1  # the share of its cost that a constant or a term of an outer loop is charged
NEVER = 1e9
SESSION = 4  # how much more the loop over blocks weighs than the code around it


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


class _Offer(NamedTuple):
    """An instruction on one machine: its cost, the forms that it takes, and the form that it gives."""

    cost: float
    sources: list[tuple[str, str]]  # flags last, as nothing may come between their making and their use
    result: str
    pinned: bool  # it names a register or touches the flags, so it is neither shared nor hoisted


@lru_cache(4096)
def _offer(target: Target, way: Instruction) -> _Offer:
    form = {name: way.forms.get(name, target.word) for name in (*way.sources, "d")}
    flags = {name: target.forms[form[name]].file in target.flags for name in form}
    sources = [(name, form[name]) for name in sorted(way.sources, key=flags.__getitem__)]
    pinned = bool(way.named_reads or way.named_writes or any(flags.values()))
    return _Offer(target.cost(way), sources, form["d"], pinned)


@lru_cache(4096)
def _conversions(target: Target, have: str, want: str) -> tuple[Instruction, ...] | None:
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


class Selector:
    """Turns one routine's terms into a function."""

    def __init__(self, terms: Simplifier, name: str, idiom: str = "") -> None:
        self.target = target = terms.target
        self.name, self.idiom = name, idiom
        self.winners: dict[object, tuple[Way, int, Cover]] = {}
        self.kinds: dict[object, object] = {}
        self.shapes: list[dict[Term, object]] = [{}, {}, {}]  # by how far down they go
        self.covers: dict[Operand, Cover] = {}
        self.trying: list[Rule] = []
        self.made: dict[Any, Operand] = {}
        self.values: dict[tuple[Operand, str], Value] = {}
        self.depths: dict[Value, int] = {}
        self.known: dict[Any, Value] = {}
        self.makers: dict[Value, Node] = {}
        self.user: Term | None = None  # the term whose operands are being computed
        self.labels = 0
        self.open = [Region([self._block(1)])]
        self.function = Function(
            self.open[0], {}, self._given(terms.stack, target.stack_form), terms.frame_bytes
        )
        self.function.stack.register = target.stack_pointer
        for index, term in enumerate(terms.arguments):
            value, beyond = self._given(term, target.argument_form), index - len(target.arguments)
            if beyond < 0:
                self.function.arguments[value] = target.arguments[index]
            else:
                value.home = Slot(target.stack_arguments_at + beyond * target.register_bytes, incoming=True)
        self._choose(terms.top)
        self.needed = self._needed(terms.top)
        self._emit(terms.top)
        self.function.remove_dead()

    def _given(self, term: Term, form: str) -> Value:
        self.covers[term] = Cover(0, form)
        self.values[term, ""] = value = self.new_value(form)
        value.invariant = term.name in ("argument", "stack")
        self.depths[value] = term.depth
        return value

    def new_value(self, form: str) -> Value:
        """A value that nothing makes yet."""
        return Value(form, self.target.forms[form].file)

    def _block(self, weight: float) -> Block:
        self.labels += 1
        return Block(f".L{self.name}_{self.labels}", weight)

    # Choosing

    def _choose(self, scope: Scope) -> None:
        for carried in scope.carried:
            form = self.target.pointer if carried.kind == "pointer" else self.target.word
            self._given(carried.inside, form)
            self._given(carried.result, form)
        for item in scope.items:
            if isinstance(item, Scope):
                self._choose(item)
            else:
                self.cover(item)

    def _needs(self, operand: Operand, form: str, depth: int) -> dict[Any, float]:
        """What it takes to have the operand in a register of this form."""
        cover, needs = self.cover(operand, form), {}
        conversions = _conversions(self.target, cover.form, form)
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
            if (cost := cover.cost) < least - 1e-9:
                best, least, self.winners[situation] = cover, cost, (way, index, cover)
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
        for name, form in _offer(self.target, way).sources:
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
                    offer = _offer(self.target, way)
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

    def _needed(self, top: Scope) -> set[Term]:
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

    # Emitting

    def _emit(self, scope: Scope) -> None:
        for item in scope.items:
            if isinstance(item, Scope):
                self._emit_loop(item)
            elif item in self.needed:
                self._compute(item, "")

    def _emit_loop(self, scope: Scope) -> None:
        before, variables = self.open[-1].block(-1), []
        for carried in scope.carried:
            inside, result = self.values[carried.inside, ""], self.values[carried.result, ""]
            first = self.initial(carried.first, inside.form) if carried.inside.uses else None
            variables.append(Variable(first, inside, inside, result, carried.kind == "data"))
        weight = before.weight * (scope.trips if isinstance(scope.trips, int) else SESSION)
        self.open.append(loop := Region([self._block(weight)], variables))
        self._emit(scope)
        for carried, variable in zip(scope.carried, variables, strict=True):
            variable.next = self.value(carried.next, variable.inside.form)
        self.open.pop()
        self.user = None
        self.target.close_loop(self, before, loop, scope.trips)
        self.open[-1].parts += [loop, self._block(before.weight)]

    def value(self, operand: Operand, form: str) -> Value:
        """The operand in a register of this form, computed here if it is not at hand."""
        value = self._compute(operand, form)
        conversions = _conversions(self.target, value.form, form)
        assert conversions is not None, f"no way from {value.form} to {form}"
        for conversion in conversions:
            value = self.place(conversion, {conversion.tree: value}, self.user)
        return value

    def initial(self, operand: Operand, form: str) -> Value:
        """A loop variable's first value. Making it anew is as quick as copying a hoisted one."""
        value = self.value(operand, form)
        node = self.makers.get(value)
        if node and value.invariant and len(node.sources) < 2 and not node.instruction.tied:
            value = self.new_value(value.form)
            self.open[-1].block(-1).add(Node(node.instruction, {**node.operands, "d": value}))
        return value

    def _compute(self, operand: Operand, form: str) -> Value:
        if (operand, "") in self.values:
            return self.values[operand, ""]
        cover, user = self.cover(operand, form), self.user
        if cover.cost >= NEVER / 2:
            what = (
                f"{operand.name} at {operand.origin and operand.origin.source}"
                if isinstance(operand, Term)
                else operand
            )
            raise ValueError(f"this machine has no way to compute {what}")
        if isinstance(operand, Term) and (operand.uses or not user):
            self.user = operand
        if cover.instruction and cover.binding is not None:
            way = cover.instruction
            operands: dict[str, Any] = dict(cover.binding)
            for name, wanted in _offer(self.target, way).sources:
                operands[name] = self.value(operands[name], wanted)
            value = self.place(
                way, operands, self.user, operand.access if isinstance(operand, Term) else None
            )
        else:
            value = self._compute(cover.instead or 0, form or self.target.word)
        self.user = user
        if isinstance(operand, Term) and not self._in_flags(value.form):
            # A rule's term is shared only where it was made in sight of all that can use it.
            if operand.uses or (self.target.optimise and self.depths[value] <= operand.depth):
                self.values[operand, ""] = value
        return value

    def _in_flags(self, form: str) -> bool:
        return self.target.forms[form].file in self.target.flags

    def place(
        self, instruction: Instruction, operands: dict[str, Any], term: Term | None = None, access: Any = None
    ) -> Value:
        """Append an instruction as far out as its operands allow, unless it is there already."""
        offer, key = _offer(self.target, instruction), (instruction, *operands.values())
        fixed = access or offer.pinned or not self.target.optimise
        if not fixed and key in self.known:
            return self.known[key]
        result = self.new_value(offer.result)
        depth, result.invariant = (len(self.open) - 1, False) if fixed else (0, True)
        for name in instruction.sources:
            depth = max(depth, self.depths[operands[name]])
            result.invariant &= operands[name].invariant
        self.depths[result] = depth
        for name in instruction.results:
            operands[name] = (
                result if name == "d" else self.new_value(instruction.forms.get(name, self.target.word))
            )
        node = Node(instruction, operands, term.origin if term else None, access)
        self.open[depth].block(-1).add(node)
        if not fixed:
            self.known[key], self.makers[result] = result, node
        return result
