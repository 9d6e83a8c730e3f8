"""Atasu, Breveglieri and Macchetti, "Efficient AES Implementations for ARM Based Platforms" (SAC 2004)."""

from collections.abc import Mapping
from dataclasses import replace

from ..results import Results
from . import claims, rows, tables
from .runs import FIRST, READINGS

SOURCES = {
    "t3.proposed.dec": ["t3.v1.dec"],
    "t4.bc.128.enc": ["t3.proposed.enc"],
    "t4.bc.128.dec": ["t3.v1t.dec"],
    **{f"t5.{v}.total": [f"t5.{v}.{part}" for part in ("code", "ro", "zi")] for v in rows.SIZED},
    "t7.bc.1": ["t6.v1.enc.minicache"],
    "t7.v2.1": ["t6.v2.enc.minicache"],
    "t8.bc.1": ["t6.v1t.dec.minicache"],
    "t8.v2.1": ["t6.v2.dec.minicache"],
}


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim, under both readings. The paper quotes nothing."""
    return READINGS.results(
        rows.rows,
        lambda reading: claims.claims(rows.rows(reading), reading),
        tables.tables(),
        experiments={"one round an iteration": rows.rows(replace(FIRST, rounds_an_iteration=1))},
        fitted={key: "miss cost" for key in rows.rows(FIRST) if key.startswith(("t6.", "t7.", "t8."))},
        sources=SOURCES,
    )
