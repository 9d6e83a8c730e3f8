"""The word language as Numba types, in two flavours: native and traced.

A native word is a 32-bit LLVM integer. A traced word is an operand of the tape, and each operation
on it appends a row. `Native` and `Traced` say how; the rest of the file is the same for both.
"""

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
from numba.core.types.containers import Tuple, UniTuple
from numba.core.types.misc import SliceType
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from . import words as language
from .operations import ARITY, CODES, MASK
from .tape import COLUMNS, MAX_ROWS

I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
Value = Any  # an LLVM value

# Row 0 holds the count. The pages are not touched until a trace reaches them.
TAPE = np.zeros((MAX_ROWS + 2, COLUMNS), dtype=np.int64)
binding.add_symbol("reproduce_tape", TAPE.ctypes.data)


class Native:
    """Operations that compute. An array is (address, unused, length)."""

    word = I32

    def constant(self, b: Any, integer: Value) -> Value:
        return b.trunc(integer, I32)

    def mark(self, b: Any, name: str, count: Value) -> Value:
        return self.constant(b, count)

    def apply(self, b: Any, name: str, x: Value, y: Value = None, z: Value = None) -> Value:
        match name:
            case "add" | "sub" | "mul" | "xor":
                return getattr(b, name)(x, y)
            case "and" | "or":
                return getattr(b, name + "_")(x, y)
            case "not":
                return b.not_(x)
            case "shl" | "shr":
                return (b.shl if name == "shl" else b.lshr)(x, b.and_(y, I32(31)))
            case "rotl" | "rotr":
                funnel = ir.FunctionType(I32, [I32] * 3)
                return b.call(b.module.declare_intrinsic(f"llvm.fsh{name[-1]}", [I32], funnel), [x, x, y])
            case "less" | "equal":
                return b.zext(b.icmp_unsigned("<" if name == "less" else "==", x, y), I32)
            case "select":
                return b.select(b.icmp_unsigned("!=", x, I32(0)), y, z)
            case "byte":
                return b.and_(self.apply(b, "shr", x, b.shl(y, I32(3))), I32(255))
            case "bswap":
                return b.bswap(x)
        # mulmod by the low-high rule: 65536 is -1 modulo 65537.
        x, y = b.and_(x, I32(0xFFFF)), b.and_(y, I32(0xFFFF))
        product = b.mul(x, y)
        low, high = b.and_(product, I32(0xFFFF)), b.lshr(product, I32(16))
        reduced = b.add(b.sub(low, high), self.apply(b, "less", low, high))
        return b.and_(self.apply(b, "select", product, reduced, b.sub(b.sub(I32(1), x), y)), I32(0xFFFF))

    def _pointer(self, b: Any, array: Value, width: int, index: Value) -> Value:
        start = b.gep(b.extract_value(array, 0), [b.extract_value(array, 1)])
        return b.gep(b.bitcast(start, ir.IntType(8 * width).as_pointer()), [b.zext(index, I64)])

    def load(self, b: Any, array: Value, width: int, index: Value) -> Value:
        return b.zext(b.load(self._pointer(b, array, width, index), align=1), I32)

    def store(self, b: Any, array: Value, width: int, index: Value, value: Value) -> None:
        b.store(b.trunc(value, ir.IntType(8 * width)), self._pointer(b, array, width, index), align=1)

    def permute(self, b: Any, array: Value, low: Value, high: Value) -> Value:
        pair, result = b.or_(b.shl(b.zext(high, I64), I64(32)), b.zext(low, I64)), I32(0)
        for j in range(32):
            pick = b.zext(b.and_(self.load(b, array, 1, I32(j)), I32(63)), I64)
            result = b.or_(result, b.shl(b.and_(b.trunc(b.lshr(pair, pick), I32), I32(1)), I32(j)))
        return result

    def table(self, b: Any, table: language.Memory) -> tuple[Value, int]:
        contents = cgutils.make_bytearray(bytes(table.data))
        name = f"table_{table.key:x}_{table.offset}_{len(table.data)}"
        data = b.module.globals.get(name) or cgutils.global_constant(b.module, name, contents, "linkonce_odr")
        data.align = 64
        return b.bitcast(data, I8.as_pointer()), 0

    def scratch(self, b: Any, words: int) -> Value:
        return b.bitcast(cgutils.alloca_once(b, ir.ArrayType(I32, words)), I8.as_pointer())


