"""Native code through LLVM: for each operation, and for a whole traced routine."""

import ctypes
from collections.abc import Callable
from functools import reduce
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock

from .multiblock import multiblock
from .operations import operand_bits
from .routine import Body, Loop, Op, Operand, Routine, operations
from .tape import Array

I8, I32, I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
Value = Any  # an LLVM value
MAX_OPTIMISED = 20_000  # operations; LLVM's optimiser would take minutes on the longest routines


def compute(b: Any, name: str, x: Value, y: Value = None, z: Value = None) -> Value:
    """Build an operation of `operations.MEANINGS`, at the width of its operands."""
    word, bits, double = x.type, x.type.width, ir.IntType(2 * x.type.width)
    match name:
        case "add" | "sub" | "mul" | "xor":
            return getattr(b, name)(x, y)
        case "and" | "or":
            return getattr(b, name + "_")(x, y)
        case "not":
            return b.not_(x)
        case "shl" | "shr" | "sar":
            return {"shl": b.shl, "shr": b.lshr, "sar": b.ashr}[name](x, b.and_(y, word(bits - 1)))
        case "rotl" | "rotr":
            funnel = ir.FunctionType(word, [word] * 3)
            return b.call(b.module.declare_intrinsic(f"llvm.fsh{name[-1]}", [word], funnel), [x, x, y])
        case "less" | "equal":
            return b.zext(b.icmp_unsigned("<" if name == "less" else "==", x, y), word)
        case "select":
            return b.select(b.icmp_unsigned("!=", x, word(0)), y, z)
        case "byte":
            return b.and_(compute(b, "shr", x, b.shl(y, word(3))), word(255))
        case "bswap":
            return b.bswap(x)
        case "zext":
            return b.zext(x, I64)
        case "trunc":
            return b.trunc(x, I32)
        case "barrier":
            return x
        case "mulmod":  # by the low-high rule: 65536 is -1 modulo 65537
            x, y = b.and_(x, I32(0xFFFF)), b.and_(y, I32(0xFFFF))
            product = b.mul(x, y)
            low, high = b.and_(product, I32(0xFFFF)), b.lshr(product, I32(16))
            reduced = b.add(b.sub(low, high), compute(b, "less", low, high))
            return b.and_(compute(b, "select", product, reduced, b.sub(b.sub(I32(1), x), y)), I32(0xFFFF))
    # The others are one half of a result of twice the width.
    x, y = b.zext(x, double), b.zext(y, double)
    if z is None:
        whole = b.mul(x, y) if name == "mulhi" else _carryless(b, x, y)
    else:
        step = b.add if name in ("addc", "carry") else b.sub
        whole = step(step(x, y), b.zext(b.and_(z, word(1)), double))
    shift = {"clmul": 0, "addc": 0, "subb": 0, "borrow": 2 * bits - 1}.get(name, bits)
    return b.trunc(b.lshr(whole, double(shift)), word)


def _carryless(b: Any, x: Value, y: Value) -> Value:
    """Integer products of every fifth bit, whose carries stay in the gaps. BearSSL's GHASH has the idea."""
    masks = [x.type(sum(1 << j for j in range(k, x.type.width, 5))) for k in range(5)]
    xs, ys = ([b.and_(factor, mask) for mask in masks] for factor in (x, y))
    sums = (reduce(b.xor, [b.mul(xs[j], ys[k - j]) for j in range(5)]) for k in range(5))
    return reduce(b.or_, [b.and_(total, mask) for total, mask in zip(sums, masks)])


def access(b: Any, name: str, start: Value, width: int, x: Value, y: Value = None) -> Value:
    """Build a load, store or permute, on the array of `width`-byte entries at the address `start`."""
    if name == "permute":
        pair, result = b.or_(b.shl(b.zext(y, I64), I64(32)), b.zext(x, I64)), I32(0)
        for j in range(32):
            pick = b.zext(b.and_(access(b, "load", start, 1, I32(j)), I32(63)), I64)
            result = b.or_(result, b.shl(b.and_(b.trunc(b.lshr(pair, pick), I32), I32(1)), I32(j)))
        return result
    entry = b.gep(b.bitcast(start, ir.IntType(8 * width).as_pointer()), [b.zext(x, I64)])
    if name == "load":
        return b.zext(b.load(entry, align=1), I64 if width == 8 else I32)
    return b.store(b.trunc(y, ir.IntType(8 * width)), entry, align=1)


