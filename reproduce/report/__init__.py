"""The published numbers, their comparison with ours, and the tables and figures that show it.

A paper is computed by `papers.<name>.results(quoted)` and drawn by `report.exhibits.<name>.exhibits(paper)`.
A study is `report.exhibits.<name>.exhibits()`. One that splits into independent parts also has `jobs()`,
a list of picklable calls, and its `exhibits(outcomes)` then receives what they returned, in order.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reproduce.report.comparison import Paper

__all__ = ["PAPERS", "STUDIES", "exhibits_of", "paper", "study"]

PAPERS = ("wollinger", "burke", "atasu", "bassalee")
STUDIES = ("best", "dataflow", "later")


def paper(name: str) -> Paper:
    """Reproduce a paper and compare it with what was published. Writes no file."""
    from reproduce.report.comparison import compare, quoted

    if name not in PAPERS:
        raise ValueError(f"unknown paper {name!r}; choose from {', '.join(PAPERS)}")
    return compare(name, import_module(f"reproduce.papers.{name}").results(quoted(name)))


def exhibits_of(paper: Paper) -> dict[str, Any]:
    """A paper's tables (pandas DataFrames) and figures (matplotlib Figures), by key."""
    return import_module(f"{__name__}.exhibits.{paper.name}").exhibits(paper)


def study(name: str) -> dict[str, Any]:
    """Compute a study in this process: its tables and figures, by key. Writes no file."""
    if name not in STUDIES:
        raise ValueError(f"unknown study {name!r}; choose from {', '.join(STUDIES)}")
    module = import_module(f"{__name__}.exhibits.{name}")
    return module.exhibits([job() for job in module.jobs()]) if hasattr(module, "jobs") else module.exhibits()
