"""The cycle counts of Tables 1 and 3: what each one times, and how it is measured."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from reproduce.ciphers import cipher, variants
from reproduce.compiler.program import Program, Run
from reproduce.models import machine
from reproduce.tracing import Trace

# The paper's name for each cipher -> ours, in the order of Table 1.
CIPHERS = {name: name for name in ("twofish", "rc6", "rijndael", "mars", "serpent")} | {
    "mars": "mars-original"
}
DIRECTIONS = "enc", "dec"
MODES = "multi", "single"
BLOCKS = 96  # whole groups of two and of three


@dataclass(frozen=True)
class Cell:
    """One cycle count of the paper. `blocks` is how many its program takes at a time."""

    id: str
    cipher: str
    variant: str
    machine: str
    decrypt: bool
    blocks: int

    @property
    def single(self) -> "Cell":
        """The cell beside it, for one block at a time."""
        return replace(self, id=self.id.replace(".multi.", ".single."), blocks=1)

    @property
    def trace(self) -> Trace:
        """Its cipher, in ECB mode with a 128-bit key."""
        return _trace(self.cipher, self.variant, self.decrypt, self.blocks)


@dataclass(frozen=True)
class Measurement:
    """A program, and its run on the seeded blocks."""

    program: Program
    run: Run

    @property
    def cycles(self) -> float:
        """For one block."""
        return self.run.cycles / BLOCKS


def cells() -> list[Cell]:
    """The cycle counts of Tables 1 and 3, in the paper's order."""
    lines = [*(("t1", "c6201", name) for name in CIPHERS), ("t3", "c64x", "rc6")]
    return [
        Cell(
            f"wollinger.{table}.{name}.{direction}.{mode}.cycles",
            CIPHERS[name],
            variants(CIPHERS[name])[0],
            processor,
            direction == "dec",
            1 if mode == "single" else 3 if (name, direction) == ("rc6", "enc") else 2,
        )
        for table, processor, name in lines
        for direction in DIRECTIONS
        for mode in MODES
    ]


@cache
def _trace(name: str, variant: str, decrypt: bool, blocks: int) -> Trace:
    trace: Trace = cipher(name, variant).trace(key_bits=128, mode="ecb", decrypt=decrypt, interleave=blocks)
    return trace


def timed(program: Program) -> Measurement:
    """Run a program on the seeded blocks. Raises RuntimeError unless it agrees with the native cipher."""
    inputs = program.trace.sample(BLOCKS * program.trace.block_bytes)
    return Measurement(program, program.run(**inputs))


@cache
def compiled(cell: Cell, **options: Any) -> Measurement:
    """The cell's own program, even where one block at a time is faster."""
    return timed(machine(cell.machine).compile(cell.trace, **{"per_call": True, **options}))


def measure(cell: Cell, **options: Any) -> Measurement:
    """The cell by the paper's conventions, but for these options of `Machine.compile`.

    Of an interleaved program and the single-block one, this is the faster; a tie goes to the first.
    """
    return min(compiled(cell, **options), compiled(cell.single, **options), key=lambda m: m.cycles)
