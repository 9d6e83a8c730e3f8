"""Terms, the graph that selection works on (LLVM's selection DAG), and the simplifier that builds them.

The simplifier folds constants, shares common subexpressions, hoists loop invariants and forms addresses.
After it there is no `byte` (it is a shift and a mask), no `rotr` or `sub` by a constant, and a constant
stands on the right. A load's operand is `lea(pointer, offset)`, where the offset is a constant or
`index << scale`. A loop counter in an index becomes a pointer that is an induction variable.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from reproduce.compiler.ir import Access
from reproduce.isa.expression import operation, sized, tree_of
from reproduce.tracing import Array, Word
from reproduce.tracing.operations import COMMUTATIVE, MASK, MEANINGS, evaluate
from reproduce.tracing.routine import Body, Loop, Op, Routine, operations

if TYPE_CHECKING:
    from reproduce.compiler.target import Target

SMALL = 1 << 24  # an index below this cannot wrap, so its parts may be added to a pointer one by one


@dataclass(eq=False, slots=True)
class Term:
    """An operation on terms and constants, at the loop depth where it is computed."""

    name: str
    args: tuple["Term | int", ...] = ()
    origin: Op | None = None
    depth: int = 0
    ones: int = MASK  # known bits: those that can be 1; the others are known to be 0
    access: Access | None = None
    uses: int = 0  # 0 for a term that a rule made
    frees: tuple["Term", ...] = ()  # the operands that nothing needs after it


Expr = Term | int


@dataclass(eq=False)
class LoopVariable:
    """A loop's phi among the terms; see `ir.Phi`. Its kind is `data`, `counter` or `pointer`."""

    kind: str
    first: Expr
    inside: Term
    result: Term
    next: Expr = 0


@dataclass(eq=False)
class Scope:
    """A loop or the whole routine, with its terms and inner loops in order."""

    iterations: Expr = 1
    items: list["Term | Scope"] = field(default_factory=list)
    variables: list[LoopVariable] = field(default_factory=list)
    known: dict[Any, Any] = field(default_factory=dict)  # what has been made here, to be shared

    def terms(self) -> list[Term]:
        """All its terms, those of inner loops too."""
        return [item for scope in self.scopes() for item in scope.items if isinstance(item, Term)]

    def scopes(self) -> Iterator["Scope"]:
        """Itself and all the loops inside."""
        yield self
        for item in self.items:
            if isinstance(item, Scope):
                yield from item.scopes()


def possible_ones(operand: Expr | Word) -> int:
    """The bits that can be 1 in a constant, a term, or the symbol that a rule gets for a term."""
    if isinstance(operand, Term):
        return operand.ones
    operand = tree_of(operand) if isinstance(operand, Word) else operand
    return operand if isinstance(operand, int) else getattr(operand, "ones", MASK)


def signed(value: int) -> int:
    """A 32-bit constant as a signed number."""
    return (value + (1 << 31) & MASK) - (1 << 31)


def _ones(name: str, args: tuple[Expr, ...]) -> int:
    if name not in MEANINGS:
        return MASK
    a, b = args[0], args[-1]
    a, b = a if isinstance(a, int) else a.ones, b if isinstance(b, int) else b.ones
    match name:
        case "and":
            return a & b
        case "or" | "xor":
            return a | b
        case "add" | "mul":
            most, zeros = (a + b, (a | b) & -(a | b)) if name == "add" else (a * b, (a & -a) * (b & -b))
            return ((1 << most.bit_length()) - 1) & -zeros & MASK
        case "shl" | "shr" | "rotl" | "rotr" if isinstance(args[1], int):
            return evaluate(name, a, b)
        case "shr":
            return (1 << a.bit_length()) - 1
        case "select":
            return possible_ones(args[1]) | b
    return {"less": 1, "equal": 1, "mulmod": 0xFFFF}.get(name, MASK)


