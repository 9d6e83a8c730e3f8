"""The word language as Numba types. Numba compiles a function once, both to run natively and to trace itself.

Each operation calls a small LLVM function that looks at the constant `tracing`, which `runner` sets. Natively
a word holds its value, and LLVM folds those calls away. In a tracer a word is an operand of the tape, and
each operation appends a row.
"""

import ctypes
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
from .operations import ARITY, CODES, MASK, SHIFTS, operand_bits
from .tape import COLUMNS, MAX_ROWS, TABLES, Array, constant_operand
from .words import Word

# Row 0 holds the count. The pages are not touched until a trace reaches them.
TAPE = np.zeros((MAX_ROWS + 2, COLUMNS), dtype=np.int64)
binding.add_symbol("reproduce_tape", TAPE.ctypes.data)
_CONSTANT_OPERAND = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_uint64)(constant_operand)
binding.add_symbol("reproduce_constant", ctypes.cast(_CONSTANT_OPERAND, ctypes.c_void_p).value)


def _record(b: Any, row: Sequence[Value]) -> Value:
    """Append a row to the tape, and give its number. A full tape keeps counting, in its spare last row."""
    tape = b.module.globals.get("reproduce_tape") or ir.GlobalVariable(b.module, I64, "reproduce_tape")
    number = b.load(tape)
    b.store(b.add(number, I64(1)), tape)
    kept = b.select(b.icmp_unsigned("<", number, I64(MAX_ROWS)), number, I64(MAX_ROWS))
    start = b.gep(tape, [b.mul(b.add(kept, I64(1)), I64(COLUMNS))])
    columns = cgutils.pack_array(b, row)
    b.store(columns, b.bitcast(start, columns.type.as_pointer()))
    return number


def _traced(b: Any, name: str, bits: int, width: int, place: Value, array: Value, *operands: Value) -> Value:
    if name == "constant" and bits == 32:
        return b.not_(b.and_(operands[0], I64(MASK)))
    if name == "constant":
        encoder = cgutils.get_or_insert_function(b.module, ir.FunctionType(I64, [I64]), "reproduce_constant")
        return b.call(encoder, operands)
    _, key, offset, entries = cgutils.unpack_tuple(b, array, 4)
    a_b_c = [*(() if name == "iteration" else operands), *[I64(-1)] * 3][:3]
    return _record(b, [I64(CODES[name]), *a_b_c, key, offset, I64(width), entries, I64(bits), place])


def _native(b: Any, name: str, bits: int, width: int, array: Value, *operands: Value) -> Value:
    words = [b.trunc(x, ir.IntType(operand_bits(name, bits, j))) for j, x in enumerate(operands)]
    if name not in ARITY:  # a constant, or a mark: that of an iteration gives the counter
        return b.zext(words[0], I64) if words else I64(0)
    if not width:
        return b.zext(codegen.compute(b, name, *words), I64)
    start, _, offset, _ = cgutils.unpack_tuple(b, array, 4)
    result = codegen.access(b, name, b.gep(start, [offset]), width, *words)
    return I64(0) if name == "store" else b.zext(result, I64)


def _apply(b: Any, name: str, bits: int, *operands: Value, array: Value = None, width: int = 0) -> Value:
    """Build an operation, a mark or a `constant`. One on an array has the `width` of its entries."""
    module, symbol = b.module, f"word_{name}_{bits}_{width}"
    if symbol not in module.globals:
        function = ir.Function(module, ir.FunctionType(I64, [I64, ARRAY, *[I64] * len(operands)]), symbol)
        function.linkage, inside = "linkonce_odr", ir.IRBuilder(function.append_basic_block())
        tracing = module.globals.get("tracing") or ir.GlobalVariable(module, cgutils.bool_t, "tracing")
        with inside.if_then(inside.load(tracing)):
            inside.ret(_traced(inside, name, bits, width, *function.args))
        inside.ret(_native(inside, name, bits, width, *function.args[1:]))
    return b.call(module.globals[symbol], [I64(b.place), array or ARRAY(None), *operands])


