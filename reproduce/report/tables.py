"""Tables that every paper needs, and their two forms: CSV for `data/`, HTML for notebooks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from reproduce.report import published
from reproduce.report.comparison import Paper
from reproduce.report.evidence import Row, percent, shares
from reproduce.tools import files
from reproduce.tools.style import VERDICT_COLOURS, tint


@dataclass(frozen=True)
class Cell:
    """A published value, ours and the deviation, in one place of a table."""

    row: Row

    def _parts(self) -> tuple[str, str, str]:
        row = self.row
        theirs = row.relation.removeprefix("=") + files.number(row.published)
        if row.reproduced is None:
            return theirs, "", "quoted"
        return theirs, files.number(row.reproduced, 4), _deviation(row) + (", fitted" if row.fitted else "")

    def __str__(self) -> str:
        theirs, ours, remark = self._parts()
        return f"{theirs} -> {ours} ({remark})" if ours else f"{theirs} ({remark})"

    def html(self) -> str:
        theirs, ours, remark = map(escape, self._parts())
        shade = tint(VERDICT_COLOURS[self.row.verdict], 0.2)
        style = f"background:{shade};color:#222;text-align:right;white-space:nowrap"
        pair = f"{theirs} → <b>{ours}</b>" if ours else theirs
        title = escape(f"{self.row.id}: {self.row.cause or self.row.verdict}")
        return f'<td style="{style}" title="{title}">{pair}<br><small>{remark}</small></td>'


def _deviation(row: Row) -> str:
    if row.relation in ("<=", ">=") and not row.deviation:
        return "holds"
    return f"{row.deviation:+z.1f}%" if row.published or not row.deviation else "not 0"


def grid(paper: Paper, layout: Iterable[Mapping[str, object]]) -> pd.DataFrame:
    """A table in the paper's own layout, from one {heading: entry} a line.

    An entry that is a whole row id becomes a `Cell`; any other entry stays as it is.
    """

    def cell(entry: object) -> object:
        return Cell(paper[entry]) if isinstance(entry, str) and entry.startswith(f"{paper.name}.") else entry

    return pd.DataFrame([{heading: cell(entry) for heading, entry in line.items()} for line in layout])


def _chosen(paper: Paper, prefixes: tuple[str, ...]) -> list[Row]:
    starts = tuple(f"{paper.name}.{p.removeprefix(f'{paper.name}.')}" for p in prefixes or ("",))
    for start in starts:
        if not any(key.startswith(start) for key in paper.rows):
            raise ValueError(f"no row's id begins with {start!r}")
    return [row for row in paper.rows.values() if row.id.startswith(starts)]


def rows(paper: Paper, *prefixes: str) -> pd.DataFrame:
    """The rows whose ids begin with one of the prefixes (by default all), one a line, with their causes."""
    return pd.DataFrame(
        [(row.id, row.unit, Cell(row), row.verdict, row.cause) for row in _chosen(paper, prefixes)],
        columns=["id", "unit", "value", "verdict", "cause"],
    )


def causes(paper: Paper, *prefixes: str) -> pd.DataFrame:
    """For each of those rows that is no match: each experiment's result and the share of the gap closed."""
    experiments = paper.results.experiments
    missed = {row: shares(row, experiments) for row in _chosen(paper, prefixes) if row.missed}
    names = [name for name in experiments if any(name in closed for closed in missed.values())]

    def outcome(row: Row, name: str) -> str:
        if name not in missed[row]:
            return ""
        return f"{files.number(experiments[name][row.id], 4)} ({percent(missed[row][name])})"

    return pd.DataFrame(
        [(row.id, Cell(row), *(outcome(row, name) for name in names), not row.unexplained) for row in missed],
        columns=["id", "value", *names, "explained"],
    )


def claims(paper: Paper) -> pd.DataFrame:
    """Each finding that the paper states in words, its test, and how it fares."""
    return pd.DataFrame(
        [(c.exhibit, c.claim, c.holds_if, c.holds, c.evidence) for c in paper.claims.values()],
        columns=["place", "claim", "holds if", "holds", "evidence"],
    )


def errata(paper: Paper) -> pd.DataFrame:
    """Where the paper contradicts itself or a standard, and the reading we chose."""
    return pd.DataFrame(published.errata(paper.name))


def _flat(frame: pd.DataFrame) -> tuple[list[str], list[list[Any]]]:
    """Headings and lines of Python values. An index becomes columns, unless it only counts the lines."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    levels = (heading if isinstance(heading, tuple) else (heading,) for heading in frame.columns)
    headings = [" ".join(map(files.text, level)).strip() for level in levels]
    return headings, frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def csv(frame: pd.DataFrame) -> str:
    return files.to_csv(*_flat(frame))


def html(frame: pd.DataFrame) -> str:
    def cell(value: Any) -> str:
        if isinstance(value, Cell):
            return value.html()
        if isinstance(value, bool):
            value = "yes" if value else "no"
        if isinstance(value, (int, float)):
            return f'<td style="text-align:right">{files.number(value, 4)}</td>'
        return f'<td style="text-align:left">{escape(files.text(value))}</td>'

    headings, lines = _flat(frame)
    compared = any(isinstance(value, Cell) for line in lines for value in line)
    key = "<small>published → <b>reproduced</b>, and the deviation</small>" if compared else ""
    head = "".join(f'<th style="text-align:left">{escape(heading)}</th>' for heading in headings)
    body = "".join(f"<tr>{''.join(map(cell, line))}</tr>\n" for line in lines)
    return f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>{key}"


def show(*exhibits: object) -> None:
    """Display tables and figures in a notebook, tables with every line and their text in full."""
    from IPython.display import HTML, display

    for exhibit in exhibits:
        display(HTML(html(exhibit)) if isinstance(exhibit, pd.DataFrame) else exhibit)
