"""The paper's programs under a reading, and their cycles from warm and from cold caches."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count
from typing import Any

from reproduce.ciphers import cipher
from reproduce.compiler import Program
from reproduce.models import machine
from reproduce.tracing import Array, Body, Copier, Host, Op, Operand, Trace

from ..results import Readings
from ..running import compile_once, machine_once

DIRECTIONS = "enc", "dec"
KEY_BITS = 128, 192, 256
SAMPLES = 4
MISS_CYCLES: int = machine("sa1110").parameters["miss_cycles"]  # as fitted
SAME_CODE = {("bc", "enc"): "proposed", ("bc", "dec"): "v1t", ("proposed", "dec"): "v1"}


@dataclass(frozen=True)
class Reading:
    """The conventions for all of the paper's programs. The defaults are the first reading."""

    calling_loop: bool = False  # whether the caller's code is timed too
    by_bytes: bool = False  # whether blocks and keys are loaded and stored a byte at a time
    xtime_multiplies: bool = False
    rounds_an_iteration: int = 2


READINGS = Readings("atasu", Reading())
FIRST, SECOND = READINGS.first, READINGS.second


@dataclass(frozen=True)
class Case:
    """One version of AES in one direction. The last two fields matter only from cold caches."""

    version: str
    direction: str
    key_bits: int = 128
    minicache: bool = True  # whether the S-boxes are in the mini-cache
    miss_cycles: int = MISS_CYCLES


class _ByBytes(Copier):
    """Loads and stores the words of some arrays as portable C does: a byte at a time."""

    def __init__(self, arrays: list[Array]) -> None:
        super().__init__()
        self.arrays = arrays

    def operation(self, op: Op, out: Body) -> Operand:
        if op.array not in self.arrays:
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
    """Puts `(high >> 7) * 0x1B` in place of `(high - (high >> 7)) & 0x1B1B1B1B`: one instruction more.

    0x1B is 3 times 9, and each of those is one ADD with a shifted operand.
    """

    def operation(self, op: Op, out: Body) -> Operand:
        if op.name != "and" or op.args[1] != 0x1B1B1B1B or not isinstance(op.args[0], Op):
            return super().operation(op, out)
        out.append(thrice := Op("mul", (self.get(op.args[0].args[1]), 3), op.source))
        out.append(product := Op("mul", (thrice, 9), op.source))
        return product


@cache
def _trace(version: str, direction: str, key_bits: int, by_bytes: bool, xtime_multiplies: bool) -> Trace:
    trace = cipher("rijndael", version).trace(key_bits=key_bits, decrypt=direction == "dec", setup=True)
    (key, _), (_, src, dst) = (routine.arguments for routine in trace.routines.values())
    routines = {}
    for name, routine in trace.routines.items():
        body = _ByBytes([key, src, dst]).copy(routine.body) if by_bytes else routine.body
        routines[name] = replace(routine, body=_XtimeMultiplies().copy(body) if xtime_multiplies else body)
    return replace(trace, routines=routines)


def _calling_loop(trace: Trace, host: Host, key: bytes, data: bytes) -> Any:
    """The trace's driver with a branch for each block, which makes the host charge for the caller."""
    for _ in range(len(data) // trace.block_bytes):
        host.branch(True)
    return trace.driver(host, key=key, data=data)


def program(case: Case, reading: Reading = FIRST) -> Program:
    """The case's key schedule (`setup`) and its function for one block (`blocks`)."""
    version = SAME_CODE.get((case.version, case.direction), case.version)
    trace = _trace(version, case.direction, case.key_bits, reading.by_bytes, reading.xtime_multiplies)
    compiled = compile_once(machine("sa1110"), trace, unroll=reading.rounds_an_iteration, per_call=True)
    if reading.calling_loop:
        trace = replace(trace, driver=partial(_calling_loop, trace))
    on = machine_once("sa1110", sboxes_in_minicache=case.minicache, miss_cycles=case.miss_cycles)
    return compiled.timed_on(on, trace)


def inputs(key_bits: int, blocks: int, sample: int = 0) -> dict[str, Any]:
    """A seeded key and message. A longer message starts with the shorter one."""
    generator = random.Random(sample)
    key = generator.randbytes(key_bits // 8)
    return {"key": key, "data": b"".join(generator.randbytes(16) for _ in range(blocks))}


@cache
def warm(case: Case, reading: Reading = FIRST) -> int:
    """The cycles that one more block takes when nothing misses."""
    one, two = (program(case, reading).run(**inputs(case.key_bits, blocks)).cycles for blocks in (1, 2))
    return two - one


@cache
def cold(case: Case, blocks: int, reading: Reading = FIRST) -> Counter[str]:
    """The mean cycles, by cause, of the key schedule and so many blocks from empty caches."""
    code, causes = program(case, reading), Counter[str]()
    for sample in range(SAMPLES):
        run = code.run(cold=True, **inputs(case.key_bits, blocks, sample))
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


def break_even(direction: str, miss_cycles: int) -> float:
    """The blocks, interpolated, after which V2 has caught up with BC from a cold start."""
    v2, bc = (Case(version, direction, miss_cycles=miss_cycles) for version in ("v2", "bc"))
    return crossing(cold(v2, n).total() - cold(bc, n).total() for n in count(1))
