"""The paper's programs, and their cycles from warm and from cold caches."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import Any

from reproduce.ciphers import cipher
from reproduce.compiler.machine import Machine
from reproduce.compiler.program import Program
from reproduce.models import machine
from reproduce.tracing import Trace
from reproduce.tracing.routine import Body, Copier, Op, Operand

DIRECTIONS = "enc", "dec"
KEY_BITS = 128, 192, 256
SAMPLES = 4
SAME_CODE = {("bc", "enc"): "proposed", ("bc", "dec"): "v1t", ("proposed", "dec"): "v1"}


@dataclass(frozen=True)
class Reading:
    """The conventions for all of the paper's programs. None leaves a parameter as the machine has it."""

    unroll: bool | int = 2  # rounds in one iteration of the loop
    by_bytes: bool = False  # whether blocks are loaded and stored a byte at a time
    xtime_multiplies: bool = False
    seed: int = 0
    registers: int | None = None
    load_latency: int | None = None  # these two change the timing, and not the code
    miss_cycles: int | None = None


FIRST = Reading()


@cache
def _machine(**changes: Any) -> Machine:
    return machine("sa1110", **{key: value for key, value in changes.items() if value is not None})


class _ByBytes(Copier):
    """Reads and writes a block as portable C does, which assumes neither alignment nor byte order."""

    def operation(self, op: Op, out: Body) -> Operand:
        if not op.array or op.array.kind != "stream":
            return super().operation(op, out)

        def add(name: str, *args: Operand) -> Op:
            out.append(made := Op(name, args, op.source))
            return made

        index, *value = map(self.get, op.args)
        assert isinstance(index, int)
        word: Operand = 0
        for j in range(4):
            access = add(op.name, 4 * index + j, *(add("shr", v, 8 * j) for v in value))
            access.array, access.offset, access.width = op.array, op.offset, 1
            word = access if value else add("or", word, add("shl", access, 8 * j))
        return word


class _XtimeMultiplies(Copier):
    """`(high >> 7) * 0x1B` in place of `(high - (high >> 7)) & 0x1B1B1B1B`: one instruction more.

    0x1B is 3 times 9, and each of those is one ADD with a shifted operand.
    """

    def operation(self, op: Op, out: Body) -> Operand:
        if op.name != "and" or op.args[1] != 0x1B1B1B1B or not isinstance(op.args[0], Op):
            return super().operation(op, out)
        out.append(thrice := Op("mul", (self.get(op.args[0].args[1]), 3), op.source))
        out.append(product := Op("mul", (thrice, 9), op.source))
        return product


def _rewritten(trace: Trace, copier: type[Copier]) -> Trace:
    routines = {name: replace(r, body=copier().copy(r.body)) for name, r in trace.routines.items()}
    return replace(trace, routines=routines)


@cache
def _compiled(version: str, direction: str, key_bits: int, reading: Reading) -> Program:
    trace = cipher("rijndael", version).trace(key_bits=key_bits, decrypt=direction == "dec", setup=True)
    trace = _rewritten(trace, _ByBytes) if reading.by_bytes else trace
    trace = _rewritten(trace, _XtimeMultiplies) if reading.xtime_multiplies else trace
    arm = _machine(registers=reading.registers)
    return arm.compile(trace, unroll=reading.unroll, per_call=True, seed=reading.seed)


def program(
    version: str, direction: str, key_bits: int = 128, reading: Reading = FIRST, minicache: bool = False
) -> Program:
    """A version's key schedule (`setup`) and its function for one block (`blocks`)."""
    version = SAME_CODE.get((version, direction), version)
    if (version, direction) == ("v2", "enc"):  # it has no xtime
        reading = replace(reading, xtime_multiplies=False)
    compiled = _compiled(version, direction, key_bits, replace(reading, load_latency=None, miss_cycles=None))
    changes = {name: getattr(reading, name) for name in ("registers", "load_latency", "miss_cycles")}
    return compiled.timed_on(_machine(**changes, sboxes_in_minicache=minicache))


def inputs(key_bits: int, blocks: int, sample: int = 0) -> dict[str, Any]:
    """A seeded key and message. A longer message starts with the shorter one."""
    generator = random.Random(sample)
    key = generator.randbytes(key_bits // 8)
    return {"key": key, "data": b"".join(generator.randbytes(16) for _ in range(blocks))}


@cache
def warm(version: str, direction: str, key_bits: int = 128, reading: Reading = FIRST) -> int:
    """The cycles of one block when nothing misses. Raises RuntimeError if the result is wrong."""
    run = program(version, direction, key_bits, reading).run(**inputs(key_bits, 1))
    return run.by_routine["blocks"]


@cache
def cold(
    version: str, direction: str, blocks: int, reading: Reading = FIRST, minicache: bool = True
) -> Counter[str]:
    """The mean cycles, by cause, of the key schedule and so many blocks from empty caches."""
    code, causes = program(version, direction, 128, reading, minicache), Counter[str]()
    for sample in range(SAMPLES):
        run = code.run(cold=True, **inputs(128, blocks, sample))
        causes.update({cause: cycles / SAMPLES for cause, cycles in run.causes.items()})
    return causes


def crossing(leads: Iterable[float]) -> float:
    """Where BC's lead over V2, given after 1, 2, ... blocks, falls through zero; 1 if BC never leads."""
    before = 0.0
    for blocks, lead in enumerate(leads):
        if lead < 0:
            return max(1, blocks + before / (before - lead))
        before = lead
    raise ValueError("V2 does not catch up with BC in these blocks")


def break_even(direction: str, reading: Reading = FIRST) -> float:
    """The blocks, interpolated, after which V2 has caught up with BC from a cold start."""
    return crossing(
        cold("v2", direction, n, reading).total() - cold("bc", direction, n, reading).total()
        for n in count(1)
    )