def folded(name: str, args: tuple[Expr, ...], origin: Op | None) -> Expr:
    """A new term, unless constants or an identity make it needless."""
    depth = -1
    for arg in args:
        if isinstance(arg, Term):
            depth = arg.depth if arg.depth > depth else depth
        elif not 0 <= arg <= MASK and name in MEANINGS:
            return folded(name, tuple(a & MASK if isinstance(a, int) else a for a in args), origin)
    if name in MEANINGS:
        if depth < 0:
            return evaluate(name, *args)  # type: ignore[arg-type]
        if name in COMMUTATIVE and isinstance(args[0], int):
            args = args[::-1]
    if args and isinstance(constant := args[-1], int):
        if constant == 0 and name in ("add", "sub", "or", "xor", "shl", "shr", "rotl", "rotr", "lea"):
            return args[0]
        if name == "and" and not possible_ones(args[0]) & ~constant:
            return args[0]
    if name == "select" and isinstance(args[0], int):
        return args[1 if args[0] else 2]
    possible = _ones(name, args)
    return Term(name, args, origin, max(depth, 0), possible) if possible else 0


@cache
def _table_ones(array: Array) -> int:
    return int(np.bitwise_or.reduce(np.frombuffer(array.contents, f"<u{array.width}"))) or 1


def _with_constant(operand: Expr, *names: str) -> tuple[Expr, int] | None:
    if isinstance(operand, Term) and operand.name in names and isinstance(operand.args[1], int):
        return operand.args[0], operand.args[1]
    return None