def _access(b: Any, name: str, array: Value, width: int, *operands: Value) -> Value:
    return _apply(b, name, max(32, 8 * width), *operands, array=array, width=width)


def _constant(b: Any, integer: Value, bits: int = 32) -> Value:
    return _apply(b, "constant", bits, integer)


class WordType(types.Type):
    def __init__(self, bits: int) -> None:
        self.bits = bits
        super().__init__(f"word{bits}")

    def unify(self, context: Any, other: Any) -> Any:
        """A variable that starts as an integer and becomes a word is a word."""
        return self if isinstance(other, types.Integer) else None


class MemoryType(types.Type):
    def __init__(self, width: int) -> None:
        self.width, self.word = width, WordType(max(32, 8 * width))
        super().__init__(f"memory{8 * width}")


class LoopType(SimpleIteratorType):
    """What loop() gives."""


@dataclass(frozen=True)
class Constant:
    """Stands for a table or a word among the globals of a function that Numba compiles."""

    value: Any


WORD = WordType(32)
ARRAY = ir.LiteralStructType([I8.as_pointer(), I64, I64, I64])  # address, key on the tape, offset, length
LOOP = ir.LiteralStructType([I64.as_pointer(), I64])  # the counter's address, and the number of iterations
register_model(WordType)(lambda dmm, t: models.PrimitiveModel(dmm, t, I64))
register_model(MemoryType)(lambda dmm, t: models.PrimitiveModel(dmm, t, ARRAY))
register_model(LoopType)(lambda dmm, t: models.PrimitiveModel(dmm, t, LOOP))


@typeof_impl.register(Constant)
def _type_constant(constant: Constant, _: Any) -> Any:
    value = constant.value
    return WordType(value.bits) if isinstance(value, Word) else MemoryType(value.width)


def _array(b: Any, *fields: Value) -> Value:
    return cgutils.make_anonymous_struct(b, fields, ARRAY)


def _wordlike(*kinds: Any) -> bool:
    return all(isinstance(kind, WordType | types.Integer) for kind in kinds)


@lower_cast(types.Integer, WordType)
@lower_cast(types.IntegerLiteral, WordType)
def _cast(context: Any, b: Any, source: Any, target: WordType, value: Value) -> Value:
    """An integer, or a word of either width, as a word of the target's."""
    if not isinstance(source, WordType):
        return _constant(b, context.cast(b, value, source, types.int64), target.bits)
    return value if source == target else _apply(b, "zext" if source == WORD else "trunc", target.bits, value)


def _casts(context: Any, b: Any, sources: Any, target: WordType, values: Any) -> list[Value]:
    return [_cast(context, b, source, target, value) for source, value in zip(sources, values, strict=True)]


@lower_constant(WordType)
def _constant_word(context: Any, b: Any, kind: Any, word: Constant) -> Value:
    return _constant(b, I64(word.value.value), kind.bits)


@lower_constant(MemoryType)
def _constant_table(context: Any, b: Any, kind: Any, constant: Constant) -> Value:
    table = constant.value
    start = codegen.constant_bytes(b, TABLES[table.key])
    return _array(b, start, I64(table.key), I64(table.offset), I64(len(table)))


def _operation(*names: str) -> Callable[..., Value]:
    """Lowers one operation, or a pair on the same operands."""

    def lower(context: Any, b: Any, signature: Any, values: Sequence[Value]) -> Value:
        word = signature.return_type.dtype if len(names) > 1 else signature.return_type
        operands = _casts(context, b, signature.args, word, values)
        if len(operands) < ARITY[names[0]]:  # negation
            operands.insert(0, _constant(b, I64(0), word.bits))
        results = [_apply(b, name, word.bits, *operands) for name in names]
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
lower_builtin(len, MemoryType)(lambda context, b, signature, values: b.extract_value(values[0], 3))


