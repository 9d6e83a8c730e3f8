"""Simplify a routine into terms: constants folded, repeats shared, invariants hoisted, addresses formed.

After this there is no `byte` (it is a shift and a mask), no constant `rotr` or `sub`, and a constant
stands on the right. A load is `load32(address)`, where an address is `lea(pointer, offset)` and an
offset is a constant or `index << scale`. A loop counter in an index becomes a stepping pointer.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from reproduce.compiler.ir import Access
from reproduce.isa.expression import tree_of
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
    bits: int = MASK  # the bits that can be 1
    access: Access | None = None
    uses: int = 0  # 0 for a term that a rule made
    frees: tuple["Term", ...] = ()  # the operands that nothing needs after it


Operand = Term | int


@dataclass(eq=False)
class Carried:
    """A loop's variable. Its kind is `data`, `counter` or `pointer`."""

    kind: str
    first: Operand
    inside: Term
    result: Term
    next: Operand = 0


@dataclass(eq=False)
class Scope:
    """A loop, or the whole routine."""

    iterations: Operand = 1
    items: list["Term | Scope"] = field(default_factory=list)
    carried: list[Carried] = field(default_factory=list)
    known: dict[Any, Any] = field(default_factory=dict)

    def scopes(self) -> Iterator["Scope"]:
        """Itself and all the loops inside."""
        yield self
        for item in self.items:
            if isinstance(item, Scope):
                yield from item.scopes()


def bits(operand: Operand | Word) -> int:
    """The bits that can be 1 in a constant, a term, or the symbol that a rule gets for a term."""
    if isinstance(operand, Term):
        return operand.bits
    operand = tree_of(operand) if isinstance(operand, Word) else operand
    return operand if isinstance(operand, int) else getattr(operand, "bits", MASK)


def signed(value: int) -> int:
    """A 32-bit constant as a signed number."""
    return (value + (1 << 31) & MASK) - (1 << 31)


def _bits(name: str, args: tuple[Operand, ...]) -> int:
    if name not in MEANINGS:
        return MASK
    a, b = args[0], args[-1]
    a, b = a if isinstance(a, int) else a.bits, b if isinstance(b, int) else b.bits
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
            return bits(args[1]) | b
    return {"less": 1, "equal": 1, "mulmod": 0xFFFF}.get(name, MASK)


def folded(name: str, args: tuple[Operand, ...], origin: Op | None) -> Operand:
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
        if name == "and" and not bits(args[0]) & ~constant:
            return args[0]
    if name == "select" and isinstance(args[0], int):
        return args[1 if args[0] else 2]
    possible = _bits(name, args)
    return Term(name, args, origin, max(depth, 0), possible) if possible else 0


@cache
def _table_bits(array: Array) -> int:
    return int(np.bitwise_or.reduce(np.frombuffer(array.contents, f"<u{array.width}"))) or 1


def _with_constant(operand: Operand, *names: str) -> tuple[Operand, int] | None:
    if isinstance(operand, Term) and operand.name in names and isinstance(operand.args[1], int):
        return operand.args[0], operand.args[1]
    return None


