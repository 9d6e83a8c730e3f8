"""Three sensitivities, each one change to the first reading. The paper supports none of them."""

from collections.abc import Callable
from dataclasses import replace

from reproduce.compiler.program import Program
from reproduce.models import machine

from ..results import Rows
from .cases import Case, cases, compiled, timed


def _changed(chosen: list[Case], change: Callable[[Program], Program]) -> Rows:
    own = {case: timed(change(compiled(case).program)).cycles for case in chosen}
    return {case.id: min(own[case], own[case.single]) for case in chosen}


def experiments() -> dict[str, Rows]:
    """For each change, the cycle counts that it is tried on."""
    tabled = [case for case in cases() if case.name in ("twofish", "rijndael", "mars")]
    rc6 = [case for case in cases() if (case.name, case.machine) == ("rc6", "c6201")]
    serpent = [case for case in cases() if (case.name, case.blocks) == ("serpent", 1)]
    return {
        "no bank conflicts": _changed(tabled, lambda p: p.timed_on(machine("c6201", bank_conflicts=False))),
        "RC6 with two multiplies": _changed(
            rc6, lambda p: p.with_options(replace(p.options, idiom="two multiplies"))
        ),
        "Serpent in source order": _changed(
            serpent, lambda p: p.with_options(replace(p.options, in_order=True))
        ),
    }
