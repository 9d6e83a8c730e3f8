"""The paper's programs, and their cycles from warm and from cold caches."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean
from typing import Any

from reproduce.ciphers import cipher
from reproduce.compiler.host import MachineHost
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
class Setting:
    """The paper's conventions, or those of an experiment. None leaves a parameter as the machine has it."""

    unroll: bool | int = 2
    by_bytes: bool = False
    xtime_multiplies: bool = False
    seed: int = 0
    registers: int | None = None
    load_latency: int | None = None  # these two change the timing, and not the code
    miss_cycles: int | None = None


PAPER = Setting()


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
def _compiled(version: str, direction: str, key_bits: int, setting: Setting) -> Program:
    trace = cipher("rijndael", version).trace(key_bits=key_bits, decrypt=direction == "dec", setup=True)
    trace = _rewritten(trace, _ByBytes) if setting.by_bytes else trace
    trace = _rewritten(trace, _XtimeMultiplies) if setting.xtime_multiplies else trace
    arm = _machine(registers=setting.registers)
    return arm.compile(trace, unroll=setting.unroll, per_call=True, seed=setting.seed)


def program(
    version: str, direction: str, key_bits: int = 128, setting: Setting = PAPER, minicache: bool = False
) -> Program:
    """A version's key schedule (`setup`) and its function for one block (`blocks`)."""
    version = SAME_CODE.get((version, direction), version)
    if (version, direction) == ("v2", "enc"):  # it has no xtime
        setting = replace(setting, xtime_multiplies=False)
    compiled = _compiled(version, direction, key_bits, replace(setting, load_latency=None, miss_cycles=None))
    changes = {name: getattr(setting, name) for name in ("registers", "load_latency", "miss_cycles")}
    return compiled.timed_on(_machine(**changes, sboxes_in_minicache=minicache))


def inputs(key_bits: int, blocks: int, sample: int = 0) -> dict[str, Any]:
    """A seeded key and message. A longer message starts with the shorter one."""
    generator = random.Random(sample)
    key = generator.randbytes(key_bits // 8)
    return {"key": key, "data": b"".join(generator.randbytes(16) for _ in range(blocks))}


@cache
def warm(version: str, direction: str, key_bits: int = 128, setting: Setting = PAPER) -> int:
    """The cycles of one block when nothing misses. Raises RuntimeError if the result is wrong."""
    run = program(version, direction, key_bits, setting).run(**inputs(key_bits, 1))
    return run.by_routine["blocks"]


def _from_cold(code: Program, given: dict[str, bytes]) -> list[dict[str, int]]:
    """The causes so far after each call of one cold run. No call here is longer than one chunk."""
    host, marks = MachineHost(code, len(given["data"])), []
    timing = (
        host.computer.timing
    )  # an observer that held the host would keep its memory until the next collection
    host.restart(lambda *_: marks.append(timing.causes()))
    code.trace.driver(host, **given)
    assert len(marks) == host.calls.total()
    return marks


@cache
def cold_causes(
    version: str, direction: str, setting: Setting = PAPER, minicache: bool = True, blocks: int = 4
) -> list[dict[str, float]]:
    """From empty caches, the mean cycles by cause after the key schedule and 0, 1, ... `blocks` blocks."""
    code = program(version, direction, 128, setting, minicache)
    runs = [_from_cold(code, inputs(128, blocks, sample)) for sample in range(SAMPLES)]
    return [
        {cause: fmean(m[cause] for m in marks) for cause in marks[0]} for marks in zip(*runs, strict=True)
    ]


def cold(
    version: str, direction: str, setting: Setting = PAPER, minicache: bool = True, blocks: int = 4
) -> list[float]:
    """The same, in all."""
    return [sum(causes.values()) for causes in cold_causes(version, direction, setting, minicache, blocks)]


def crossing(bc: Sequence[float], v2: Sequence[float]) -> float:
    """From the cycles after 1, 2, ... blocks: the blocks, interpolated, from which V2 stays ahead."""
    behind = [slow - quick for slow, quick in zip(v2, bc, strict=True)]
    last = max((n for n, gap in enumerate(behind) if gap >= 0), default=None)
    return 1 if last is None else 1 + last + behind[last] / (behind[last] - behind[last + 1])


def break_even(direction: str, setting: Setting = PAPER) -> float:
    """The blocks after which V2 has caught up with BC from a cold start; 1 if it never trails."""
    blocks = 12
    while True:
        bc, v2 = (cold(version, direction, setting, True, blocks) for version in ("bc", "v2"))
        if v2[-1] < bc[-1]:
            return crossing(bc[1:], v2[1:])
        blocks *= 4