class Simplifier:
    """Builds the terms of one routine. `tables` gives each table's place among the tables."""

    def __init__(self, routine: Routine, target: "Target", tables: Mapping[Array, int]) -> None:
        self.target, self.tables = target, tables
        self.top = Scope()
        self.open = [self.top]
        self.values: dict[Op, Operand] = {}
        self.loaded: dict[tuple[Operand, int], Term] = {}
        self.counters: dict[Term, Scope] = {}
        self.origin: Op | None = None
        self.frame: dict[Array, int] = {}
        self.frame_bytes = target.isa.convention.frame_start
        self.stack = Term("stack")
        self.pointers = {array: Term("argument") for array in routine.arguments}
        self.arguments = list(self.pointers.values())
        self.stored = {
            a.shares or a for op in operations(routine.body) if op.name == "store" and (a := op.array)
        }
        self._body(routine.body)

    def make(self, name: str, *args: Operand) -> Operand:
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

    def _canonical(self, name: str, a: Operand, b: Operand | None = None, *_: Operand) -> Operand | None:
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
                low = (b & -b).bit_length() - 1
                return (
                    make("add", make("shl", a, low), make("mul", a, b & b - 1))
                    if b & b - 1
                    else make("shl", a, low)
                )
        if not self.target.optimise:
            return None
        if name in ("add", "and", "rotl") and (inner := _with_constant(a, name)):
            return make(name, inner[0], inner[1] & b if name == "and" else inner[1] + b)
        if name in ("and", "shr"):  # a field of a rotated word is a field of the word, unless it wraps
            (word, shift), mask = (
                ((a, b), MASK >> b) if name == "shr" else (_with_constant(a, "shr") or (a, 0), b)
            )
            mask &= MASK >> shift
            if (rotated := _with_constant(word, "rotl")) and mask << (shift - rotated[1]) % 32 <= MASK:
                field = (shift - rotated[1]) % 32, mask
                if name == "and" or b >= 24:
                    return make("and", make("shr", rotated[0], field[0]), field[1])
        return None

    def _get(self, operand: Op | int) -> Operand:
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

    def _carry(self, scope: Scope, kind: str, first: Operand) -> Carried:
        depth = self.open.index(scope)
        scope.carried.append(
            Carried(kind, first, Term("inside", depth=depth), Term("result", depth=depth - 1))
        )
        return scope.carried[-1]

    def _loop(self, loop: Loop) -> None:
        scope = Scope(self._get(loop.iterations))
        self.open.append(scope)
        counter = self._carry(scope, "counter", 0)
        if isinstance(scope.iterations, int):
            counter.inside.bits = (1 << scope.iterations.bit_length()) - 1
        counter.inside.name = "counter"
        counter.next = 1  # stepping variables hold their stride until the body is done
        self.counters[counter.inside], self.values[loop.counter] = scope, counter.inside
        pairs = [(old, self._carry(scope, "data", self._get(old.first))) for old in loop.phis]
        self.values.update((old.inside, new.inside) for old, new in pairs)
        self._body(loop.body)
        self.origin = None
        for stepping in scope.carried:
            if stepping.kind != "data":
                stepping.next = self.make(
                    "lea" if stepping.kind == "pointer" else "add", stepping.inside, stepping.next
                )
        for old, new in pairs:
            new.next, self.values[old.result] = self._get(old.next), new.result
            new.result.bits = bits(new.next)
        self.open.pop()
        self.open[-1].items.append(scope)

    def _linear(self, operand: Operand, factor: int, parts: dict[Term, int]) -> int:
        """Add the operand's unknowns, times the factor, to `parts`; return its constant part."""
        if isinstance(operand, int):
            return factor * signed(operand)
        if operand.name in ("add", "sub"):
            a, b = operand.args
            return self._linear(a, factor, parts) + self._linear(
                b, factor if operand.name == "add" else -factor, parts
            )
        if scaled := _with_constant(operand, "shl", "mul"):
            return self._linear(
                scaled[0], factor * (1 << scaled[1] if operand.name == "shl" else signed(scaled[1])), parts
            )
        parts[operand] = parts.get(operand, 0) + factor
        return 0

    def _split(self, index: Operand) -> tuple[dict[Term, int], int]:
        if isinstance(index, int):
            return {}, index
        parts: dict[Term, int] = {}
        constant = self._linear(index, 1, parts)
        safe = abs(constant) < SMALL and all(
            abs(factor) < SMALL if term in self.counters else 0 <= factor * term.bits < SMALL
            for term, factor in parts.items()
        )
        if safe and self.target.optimise:
            return {term: factor for term, factor in parts.items() if factor}, constant
        return {index: 1}, 0

    def _base(self, array: Array, offset: int) -> tuple[Operand, int]:
        """The pointer that an array is reached from, 0 for a table, and the offset from there."""
        if array.kind == "scratch" and array not in self.frame:
            self.frame[array] = self.frame_bytes
            self.frame_bytes += array.size
        if array.kind == "scratch":
            return self.stack, offset + self.frame[array]
        return (0, offset + self.tables[array]) if array.kind == "table" else (self.pointers[array], offset)

    def _moved(self, pointer: Operand, offset: int) -> Operand:
        return self.make("address", offset) if pointer == 0 else self.make("lea", pointer, offset & MASK)

    def _address(self, array: Array, parts: dict[Term, int], offset: int, width: int) -> Operand:
        """Add the unknowns from the outermost loop inwards, so that each loop adds only its own."""
        pointer, offset = self._base(array, offset)
        pieces: list[tuple[Scope | None, Any]] = []
        for depth, scope in enumerate(self.open):
            index: Operand = 0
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
            # A stepping pointer starts at the first constant asked of it; later ones are displacements.
            key = "pointer", pointer, step
            if key not in loop.known:
                loop.known[key] = self._carry(loop, "pointer", self._moved(pointer, offset)), offset
                loop.known[key][0].next = step & MASK
            stepping, start = loop.known[key]
            pointer, offset = stepping.inside, offset - start
        return self.make("lea", pointer, offset & MASK)

    def _access(self, op: Op, array: Array, index: Operand, *value: Operand) -> Term:
        parts, constant = self._split(index)
        offset, scope = op.offset + constant * op.width, self.open[-1]
        unknowns = frozenset((term, factor * op.width) for term, factor in parts.items())
        access = Access(array.shares or array, unknowns, offset, op.width)
        at = self._address(array, parts, offset, op.width)
        term = Term(
            f"{op.name}{8 * op.width}", (at, *value), op, len(self.open) - 1, (1 << 8 * op.width) - 1, access
        )
        if array.contents and array.width == op.width:
            term.bits = _table_bits(array)
        if access.region not in self.stored:  # interleaved blocks share the keys that they load
            if op.block and (shared := self.loaded.get((at, op.width))):
                return shared
            self.loaded[at, op.width] = term
        scope.items.append(term)
        return term


def count_uses(top: Scope) -> None:
    """Count each term's users, and drop the terms and variables that no store depends upon."""
    phis: dict[Term, Carried] = {}
    pending: list[Operand] = []
    for scope in top.scopes():
        pending.append(scope.iterations)
        for item in scope.items:
            if isinstance(item, Term):
                item.uses, item.frees = 0, ()
                if item.access and item.name.startswith("store"):
                    pending.append(item)
        for carried in scope.carried:
            carried.inside.uses = carried.result.uses = 0
            phis[carried.inside] = phis[carried.result] = carried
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
        scope.carried = [carried for carried in scope.carried if carried.inside.uses or carried.result.uses]
    for operand, user in dict(_users(top)).items():
        if user and isinstance(operand, Term) and user.depth == operand.depth:
            user.frees += (operand,)


def _users(scope: Scope) -> Iterator[tuple[Operand, Term | None]]:
    """Every use of an operand in order, with the term that uses it, or None for a loop's variable."""
    for item in scope.items:
        if isinstance(item, Scope):
            yield from ((carried.first, None) for carried in item.carried)
            yield from _users(item)
        else:
            for arg in item.args:
                yield arg, item
    yield from ((carried.next, None) for carried in scope.carried)