class Traced:
    """Operations that record themselves. An array is (its key on the tape, byte offset, length)."""

    word = I64

    def constant(self, b: Any, integer: Value) -> Value:
        return b.not_(b.and_(integer, I64(MASK)))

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

    def apply(self, b: Any, name: str, *operands: Value, array: Value = None, width: int = 0) -> Value:
        if not hasattr(b, "place"):
            raise errors.TypingError("words cannot pass through library functions such as sum()")
        at = [I64(0)] * 4
        if array is not None:
            key, offset, entries = cgutils.unpack_tuple(b, array, 3)
            at = [b.ptrtoint(key, I64), offset, I64(width), entries]
        row = [I64(CODES[name]), *operands, *[I64(-1)] * (3 - len(operands)), *at, I64(b.place)]
        return b.call(self._recorder(b.module), row)

    def mark(self, b: Any, name: str, count: Value) -> Value:
        return self.apply(b, name, *([self.constant(b, count)] if name == "loop" else []))

    def load(self, b: Any, array: Value, width: int, index: Value) -> Value:
        return self.apply(b, "load", index, array=array, width=width)

    def store(self, b: Any, array: Value, width: int, index: Value, value: Value) -> None:
        self.apply(b, "store", index, value, array=array, width=width)

    def permute(self, b: Any, array: Value, low: Value, high: Value) -> Value:
        return self.apply(b, "permute", low, high, array=array, width=1)

    def table(self, b: Any, table: language.Memory) -> tuple[Value, int]:
        return b.inttoptr(I64(table.key), I8.as_pointer()), table.offset

    def scratch(self, b: Any, words: int) -> Value:
        b.scratches = getattr(b, "scratches", 0) + 1
        key = b.inttoptr(I64(-(b.place + (b.scratches << 40))), I8.as_pointer())
        self.apply(b, "scratch", I64(-1 - words), array=_array(b, key, I64(0), I64(words)), width=4)
        return key


FLAVOURS: dict[str, Native | Traced] = {"native": Native(), "traced": Traced()}


class WordType(types.Type):
    def __init__(self, flavour: str) -> None:
        self.flavour = flavour
        super().__init__(f"{flavour}_word")

    def unify(self, context: Any, other: Any) -> Any:
        """A variable that starts as an integer and becomes a word is a word."""
        return self if isinstance(other, types.Integer) else None


class MemoryType(types.Type):
    def __init__(self, flavour: str, width: int) -> None:
        self.flavour, self.width = flavour, width
        super().__init__(f"{flavour}_array{8 * width}")


class LoopType(SimpleIteratorType):
    def __init__(self, flavour: str) -> None:
        self.flavour = flavour
        super().__init__(f"{flavour}_loop", WordType(flavour))


@dataclass(frozen=True)
class Table:
    """Stands for a table among the globals of a function that Numba compiles."""

    flavour: str
    memory: language.Memory


ARRAY = ir.LiteralStructType([I8.as_pointer(), I64, I64])
LOOP = ir.LiteralStructType([I64.as_pointer(), I64])
register_model(WordType)(lambda dmm, t: models.PrimitiveModel(dmm, t, FLAVOURS[t.flavour].word))
register_model(MemoryType)(lambda dmm, t: models.PrimitiveModel(dmm, t, ARRAY))
register_model(LoopType)(lambda dmm, t: models.PrimitiveModel(dmm, t, LOOP))
typeof_impl.register(Table)(lambda table, _: MemoryType(table.flavour, table.memory.width))


