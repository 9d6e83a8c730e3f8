"""Atasu, Breveglieri and Macchetti, "Efficient AES Implementations for ARM Based Platforms" (SAC 2004)."""

from collections.abc import Mapping
from dataclasses import replace

from ..results import Results, Table
from .claims import claims
from .rows import COMPACT, SIZED, look_up_tables, mix_share, one_mix_column, values
from .runs import DIRECTIONS, FIRST, MISS_CYCLES, READINGS, Case, break_even, cold

MISS_COSTS = sorted({0, 10, 20, 30, 60, 80, 100, MISS_CYCLES})


def _tables() -> dict[str, Table]:
    """What the exhibits show beside the paper's rows. Columns `enc` and `dec` are the two directions."""
    return {
        "used": [{"version": v} | {d: list(look_up_tables(v, d)) for d in DIRECTIONS} for v in SIZED],
        "shares": READINGS.both(
            lambda r: [{"version": v} | {d: mix_share(Case(v, d), r) for d in DIRECTIONS} for v in COMPACT]
        ),
        "listing": [
            {"instruction": str(line), "source": str(line.origin and line.origin.source)}
            for line in one_mix_column("proposed")
        ],
        "cold-causes": [
            {"version": v, "direction": d} | cold(Case(v, d), 1) for d in DIRECTIONS for v in ("bc", "v2")
        ],
        "miss-cost": [{"miss_cycles": n} | {d: break_even(d, n) for d in DIRECTIONS} for n in MISS_COSTS],
    }


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim, under both readings. The paper quotes nothing."""
    experiments = {"one round an iteration": values(replace(FIRST, rounds_an_iteration=1))}
    fitted = {key: "miss cost" for key in values(FIRST) if key.startswith(("t6.", "t7.", "t8."))}
    return READINGS.results(values, lambda r: claims(values(r), r), _tables(), experiments, fitted)