@lower_builtin(operator.getitem, MemoryType, types.Any)
def _getitem(context: Any, b: Any, signature: Any, values: Sequence[Value]) -> Value:
    (kind, index_kind), (array, index) = signature.args, values
    if isinstance(index_kind, SliceType):
        part = context.make_helper(b, index_kind, index)
        start, key, offset, length = cgutils.unpack_tuple(b, array, 4)
        stop = b.select(b.icmp_signed("<", part.stop, length), part.stop, length)
        offset = b.add(offset, b.mul(part.start, I64(kind.width)))
        return _array(b, start, key, offset, b.sub(stop, part.start))
    return _access(b, "load", array, kind.width, _cast(context, b, index_kind, WORD, index))


@lower_builtin(operator.setitem, MemoryType, types.Any, types.Any)
def _setitem(context: Any, b: Any, signature: Any, values: Sequence[Value]) -> Value:
    kind, index_kind, value_kind = signature.args
    index = _cast(context, b, index_kind, WORD, values[1])
    _access(b, "store", values[0], kind.width, index, _cast(context, b, value_kind, kind.word, values[2]))
    return context.get_dummy_value()


@lower_builtin("iternext", LoopType)
@iternext_impl(RefType.UNTRACKED)
def _next_iteration(context: Any, b: Any, signature: Any, values: Sequence[Value], result: Any) -> None:
    counter, iterations = cgutils.unpack_tuple(b, values[0], 2)
    iteration = b.load(counter)
    more = b.icmp_signed("<", iteration, iterations)
    result.set_valid(more)
    with b.if_else(more) as (again, done):
        with again:
            result.yield_(_apply(b, "iteration", 32, iteration))
            b.store(b.add(iteration, I64(1)), counter)
        with done:
            _apply(b, "end", 32)


def _literal(kind: Any) -> int:
    if isinstance(kind, int | Omitted):  # a default
        return getattr(kind, "value", kind)
    if not isinstance(kind, types.IntegerLiteral):
        raise errors.RequireLiteralValue("a size must be a number or a named constant")
    return int(kind.literal_value)


def _given(kind: Any) -> Any:
    """The type of an argument, which Numba gives as the default itself if it was left out."""
    return Omitted(kind) if isinstance(kind, int) else kind


def _function(*names: str) -> Any:
    """A function of the language that is one operation, or a pair on the same operands."""

    def typer(*kinds: Any) -> Any:
        kind = WORD if names == ("mulmod",) else _common(names[0], *kinds) or WORD
        result = UniTuple(kind, 2) if len(names) > 1 else kind
        return (result(*kinds), _operation(*names)) if _wordlike(*kinds) else None

    by_arity = (lambda _, a: typer(a), lambda _, a, b: typer(a, b), lambda _, a, b, c: typer(a, b, c))
    return by_arity[ARITY[names[0]] - 1]


def _conversion(target: WordType) -> Any:
    return lambda _, x: (target(x), lambda context, b, _, values: _cast(context, b, x, target, values[0]))


def _sign_extend(_: Any, x: Any, n: Any) -> Any:
    def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
        count = _constant(b, b.sub(I64(x.bits), values[1]), x.bits)
        return _apply(b, "sar", x.bits, _apply(b, "shl", x.bits, values[0], count), count)

    return x(x, types.int64), lower


