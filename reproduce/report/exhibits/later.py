"""Do Burke's instructions help algorithms that were designed after them?

The conventions are those of his Figure 10 in `papers.burke`: 4 KB, CBC where there are modes, warm
caches, no key set-up, and one binary for each style, timed on every machine.
"""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import reproduce
from reproduce.compiler.program import Run
from reproduce.papers.burke.sessions import SESSION_BYTES, TABLE_2, checked
from reproduce.tools import style

CIPHERS = "chacha20", "sha256", "sm4", "camellia", "speck"
BASELINE = "rotates on 4w"
REFERENCE = "4w-base"  # the machine that the overview's colours compare with
TALLEST = 2.5  # ChaCha20's blocks are independent, so an unlimited machine runs them all at once
SETTINGS = ("original", "4w"), ("rotates", "4w"), *(("optimised", name) for name in TABLE_2)


def _extensions(run: Run) -> str:
    """The instructions that a plain Alpha lacks, with their shares of all that ran."""
    plain = {instruction.name for instruction in run.program.machine.target("original").instructions}
    new = {instruction.name for instruction in run.program.target.instructions} - plain
    counts = Counter[str]()
    for line, count in zip(run.program.code.lines, run.counts.tolist(), strict=True):
        if line.instruction.name in new:
            counts[line.instruction.name.partition(".")[0]] += count
    return ", ".join(f"{name} {n / run.instructions:.0%}" for name, n in counts.most_common())


def measure(*ciphers: Any) -> pd.DataFrame:
    """For each cipher: cycles per byte in each setting, two speed-ups, and the extensions that it uses."""
    lines = []
    for cipher in ciphers:
        trace, machine = cipher.trace(mode="cbc" if cipher.modes else None), reproduce.machine("4w")
        programs = {name: machine.compile(trace, style=name) for name in machine.styles}
        runs = {f"{s} on {m}": checked(programs[s].timed_on(reproduce.machine(m))) for s, m in SETTINGS}
        best = runs["optimised on 4w"]
        lines.append(
            {"cipher": cipher.name}
            | {setting: run.cycles / SESSION_BYTES for setting, run in runs.items()}
            | {f"speed-up over {s}": runs[f"{s} on 4w"].cycles / best.cycles for s in ("original", "rotates")}
            | {"extensions used": _extensions(best)}
        )
    return pd.DataFrame(lines)


def picture(table: pd.DataFrame) -> Figure:
    """Speeds against the code with rotates, as in Burke's Figure 10."""
    fig, ax = style.figure(8, 3.2)
    settings = [f"{s} on {m}" for s, m in SETTINGS if f"{s} on {m}" != BASELINE]
    for j, setting in enumerate(settings):
        places = np.arange(len(table)) + (j - (len(settings) - 1) / 2) * 0.17
        speeds = table[BASELINE] / table[setting]
        bars = ax.bar(places, speeds.clip(upper=TALLEST), 0.17, label=setting)
        labels = [f"{speed:.2f}" if speed <= TALLEST else f"↑ {speed:.0f}" for speed in speeds]
        ax.bar_label(bars, labels, fontsize=6.5, padding=1)
    ax.axhline(1, color=style.INK, linewidth=0.8, zorder=0)
    ax.set_xticks(range(len(table)), table["cipher"])
    ax.set(ylabel=f"speed, where {BASELINE} is 1", title="Later algorithms on Burke's machines")
    fig.legend(loc="outside lower center", ncols=len(settings))
    return fig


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


def exhibits() -> dict[str, Any]:
    """The five later algorithms, as a table and a figure."""
    table = measure(*map(reproduce.cipher, CIPHERS))
    return {"later": table, "later.svg": picture(table)}
