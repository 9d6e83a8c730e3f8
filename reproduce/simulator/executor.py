"""The interpreter that runs machine code, each line as a few micro-operations on 64-bit registers.

On an exposed pipeline, and inside a parallel packet, a result is posted and lands some cycles later,
so a wrong schedule computes a wrong result.
"""

from enum import IntEnum
from typing import Any

import numpy as np

from reproduce.isa.code import CODE_AT
from reproduce.jit import fast_with, inlined

Op = IntEnum(
    "Op",
    "LOAD STORE XOR ADD SUB MUL AND OR NOT SHL SHR ROTL ROTR BYTE MOVE JUMP POST TICK SEXT NOTE ENTRY LESS "
    "EQUAL SELECT BSWAP MULMOD GATHER SAR MULHI CLMUL CLMULH ADDC SUBB CARRY BORROW DIVU REMU CLZ POPCOUNT",
)
CODES = {code.name.lower(): code.value for code in Op}
CODES |= dict.fromkeys(("zext", "trunc", "barrier"), CODES["move"])

# A micro-operation: register d = code(a, b, c), on `bits` bits. Operands and result are cut to `mask`,
# which for a load or store is as wide as an address.
STEP = np.dtype([*((name, np.uint32) for name in ("code", "bits", "d", "a", "b", "c")), ("mask", np.uint64)])
# A line of code: its first step, the register of its result, and whether it is the first of its packet.
HEAD = np.dtype([(name, np.uint32) for name in ("first", "result", "opens")])
POSTED = np.dtype([("register", np.uint64), ("value", np.uint64)])
STATE = np.dtype([(name, np.int64) for name in ("line", "cycle", "status")])

PC, ZERO, SINK = 0, 1, 2  # registers: a jump's address + 1, or 0; the constant 0; unused results
RETURN = 0x7FFFFFF0  # the return address that ends a call
RING = 256  # cycles ahead that a result can be posted
WIDEST = 64  # instructions in a packet
CHUNK = 8192
RUNNING, RETURNED, BAD_ADDRESS, BAD_JUMP = range(4)
U = np.uint64


@inlined
def _bit_by_bit(code: int, bits: Any, a: Any, b: Any) -> Any:
    result = bits if code == Op.CLZ else U(0)
    for step in range(np.int64(bits)):
        j = U(step)
        if code == Op.GATHER and j < 8:  # eight bits of a, by the eight 6-bit numbers in b
            result |= (a >> (b >> U(6) * j & U(63)) & U(1)) << j
        elif code == Op.GATHER or not a >> j & U(1):
            continue
        elif code == Op.CLMUL or code == Op.CLMULH:
            result ^= b << j if code == Op.CLMUL else b >> U(1) >> bits - U(1) - j
        else:
            result = bits - U(1) - j if code == Op.CLZ else result + U(1)
    return result


@inlined
def _compute(code: int, bits: Any, mask: Any, a: Any, b: Any, c: Any) -> Any:
    """The rarer operations, kept out of the main loop. The caller masks the result."""
    one, half = U(1), bits >> U(1)
    if code == Op.LESS or code == Op.EQUAL:
        return U(a < b) if code == Op.LESS else U(a == b)
    if code == Op.SELECT:
        return b if a else c
    if code == Op.BSWAP:
        a = (a & U(0x00FF00FF00FF00FF)) << U(8) | a >> U(8) & U(0x00FF00FF00FF00FF)
        a = (a & U(0x0000FFFF0000FFFF)) << U(16) | a >> U(16) & U(0x0000FFFF0000FFFF)
        return a if bits == 32 else a << half | a >> half
    if code == Op.MULMOD:
        a, b = (a - one & U(0xFFFF)) + one, (b - one & U(0xFFFF)) + one
        return a * b % U(0x10001) & U(0xFFFF)
    if code == Op.SAR:
        sign, count = one << bits - one, b & bits - one
        return ((a ^ sign) >> count) - (sign >> count)
    if code == Op.MULHI:
        low = mask >> half
        middle = (a >> half) * (b & low) + ((a & low) * (b & low) >> half)
        carried = (a & low) * (b >> half) + (middle & low) >> half
        return (a >> half) * (b >> half) + (middle >> half) + carried
    if code == Op.ADDC or code == Op.SUBB:
        return a + b + (c & one) if code == Op.ADDC else a - b - (c & one)
    if code == Op.CARRY or code == Op.BORROW:
        a = a ^ mask if code == Op.CARRY else a
        return U(a <= b) if c & one else U(a < b)
    if code == Op.DIVU or code == Op.REMU:  # by 0 as on RISC-V
        quotient = a // b if b else mask
        return quotient if code == Op.DIVU else a - quotient * b
    return _bit_by_bit(code, bits, a, b)