def constant_bytes(b: Any, table: Array) -> Value:
    """The address of a table, which a module holds once."""
    data = b.module.globals.get(table.name) or cgutils.global_constant(
        b.module, table.name, cgutils.make_bytearray(table.contents), "linkonce_odr"
    )
    data.align = 64
    return b.bitcast(data, I8.as_pointer())


def stack_bytes(b: Any, size: int) -> Value:
    """The address of so many bytes in the stack frame."""
    return b.bitcast(cgutils.alloca_once(b, ir.ArrayType(I64, -(-size // 8))), I8.as_pointer())


class _Builder:
    """Builds `void routine(int64 *rows)`, whose rows are those of `functions.native`."""

    def __init__(self, routine: Routine) -> None:
        self.module = ir.Module()
        function = ir.Function(self.module, ir.FunctionType(ir.VoidType(), [I64.as_pointer()]), "routine")
        self.b = b = ir.IRBuilder(function.append_basic_block())
        rows, count = function.args[0], len(routine.arguments) + 1
        blocks, *starts = (b.load(b.gep(rows, [I64(2 * j)])) for j in range(count))
        self.blocks = b.trunc(blocks, I32)
        self.starts = {a: b.inttoptr(start, I8.as_pointer()) for a, start in zip(routine.arguments, starts)}
        for array in dict.fromkeys(op.array for op in operations(routine.body)):
            if array and array.kind == "table":
                self.starts[array] = constant_bytes(b, array)
            elif array and array.kind == "scratch":
                self.starts[array] = stack_bytes(b, array.size)
        self.values: dict[Op, Value] = {}
        self.body(routine.body)
        b.ret_void()

    def get(self, operand: Operand, bits: int = 32) -> Value:
        if isinstance(operand, Op):
            return self.blocks if operand.name == "blocks" else self.values[operand]
        return ir.IntType(bits)(operand)

    def body(self, body: Body) -> None:
        for item in body:
            if isinstance(item, Loop):
                self.loop(item)
                continue
            args = [self.get(arg, operand_bits(item.name, item.bits, j)) for j, arg in enumerate(item.args)]
            if item.array:
                start = self.b.gep(self.starts[item.array], [I64(item.offset)])
                self.values[item] = access(self.b, item.name, start, item.width, *args)
            else:
                self.values[item] = compute(self.b, item.name, *args)

    def loop(self, loop: Loop) -> None:
        b, before = self.b, self.b.block
        insides = [loop.counter, *(phi.inside for phi in loop.phis)]
        firsts = [I32(0), *(self.get(phi.first, phi.bits) for phi in loop.phis)]
        b.branch(head := b.append_basic_block())
        b.position_at_end(head)
        self.values.update(zip(insides, phis := [b.phi(first.type) for first in firsts]))
        self.body(loop.body)
        nexts = [b.add(phis[0], I32(1)), *(self.get(phi.next, phi.bits) for phi in loop.phis)]
        for phi, first, following in zip(phis, firsts, nexts):
            phi.add_incoming(first, before)
            phi.add_incoming(following, b.block)
        more = b.icmp_unsigned("<", nexts[0], self.get(loop.iterations))
        b.cbranch(more, head, after := b.append_basic_block())
        b.position_at_end(after)
        self.values.update(zip((phi.result for phi in loop.phis), nexts[1:]))


@global_compiler_lock
def machine_code(routine: Routine) -> Callable[[Any], None]:
    """A routine as native code, which runs over all the blocks of its streams."""
    if any(array.kind == "stream" for array in routine.arguments):
        routine = multiblock(routine, looped=True)
    level = 2 if sum(1 for _ in operations(routine.body)) <= MAX_OPTIMISED else 0
    host = {"cpu": binding.get_host_cpu_name(), "features": binding.get_host_cpu_features().flatten()}
    target = binding.Target.from_triple(binding.get_process_triple())
    machine = target.create_target_machine(**host, opt=level, jit=True)
    module = binding.parse_assembly(str(_Builder(routine).module))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    passes = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=level))
    passes.getModulePassManager().run(module, passes)
    engine = binding.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    entry = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(engine.get_function_address("routine"))
    return lambda rows, owner=engine: entry(rows.ctypes.data)  # type: ignore[misc]  # the engine owns the code