def _array(b: Any, *fields: Value) -> Value:
    return cgutils.make_anonymous_struct(b, fields, ARRAY)


def _wordlike(*kinds: Any) -> bool:
    return all(isinstance(kind, WordType | types.Integer) for kind in kinds)


def _words(context: Any, b: Any, flavour: str, kinds: Sequence[Any], values: Sequence[Value]) -> list[Value]:
    return [context.cast(b, v, kind, WordType(flavour)) for kind, v in zip(kinds, values, strict=True)]


@lower_cast(types.Integer, WordType)
@lower_cast(types.IntegerLiteral, WordType)
def _constant_word(context: Any, b: Any, source: Any, target: Any, value: Value) -> Value:
    return FLAVOURS[target.flavour].constant(b, context.cast(b, value, source, types.int64))


@lower_constant(MemoryType)
def _constant_table(context: Any, b: Any, kind: Any, table: Table) -> Value:
    start, offset = FLAVOURS[kind.flavour].table(b, table.memory)
    return _array(b, start, I64(offset), I64(len(table.memory)))


def _operation(name: str) -> Callable[..., Value]:
    def lower(context: Any, b: Any, signature: Any, values: Sequence[Value]) -> Value:
        flavour = signature.return_type.flavour
        operands = _words(context, b, flavour, signature.args, values)
        if len(operands) < ARITY[name]:  # negation
            operands.insert(0, FLAVOURS[flavour].constant(b, I64(0)))
        return FLAVOURS[flavour].apply(b, name, *operands)

    return lower


def _either_word(a: Any, b: Any) -> Any:
    return next((kind for kind in (a, b) if isinstance(kind, WordType)), None) if _wordlike(a, b) else None


_BINARY = {"lshift": "shl", "rshift": "shr"} | {n: n for n in ("add", "sub", "mul", "and", "or", "xor")}
for _python, _name in _BINARY.items():
    for _operator in getattr(operator, f"__{_python}__"), getattr(operator, f"__i{_python}__"):
        type_callable(_operator)(lambda _: _either_word)
        for _kinds in (WordType, WordType), (WordType, types.Integer), (types.Integer, WordType):
            lower_builtin(_operator, *_kinds)(_operation(_name))
for _operator, _name in (operator.invert, "not"), (operator.neg, "sub"):
    type_callable(_operator)(lambda _: lambda a: a if isinstance(a, WordType) else None)
    lower_builtin(_operator, WordType)(_operation(_name))


@type_callable(operator.getitem)
def _type_getitem(_: Any) -> Any:
    def typer(array: Any, index: Any) -> Any:
        if isinstance(array, MemoryType) and isinstance(index, SliceType):
            return array
        return WordType(array.flavour) if isinstance(array, MemoryType) and _wordlike(index) else None

    return typer


@type_callable(operator.setitem)
def _type_setitem(_: Any) -> Any:
    return lambda array, index, value: (
        types.none if isinstance(array, MemoryType) and _wordlike(index, value) else None
    )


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
    (index,) = _words(context, b, kind.flavour, [index_kind], [index])
    return FLAVOURS[kind.flavour].load(b, array, kind.width, index)


@lower_builtin(operator.setitem, MemoryType, types.Any, types.Any)
def _setitem(context: Any, b: Any, signature: Any, values: Sequence[Value]) -> Value:
    kind = signature.args[0]
    operands = _words(context, b, kind.flavour, signature.args[1:], values[1:])
    FLAVOURS[kind.flavour].store(b, values[0], kind.width, *operands)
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


def _literal(kind: Any, function: str) -> int:
    if not isinstance(kind, types.IntegerLiteral):
        raise errors.RequireLiteralValue(f"{function}() needs a number or a named constant as its size")
    return int(kind.literal_value)


