"""Builds a routine's terms: it simplifies them, hoists loop invariants and forms addresses.

A load's operand is `lea(pointer, offset)`, where the offset is a constant or `index << scale`. A loop
counter in an index becomes a pointer that is an induction variable.
"""

from collections.abc import Mapping
from functools import lru_cache, reduce
from operator import or_
from typing import Any

import numpy as np

from reproduce.compiler.ir import Access
from reproduce.compiler.target import Target
from reproduce.isa.expression import sized
from reproduce.tracing import MASK, Array
from reproduce.tracing.routine import Body, Loop, Op, Routine, operations

from .algebra import Algebra
from .catalogue import catalogue_of
from .terms import Expr, LookUp, LoopVariable, Scope, Term, possible_ones, signed, unknown, with_constant

SMALL = 1 << 24  # an index below this cannot wrap, so its parts may be added to a pointer one by one


@lru_cache(1024)
def _entries(
    table: Array, width: int, offset: int = 0, stride: int = 1, count: int | None = None
) -> tuple[int, ...]:
    """Every stride-th entry of `width` bytes, from a byte offset on."""
    entries = np.frombuffer(table.contents, f"<u{width}", table.size // width)
    return tuple(entries[offset // width :: stride][:count].tolist())


@lru_cache(1024)
def _table_ones(table: Array) -> int:
    return reduce(or_, _entries(table, table.width)) or 1


class Simplifier(Algebra):
    """Builds the terms of one routine. `tables` gives each table's place among the tables."""

    def __init__(self, routine: Routine, target: Target, tables: Mapping[Array, int]) -> None:
        super().__init__(8 * target.isa.register_bytes, catalogue_of(target).operations, target.optimise)
        self.target, self.tables = target, tables
        self.values: dict[Op, Expr] = {}
        self.loaded: dict[tuple[Expr, int], Term] = {}
        self.counters: dict[Term, Scope] = {}
        self.inductions: dict[object, tuple[LoopVariable, int]] = {}
        self.frame: dict[Array, int] = {}
        self.frame_bytes = target.isa.convention.frame_start
        self.stack = Term("stack")
        self.pointers = {array: Term("argument") for array in routine.arguments}
        self.arguments = list(self.pointers.values())
        stores = (op.array for op in operations(routine.body) if op.name == "store")
        self.stored = {array.shares or array for array in stores if array}
        self._body(routine.body)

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
                self.values[item] = self._transfer(item, item.array, *args)
            else:
                self.values[item] = self.make(item.name, *args, bits=item.bits)

    def _variable(self, scope: Scope, kind: str, first: Expr, bits: int = 32) -> LoopVariable:
        depth = self.open.index(scope)
        inside = unknown("counter" if kind == "counter" else "phi", bits, depth)
        scope.variables.append(LoopVariable(kind, first, inside, unknown("result", bits, depth - 1)))
        return scope.variables[-1]

    def _loop(self, loop: Loop) -> None:
        scope = Scope(self._get(loop.iterations))
        self.open.append(scope)
        counter = self._variable(scope, "counter", 0)
        if isinstance(scope.iterations, int):
            counter.inside.ones = (1 << scope.iterations.bit_length()) - 1
        counter.next = 1  # induction variables hold their stride until the body is done
        self.counters[counter.inside], self.values[loop.counter] = scope, counter.inside
        variables = {}  # of each phi, one for each of its registers
        for phi in loop.phis:
            bits = phi.inside.bits
            firsts = self.in_registers(self._get(phi.first), bits)
            variables[phi] = [self._variable(scope, "data", first, bits // len(firsts)) for first in firsts]
            self.values[phi.inside] = self.joined([v.inside for v in variables[phi]])
        self._body(loop.body)
        self.origin = None
        for induction in scope.variables:
            if induction.kind != "data":
                step = "lea" if induction.kind == "pointer" else "add"
                induction.next = self.make(step, induction.inside, induction.next)
        for phi, parts in variables.items():
            for v, part in zip(parts, self.in_registers(self._get(phi.next), phi.inside.bits), strict=True):
                v.next, v.result.ones = part, possible_ones(part)
            self.values[phi.result] = self.joined([v.result for v in parts])
        self.open.pop()
        self.open[-1].items.append(scope)

    def _linear(self, operand: Expr, factor: int, parts: dict[Term, int]) -> int:
        """Add the operand's unknowns, times the factor, to `parts`; return its constant part."""
        if isinstance(operand, int):
            return factor * signed(operand)
        if operand.name in ("add", "sub"):
            (a, b), sign = operand.args, 1 if operand.name == "add" else -1
            return self._linear(a, factor, parts) + self._linear(b, sign * factor, parts)
        if scaled := with_constant(operand, "shl", "mul"):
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
        if safe and self.optimise:
            return {term: factor for term, factor in parts.items() if factor}, constant
        return {index: 1}, 0

    def _base(self, array: Array, offset: int) -> tuple[Expr, int]:
        """The pointer that an array is reached from, 0 for a table, and the offset from there."""
        if array.kind == "scratch" and array not in self.frame:
            self.frame[array] = self.frame_bytes + -self.frame_bytes % self.target.isa.register_bytes
            self.frame_bytes = self.frame[array] + array.size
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
                if term.depth == depth and term in self.counters and self.optimise:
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
            if (key := (loop, pointer, step)) not in self.inductions:
                self.inductions[key] = self._variable(loop, "pointer", self._moved(pointer, offset)), offset
            induction, start = self.inductions[key]
            induction.next = step & MASK
            pointer, offset = induction.inside, offset - start
        return self.make("lea", pointer, offset & MASK)

    def _transfer(self, op: Op, array: Array, index: Expr, *value: Expr) -> Expr:
        """A load or store, as one access for each register that it takes."""
        width = min(op.width, self.target.isa.register_bytes)
        stored = self.in_registers(value[0], op.bits) if value else []
        skips = enumerate(range(0, op.width, width))
        return self.joined([self._access(op, array, index, n, width, *stored[j : j + 1]) for j, n in skips])

    def _access(self, op: Op, array: Array, index: Expr, skip: int, width: int, *value: Expr) -> Term:
        parts, constant = self._split(index)
        offset, bits = op.offset + constant * op.width + skip, 8 * width
        unknowns = frozenset((term, factor * op.width) for term, factor in parts.items())
        access = Access(array.shares or array, unknowns, offset, width)
        args = self._address(array, parts, offset, op.width), *value
        term = Term(sized(op.name, bits), args, op, len(self.open) - 1, (1 << bits) - 1, access)
        term.kind, term.bits = op.name, max(bits, 32)
        if array.contents and array.width == op.width:
            term.ones = _table_ones(array) >> 8 * skip & term.ones or 1
        if array.kind == "table" and len(unknowns) == 1:
            ((index, stride),) = unknowns
            if stride > 0 and offset >= 0 and index.ones < SMALL:
                term.look_up = LookUp(index, _entries(array, width, offset, stride // width, index.ones + 1))
        if access.region not in self.stored:  # interleaved blocks share the keys that they load
            if op.block and (shared := self.loaded.get((args[0], width))):
                return shared
            self.loaded[args[0], width] = term
        self.open[-1].items.append(term)
        return term
