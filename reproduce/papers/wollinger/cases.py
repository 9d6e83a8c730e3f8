"""The cycle counts of Tables 1 and 3: what each one times, and how it is measured."""

from dataclasses import dataclass, replace
from functools import cache

from reproduce.ciphers import cipher
from reproduce.compiler import Program, Run
from reproduce.compiler.best import best
from reproduce.models import machine
from reproduce.tracing import Trace

from ..results import Readings
from ..running import checked, compile_once, trace_once
from . import variants

# In the order of Table 1.
NAMES = {"twofish": "Twofish", "rc6": "RC6", "rijndael": "Rijndael", "mars": "MARS", "serpent": "Serpent"}
CIPHERS = {name: "mars-original" if name == "mars" else name for name in NAMES}  # as we call them
DIRECTIONS = "enc", "dec"
MODES = "multi", "single"
BLOCKS = 96  # whole groups of two and of three


@dataclass(frozen=True)
class Reading:
    """How the ciphers are coded and compiled, and which program a cell of Table 1 reports."""

    submission_circuits: bool = False
    last_round_tables: bool = False
    single_repeated: bool = False
    pipeline: bool = False


READINGS = Readings("wollinger", Reading())
FIRST, SECOND = READINGS.first, READINGS.second


@dataclass(frozen=True)
class Case:
    """One cycle count of the paper. `blocks` is how many its program takes at a time."""

    name: str  # a key of NAMES
    machine: str
    decrypt: bool
    blocks: int

    @property
    def direction(self) -> str:
        return DIRECTIONS[self.decrypt]

    @property
    def table(self) -> str:
        return "t1" if self.machine == "c6201" else "t3"

    @property
    def mode(self) -> str:
        return MODES[self.blocks == 1]

    @property
    def id(self) -> str:
        return f"wollinger.{self.table}.{self.name}.{self.direction}.{self.mode}.cycles"

    @property
    def cipher(self) -> str:
        return CIPHERS[self.name]

    @property
    def single(self) -> "Case":
        """The measurement of the same cipher when it takes one block at a time."""
        return replace(self, blocks=1)


@dataclass(frozen=True)
class Measurement:
    """A program, and its run on the seeded blocks."""

    program: Program
    run: Run

    @property
    def cycles(self) -> float:
        """The cycles for one block."""
        return self.run.cycles / BLOCKS


def cases() -> list[Case]:
    """The cycle counts of Tables 1 and 3, in the paper's order."""
    return [
        Case(name, on, decrypt, blocks)
        for name, on in (*((name, "c6201") for name in NAMES), ("rc6", "c64x"))
        for decrypt in (False, True)
        for blocks in (3 if name == "rc6" and not decrypt else 2, 1)
    ]


def trace(case: Case, reading: Reading = FIRST) -> Trace:
    """The case's cipher, in ECB mode with a 128-bit key."""
    recoded = {"serpent": reading.submission_circuits and variants.DEEP_SERPENT}
    recoded["rijndael"] = reading.last_round_tables and variants.EIGHT_TABLE_RIJNDAEL
    algorithm = recoded.get(case.name) or cipher(case.cipher)
    return trace_once(algorithm, key_bits=128, mode="ecb", decrypt=case.decrypt, interleave=case.blocks)


def timed(program: Program) -> Measurement:
    """Run a program on the seeded blocks."""
    return Measurement(program, checked(program, BLOCKS * program.trace.block_bytes))


_timed_once = cache(timed)


def compiled(case: Case, reading: Reading = FIRST, seed: int = 0) -> Measurement:
    """The case's own program. A seed breaks the scheduler's ties by lot."""
    pipeline = reading.pipeline and (case.name, case.decrypt) != ("serpent", True)
    on, traced = machine(case.machine), trace(case, reading)
    return _timed_once(compile_once(on, traced, per_call=True, pipeline=pipeline, seed=seed))


def searched(case: Case) -> Measurement:
    """The fastest program that `effort="best"` finds for the case, under the first reading."""
    return timed(best(compiled(case).program))


def measure(case: Case, reading: Reading = FIRST) -> Measurement:
    """The program whose cycles stand for the case: the faster of its own and the single-block one."""
    own, single = compiled(case, reading), compiled(case.single, reading)
    repeated = case.name == "rijndael" or (case.name, case.decrypt) == ("serpent", True)
    return single if single.cycles < own.cycles or (reading.single_repeated and repeated) else own
