"""Experiments that change one thing each.

Compiling MARS and Serpent takes most of the time, so a change is tried only on the cells where it
is cheap or bears on what the paper says. Which cells those are never depends on a result.
"""

from collections.abc import Callable, Iterable
from typing import Any

from reproduce.ciphers import BlockCipher, cipher
from reproduce.compiler.target import Options
from reproduce.models import machine

from .cells import CIPHERS, Cell, Measurement, cells, compiled, measure, timed
from .rows import PATHS, Rows, critical_path, of_programs, rom
from .variants import DEEP_SERPENT, EIGHT_TABLE_RIJNDAEL

SEEDS = 1, 2, 3
SMALL = "twofish", "rc6", "rijndael"


def _rows(chosen: Iterable[Cell], build: Callable[[Cell], Measurement]) -> Rows:
    return of_programs({cell: build(cell) for cell in chosen})


def _with_options(chosen: Iterable[Cell], **options: Any) -> Rows:
    return _rows(chosen, lambda cell: compiled(cell, **options))


def _cycles(chosen: Iterable[Cell], build: Callable[[Cell], Measurement]) -> Rows:
    """For a change to the machine: the paper's code was for the real one, so no size is explained by it."""
    return {key: value for key, value in _rows(chosen, build).items() if key.endswith(".cycles")}


def _on_c6201(chosen: Iterable[Cell], **changes: Any) -> Rows:
    changed = machine("c6201", **changes)
    return _cycles(chosen, lambda cell: timed(changed.compile(cell.trace, per_call=True)))


def _without_bank_conflicts(cell: Cell) -> Measurement:
    return timed(compiled(cell).program.timed_on(machine(cell.machine, bank_conflicts=False)))


def _otherwise(chosen: Iterable[Cell], **options: Any) -> Rows:
    """With options of the compiler that `Machine.compile` does not offer."""
    changed = Options(per_call=True, **options)
    return _rows(chosen, lambda cell: timed(compiled(cell).program.with_options(changed)))


def _coded_as(variant: BlockCipher) -> Rows:
    """A cipher's single-block cells and critical paths, from other source code."""
    traces = {
        c: variant.trace(decrypt=c.decrypt) for c in cells() if c.cipher == variant.name and c.blocks == 1
    }
    rows = _rows(traces, lambda cell: timed(machine(cell.machine).compile(traces[cell], per_call=True)))
    return rows | {key: critical_path(traces[c]) for key in PATHS for c in traces if c.id == PATHS[key]}


def _rom_with_key_setup() -> Rows:
    """RC6 and Serpent have no tables, and Rijndael's set-up adds few."""
    names = "twofish", "mars"
    return {f"wollinger.t2.{name}.rom": rom([cipher(CIPHERS[name]).trace(setup=True)]) for name in names}


def _two_at_a_time(cell: Cell) -> Measurement:
    trace = cipher(cell.cipher).trace(decrypt=cell.decrypt, interleave=2)
    return timed(machine(cell.machine).compile(trace, per_call=True)) if cell.blocks > 2 else compiled(cell)


def sample() -> list[Cell]:
    """The cells on which every option is tried: small ciphers, encrypting one block on the C6201."""
    return [
        c for c in cells() if c.cipher in SMALL and (c.machine, c.decrypt, c.blocks) == ("c6201", False, 1)
    ]


def experiments() -> dict[str, Rows]:
    """For each change, the cycles, sizes and paths that it reaches."""
    every = cells()
    small = [cell for cell in every if cell.cipher in SMALL]
    rc6 = [cell for cell in every if cell.cipher == "rc6"]
    tabled = [cell for cell in small if cell.cipher != "rc6"]
    return {
        "removing bank conflicts": _cycles(every, _without_bank_conflicts),
        "unrolling twice": _with_options((cell for cell in small if cell.blocks == 1), unroll=2),
        "regrouping": _with_options(sample(), regroup=True),
        "keeping the state in memory": _with_options(sample(), state_in_memory=True),
        "looping over the blocks": _with_options(sample(), per_call=False),
        "a load latency of 4": _on_c6201(sample(), load_latency=4),
        "doubling the registers": _on_c6201(tabled, registers=32),
        "RC6 with two multiplies": _otherwise(rc6, idiom="two multiplies"),
        # Section 4.1 says that Serpent's loop was too long for the optimiser.
        "scheduling Serpent in source order": _otherwise(
            (c for c in every if c.cipher == "serpent"), in_order=True
        ),
        "two blocks in place of three": _rows((cell for cell in rc6 if not cell.decrypt), _two_at_a_time),
        "not interleaving": {cell.id: compiled(cell.single).cycles for cell in every if cell.blocks > 1},
        "deeper Serpent logic": _coded_as(DEEP_SERPENT),
        "adding last-round tables": _coded_as(EIGHT_TABLE_RIJNDAEL),
        "counting key set-up's tables": _rom_with_key_setup(),
    }


def spread(chosen: Iterable[Cell]) -> dict[Cell, list[float]]:
    """Each cell's cycles with the scheduler's ties broken by rule, and then by lot from each seed."""
    return {
        cell: [measure(cell).cycles, *(measure(cell, seed=seed).cycles for seed in SEEDS)] for cell in chosen
    }
