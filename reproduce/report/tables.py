"""Tables that every paper needs, and their two forms: CSV for `data/`, HTML for notebooks."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from reproduce.papers.results import full_id
from reproduce.report import published
from reproduce.report.comparison import Paper
from reproduce.report.evidence import Row
from reproduce.tools import files
from reproduce.tools.display import as_text
from reproduce.tools.style import VERDICT_COLOURS, image, svg, tint

KEY = "published → <b>first reading</b> (deviation); below it the <i>second reading</i>, where that differs"


class Anchor(str):
    """The id of a row or a claim, which shows as a link to its place in its paper's notebook."""

    def html(self) -> str:
        name, paper = escape(self), escape(self.partition(".")[0])
        return f'<td id="{name}" style="text-align:left"><a href="{paper}.ipynb#{name}">{name}</a></td>'


def _ours(row: Row) -> str:
    """Our value, with its deviation."""
    remark = f"{row.deviation:+z.1f}%" if row.published or not row.deviation else "not 0"
    if row.relation in ("<=", ">=") and not row.deviation:
        remark = "holds"
    value = files.number(row.compared(row.reproduced or 0), 4)
    return f"{value} ({remark}{', fitted' * bool(row.fitted)})"


@dataclass(frozen=True)
class Cell:
    """A published value and ours under both readings, in one place of a table."""

    row: Row

    def _theirs(self) -> str:
        row = self.row
        return row.relation.removeprefix("=") + files.number(row.compared(row.published))

    def __str__(self) -> str:
        row = self.row
        if row.reproduced is None:
            return f"{self._theirs()} (quoted)"
        second = f", second reading {_ours(row.under_second)}" if row.second != row.reproduced else ""
        return f"{self._theirs()} -> {_ours(row)}{second}"

    def html(self) -> str:
        def line(row: Row, text: str) -> str:
            return f'<div style="background:{tint(VERDICT_COLOURS[row.verdict], 0.2)}">{_grouped(text)}</div>'

        row, theirs = self.row, self._theirs().replace("<=", "≤ ").replace(">=", "≥ ")
        ours = "(quoted)" if row.reproduced is None else f"→ <b>{_ours(row)}</b>"
        lines = line(row, f"{theirs} {ours}")
        if row.second != row.reproduced:
            lines += line(row.under_second, f"<i>{_ours(row.under_second)}</i>")
        title = escape(f"{row.id}: {row.cause or row.verdict}")
        return f'<td style="color:#222;text-align:right;white-space:nowrap" title="{title}">{lines}</td>'


def grid(paper: Paper, layout: Iterable[Mapping[str, object]]) -> pd.DataFrame:
    """A table in the paper's own layout, from one {heading: entry} a line.

    An entry that is a whole row id becomes a `Cell`; any other entry stays as it is.
    """

    def cell(entry: object) -> object:
        return Cell(paper[entry]) if isinstance(entry, str) and entry.startswith(f"{paper.name}.") else entry

    return pd.DataFrame([{heading: cell(entry) for heading, entry in line.items()} for line in layout])


def _chosen(paper: Paper, prefixes: tuple[str, ...]) -> list[Row]:
    starts = tuple(full_id(paper.name, prefix) for prefix in prefixes or ("",))
    for start in starts:
        if not any(key.startswith(start) for key in paper.rows):
            raise ValueError(f"no row's id begins with {start!r}")
    return [row for row in paper.rows.values() if row.id.startswith(starts)]


def _listed(chosen: Iterable[Row]) -> pd.DataFrame:
    lines = [(Anchor(r.id), r.unit.replace("percent change", "ratio"), Cell(r), r.cause) for r in chosen]
    return pd.DataFrame(lines, columns=["id", "unit", "value", "cause"])


def rows(paper: Paper, *prefixes: str) -> pd.DataFrame:
    """The rows whose ids begin with one of the prefixes (by default all), one a line, with their causes."""
    return _listed(_chosen(paper, prefixes))


def worse(paper: Paper) -> pd.DataFrame:
    """The predictions that the second reading takes further from the published value."""
    return _listed(r for r in paper.rows.values() if r.role == "predict" and r.worse).drop(columns="cause")


def choices(paper: Paper) -> pd.DataFrame:
    """The second reading: each choice, and the evidence for it."""
    lines = [(choice.name, choice.change, choice.evidence) for choice in paper.results.steps]
    return pd.DataFrame(lines, columns=["choice", "what changes", "evidence"])


def contributions(paper: Paper, *prefixes: str) -> pd.DataFrame:
    """For each prediction that moves: its value after each choice in turn. A blank is no change."""
    moved = [row for row in _chosen(paper, prefixes) if row.role == "predict" and paper.moves[row.id]]
    table = _listed(moved).drop(columns="unit")
    for choice in paper.results.steps:
        after = [replace(row, reproduced=paper.moves[row.id].get(choice), fitted="") for row in moved]
        if any(row.reproduced is not None for row in after):
            column = ["" if row.reproduced is None else _ours(row) for row in after]
            table.insert(len(table.columns) - 1, f"after {choice.name}", column)
    return table


