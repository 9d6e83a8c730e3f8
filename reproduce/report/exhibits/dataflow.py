"""The table and picture of one block of every cipher on every machine."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from reproduce.ciphers import CIPHERS
from reproduce.models import MACHINES
from reproduce.papers.results import Table
from reproduce.papers.studies.dataflow import COLUMNS
from reproduce.tools import style


def exhibits(lines: Table) -> dict[str, Any]:
    """The table and its figure. Of two lines for one cipher and machine, the later stands."""
    latest = {(line["cipher"], line["machine"]): line for line in lines}
    ordered = [latest[c, m] for c in CIPHERS for m in MACHINES if (c, m) in latest]
    table = pd.DataFrame(ordered, columns=list(COLUMNS)).astype(dict.fromkeys(COLUMNS[2:], float))
    table = table.astype({column: int for column in COLUMNS[2:] if column != "ilp"}).round({"ilp": 3})
    return {"dataflow": table, "dataflow.svg": _picture(table)}


def _picture(table: pd.DataFrame) -> Figure:
    ciphers = list(table["cipher"].unique())
    machines = [name for name in MACHINES if name in set(table["machine"])]
    across = min(len(machines), 5) or 1
    down = -(-len(machines) // across) or 1
    size = max(2.2 * across + 1, 7), down * (0.19 * len(ciphers) + 0.6) + 0.7
    fig, axes = style.figure(*size, down, across, sharex=True, sharey=True, squeeze=False)
    marks = {
        "critical_path": ("critical path", "|", 9, style.ACCENT),
        "lower_bound": ("lower bound", ">", 4, style.COLOURS[1]),
        "list_cycles": ("list schedule", "x", 5, style.COLOURS[2]),
        "cycles": ("executed", "o", 3, style.COLOURS[0]),
    }
    for ax, machine in zip(axes.flat, machines):
        own = table[table["machine"] == machine]
        places = [ciphers.index(name) for name in own["cipher"]]
        ax.hlines(places, own["critical_path"], own["cycles"], color=style.FAINT)
        for column, (label, marker, points, colour) in marks.items():
            ax.plot(own[column], places, marker, markersize=points, color=colour, label=label)
        beside = {"transform": ax.get_yaxis_transform(), "va": "center", "fontsize": 7, "color": "#666666"}
        for place, ilp in zip(places, own["ilp"]):
            ax.text(1.01, place, f"{ilp:.1f}", **beside)
        ax.text(1.01, -1, "ILP", **beside)
        ax.set(title=machine, xscale="log", ylim=(len(ciphers) - 0.5, -0.5))
        ax.set_yticks(range(len(ciphers)), ciphers)
        ax.xaxis.set(major_formatter="{x:g}", major_locator=LogLocator(), minor_formatter=NullFormatter())
        ax.grid(axis="x")
    for ax in axes.flat[len(machines) :]:
        ax.set_visible(False)
    for ax in axes.flat[max(len(machines) - across, 0) : len(machines)]:
        ax.set_xlabel("cycles for one block")
        ax.tick_params(labelbottom=True)
    fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=len(marks))
    return fig
