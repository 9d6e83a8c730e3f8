"""Runs finished code, each line as a few micro-operations on 64-bit registers.

On an exposed pipeline, and inside a parallel packet, a result is posted and lands some cycles later,
so a wrong schedule computes a wrong result.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from reproduce.jit import fast
from reproduce.tracing.operations import MASK

if TYPE_CHECKING:
    from .microcode import Executable

# The 32-bit operations ignore the upper halves of their operands and clear that of their result.
NAMES = (
    *("add", "sub", "mul", "and", "or", "xor", "not", "shl", "shr", "rotl", "rotr", "less", "equal"),
    *("select", "byte", "bswap", "mulmod", "move", "post", "tick", "jump"),
    *("add64", "sub64", "mul64", "and64", "or64", "xor64", "shl64", "shr64", "less64", "equal64"),
    *("select64", "signed32", "gather8"),
    *("load8", "load16", "load32", "load64", "store8", "store16", "store32", "store64"),
)
(
    ADD, SUB, MUL, AND, OR, XOR, NOT, SHL, SHR, ROTL, ROTR, LESS, EQUAL,
    SELECT, BYTE, BSWAP, MULMOD, MOVE, POST, TICK, JUMP,
    ADD64, SUB64, MUL64, AND64, OR64, XOR64, SHL64, SHR64, LESS64, EQUAL64,
    SELECT64, SIGNED32, GATHER8,
    LOAD8, LOAD16, LOAD32, LOAD64, STORE8, STORE16, STORE32, STORE64,
) = range(len(NAMES))  # fmt: skip
CODES = {name: code for code, name in enumerate(NAMES)}

PC, ZERO, SINK = 0, 1, 2  # registers: a jump's target as line + 1, or 0; the constant 0; unused results
RETURN = 0x7FFFFFF0  # the return address that ends a call
RING = 256  # cycles ahead that a result can be posted
WIDEST = 64  # instructions in a packet
CHUNK = 8192
RUNNING, RETURNED, BAD_ADDRESS, BAD_JUMP = range(4)
U = np.uint64


@fast
def _compute(code: int, a: Any, b: Any, c: Any) -> Any:
    """The rarer operations, kept out of the main loop."""
    x, y = a & U(MASK), b & U(MASK)
    if code == BSWAP:
        x = (x & U(0xFF00FF)) << U(8) | x >> U(8) & U(0xFF00FF)
        return (x << U(16) | x >> U(16)) & U(MASK)
    if code == MULMOD:
        x, y = (x - U(1) & U(0xFFFF)) + U(1), (y - U(1) & U(0xFFFF)) + U(1)
        return x * y % U(0x10001) & U(0xFFFF)
    if code == GATHER8:  # eight bits of a, by the eight 6-bit numbers in b
        result = U(0)
        for j in range(8):
            result |= (a >> (b >> U(6 * j) & U(63)) & U(1)) << U(j)
        return result
    if code == SELECT or code == SELECT64:
        return (y if x else c & U(MASK)) if code == SELECT else (b if a else c)
    if code == LESS or code == LESS64:
        return U(x < y) if code == LESS else U(a < b)
    return U(x == y) if code == EQUAL else U(a == b)


@fast
def _run(  # one flat switch is what makes it fast
    steps: Any,
    heads: Any,
    r: Any,
    memory: Any,
    ring: Any,
    state: Any,
    lines: Any,
    addresses: Any,
    values: Any,
) -> int:
    """Run until the chunk is full or the call returns. `state` is (line, cycle, status)."""
    halves, words, longs = memory.view(np.uint16), memory.view(np.uint32), memory.view(np.uint64)
    pc, cycle, count, low, size = U(state[0]), state[1], 0, U(MASK), U(len(memory))
    status = RUNNING
    while status == RUNNING and (count < CHUNK or not heads[pc, 2]):
        noted = U(0)
        for s in range(heads[pc, 0], heads[pc + U(1), 0]):
            code, d, a, b = steps[s, 0], steps[s, 1], r[steps[s, 2]], r[steps[s, 3]]
            if code >= LOAD8:
                at = a + b if steps[s, 5] else (a + b) & low
                if at >= size or at & U((1 << ((code - LOAD8) & 3)) - 1):
                    status = BAD_ADDRESS
                    break
                noted = noted if noted else at
                if code == LOAD32:
                    r[d] = words[at >> U(2)]
                elif code == STORE32:
                    words[at >> U(2)] = r[steps[s, 4]]
                elif code == LOAD8:
                    r[d] = memory[at]
                elif code == STORE8:
                    memory[at] = r[steps[s, 4]]
                elif code == LOAD16:
                    r[d] = halves[at >> U(1)]
                elif code == STORE16:
                    halves[at >> U(1)] = r[steps[s, 4]]
                elif code == LOAD64:
                    r[d] = longs[at >> U(3)]
                else:
                    longs[at >> U(3)] = r[steps[s, 4]]
            elif code == XOR:
                r[d] = (a ^ b) & low
            elif code == ADD:
                r[d] = (a + b) & low
            elif code == SUB:
                r[d] = (a - b) & low
            elif code == MUL:
                r[d] = a * b & low
            elif code == AND:
                r[d] = a & b & low
            elif code == OR:
                r[d] = (a | b) & low
            elif code == NOT:
                r[d] = ~a & low
            elif code == SHL:
                r[d] = a << (b & U(31)) & low
            elif code == SHR:
                r[d] = (a & low) >> (b & U(31))
            elif code == ROTL:
                r[d] = (a << U(32) | a & low) << (b & U(31)) >> U(32)
            elif code == ROTR:
                r[d] = (a << U(32) | a & low) >> (b & U(31)) & low
            elif code == BYTE:
                r[d] = a >> ((b & U(3)) << U(3)) & U(255)
            elif code == MOVE:
                r[d] = a
            elif code == ADD64:
                r[d] = a + b
            elif code == SUB64:
                r[d] = a - b
            elif code == MUL64:
                r[d] = a * b
            elif code == AND64:
                r[d] = a & b
            elif code == OR64:
                r[d] = a | b
            elif code == XOR64:
                r[d] = a ^ b
            elif code == SHL64:
                r[d] = a << (b & U(63))
            elif code == SHR64:
                r[d] = a >> (b & U(63))
            elif code == SIGNED32:
                r[d] = ((a & low) ^ U(1 << 31)) - U(1 << 31)
            elif code == JUMP:
                noted = noted if noted else U(a != U(0))
                r[d] = b if a else U(0)
            elif code == POST:  # a lands in register d after b cycles; ring[., 0, 0] counts the posted
                slot = (cycle + np.int64(b)) & (RING - 1)
                ring[slot, 0, 0] += U(1)
                ring[slot, ring[slot, 0, 0], 0], ring[slot, ring[slot, 0, 0], 1] = d, a
            elif code == TICK:
                for _ in range(np.int64(a)):
                    cycle += 1
                    slot = cycle & (RING - 1)
                    for k in range(1, np.int64(ring[slot, 0, 0]) + 1):
                        r[ring[slot, k, 0]] = ring[slot, k, 1]
                    ring[slot, 0, 0] = 0
            else:
                r[d] = _compute(code, a, b, r[steps[s, 4]])
        lines[count], addresses[count], values[count] = pc, noted, r[heads[pc, 1]]
        count += 1
        pc += U(1)
        if r[PC]:
            pc, r[PC] = r[PC] - U(1), 0
        if pc >= U(len(heads) - 1) and status == RUNNING:
            status = RETURNED if pc == U(RETURN - 1) else BAD_JUMP
    state[0], state[1], state[2] = pc, cycle, status
    return count


class Processor:
    """Registers and memory, on which an executable's routines are called."""

    def __init__(self, executable: "Executable", memory: NDArray[np.uint8]) -> None:
        self.executable, self.memory = executable, memory
        self.registers = np.zeros(len(executable.index), dtype=np.uint64)
        for key, number in executable.index.items():
            if isinstance(key, int):
                self.registers[number] = key % (1 << 64)
            elif isinstance(key, str) and number != PC:  # rubbish, so that relying on a register shows
                self.registers[number] = number * 0x9E3779B97F4A7C15 % (1 << (64 if executable.wide else 32))
        for address, word in executable.literals.items():
            memory[address : address + 4].view("<u4")[0] = word
        landings = WIDEST * len(executable.delays)  # in one cycle
        self.ring = np.zeros((RING, landings + 1, 2), dtype=np.uint64)
        self.state = np.zeros(3, dtype=np.int64)
        self.chunk = [np.empty(CHUNK + WIDEST, dtype=kind) for kind in (np.int32, np.int64, np.uint64)]

    def call(self, routine: str, limit: int) -> Iterator[tuple[NDArray[Any], ...]]:
        """Run a routine, and yield chunks of (line, address, result) for the executed instructions."""
        executable, state, (lines, addresses, results) = self.executable, self.state, self.chunk
        state[0], status = executable.code.labels[routine], RUNNING
        while status == RUNNING:
            parts = executable.table, executable.heads, self.registers, self.memory, self.ring, state
            count = _run(*parts, lines, addresses, results)
            limit, status = limit - count, state.item(2)
            if status > RETURNED or limit < 0:
                faults = {BAD_ADDRESS: "used a bad address", BAD_JUMP: "left its code"}
                line = executable.code.lines[lines[count - 1]]
                raise RuntimeError(f"{routine} {faults.get(status, 'does not end')} at `{line}`")
            yield lines[:count], addresses[:count], results[:count]