def _as_words(_: Any, array: Any, bits: Any = 32) -> Any:
    def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
        size = b.mul(b.extract_value(values[0], 3), I64(array.width))
        return b.insert_value(values[0], b.udiv(size, I64(_literal(bits) // 8)), 3)

    return MemoryType(_literal(bits) // 8)(array, _given(bits)), lower


def _loop(_: Any, iterations: Any) -> Any:
    def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
        _apply(b, "loop", 32, _constant(b, values[0]))
        return cgutils.make_anonymous_struct(b, [cgutils.alloca_once_value(b, I64(0)), values[0]], LOOP)

    return LoopType("loop", WORD)(types.int64), lower


def _scratch(_: Any, words: Any, bits: Any = 32) -> Any:
    count, width = _literal(words), _literal(bits) // 8

    def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
        b.scratches = getattr(b, "scratches", 0) + 1  # one line may make several
        key = I64(-(b.place + (b.scratches << 40)))
        array = _array(b, codegen.stack_bytes(b, count * width), key, I64(0), I64(count))
        _access(b, "scratch", array, width, _constant(b, I64(count)))
        return array

    return MemoryType(width)(words, _given(bits)), lower


def _permute(_: Any, low: Any, high: Any, picks: Any) -> Any:
    def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
        return _access(b, "permute", values[2], 1, *_casts(context, b, (low, high), WORD, values[:2]))

    return WORD(low, high, picks), lower


def _read(_: Any, array: Any, count: Any) -> Any:
    block = UniTuple(array.word, _literal(count))

    def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
        loaded = [_access(b, "load", values[0], array.width, _constant(b, I64(j))) for j in range(len(block))]
        return context.make_tuple(b, block, loaded)

    return block(array, count), lower


def _replace(_: Any, words: Any, j: Any, value: Any) -> Any:
    block = UniTuple(_common("", *words) or WORD, len(words))

    def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
        old = _casts(context, b, list(words), block.dtype, cgutils.unpack_tuple(b, values[0], len(words)))
        new = _cast(context, b, value, block.dtype, values[2])
        picked = [b.select(b.icmp_signed("==", values[1], I64(k)), new, w) for k, w in enumerate(old)]
        return context.make_tuple(b, block, picked)

    return block(words, types.int64, value), lower


_SIMPLE = "rotl", "rotr", "sar", "byte", "bswap", "less", "equal", "select", "mulmod", "barrier"
# What stands in compiled code for each function of the word language.
PRIMITIVES = {getattr(language, name): intrinsic(_function(name)) for name in _SIMPLE} | {
    language.mul_wide: intrinsic(_function("mul", "mulhi")),
    language.clmul: intrinsic(_function("clmul", "clmulh")),
    language.add_carry: intrinsic(_function("addc", "carry")),
    language.sub_borrow: intrinsic(_function("subb", "borrow")),
    language.sign_extend: intrinsic(_sign_extend),
    language.word: intrinsic(_conversion(WORD)),
    language.word64: intrinsic(_conversion(WordType(64))),
    language.loop: intrinsic(_loop),
    language.replace: intrinsic(_replace),
    memory.permute: intrinsic(_permute),
    memory.as_words: intrinsic(prefer_literal=True)(_as_words),
    memory.scratch: intrinsic(prefer_literal=True)(_scratch),
    memory.read: intrinsic(prefer_literal=True)(_read),
}


def runner(body: Any, shapes: tuple[Array, ...], tracing: bool) -> Any:
    """An intrinsic that calls `body` once for each block.

    It takes rows: (number of blocks, 0), and then (address, length) for each array. A stream moves on with
    each block. A state is copied to the stack meanwhile, where LLVM can keep it in registers.
    """

    def typer(typing: Any, rows: Any) -> Any:
        call = body._numba_type_.get_call_type(typing, [MemoryType(a.width) for a in shapes], {})

        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            cgutils.global_constant(b, "tracing", cgutils.bool_t(tracing), "weak_odr")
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
                    arrays.append(_array(b, states.get(j, homes[j]), I64(j + 1), offset, length))
                context.get_function(body._numba_type_, call)(b, arrays)
            for j, state in states.items():
                cgutils.raw_memcpy(b, homes[j], state, I64(shapes[j].size), 1)
            return context.get_dummy_value()

        return types.none(rows), lower

    return intrinsic(typer)
