"""The published numbers, their comparison with ours, and the tables and figures that show it.

A paper is computed by `papers.NAME.results(quoted)`, and a study by `papers.studies.NAME.jobs()`.
Either is drawn by `report.exhibits.NAME.exhibits`, which gets the compared paper or the study's lines.
"""

from __future__ import annotations

import os
import pickle
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproduce.errors import InputError

if TYPE_CHECKING:
    from reproduce.papers.results import Table
    from reproduce.report.comparison import Paper

PAPERS = ("wollinger", "burke", "atasu", "bassalee")
STUDIES = ("best", "dataflow", "extensions", "later", "validation")
SHARED = "REPRODUCE_SHARED"  # names a temporary folder, through which commands that run together share work


def once(key: str, compute: Callable[[], Any]) -> Any:
    """The result of `compute`, unless another process has left it in the folder that SHARED names."""
    if SHARED not in os.environ:
        return compute()
    if not (kept := Path(os.environ[SHARED], key)).exists():
        (staged := kept.with_name(f"{key} {os.getpid()}")).write_bytes(pickle.dumps(compute()))
        staged.replace(kept)
    return pickle.loads(kept.read_bytes())


def jobs(study: str) -> list[Callable[[], Table]]:
    """The independent parts of a study."""
    parts = import_module(f"reproduce.papers.studies.{study}").jobs()
    return [partial(once, f"{study} {j}", part) for j, part in enumerate(parts)]


def paper(name: str) -> Paper:
    """Reproduce a paper and compare it with what was published."""
    from reproduce.report.comparison import compare, quoted

    if name not in PAPERS:
        raise InputError(f"unknown paper {name!r}; choose from {', '.join(PAPERS)}")
    results = import_module(f"reproduce.papers.{name}").results
    return compare(name, once(name, partial(results, quoted(name))))


def drawn(name: str, computed: Paper | Table) -> dict[str, Any]:
    """The tables (pandas DataFrames) and figures (matplotlib Figures) of a paper or a study, by key."""
    from reproduce.tools.style import styled

    with styled():
        return import_module(f"{__name__}.exhibits.{name}").exhibits(computed)


def exhibits_of(paper: Paper) -> dict[str, Any]:
    """A paper's tables and figures, by key: its own, and those that every paper has."""
    from reproduce.report import tables

    return drawn(paper.name, paper) | tables.common(paper)


def study(name: str) -> dict[str, Any]:
    """Compute a study in this process: its tables and figures, by key."""
    if name not in STUDIES:
        raise InputError(f"unknown study {name!r}; choose from {', '.join(STUDIES)}")
    return drawn(name, [line for job in jobs(name) for line in job()])