def sensitivities(paper: Paper) -> pd.DataFrame:
    """Each prediction that a sensitivity moves from its value under the first reading."""
    lines = [
        (name, key, Cell(replace(row, second=row.reproduced)), _ours(replace(row, reproduced=value)))
        for name, after in paper.results.experiments.items()
        for key, value in after.items()
        if (row := paper[key]).role == "predict" and value != paper.results.values[key]
    ]
    return pd.DataFrame(lines, columns=["sensitivity", "id", "first reading", "with the change"])


def claims(paper: Paper) -> pd.DataFrame:
    """Each finding that the paper states in words, its test, and how it fares under each reading."""
    outcome = {True: "Holds. ", False: "Does not hold. ", None: ""}
    lines = []
    for c in paper.claims.values():
        first, second = outcome[c.holds] + c.evidence, outcome[c.holds_second] + c.evidence_second
        second = "The same." if second == first else second
        lines.append((Anchor(c.id), c.exhibit, c.claim, c.holds_if, c.verdict, first, second))
    headings = ["id", "place", "claim", "test", "verdict", "first reading", "second reading"]
    return pd.DataFrame(lines, columns=headings)


def errata(paper: Paper) -> pd.DataFrame:
    """Where the paper contradicts itself or a standard, and the reading we chose."""
    return pd.DataFrame(published.errata(paper.name))


def common(paper: Paper) -> dict[str, pd.DataFrame]:
    """The tables that need no code of the paper's own, by key."""
    printed = {key: grid(paper, layout) for key, layout in published.layouts(paper.name).items()}
    return printed | {table.__name__: table(paper) for table in (choices, contributions, errata)}


def _flat(frame: pd.DataFrame) -> tuple[list[str], list[list[Any]]]:
    """Headings and lines of Python values. An index becomes columns, unless it only counts the lines."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    levels = (heading if isinstance(heading, tuple) else (heading,) for heading in frame.columns)
    headings = [" ".join(map(files.text, level)).strip() for level in levels]
    return headings, frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def as_file(key: str, exhibit: pd.DataFrame | Figure) -> tuple[str, str]:
    """An exhibit's path and text. A figure's key may end in .svg, so as to share its name with a table."""
    if isinstance(exhibit, Figure):
        return f"figures/{key.removesuffix('.svg')}.svg", svg(exhibit)
    return f"data/{key}.csv", files.to_csv(*_flat(exhibit))


def _grouped(text: str) -> str:
    """The text with commas between the thousands of each number that has five digits or more."""
    return re.sub(r"(?<![\d.])\d{5,}", lambda digits: f"{int(digits[0]):,}", text)


def html(frame: pd.DataFrame) -> str:
    """A table with every line, and its text in full."""

    def cell(value: Any) -> str:
        if isinstance(value, Cell | Anchor):
            return value.html()
        if isinstance(value, int | float) and not isinstance(value, bool):
            return f'<td style="text-align:right">{_grouped(files.number(value, 4))}</td>'
        text = ("no", "yes")[value] if isinstance(value, bool) else files.text(value)
        text = _grouped(text) if re.match(r"\d+ [(→]", text) else text  # a figure, and not a name like 21264
        return f'<td style="text-align:left">{escape(text)}</td>'

    headings, lines = _flat(frame)
    compared = any(isinstance(value, Cell) for line in lines for value in line)
    key = f"<small>{KEY}</small>" if compared else ""
    head = "".join(f'<th style="text-align:left">{escape(heading)}</th>' for heading in headings)
    body = "".join(f"<tr>{''.join(map(cell, line))}</tr>\n" for line in lines)
    return as_text(f"<table>\n<thead><tr>{head}</tr></thead>\n<tbody>\n{body}</tbody>\n</table>{key}")


def show(*exhibits: object, caption: str = "") -> None:
    """Display tables, figures and listings in a notebook under one caption, tables in full."""
    from IPython.display import HTML, display

    if caption:  # a heading, so that it can be linked to, and stands in the table of contents
        anchor = escape(caption.replace(" ", "-"))
        display(HTML(as_text(f'<h4 id="{anchor}">{escape(caption)}</h4>')))
    for exhibit in exhibits:
        match exhibit:
            case pd.DataFrame():
                exhibit = HTML(html(exhibit))
            case Figure():
                exhibit = HTML(image(exhibit, caption))
            case str():
                exhibit = HTML(as_text(f"<pre>{escape(exhibit)}</pre>"))
        display(exhibit)
