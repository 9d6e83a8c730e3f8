"""The table and picture of the best programs, beside the published cycles and the lower bounds."""

from statistics import median
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from reproduce.papers.results import Table
from reproduce.report import published
from reproduce.tools import style

COLUMNS = ["cipher", "variant", "machine", "direction", "interleave"]
COLUMNS += ["published", "reproduced", "best", "lower_bound", "bound_by", "code_bytes"]


def exhibits(lines: Table) -> dict[str, Any]:
    """`best`, the rest of what is known about each of its rows, and their picture."""
    table = pd.DataFrame(lines)
    table["published"] = table["id"].map({key: row.published for key, row in published.values().items()})
    table = table.round(2)
    details = ["id", "key_bits", *(c for c in table if c not in (*COLUMNS, "id", "key_bits"))]
    return {"best": table[COLUMNS], "best-details": table[details], "best.svg": _picture(table)}


def _picture(table: pd.DataFrame) -> Figure:
    fig, (left, right) = style.figure(9.5, 0.21 * len(table) + 1.3, 1, 2, sharey=True, width_ratios=(3, 1))
    places, bound = range(len(table)), table["lower_bound"]
    left.barh(places, table["best"] / bound - 1, 0.6, 1, color=style.tint(style.COLOURS[0]), label="our best")
    ours = table["reproduced"] / bound
    left.plot(ours, places, "o", ms=4, color=style.COLOURS[0], label="our reproduction")
    left.plot(table["published"] / bound, places, "|", ms=11, mew=2, color=style.ACCENT, label="published")
    names = [
        f"{row.machine} {row.variant if row.machine == 'sa1110' else row.cipher} {row.direction}"
        + (f", {row.key_bits}-bit key" if row.machine == "sa1110" else f", {row.interleave} at a time")
        for _, row in table.iterrows()
    ]
    left.set_yticks(places, names, fontsize=8)
    gap = median(table["best"] / bound - 1)
    left.set(xlabel=f"cycles over the lower bound (the median best is {gap:.1%} above it)", xlim=(1, None))
    left.set_ylim(len(table) - 0.5, -0.5)
    right.barh(places, table["code_bytes"] / table["reproduced_code_bytes"], 0.6, color=style.COLOURS[1])
    right.set_xlabel("size of the best code\nover the reproduction's")
    for ax in left, right:
        ax.grid(axis="x")
    fig.legend(loc="outside upper center", ncols=3)
    return fig
