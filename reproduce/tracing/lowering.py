"""The word language as Numba types, in two flavours: native and traced.

A native word is an LLVM integer of its width. A traced word is an operand of the tape, and each operation
on it appends a row. `Native` and `Traced` say how; the rest of the file is the same for both.
"""

import ctypes
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils, errors, types
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.core.types.common import SimpleIteratorType
from numba.core.types.containers import UniTuple
from numba.core.types.misc import Omitted, SliceType
from numba.core.typing.typeof import typeof_impl
from numba.extending import intrinsic, lower_builtin, lower_cast, models, register_model, type_callable

from . import codegen, language, memory
from .codegen import I8, I64, Value
from .operations import ARITY, CODES, MASK, SHIFTS
from .tape import COLUMNS, MAX_ROWS, TABLES, Array, constant_operand
from .words import Word

# Row 0 holds the count. The pages are not touched until a trace reaches them.
TAPE = np.zeros((MAX_ROWS + 2, COLUMNS), dtype=np.int64)
binding.add_symbol("reproduce_tape", TAPE.ctypes.data)
_CONSTANT_OPERAND = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_uint64)(constant_operand)
binding.add_symbol("reproduce_constant", ctypes.cast(_CONSTANT_OPERAND, ctypes.c_void_p).value)


class Native:
    """Operations that compute. An array is (address, byte offset, length)."""

    def word(self, bits: int) -> Any:
        return ir.IntType(bits)

    def constant(self, b: Any, integer: Value, bits: int = 32) -> Value:
        return b.trunc(integer, self.word(bits))

    def mark(self, b: Any, name: str, count: Value) -> Value:
        return self.constant(b, count)

    def apply(self, b: Any, name: str, bits: int, *operands: Value) -> Value:
        return codegen.compute(b, name, *operands)

    def access(self, b: Any, name: str, array: Value, width: int, *operands: Value) -> Value:
        start, offset, _ = cgutils.unpack_tuple(b, array, 3)
        return codegen.access(b, name, b.gep(start, [offset]), width, *operands)

    def table(self, b: Any, table: memory.Memory) -> tuple[Value, int]:
        return codegen.constant_bytes(b, TABLES[table.key]), table.offset

    def scratch(self, b: Any, words: int, width: int) -> Value:
        return codegen.stack_bytes(b, words * width)


class Traced:
    """Operations that record themselves. An array is (its key on the tape, byte offset, length)."""

    def word(self, bits: int) -> Any:
        return I64

    def constant(self, b: Any, integer: Value, bits: int = 32) -> Value:
        if bits == 32:
            return b.not_(b.and_(integer, I64(MASK)))
        encoder = cgutils.get_or_insert_function(b.module, ir.FunctionType(I64, [I64]), "reproduce_constant")
        return b.call(encoder, [integer])

    def _recorder(self, module: Any) -> Value:
        if "reproduce_record" not in module.globals:
            function = ir.Function(module, ir.FunctionType(I64, [I64] * COLUMNS), "reproduce_record")
            function.linkage = "linkonce_odr"
            function.attributes.add("noinline")  # inlined, it makes compiling several times slower
            b = ir.IRBuilder(function.append_basic_block())
            tape = ir.GlobalVariable(module, I64, "reproduce_tape")
            row = b.load(tape)
            b.store(b.add(row, I64(1)), tape)
            # A full tape keeps counting, and overwrites its spare last row.
            kept = b.select(b.icmp_unsigned("<", row, I64(MAX_ROWS)), row, I64(MAX_ROWS))
            start = b.mul(b.add(kept, I64(1)), I64(COLUMNS))
            for column, value in enumerate(function.args):
                b.store(value, b.gep(tape, [b.add(start, I64(column))]))
            b.ret(row)
        return module.globals["reproduce_record"]

    def apply(self, b: Any, name: str, bits: int, *operands: Value, at: Any = None) -> Value:
        at = at or [I64(0)] * 4
        row = [I64(CODES[name]), *operands, *[I64(-1)] * (3 - len(operands)), *at, I64(bits), I64(b.place)]
        return b.call(self._recorder(b.module), row)

    def mark(self, b: Any, name: str, count: Value) -> Value:
        return self.apply(b, name, 32, *([self.constant(b, count)] if name == "loop" else []))

    def access(self, b: Any, name: str, array: Value, width: int, *operands: Value) -> Value:
        key, offset, entries = cgutils.unpack_tuple(b, array, 3)
        at = b.ptrtoint(key, I64), offset, I64(width), entries
        return self.apply(b, name, max(32, 8 * width), *operands, at=at)

    def table(self, b: Any, table: memory.Memory) -> tuple[Value, int]:
        return b.inttoptr(I64(table.key), I8.as_pointer()), table.offset

    def scratch(self, b: Any, words: int, width: int) -> Value:
        b.scratches = getattr(b, "scratches", 0) + 1
        key = b.inttoptr(I64(-(b.place + (b.scratches << 40))), I8.as_pointer())
        self.access(b, "scratch", _array(b, key, I64(0), I64(words)), width, I64(-1 - words))
        return key


