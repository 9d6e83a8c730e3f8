"""The cycle counts of Tables 1 and 3: what each one times, and how it is measured."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from reproduce.ciphers import cipher
from reproduce.compiler.program import Program, Run
from reproduce.models import machine
from reproduce.tracing import Trace

# In the order of Table 1.
NAMES = {"twofish": "Twofish", "rc6": "RC6", "rijndael": "Rijndael", "mars": "MARS", "serpent": "Serpent"}
CIPHERS = {name: "mars-original" if name == "mars" else name for name in NAMES}  # as we call them
DIRECTIONS = "enc", "dec"
MODES = "multi", "single"
BLOCKS = 96  # whole groups of two and of three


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
    def id(self) -> str:
        table, mode = "t1" if self.machine == "c6201" else "t3", MODES[self.blocks == 1]
        return f"wollinger.{table}.{self.name}.{self.direction}.{mode}.cycles"

    @property
    def cipher(self) -> str:
        return CIPHERS[self.name]

    @property
    def single(self) -> "Case":
        """The same, for one block at a time."""
        return replace(self, blocks=1)

    @property
    def trace(self) -> Trace:
        """Its cipher, in ECB mode with a 128-bit key."""
        return _trace(self.cipher, self.decrypt, self.blocks)


@dataclass(frozen=True)
class Measurement:
    """A program, and its run on the seeded blocks."""

    program: Program
    run: Run

    @property
    def cycles(self) -> float:
        """For one block."""
        return self.run.cycles / BLOCKS


def cases() -> list[Case]:
    """The cycle counts of Tables 1 and 3, in the paper's order."""
    return [
        Case(name, on, decrypt, blocks)
        for name, on in (*((name, "c6201") for name in NAMES), ("rc6", "c64x"))
        for decrypt in (False, True)
        for blocks in (3 if name == "rc6" and not decrypt else 2, 1)
    ]


@cache
def _trace(name: str, decrypt: bool, blocks: int) -> Trace:
    trace: Trace = cipher(name).trace(key_bits=128, mode="ecb", decrypt=decrypt, interleave=blocks)
    return trace


def timed(program: Program) -> Measurement:
    """Run a program on the seeded blocks. Raises RuntimeError unless it agrees with the native cipher."""
    inputs = program.trace.sample(BLOCKS * program.trace.block_bytes)
    return Measurement(program, program.run(**inputs))


@cache
def compiled(case: Case, **options: Any) -> Measurement:
    """The case's own program, even where one block at a time is faster."""
    return timed(machine(case.machine).compile(case.trace, **{"per_call": True, **options}))


def measure(case: Case, **options: Any) -> Measurement:
    """The case by the paper's conventions, but for these options of `Machine.compile`.

    Of an interleaved program and the single-block one, this is the faster; a tie goes to the first.
    """
    return min(compiled(case, **options), compiled(case.single, **options), key=lambda m: m.cycles)