@cache
def primitives(name: str) -> dict[Any, Any]:
    """What stands in compiled code of one flavour for each function of the word language."""
    flavour, word = FLAVOURS[name], WordType(name)

    def operation(op: str) -> Any:
        def typer(*kinds: Any) -> Any:
            return (word(*kinds), _operation(op)) if _wordlike(*kinds) else None

        by_arity = (lambda _, a: typer(a), lambda _, a, b: typer(a, b), lambda _, a, b, c: typer(a, b, c))
        return intrinsic(by_arity[ARITY[op] - 1])

    def view(width: int) -> Any:
        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            size = b.mul(b.extract_value(values[0], 2), I64(signature.args[0].width))
            return b.insert_value(values[0], b.udiv(size, I64(width)), 2)

        return intrinsic(lambda _, array: (MemoryType(name, width)(array), lower))

    def constant(_: Any, value: Any) -> Any:
        return word(value), lambda context, b, signature, values: context.cast(b, values[0], value, word)

    def loop(_: Any, iterations: Any) -> Any:
        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            flavour.mark(b, "loop", values[0])
            return cgutils.make_anonymous_struct(b, [cgutils.alloca_once_value(b, I64(0)), values[0]], LOOP)

        return LoopType(name)(types.int64), lower

    def scratch(_: Any, words: Any) -> Any:
        count = _literal(words, "scratch")
        return MemoryType(name, 4)(words), lambda c, b, s, v: _array(
            b, flavour.scratch(b, count), I64(0), I64(count)
        )

    def permute(_: Any, low: Any, high: Any, picks: Any) -> Any:
        return word(low, high, picks), lambda context, b, signature, values: flavour.permute(
            b, values[2], *_words(context, b, name, (low, high), values[:2])
        )

    def read(_: Any, array: Any, count: Any) -> Any:
        block = UniTuple(word, _literal(count, "read"))

        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            indices = [flavour.constant(b, I64(j)) for j in range(len(block))]
            return context.make_tuple(b, block, [flavour.load(b, values[0], array.width, j) for j in indices])

        return block(array, count), lower

    def replace(_: Any, words: Any, j: Any, value: Any) -> Any:
        block = UniTuple(word, len(words))

        def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
            old = _words(context, b, name, list(words), cgutils.unpack_tuple(b, values[0], len(words)))
            new = context.cast(b, values[2], value, word)
            picked = [b.select(b.icmp_signed("==", values[1], I64(k)), new, w) for k, w in enumerate(old)]
            return context.make_tuple(b, block, picked)

        return block(words, types.int64, value), lower

    simple = ("rotl", "rotr", "byte", "bswap", "less", "equal", "select", "mulmod")
    return {getattr(language, op): operation(op) for op in simple} | {
        language.as_bytes: view(1),
        language.as_words: view(4),
        language.word: intrinsic(constant),
        language.loop: intrinsic(loop),
        language.scratch: intrinsic(prefer_literal=True)(scratch),
        language.permute: intrinsic(permute),
        language.read: intrinsic(prefer_literal=True)(read),
        language.replace: intrinsic(replace),
    }


@cache
def unpacker(flavour: str, widths: tuple[int, ...]) -> Any:
    """An intrinsic that turns rows of (address or key, length) into a tuple of arrays."""
    arrays = Tuple([MemoryType(flavour, width) for width in widths])

    def lower(context: Any, b: Any, signature: Any, values: Any) -> Value:
        data = context.make_array(signature.args[0])(context, b, values[0]).data
        cells = [b.load(b.gep(data, [I64(j)])) for j in range(2 * len(widths))]
        pairs = zip(cells[::2], cells[1::2], strict=True)
        made = [_array(b, b.inttoptr(start, I8.as_pointer()), I64(0), length) for start, length in pairs]
        return context.make_tuple(b, arrays, made)

    return intrinsic(lambda _, rows: (arrays(rows), lower))
