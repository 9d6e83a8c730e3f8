"""The published numbers, their comparison with ours, and the tables and figures that show it.

A paper is computed by `papers.NAME.results(quoted)`, and a study by `papers.studies.NAME.jobs()`.
Either is drawn by `report.exhibits.NAME.exhibits`, which gets the compared paper or the study's lines.
"""

from __future__ import annotations

import os
import pickle
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproduce.errors import InputError

if TYPE_CHECKING:
    from reproduce.papers.results import Table
    from reproduce.report.comparison import Paper

PAPERS = ("wollinger", "burke", "atasu", "bassalee")
STUDIES = ("best", "dataflow", "extensions", "later", "validation")
SHARED = "REPRODUCE_SHARED"  # names a temporary folder, where notebooks that run together keep each paper


def paper(name: str) -> Paper:
    """Reproduce a paper and compare it with what was published."""
    from reproduce.report.comparison import compare, quoted

    if name not in PAPERS:
        raise InputError(f"unknown paper {name!r}; choose from {', '.join(PAPERS)}")
    kept = Path(os.environ[SHARED], name) if SHARED in os.environ else None
    if kept and kept.exists():
        return compare(name, pickle.loads(kept.read_bytes()))
    results = import_module(f"reproduce.papers.{name}").results(quoted(name))
    if kept:
        kept.write_bytes(pickle.dumps(results))
    return compare(name, results)


def drawn(name: str, computed: Paper | Table) -> dict[str, Any]:
    """The tables (pandas DataFrames) and figures (matplotlib Figures) of a paper or a study, by key."""
    from reproduce.tools.style import styled

    with styled():
        return import_module(f"{__name__}.exhibits.{name}").exhibits(computed)


def exhibits_of(paper: Paper) -> dict[str, Any]:
    """A paper's tables and figures, by key: its own, and those that every paper has."""
    from reproduce.report import tables

    common = {"choices": tables.choices, "contributions": tables.contributions, "errata": tables.errata}
    return drawn(paper.name, paper) | {key: table(paper) for key, table in common.items()}


def study(name: str) -> dict[str, Any]:
    """Compute a study in this process: its tables and figures, by key."""
    if name not in STUDIES:
        raise InputError(f"unknown study {name!r}; choose from {', '.join(STUDIES)}")
    jobs = import_module(f"reproduce.papers.studies.{name}").jobs()
    return drawn(name, [line for job in jobs for line in job()])