@fast_with(_nrt=False)
def run(steps: Any, heads: Any, line_at: Any, r: Any, views: Any, ring: Any, state: Any, chunk: Any) -> int:
    """Run until the chunk is full or the call returns, and give the number of lines that ran.

    `views` has the memory in each width. `ring` has the results that land in each cycle, and their number.
    """
    memory, halves, words, longs = views
    (lines, addresses, results, counts), (posted, waiting) = chunk, ring
    pc, cycle, count, status = U(state["line"]), state["cycle"], 0, RUNNING
    while status == RUNNING and (count < CHUNK or not heads[pc]["opens"]):
        noted = U(0)
        for s in range(heads[pc]["first"], heads[pc + U(1)]["first"]):  # one flat switch makes it fast
            step = steps[s]
            code, bits, mask, d = step["code"], U(step["bits"]), step["mask"], step["d"]
            a, b = r[step["a"]] & mask, r[step["b"]] & mask
            if code <= Op.STORE:
                at = a + b & mask
                if at >= U(len(memory)) or at & (bits >> U(3)) - U(1):
                    status = BAD_ADDRESS
                    break
                noted = noted if noted else at
                if code == Op.LOAD and bits >= 32:
                    r[d] = words[at >> U(2)] if bits == 32 else longs[at >> U(3)]
                elif code == Op.LOAD:
                    r[d] = memory[at] if bits == 8 else halves[at >> U(1)]
                elif bits == 32:
                    words[at >> U(2)] = r[step["c"]]
                elif bits == 8:
                    memory[at] = r[step["c"]]
                elif bits == 16:
                    halves[at >> U(1)] = r[step["c"]]
                else:
                    longs[at >> U(3)] = r[step["c"]]
            elif code == Op.XOR:
                r[d] = a ^ b
            elif code == Op.ADD:
                r[d] = a + b & mask
            elif code == Op.SUB:
                r[d] = a - b & mask
            elif code == Op.MUL:
                r[d] = a * b & mask
            elif code == Op.AND:
                r[d] = a & b
            elif code == Op.OR:
                r[d] = a | b
            elif code == Op.NOT:
                r[d] = a ^ mask
            elif code == Op.SHL:
                r[d] = a << (b & bits - U(1)) & mask
            elif code == Op.SHR:
                r[d] = a >> (b & bits - U(1))
            elif code == Op.ROTL or code == Op.ROTR:
                left = b if code == Op.ROTL else bits - b
                r[d] = (a << (left & bits - U(1)) | a >> (bits - left & bits - U(1))) & mask
            elif code == Op.BYTE:
                r[d] = a >> (b << U(3) & bits - U(1)) & U(255)
            elif code == Op.MOVE:
                r[d] = a
            elif code == Op.SEXT:  # of the low 32 bits
                r[d] = (a & U(0xFFFFFFFF) ^ U(1 << 31)) - U(1 << 31)
            elif code == Op.JUMP:
                noted = noted if noted else U(a != U(0))
                r[d] = b + U(1) if a else U(0)
            elif code == Op.NOTE:
                noted = a
            elif code == Op.ENTRY:  # a table of b entries lies in the registers from c on
                r[d] = r[step["c"] + a % b]
            elif code == Op.POST:  # a lands in register d after b cycles
                slot = (cycle + np.int64(b)) & (RING - 1)
                posted[slot, waiting[slot]]["register"], posted[slot, waiting[slot]]["value"] = d, a
                waiting[slot] += 1
            elif code == Op.TICK:
                for _ in range(np.int64(a)):
                    cycle += 1
                    slot = cycle & (RING - 1)
                    for k in range(waiting[slot]):
                        r[posted[slot, k]["register"]] = posted[slot, k]["value"]
                    waiting[slot] = 0
            else:
                r[d] = _compute(code, bits, mask, a, b, r[step["c"]] & mask) & mask
        lines[U(count)], addresses[U(count)] = pc, noted
        counts[pc] += 1
        if len(results):
            results[U(count)] = r[heads[pc]["result"]]
        count += 1
        pc += U(1)
        if r[PC]:
            target, r[PC] = r[PC] - U(1), 0
            halfword = target - U(CODE_AT) >> U(1)
            pc = U(line_at[halfword] if halfword < U(len(line_at)) and not target & U(1) else len(heads))
            status = RETURNED if target == RETURN and status == RUNNING else status
        if pc >= U(len(heads) - 1) and status == RUNNING:
            status = BAD_JUMP
    state["line"], state["cycle"], state["status"] = pc, cycle, status
    return count
