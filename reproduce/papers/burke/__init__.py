"""Burke, McDonald and Austin, "Architectural Support for Fast Symmetric-Key Cryptography" (2000)."""

from collections.abc import Mapping
from dataclasses import replace

from ..results import Claim, Results, Rows
from . import idioms, mix, prediction, programs, timings
from .claims import claims
from .sessions import FIRST, READINGS, Reading

_PERMUTATION = "xbox.instructions", "xbox.cycles", "baseline.instructions"
_FIGURES = {
    "figure4": timings.throughputs,
    "directions": timings.directions,
    "figure5": timings.bottlenecks,
    "figure6": timings.setup_shares,
    "figure7": mix.table,
    "figure10": timings.speedups,
    "prediction": prediction.table,
}


def _rows(reading: Reading) -> Rows:
    return timings.rows(reading) | idioms.rows(reading) | prediction.row(reading)


def _claims(reading: Reading) -> dict[str, Claim]:
    return claims({name: figure(reading) for name, figure in _FIGURES.items()})


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim, under both readings. No quoted number enters any of them."""
    tables = {name: READINGS.both(figure) for name, figure in _FIGURES.items()}
    tables |= {"table1": programs.ciphers(), "figure8": programs.extensions(), "idioms": idioms.table()}
    experiments = {"RC4's indices in memory": timings.rows(replace(FIRST, in_memory="rc4"))}
    experiments["predicting source values only"] = prediction.row(FIRST, prediction.DATA)
    fitted = {f"permutation.{row}": "permutation chosen from the data" for row in _PERMUTATION}
    return READINGS.results(_rows, _claims, tables, experiments, fitted)
