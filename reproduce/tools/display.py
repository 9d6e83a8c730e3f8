"""Paragraphs and tables as text or HTML, and how traces, programs and runs show in Jupyter.

`import reproduce` loads this module, so whatever draws is imported when something is shown.
"""

import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from reproduce.compiler import Program, Run
from reproduce.compiler.select.nearest import nearest_line
from reproduce.compiler.select.own_instructions import applications
from reproduce.shown import as_html
from reproduce.tracing import Trace
from reproduce.tracing.routine import stretches

WIDTH = 100


class Share(float):
    """A fraction, shown as a percentage and a bar."""


class Table(NamedTuple):
    """A small table, which can be printed or shown as HTML."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]


def _shares(title: str, columns: tuple[str, str], counts: Mapping[str, int]) -> Table:
    rows = [(name, n, Share(n / sum(counts.values()))) for name, n in Counter(counts).most_common()]
    return Table(title, (*columns, "share"), rows)


def spent(routines: Mapping[str, int], causes: Mapping[str, int], units: Sequence[Any] = ()) -> list[Table]:
    """A run's cycles by routine, if it has several, and by cause; and the use of any units."""
    tables = [_shares("Cycles by routine", ("routine", "cycles"), routines)] if len(routines) > 1 else []
    tables.append(_shares("Cycles by cause", ("cause", "cycles"), causes))
    busy = [(u["unit"], u["count"], Share(u["busy"])) for u in units if u["busy"]]
    return [*tables, Table("Use of units", ("unit", "count", "busy"), busy)] if units else tables


def _cell(value: Any) -> str:
    if isinstance(value, Share):
        return f"{value:.1%}"
    return f"{value:,.2f}" if isinstance(value, float) else f"{value:,}" if type(value) is int else str(value)


def _numeric(table: Table) -> list[bool]:
    return [all(isinstance(row[j], int | float) for row in table.rows) for j in range(len(table.columns))]


def text(*parts: str | Table) -> str:
    """Paragraphs, and tables in aligned columns."""
    blocks = []
    for part in parts:
        if isinstance(part, str):
            blocks.append(textwrap.fill(part, WIDTH))
            continue
        rows = [part.columns, *([_cell(value) for value in row] for row in part.rows)]
        widths = [max(map(len, column)) for column in zip(*rows)]
        formats = [f"{'>' if right else '<'}{width}" for right, width in zip(_numeric(part), widths)]
        lines = ["  " + "  ".join(map(format, row, formats)).rstrip() for row in rows]
        blocks.append("\n".join([part.title, *lines]))
    return "\n\n".join(blocks)


def _html_table(table: Table) -> str:
    sides = ["right" if right else "left" for right in _numeric(table)]

    def cell(tag: str, value: Any, side: str) -> str:
        style = f"text-align:{side}"
        if isinstance(value, Share):
            style += f";min-width:9em;background:linear-gradient(90deg,#0072b255 {value:.1%},#0000 0)"
        return f'<{tag} style="{style}">{escape(_cell(value))}</{tag}>'

    rows = [("th", table.columns), *(("td", row) for row in table.rows)]
    lines = (f"<tr>{''.join(cell(tag, *pair) for pair in zip(row, sides))}</tr>\n" for tag, row in rows)
    return (
        '<div style="display:inline-block;vertical-align:top;max-width:100%;margin:0 2em 1em 0">'
        f"<b>{escape(table.title)}</b><table>\n{''.join(lines)}</table></div>"
    )


def as_text(markup: str) -> str:
    """HTML in which Jupyter does not take dollar signs for mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{markup}</div>'


def html(headline: Any, *parts: Any) -> str:
    """A headline, and then paragraphs, tables and matplotlib figures."""
    out = [f"<p><big><b>{escape(headline)}</b></big></p>"]
    for part in parts:
        if isinstance(part, str):
            out.append(f"<p>{escape(part)}</p>")
        elif isinstance(part, Table):
            out.append(_html_table(part))
        else:
            out.append(part._repr_html_())
    return as_text("\n".join(out))


@as_html.register
def _trace(trace: Trace) -> str:
    from reproduce.tools import pictures

    counts = Counter[str]()
    for runs, ops in stretches(trace.routines[trace.main].body):
        counts.update([op.name for op in ops] * runs)
    headline = f"Trace of {trace.name}: {counts.total():,} operations a block"
    return html(headline, _shares("Operations", ("operation", "count"), counts), pictures.dataflow(trace))


@as_html.register
def _program(program: Program) -> str:
    from reproduce.tools import pictures

    figures = [
        ("instructions", program.instructions),
        ("critical path", program.critical_path),
        ("ILP", program.ilp),
        (f"lower bound ({program.bound_by})", program.lower_bound),
        ("list schedule", program.list_cycles),
    ]
    own = [
        f"Your instruction {instruction.name} makes {len(lines):,} of the code's lines."
        if lines
        else f"Your instruction {instruction.name} never applied. {nearest_line(program, instruction)}"
        for instruction, lines in applications(program)
    ]
    headline = f"{program.trace.name} for {program.machine.name}: {program.code_bytes:,} bytes of code"
    return html(headline, *own, Table("One block", ("figure", "value"), figures), pictures.schedule(program))


@as_html.register
def _run(run: Run) -> str:
    names = f"{run.program.trace.name} on {run.program.machine.name}"
    headline = f"{names}: {run.cycles:,} cycles, {run.instructions:,} instructions"
    return html(headline, *spent(run.by_routine, run.causes))
