"""The pictures of the later algorithms on Burke's machines, and of every algorithm on every machine."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from reproduce.papers.results import Table
from reproduce.papers.studies.later import BARS
from reproduce.tools import style

BASELINE = "rotates on 4w"
REFERENCE = "4w-base"  # the machine that the overview's colours compare with
LONGEST = 2.5  # where blocks are independent, an unlimited machine runs them all at once


def picture(table: pd.DataFrame) -> Figure:
    """Speeds against the code with rotates, as in Burke's Figure 10."""
    fig, ax = style.figure(8, 0.62 * len(table) + 1)
    shown = [f"{s} on {m}" for s, m in BARS if f"{s} on {m}" != BASELINE]
    for j, bar in enumerate(shown):
        places = np.arange(len(table)) + (j - (len(shown) - 1) / 2) * 0.17
        speeds = table[BASELINE] / table[bar]
        bars = ax.barh(places, speeds.clip(upper=LONGEST), 0.17, label=bar)
        labels = [f"{speed:.2f}" if speed <= LONGEST else f"→ {speed:.1f}" for speed in speeds]
        ax.bar_label(bars, labels, fontsize=7, padding=2)
    ax.axvline(1, color=style.INK, linewidth=0.8, zorder=0)
    ax.set_yticks(range(len(table)), table["cipher"])
    ax.set(xlabel=f"speed, where {BASELINE} is 1", title="Later algorithms on Burke's machines")
    ax.set(xlim=(0, 1.08 * LONGEST), ylim=(len(table) - 0.5, -0.5))
    fig.legend(loc="outside lower center", ncols=3)
    return fig


@style.styled()
def overview(dataflow: pd.DataFrame) -> Figure:
    """The dataflow study's table as one chart: cycles for a block, coloured against one machine's."""
    cycles = dataflow.pivot(index="cipher", columns="machine", values="cycles")
    cycles = cycles.loc[dataflow["cipher"].unique(), dataflow["machine"].unique()]
    fig, ax = style.figure(8, 0.28 * len(cycles) + 1)
    ratios = np.log2(cycles.div(cycles[REFERENCE], axis="index").to_numpy(float))
    mesh = ax.pcolormesh(ratios, cmap="PuOr_r", vmin=-3, vmax=3, edgecolor="white")
    for (row, column), value in np.ndenumerate(cycles.to_numpy()):
        colour = "white" if abs(ratios[row, column]) > 1.9 else style.INK
        ax.text(column + 0.5, row + 0.5, f"{value:,}", ha="center", va="center", fontsize=8, color=colour)
    ax.set_xticks(np.arange(len(cycles.columns)) + 0.5, cycles.columns)
    ax.set_yticks(np.arange(len(cycles)) + 0.5, cycles.index)
    ax.set(title="Cycles for one block, call included", ylim=(len(cycles), 0))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    bar = fig.colorbar(mesh, label=f"cycles, where {REFERENCE} is 1", extend="both", shrink=0.7)
    bar.set_ticks(range(-3, 4), labels=["1/8", "1/4", "1/2", "1", "2", "4", "8"])
    return fig


def exhibits(lines: Table) -> dict[str, Any]:
    """The later algorithms, as a table and a figure."""
    table = pd.DataFrame(lines)
    return {"later": table, "later.svg": picture(table)}