class Simplifier:
    """Builds the terms of one routine. `tables` gives each table's place among the tables."""

    def __init__(self, routine: Routine, target: "Target", tables: Mapping[Array, int]) -> None:
        self.target, self.tables = target, tables
        self.top = Scope()
        self.open = [self.top]
        self.values: dict[Op, Expr] = {}
        self.loaded: dict[tuple[Expr, int], Term] = {}
        self.counters: dict[Term, Scope] = {}
        self.origin: Op | None = None
        self.frame: dict[Array, int] = {}
        self.frame_bytes = target.isa.convention.frame_start
        self.stack = Term("stack")
        self.pointers = {array: Term("argument") for array in routine.arguments}
        self.arguments = list(self.pointers.values())
        stores = (op.array for op in operations(routine.body) if op.name == "store")
        self.stored = {array.shares or array for array in stores if array}
        self._body(routine.body)

    def make(self, name: str, *args: Expr) -> Expr:
        """The term for an operation in canonical form, computed as far out as its operands allow."""
        term = folded(name, args, self.origin)
        if not isinstance(term, Term) or term in args:
            return term
        if (simpler := self._canonical(name, *term.args)) is not None:
            return simpler
        if not self.target.optimise:
            term.depth = len(self.open) - 1
        elif (known := self.open[term.depth].known.setdefault((name, term.args), term)) is not term:
            return known
        self.open[term.depth].items.append(term)
        return term

    def _canonical(self, name: str, a: Expr, b: Expr | None = None, *_: Expr) -> Expr | None:
        make = self.make
        if name in ("not", "bswap") and isinstance(a, Term) and a.name == name:
            return a.args[0]
        if name == "byte":
            return make("and", make("shr", a, make("shl", make("and", b or 0, 3), 3)), 255)
        if not isinstance(b, int) or name not in MEANINGS:
            return None
        match name:
            case "shl" | "shr" | "rotl" if b > 31:
                return make(name, a, b & 31)
            case "rotr":
                return make("rotl", a, -b & 31)
            case "sub":
                return make("add", a, -b)
            case "xor" if b == MASK:
                return make("not", a)
            case "mul" if b.bit_count() <= 2:
                shifted = make("shl", a, (b & -b).bit_length() - 1)
                return make("add", shifted, make("mul", a, b & b - 1))
        if not self.target.optimise:
            return None
        if name in ("add", "and", "rotl") and (inner := _with_constant(a, name)):
            return make(name, inner[0], inner[1] & b if name == "and" else inner[1] + b)
        if name in ("and", "shr"):  # a field of a rotated word is a field of the word, unless it wraps
            word, shift = (a, b) if name == "shr" else _with_constant(a, "shr") or (a, 0)
            mask = (MASK if name == "shr" else b) & MASK >> shift
            if (rotated := _with_constant(word, "rotl")) and (name == "and" or b >= 24):
                if mask << (start := (shift - rotated[1]) % 32) <= MASK:
                    return make("and", make("shr", rotated[0], start), mask)
        return None

    def _get(self, operand: Op | int) -> Expr:
        if not isinstance(operand, Op):
            return operand
        if operand.name == "blocks":
            self.arguments.append(Term("argument"))
            return self.arguments[-1]
        return self.values[operand]

    def _body(self, body: Body) -> None:
        for item in body:
            if isinstance(item, Loop):
                self.loaded.clear()
                self._loop(item)
                self.loaded.clear()
                continue
            self.origin, args = item, [*map(self._get, item.args)]
            if item.name == "permute" and item.array:
                picks = item.array.contents[item.offset : item.offset + 32]
                self.values[item] = self.make("permute", *args, int.from_bytes(picks, "little"))
            elif item.array:
                self.values[item] = self._access(item, item.array, *args)
            else:
                self.values[item] = self.make(item.name, *args)

    def _variable(self, scope: Scope, kind: str, first: Expr) -> LoopVariable:
        depth = self.open.index(scope)
        inside = Term("counter" if kind == "counter" else "phi", depth=depth)
        scope.variables.append(variable := LoopVariable(kind, first, inside, Term("result", depth=depth - 1)))
        return variable

    def _loop(self, loop: Loop) -> None:
        scope = Scope(self._get(loop.iterations))
        self.open.append(scope)
        counter = self._variable(scope, "counter", 0)
        if isinstance(scope.iterations, int):
            counter.inside.ones = (1 << scope.iterations.bit_length()) - 1
        counter.next = 1  # induction variables hold their stride until the body is done
        self.counters[counter.inside], self.values[loop.counter] = scope, counter.inside
        pairs = [(old, self._variable(scope, "data", self._get(old.first))) for old in loop.phis]
        self.values.update((old.inside, new.inside) for old, new in pairs)
        self._body(loop.body)
        self.origin = None
        for induction in scope.variables:
            if induction.kind != "data":
                step = "lea" if induction.kind == "pointer" else "add"
                induction.next = self.make(step, induction.inside, induction.next)
        for old, new in pairs:
            new.next, self.values[old.result] = self._get(old.next), new.result
            new.result.ones = possible_ones(new.next)
        self.open.pop()
        self.open[-1].items.append(scope)

    def _linear(self, operand: Expr, factor: int, parts: dict[Term, int]) -> int:
        """Add the operand's unknowns, times the factor, to `parts`; return its constant part."""
        if isinstance(operand, int):
            return factor * signed(operand)
        if operand.name in ("add", "sub"):
            (a, b), sign = operand.args, 1 if operand.name == "add" else -1
            return self._linear(a, factor, parts) + self._linear(b, sign * factor, parts)
        if scaled := _with_constant(operand, "shl", "mul"):
            scale = 1 << scaled[1] if operand.name == "shl" else signed(scaled[1])
            return self._linear(scaled[0], factor * scale, parts)
        parts[operand] = parts.get(operand, 0) + factor
        return 0

    def _split(self, index: Expr) -> tuple[dict[Term, int], int]:
        """An index as a sum of unknowns, each with its factor, and a constant."""
        if isinstance(index, int):
            return {}, index
        parts: dict[Term, int] = {}
        constant = self._linear(index, 1, parts)
        safe = abs(constant) < SMALL and all(
            abs(factor) < SMALL if term in self.counters else 0 <= factor * term.ones < SMALL
            for term, factor in parts.items()
        )
        if safe and self.target.optimise:
            return {term: factor for term, factor in parts.items() if factor}, constant
        return {index: 1}, 0

    def _base(self, array: Array, offset: int) -> tuple[Expr, int]:
        """The pointer that an array is reached from, 0 for a table, and the offset from there."""
        if array.kind == "scratch" and array not in self.frame:
            self.frame[array] = self.frame_bytes
            self.frame_bytes += array.size
        if array.kind == "scratch":
            return self.stack, offset + self.frame[array]
        return (0, offset + self.tables[array]) if array.kind == "table" else (self.pointers[array], offset)

    def _moved(self, pointer: Expr, offset: int) -> Expr:
        return self.make("address", offset) if pointer == 0 else self.make("lea", pointer, offset & MASK)

    def _address(self, array: Array, parts: dict[Term, int], offset: int, width: int) -> Expr:
        """Add the unknowns from the outermost loop inwards, so that each loop adds only its own."""
        pointer, offset = self._base(array, offset)
        pieces: list[tuple[Scope | None, Any]] = []
        for depth, scope in enumerate(self.open):
            index: Expr = 0
            for term, factor in parts.items():
                if term.depth == depth and term in self.counters and self.target.optimise:
                    pieces.append((scope, factor * width))
                elif term.depth == depth:
                    index = self.make("add", index, self.make("mul", term, factor))
            if index != 0:
                pieces.append((None, self.make("shl", index, width.bit_length() - 1)))
        looked_up = bool(pieces) and pieces[-1][0] is None
        if pointer == 0 or not pieces or (looked_up and len(pieces) == 1):
            single = looked_up and self.target.indexed and list(parts.values()) == [1]
            anchor = offset if single else offset // self.target.reach * self.target.reach
            anchor = 0 if pointer is self.stack and not single else anchor
            pointer, offset = self._moved(pointer, anchor), offset - anchor
        for loop, step in pieces:
            if loop is None:
                pointer = self.make("lea", pointer, step)
                continue
            # Such a pointer starts at the first constant asked of it; later ones are displacements.
            key = "pointer", pointer, step
            if key not in loop.known:
                loop.known[key] = self._variable(loop, "pointer", self._moved(pointer, offset)), offset
                loop.known[key][0].next = step & MASK
            induction, start = loop.known[key]
            pointer, offset = induction.inside, offset - start
        return self.make("lea", pointer, offset & MASK)

    def _access(self, op: Op, array: Array, index: Expr, *value: Expr) -> Term:
        parts, constant = self._split(index)
        offset, scope = op.offset + constant * op.width, self.open[-1]
        unknowns = frozenset((term, factor * op.width) for term, factor in parts.items())
        access = Access(array.shares or array, unknowns, offset, op.width)
        at = self._address(array, parts, offset, op.width)
        bits = 8 * op.width
        term = Term(sized(op.name, bits), (at, *value), op, len(self.open) - 1, (1 << bits) - 1, access)
        if array.contents and array.width == op.width:
            term.ones = _table_ones(array)
        if access.region not in self.stored:  # interleaved blocks share the keys that they load
            if op.block and (shared := self.loaded.get((at, op.width))):
                return shared
            self.loaded[at, op.width] = term
        scope.items.append(term)
        return term


