"""Wollinger, Wang, Guajardo and Paar, "How Well Are High-End DSPs Suited for the AES Algorithms?" (2000)."""

from collections.abc import Mapping
from statistics import fmean

from ..results import Claim, Results, Rows
from .cases import READINGS, Case, Reading, cases, compiled, searched
from .claims import claims
from .details import details
from .rows import HAND, PATHS, derived, experiments, measured


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim, under both readings. `quoted` holds the Pentium Pro's rates."""
    # No choice of a reading bears on the estimate for hand assembly.
    by_hand = fmean(searched(Case("rc6", "c64x", decrypt, 1)).cycles for decrypt in (False, True))

    def rows(reading: Reading) -> Rows:
        given = measured(reading) | {HAND: by_hand}
        return given | derived(given, quoted)

    def judged(reading: Reading) -> dict[str, Claim]:
        multi = (case for case in cases() if (case.table, case.mode) == ("t1", "multi"))
        interleaved = {f"{case.name}.{case.direction}": compiled(case, reading).cycles for case in multi}
        return claims({**rows(reading), **quoted}, interleaved)

    return READINGS.results(
        rows,
        judged,
        details(),
        experiments(),
        # Serpent's path has no load and no multiplication.
        fitted={key: "load and multiply latency" for key, case in PATHS.items() if case.name != "serpent"},
    )
