"""Bassalee and Kaeli: AES, 3DES, SHA-1 and ECDSA on the Blackfin, in time and energy."""

from collections.abc import Mapping

from ..results import Results
from . import claims, rows, tables
from .runs import FIRST, READINGS


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim, under both readings. The paper quotes nothing."""
    fitted = {key: "energy scale" for key in rows.rows(FIRST) if key.startswith("t2.")}
    return READINGS.results(rows.rows, claims.claims, tables.tables(), {}, fitted)