FLAVOURS: dict[str, Native | Traced] = {"native": Native(), "traced": Traced()}


class WordType(types.Type):
    def __init__(self, flavour: str, bits: int = 32) -> None:
        self.flavour, self.bits = flavour, bits
        super().__init__(f"{flavour}_word{bits}")

    def unify(self, context: Any, other: Any) -> Any:
        """A variable that starts as an integer and becomes a word is a word."""
        return self if isinstance(other, types.Integer) else None


class MemoryType(types.Type):
    def __init__(self, flavour: str, width: int) -> None:
        self.flavour, self.width, self.word = flavour, width, WordType(flavour, max(32, 8 * width))
        super().__init__(f"{flavour}_array{8 * width}")


class LoopType(SimpleIteratorType):
    def __init__(self, flavour: str) -> None:
        self.flavour = flavour
        super().__init__(f"{flavour}_loop", WordType(flavour))


@dataclass(frozen=True)
class Constant:
    """Stands for a table or a word among the globals of a function that Numba compiles."""

    flavour: str
    value: Any


ARRAY = ir.LiteralStructType([I8.as_pointer(), I64, I64])
LOOP = ir.LiteralStructType([I64.as_pointer(), I64])
register_model(WordType)(lambda dmm, t: models.PrimitiveModel(dmm, t, FLAVOURS[t.flavour].word(t.bits)))
register_model(MemoryType)(lambda dmm, t: models.PrimitiveModel(dmm, t, ARRAY))
register_model(LoopType)(lambda dmm, t: models.PrimitiveModel(dmm, t, LOOP))


@typeof_impl.register(Constant)
def _type_constant(constant: Constant, _: Any) -> Any:
    flavour, value = constant.flavour, constant.value
    return WordType(flavour, value.bits) if isinstance(value, Word) else MemoryType(flavour, value.width)


def _array(b: Any, *fields: Value) -> Value:
    return cgutils.make_anonymous_struct(b, fields, ARRAY)


def _wordlike(*kinds: Any) -> bool:
    return all(isinstance(kind, WordType | types.Integer) for kind in kinds)


def _cast(context: Any, b: Any, value: Value, source: Any, target: WordType) -> Value:
    """An integer, or a word of either width, as a word of the target's."""
    if isinstance(source, WordType) and source != target:
        return FLAVOURS[target.flavour].apply(b, "zext" if target.bits == 64 else "trunc", target.bits, value)
    return context.cast(b, value, source, target)


def _casts(context: Any, b: Any, values: Any, sources: Any, target: WordType) -> list[Value]:
    return [_cast(context, b, value, source, target) for value, source in zip(values, sources, strict=True)]


@lower_cast(types.Integer, WordType)
@lower_cast(types.IntegerLiteral, WordType)
def _integer_as_word(context: Any, b: Any, source: Any, target: Any, value: Value) -> Value:
    return FLAVOURS[target.flavour].constant(b, context.cast(b, value, source, types.int64), target.bits)


@lower_constant(WordType)
def _constant_word(context: Any, b: Any, kind: Any, word: Constant) -> Value:
    return FLAVOURS[kind.flavour].constant(b, I64(word.value.value), kind.bits)


@lower_constant(MemoryType)
def _constant_table(context: Any, b: Any, kind: Any, table: Constant) -> Value:
    start, offset = FLAVOURS[kind.flavour].table(b, table.value)
    return _array(b, start, I64(offset), I64(len(table.value)))


def _operation(*names: str) -> Callable[..., Value]:
    """Lowers one operation, or a pair on the same operands."""

    def lower(context: Any, b: Any, signature: Any, values: Sequence[Value]) -> Value:
        word = signature.return_type.dtype if len(names) > 1 else signature.return_type
        flavour, operands = FLAVOURS[word.flavour], _casts(context, b, values, signature.args, word)
        if len(operands) < ARITY[names[0]]:  # negation
            operands.insert(0, flavour.constant(b, I64(0), word.bits))
        results = [flavour.apply(b, name, word.bits, *operands) for name in names]
        return context.make_tuple(b, signature.return_type, results) if len(names) > 1 else results[0]

    return lower


def _common(name: str, *kinds: Any) -> Any:
    """The type of word that an operation on these gives, or None if there is no word among them."""
    words = [kind for kind in kinds if isinstance(kind, WordType)] if _wordlike(*kinds) else []
    return max(words[:1] if name in SHIFTS else words, key=lambda word: word.bits, default=None)


