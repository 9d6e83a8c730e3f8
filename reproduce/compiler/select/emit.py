"""Emits covered terms as a function: each instruction once, as far out of the loops as it can go."""

from typing import Any

from reproduce.compiler.ir import Access, Block, Function, Node, Phi, Region, Slot, Value
from reproduce.errors import InputError

from .catalogue import Pattern
from .covering import NEVER, Cover, Coverer
from .simplify import Simplifier
from .terms import Expr, Scope, Term

SESSION = 4  # how much more the loop over blocks weighs than the code around it


class Selector:
    """Turns one routine's terms into a function."""

    def __init__(self, terms: Simplifier, name: str, idiom: str = "") -> None:
        self.isa, self.target = terms.target.isa, terms.target
        self.name, self.coverer = name, Coverer(terms, idiom)
        self.catalogue, convention = self.coverer.catalogue, self.isa.convention
        self.values: dict[Expr, Value] = {}
        self.depths: dict[Value, int] = {}
        self.known: dict[Any, Node] = {}  # by instruction and operands
        self.makers: dict[Value, Node] = {}
        self.user: Term | None = None  # the term whose operands are being computed
        self.carry: tuple[Term, Value] | None = None  # the carry that the flags hold now
        self.labels = 0
        self.open = [Region([self._block(1)])]
        self.function = Function(self.open[0], {}, self._given(terms.stack), terms.frame_bytes)
        self.function.stack.register = convention.stack_pointer
        for index, term in enumerate(terms.arguments):
            value, beyond = self._given(term), index - len(convention.arguments)
            if beyond < 0:
                self.function.arguments[value] = convention.arguments[index]
            else:
                offset = convention.stack_arguments_at + beyond * self.isa.register_bytes
                value.home = Slot(offset, incoming=True)
        self.needed = self.coverer.needed(terms.top)
        self._emit(terms.top)
        self.function.remove_dead()

    def _given(self, term: Term) -> Value:
        self.values[term] = value = self.new_value(self.coverer.cover(term).regclass)
        value.invariant = term.name in ("argument", "stack")
        self.depths[value] = term.depth
        return value

    def new_value(self, regclass: str) -> Value:
        """A value that nothing makes yet."""
        return Value(regclass, self.isa.classes[regclass].file)

    def _block(self, weight: float) -> Block:
        self.labels += 1
        return Block(f".L{self.name}_{self.labels}", weight)

    def _emit(self, scope: Scope) -> None:
        for item in scope.items:
            if isinstance(item, Scope):
                self._emit_loop(item)
            elif item in self.needed:
                self._compute(item, "")

    def _emit_loop(self, scope: Scope) -> None:
        before, phis = self.open[-1].block(-1), []
        for variable in scope.variables:
            inside, result = self._given(variable.inside), self._given(variable.result)
            first = self.initial(variable.first, inside.regclass) if variable.inside.uses else None
            phis.append(Phi(first, inside, inside, result, variable.kind == "data"))
        weight = before.weight * (scope.iterations if isinstance(scope.iterations, int) else SESSION)
        self.open.append(loop := Region([self._block(weight)], phis))
        self.carry = None
        self._emit(scope)
        for variable, phi in zip(scope.variables, phis, strict=True):
            phi.next = self.value(variable.next, phi.inside.regclass)
        self.open.pop()
        self.user = self.carry = None
        self.target.close_loop(self, before, loop, scope.iterations)
        self.open[-1].parts += [loop, self._block(before.weight)]

    def value(self, operand: Expr, regclass: str) -> Value:
        """The operand in a register of this class, computed here if it has not been yet."""
        value = self._compute(operand, regclass)
        if self.carry and self.carry[0] is operand and self.carry[1].regclass == regclass:
            return self.carry[1]
        return self._converted(value, regclass)

    def _converted(self, value: Value, regclass: str) -> Value:
        for conversion in self.catalogue.conversions[value.regclass][regclass]:
            value = self._place(conversion, {conversion.tree: value}).value("d")
        return value

    def initial(self, operand: Expr, regclass: str) -> Value:
        """A loop variable's first value. Rematerialising a hoisted one is as quick as copying it."""
        value = self.value(operand, regclass)
        node = self.makers.get(value)
        if node and value.invariant and len(node.sources) < 2 and not node.instruction.tied:
            value = self.new_value(value.regclass)
            self.open[-1].block(-1).add(Node(node.instruction, {**node.operands, "d": value}))
        return value

    def _compute(self, operand: Expr, regclass: str) -> Value:
        if value := self.values.get(operand):
            return value
        cover, user = self.coverer.cover(operand, regclass), self.user
        if cover.cost >= NEVER / 2:
            raise InputError(f"this machine has no way to compute {getattr(operand, 'origin', operand)}")
        if isinstance(operand, Term) and (operand.uses or not user):
            self.user = operand
        if cover.pattern:
            value = self._by_instruction(operand, cover, cover.pattern)
        elif cover.converts:
            value = self.value(cover.instead or 0, cover.regclass)
        else:
            value = self._compute(cover.instead or 0, regclass or self.isa.word)
        self.user = user
        if isinstance(operand, Term) and value.file not in self.isa.flags:
            # A rule's term is shared only where it was made in sight of all that can use it.
            if operand.uses or (self.target.optimise and self.depths[value] <= operand.depth):
                self.values[operand] = value
        return value

    def _by_instruction(self, expr: Expr, cover: Cover, pattern: Pattern) -> Value:
        operands: dict[str, Any] = dict(cover.binding or {})
        for name, wanted in pattern.sources:
            operands[name] = self.value(operands[name], wanted)
        node = self._place(pattern, operands, cover.access)
        if cover.partner and cover.partner not in self.values:
            other = self.catalogue.other_result(pattern).result
            self.values[cover.partner] = self._result(node, other, cover.partner)
        return self._result(node, pattern.result, expr)

    def _result(self, node: Node, name: str, expr: Expr) -> Value:
        """A node's result. A carry is also copied out of the flags at once, for readers that come too late
        to find it there. If there are none, the copy is dead code."""
        value = node.value(name) if node.results else self.function.stack  # a store has no value
        if name == "e" and value.file in self.isa.flags and isinstance(expr, Term):
            self.carry = expr, value
            return self._converted(value, self.isa.word)
        return value

    def _place(self, pattern: Pattern, operands: dict[str, Any], access: Access | None = None) -> Node:
        """Append an instruction as far out as its operands allow, unless it is there already."""
        instruction = pattern.instruction
        key = instruction, *operands, *operands.values()
        fixed = access or pattern.pinned or not self.target.optimise
        if not fixed and key in self.known:
            return self.known[key]
        depth, invariant = (len(self.open) - 1, False) if fixed else (0, len(instruction.results) == 1)
        for name in instruction.sources:
            depth = max(depth, self.depths[source := operands[name]])
            invariant &= source.invariant
        for name, values in instruction.immediates.items():
            if name not in operands:  # it has only one value, which is part of the pattern
                (operands[name],) = values  # type: ignore[misc]
        for name in instruction.results:
            operands[name] = result = self.new_value(instruction.classes.get(name, self.isa.word))
            result.invariant, self.depths[result] = invariant, depth
            self.carry = None if result.file in self.isa.flags else self.carry
        node = Node(instruction, operands, self.user.origin if self.user else None, access)
        self.open[depth].block(-1).add(node)
        if not fixed:
            self.known[key] = node
            if len(node.results) == 1:
                self.makers[node.results[0]] = node
        return node