def count_uses(top: Scope) -> None:
    """Count each term's users, and drop the terms and variables that no store depends upon."""
    phis: dict[Term, LoopVariable] = {}
    pending: list[Expr] = []
    for item in top.terms():
        item.uses, item.frees = 0, ()
        if item.access and operation(item.name).kind == "store":
            pending.append(item)
    for scope in top.scopes():
        pending.append(scope.iterations)
        for variable in scope.variables:
            variable.inside.uses = variable.result.uses = 0
            phis[variable.inside] = phis[variable.result] = variable
    while pending:
        if isinstance(term := pending.pop(), Term):
            term.uses += 1
            if term.uses == 1:
                pending += term.args
                if phi := phis.get(term):
                    pending += [phi.first] if term is phi.inside else []
                    pending += [phi.next] if phi.inside.uses + phi.result.uses == 1 else []
    for scope in top.scopes():
        scope.items = [item for item in scope.items if isinstance(item, Scope) or item.uses]
        scope.variables = [v for v in scope.variables if v.inside.uses or v.result.uses]
    for operand, user in dict(_users(top)).items():
        if user and isinstance(operand, Term) and user.depth == operand.depth:
            user.frees += (operand,)


def _users(scope: Scope) -> Iterator[tuple[Expr, Term | None]]:
    """Every use of an operand in order, with the term that uses it, or None for a loop's variable."""
    for item in scope.items:
        if isinstance(item, Scope):
            yield from ((variable.first, None) for variable in item.variables)
            yield from _users(item)
        else:
            for arg in item.args:
                yield arg, item
    yield from ((variable.next, None) for variable in scope.variables)