_BINARY = {"lshift": "shl", "rshift": "shr"} | {n: n for n in ("add", "sub", "mul", "and", "or", "xor")}
for _python, _name in _BINARY.items():
    for _operator in getattr(operator, f"__{_python}__"), getattr(operator, f"__i{_python}__"):
        type_callable(_operator)(lambda _, name=_name: lambda a, b: _common(name, a, b))
        for _kinds in (WordType, WordType), (WordType, types.Integer), (types.Integer, WordType):
            lower_builtin(_operator, *_kinds)(_operation(_name))
for _operator, _name in (operator.invert, "not"), (operator.neg, "sub"):
    type_callable(_operator)(lambda _: lambda a: a if isinstance(a, WordType) else None)
    lower_builtin(_operator, WordType)(_operation(_name))


def _type_getitem(array: Any, index: Any) -> Any:
    if isinstance(array, MemoryType):
        return array if isinstance(index, SliceType) else array.word if _wordlike(index) else None


def _type_setitem(array: Any, index: Any, value: Any) -> Any:
    return types.none if isinstance(array, MemoryType) and _wordlike(index, value) else None


type_callable(operator.getitem)(lambda _: _type_getitem)
type_callable(operator.setitem)(lambda _: _type_setitem)
type_callable(len)(lambda _: lambda array: types.int64 if isinstance(array, MemoryType) else None)
lower_builtin(len, MemoryType)(lambda context, b, signature, values: b.extract_value(values[0], 2))


@lower_builtin(operator.getitem, MemoryType, types.Any)
def _getitem(context: Any, b: Any, signature: Any, values: Sequence[Value]) -> Value:
    (kind, index_kind), (array, index) = signature.args, values
    if isinstance(index_kind, SliceType):
        part = context.make_helper(b, index_kind, index)
        start, offset, length = cgutils.unpack_tuple(b, array, 3)
        stop = b.select(b.icmp_signed("<", part.stop, length), part.stop, length)
        return _array(b, start, b.add(offset, b.mul(part.start, I64(kind.width))), b.sub(stop, part.start))
    index = _cast(context, b, index, index_kind, WordType(kind.flavour))
    return FLAVOURS[kind.flavour].access(b, "load", array, kind.width, index)


@lower_builtin(operator.setitem, MemoryType, types.Any, types.Any)
def _setitem(context: Any, b: Any, signature: Any, values: Sequence[Value]) -> Value:
    kind = signature.args[0]
    index = _cast(context, b, values[1], signature.args[1], WordType(kind.flavour))
    value = _cast(context, b, values[2], signature.args[2], kind.word)
    FLAVOURS[kind.flavour].access(b, "store", values[0], kind.width, index, value)
    return context.get_dummy_value()


@lower_builtin("iternext", LoopType)
@iternext_impl(RefType.UNTRACKED)
def _next_iteration(context: Any, b: Any, signature: Any, values: Sequence[Value], result: Any) -> None:
    flavour = FLAVOURS[signature.args[0].flavour]
    counter, iterations = cgutils.unpack_tuple(b, values[0], 2)
    iteration = b.load(counter)
    more = b.icmp_signed("<", iteration, iterations)
    result.set_valid(more)
    with b.if_else(more) as (again, done):
        with again:
            result.yield_(flavour.mark(b, "iteration", iteration))
            b.store(b.add(iteration, I64(1)), counter)
        with done:
            flavour.mark(b, "end", iteration)


def _literal(kind: Any) -> int:
    if isinstance(kind, int | Omitted):  # a default
        return getattr(kind, "value", kind)
    if not isinstance(kind, types.IntegerLiteral):
        raise errors.RequireLiteralValue("a size must be a number or a named constant")
    return int(kind.literal_value)


