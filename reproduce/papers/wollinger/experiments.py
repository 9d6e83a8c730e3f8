"""Experiments that change one thing each.

Compiling MARS and Serpent takes most of the time, so a change is tried only on the cases where it
is cheap or bears on what the paper says. Which cases those are never depends on a result.
"""

from collections.abc import Callable, Iterable
from typing import Any

from reproduce.ciphers import BlockCipher, cipher
from reproduce.compiler.target import Options
from reproduce.models import machine

from ..results import Rows
from .cases import CIPHERS, Case, Measurement, cases, compiled, timed
from .rows import PATHS, critical_path, of_programs, rom
from .variants import DEEP_SERPENT, EIGHT_TABLE_RIJNDAEL

SMALL = "twofish", "rc6", "rijndael"


def _rows(chosen: Iterable[Case], build: Callable[[Case], Measurement]) -> Rows:
    return of_programs({case: build(case) for case in chosen})


def _with_options(chosen: Iterable[Case], **options: Any) -> Rows:
    return _rows(chosen, lambda case: compiled(case, **options))


def _cycles(chosen: Iterable[Case], build: Callable[[Case], Measurement]) -> Rows:
    """For a change to the machine: the paper's code was for the real one, so no size is explained by it."""
    return {key: value for key, value in _rows(chosen, build).items() if key.endswith(".cycles")}


def _on_c6201(chosen: Iterable[Case], **changes: Any) -> Rows:
    changed = machine("c6201", **changes)
    return _cycles(chosen, lambda case: timed(changed.compile(case.trace, per_call=True)))


def _without_bank_conflicts(case: Case) -> Measurement:
    return timed(compiled(case).program.timed_on(machine(case.machine, bank_conflicts=False)))


def _otherwise(chosen: Iterable[Case], **options: Any) -> Rows:
    """With options of the compiler that `Machine.compile` does not offer."""
    changed = Options(per_call=True, **options)
    return _rows(chosen, lambda case: timed(compiled(case).program.with_options(changed)))


def _coded_as(variant: BlockCipher) -> Rows:
    """A cipher's single-block cases and critical paths, from other source code."""
    traces = {
        c: variant.trace(decrypt=c.decrypt) for c in cases() if c.cipher == variant.name and c.blocks == 1
    }
    rows = _rows(traces, lambda case: timed(machine(case.machine).compile(traces[case], per_call=True)))
    return rows | {key: critical_path(traces[case]) for key, case in PATHS.items() if case in traces}


def _rom_with_key_setup() -> Rows:
    """RC6 and Serpent have no tables, and Rijndael's set-up adds few."""
    names = "twofish", "mars"
    return {f"wollinger.t2.{name}.rom": rom([cipher(CIPHERS[name]).trace(setup=True)]) for name in names}


def _two_at_a_time(case: Case) -> Measurement:
    trace = cipher(case.cipher).trace(decrypt=case.decrypt, interleave=2)
    return timed(machine(case.machine).compile(trace, per_call=True)) if case.blocks > 2 else compiled(case)


def sample() -> list[Case]:
    """The cases on which every option is tried: small ciphers, encrypting one block on the C6201."""
    return [
        c for c in cases() if c.cipher in SMALL and (c.machine, c.decrypt, c.blocks) == ("c6201", False, 1)
    ]


def experiments() -> dict[str, Rows]:
    """For each change, the cycles, sizes and paths that it reaches."""
    every = cases()
    small = [case for case in every if case.cipher in SMALL]
    rc6 = [case for case in every if case.cipher == "rc6"]
    tabled = [case for case in small if case.cipher != "rc6"]
    return {
        "removing bank conflicts": _cycles(every, _without_bank_conflicts),
        "unrolling twice": _with_options((case for case in small if case.blocks == 1), unroll=2),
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
        "two blocks in place of three": _rows((case for case in rc6 if not case.decrypt), _two_at_a_time),
        "not interleaving": {case.id: compiled(case.single).cycles for case in every if case.blocks > 1},
        "deeper Serpent logic": _coded_as(DEEP_SERPENT),
        "adding last-round tables": _coded_as(EIGHT_TABLE_RIJNDAEL),
        "counting key set-up's tables": _rom_with_key_setup(),
    }