@cache
def primitives(name: str) -> dict[Any, Any]:
    """What stands in compiled code of one flavour for each function of the word language."""
    flavour, word = FLAVOURS[name], WordType(name)

    def operation(*ops: str) -> Any:
        def typer(*kinds: Any) -> Any:
            kind = word if ops == ("mulmod",) else _common(ops[0], *kinds) or word
            result = UniTuple(kind, 2) if len(ops) > 1 else kind
            return (result(*kinds), _operation(*ops)) if _wordlike(*kinds) else None

        by_arity = (lambda _, a: typer(a), lambda _, a, b: typer(a, b), lambda _, a, b, c: typer(a, b, c))
        return intrinsic(by_arity[ARITY[ops[0]] - 1])

    def sign_extend(_: Any, x: Any, n: Any) -> Any:
        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            count = flavour.constant(b, b.sub(I64(x.bits), values[1]), x.bits)
            return flavour.apply(b, "sar", x.bits, flavour.apply(b, "shl", x.bits, values[0], count), count)

        return x(x, types.int64), lower

    def view(_: Any, array: Any, bits: Any = 32) -> Any:
        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            size = b.mul(b.extract_value(values[0], 2), I64(array.width))
            return b.insert_value(values[0], b.udiv(size, I64(_literal(bits) // 8)), 2)

        return MemoryType(name, _literal(bits) // 8)(array, _given(bits)), lower

    def conversion(target: WordType) -> Any:
        return intrinsic(lambda _, x: (target(x), lambda c, b, s, values: _cast(c, b, values[0], x, target)))

    def loop(_: Any, iterations: Any) -> Any:
        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            flavour.mark(b, "loop", values[0])
            return cgutils.make_anonymous_struct(b, [cgutils.alloca_once_value(b, I64(0)), values[0]], LOOP)

        return LoopType(name)(types.int64), lower

    def scratch(_: Any, words: Any, bits: Any = 32) -> Any:
        count, width = _literal(words), _literal(bits) // 8
        return MemoryType(name, width)(words, _given(bits)), lambda c, b, s, v: _array(
            b, flavour.scratch(b, count, width), I64(0), I64(count)
        )

    def permute(_: Any, low: Any, high: Any, picks: Any) -> Any:
        return word(low, high, picks), lambda context, b, signature, values: flavour.access(
            b, "permute", values[2], 1, *_casts(context, b, values[:2], (low, high), word)
        )

    def read(_: Any, array: Any, count: Any) -> Any:
        block = UniTuple(array.word, _literal(count))

        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            indices = [flavour.constant(b, I64(j)) for j in range(len(block))]
            loaded = [flavour.access(b, "load", values[0], array.width, j) for j in indices]
            return context.make_tuple(b, block, loaded)

        return block(array, count), lower

    def replace(_: Any, words: Any, j: Any, value: Any) -> Any:
        block = UniTuple(_common("", *words) or word, len(words))

        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            old = _casts(context, b, cgutils.unpack_tuple(b, values[0], len(words)), list(words), block.dtype)
            new = _cast(context, b, values[2], value, block.dtype)
            picked = [b.select(b.icmp_signed("==", values[1], I64(k)), new, w) for k, w in enumerate(old)]
            return context.make_tuple(b, block, picked)

        return block(words, types.int64, value), lower

    simple = "rotl", "rotr", "sar", "byte", "bswap", "less", "equal", "select", "mulmod", "barrier"
    with_literals = intrinsic(prefer_literal=True)
    return {getattr(language, op): operation(op) for op in simple} | {
        language.mul_wide: operation("mul", "mulhi"),
        language.clmul: operation("clmul", "clmulh"),
        language.add_carry: operation("addc", "carry"),
        language.sub_borrow: operation("subb", "borrow"),
        language.sign_extend: intrinsic(sign_extend),
        language.word: conversion(word),
        language.word64: conversion(WordType(name, 64)),
        language.loop: intrinsic(loop),
        language.replace: intrinsic(replace),
        memory.as_words: with_literals(view),
        memory.scratch: with_literals(scratch),
        memory.permute: intrinsic(permute),
        memory.read: with_literals(read),
    }


def _given(kind: Any) -> Any:
    """The type of an argument, which Numba gives as the default itself if it was left out."""
    return Omitted(kind) if isinstance(kind, int) else kind


def runner(flavour: str, body: Any, shapes: tuple[Array, ...]) -> Any:
    """An intrinsic that calls `body` once for each block.

    It takes rows: (number of blocks, 0), and then (address or key, length) for each array. A stream moves on
    with each block. A state is copied to the stack meanwhile, where LLVM can keep it in registers.
    """

    def typer(typing: Any, rows: Any) -> Any:
        call = body._numba_type_.get_call_type(typing, [MemoryType(flavour, a.width) for a in shapes], {})

        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            data = context.make_array(rows)(context, b, values[0]).data
            blocks, _, *cells = (b.load(b.gep(data, [I64(j)])) for j in range(2 * len(shapes) + 2))
            homes = [b.inttoptr(cell, I8.as_pointer()) for cell in cells[::2]]
            states = {j: codegen.stack_bytes(b, a.size) for j, a in enumerate(shapes) if a.kind == "state"}
            for j, state in states.items():
                cgutils.raw_memcpy(b, state, homes[j], I64(shapes[j].size), 1)
            with cgutils.for_range(b, blocks) as block:
                arrays = []
                for j, (a, length) in enumerate(zip(shapes, cells[1::2])):
                    offset = b.mul(block.index, I64(a.size if a.kind == "stream" else 0))
                    length = I64(a.length) if a.length else length
                    arrays.append(_array(b, states.get(j, homes[j]), offset, length))
                context.get_function(body._numba_type_, call)(b, arrays)
            for j, state in states.items():
                cgutils.raw_memcpy(b, homes[j], state, I64(shapes[j].size), 1)
            return context.get_dummy_value()

        return types.none(rows), lower

    return intrinsic(typer)
