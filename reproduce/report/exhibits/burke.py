"""Burke et al.: Tables 1 and 2, Figures 1 to 10, and the tables that explain them."""

import inspect
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import reproduce
from reproduce.ciphers import twofish
from reproduce.papers.burke.mix import CATEGORIES
from reproduce.papers.burke.sessions import BOTTLENECKS, CIPHERS, TABLE_2
from reproduce.papers.burke.timings import FIGURE_4, FIGURE_5, SESSIONS
from reproduce.papers.burke.variants import twofish_encrypt
from reproduce.report import published, tables
from reproduce.report.comparison import Paper
from reproduce.report.style import mark
from reproduce.simulator.timing.out_of_order import UNLIMITED
from reproduce.tools import diagrams, style

WIDE_MULTIPLIERS = "1", "1", "1", "2", "unlimited"  # as printed, for `4w-base` and Table 2's machines
BARS = "Orig/4W", *(f"Opt/{name.upper()}" for name in TABLE_2)
QUOTED_SESSION = 1 << 15
WITHIN = 10  # percent: how near the paper's model came to a real 21264, but for MARS and Twofish


def exhibits(paper: Paper) -> dict[str, Any]:
    shown: dict[str, Any] = {name: pd.DataFrame(table) for name, table in paper.results.tables.items()}
    shown["figure8"] = pd.DataFrame(published.notes("burke-figure8")).merge(shown["figure8"])
    shown["figure8"].loc[len(shown["figure8"])] = "ROL, ROR", "rotate 64 bits", "", None, "none"
    listing = "\n".join(inspect.getsource(step) for step in (twofish.g, twofish.F, twofish_encrypt))
    return shown | {
        "table1": shown["table1"].merge(pd.DataFrame(published.notes("burke-table1"))),
        "table2": _machines(),
        "figure1": _diagram("figure1"),
        "figure2": _figure2(paper, shown["figure6"]),
        "figure3": pd.DataFrame({"source": listing.splitlines()}),
        "figure4.svg": _both(_figure4, paper, shown["figure4"], "Figure 4. Encryption speed"),
        "headroom": _both(_headroom, paper, shown["figure4"], "How much faster DF is than 4W"),
        "real-21264": _hardware(paper, shown["figure4"]),
        "figure5.svg": _both(_figure5, paper, shown["figure5"], "Figure 5. DF with one bottleneck put back"),
        "figure6.svg": _both(_figure6, paper, shown["figure6"], "Figure 6. Key set-up on 4W"),
        "figure7.svg": _both(_figure7, paper, shown["figure7"], "Figure 7. What the instructions serve"),
        "figure9": _diagram("figure9"),
        "figure10.svg": _both(_figure10, paper, shown["figure10"], "Figure 10. What the extensions give"),
        "sensitivities": tables.sensitivities(paper),
    }


def _machines() -> pd.DataFrame:
    def cell(name: str, line: dict[str, str]) -> str:
        parameters = reproduce.machine(name).parameters
        if not parameters[line["needs"] or line["parameter"]]:
            return "none"
        return "unlimited" if (value := parameters[line["parameter"]]) == UNLIMITED else str(value)

    names = "4w-base", *TABLE_2
    lines = [(line["title"], *(cell(n, line) for n in names)) for line in published.notes("burke-table2")]
    lines.append(("64-bit multipliers of 7 cycles (quoted: no kernel uses them)", *WIDE_MULTIPLIERS))
    return pd.DataFrame(lines, columns=["parameter", *names])


def _over_21264(paper: Paper, name: str) -> tuple[float, float]:
    """The least and the most that the paper's model ran over a real 21264, as ratios."""
    if row := paper.rows.get(f"burke.f4.{name}.model-over-21264"):
        return (row.compared(row.published),) * 2
    return 1 - WITHIN / 100, 1 + WITHIN / 100


def _hardware(paper: Paper, rates: pd.DataFrame) -> pd.DataFrame:
    def line(name: str, ours: float) -> dict[str, object]:
        ratios = dict.fromkeys(_over_21264(paper, name))
        real = [f"{ours / ratio:.1f}" for ratio in reversed(ratios)]
        return {
            "cipher": CIPHERS[name],
            "the paper's model over a real 21264, percent": " to ".join(f"{r - 1:+.0%}" for r in ratios),
            "our 4W, bytes/1000 cycles": ours,
            "a 21264, if that ratio held for our code": " to ".join(real),
        }

    return pd.DataFrame(map(line, CIPHERS, rates[rates["reading"] == "first"]["4W"]))


def _diagram(key: str) -> Figure:
    """One of the block diagrams in `burke.toml`."""
    drawing = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))[key]
    shapes = {name: diagrams.Box(*box) for name, box in drawing["boxes"].items()}
    return diagrams.boxes(shapes, drawing["arrows"], drawing["title"])


def _bars(ax: Axes, frame: pd.DataFrame, columns: Sequence[str]) -> dict[tuple[str, str], float]:
    """A group of bars for each line. Gives the place of each (line, column)."""
    width, places = 0.84 / len(columns), dict[tuple[str, str], float]()
    for j, column in enumerate(columns):
        at = [group + (j - (len(columns) - 1) / 2) * width for group in range(len(frame))]
        ax.bar(at, frame[column], width, label=column if len(columns) > 1 else None)
        places |= {(str(name), column): x for name, x in zip(frame.index, at, strict=True)}
    ax.set_xticks(range(len(frame)), frame.index)
    ax.grid(axis="y")
    return places


def _session_axis(ax: Axes) -> None:
    ax.set_xscale("log", base=2)
    ax.set_xticks(SESSIONS, [f"{n >> 10}K" if n >> 10 else str(n) for n in SESSIONS])
    ax.set(xlabel="bytes in the session", ylim=(0, 100))
    ax.grid(axis="y")


def _figure2(paper: Paper, sessions: pd.DataFrame) -> Figure:
    """The three shares of a server's time, in the two extreme cases that the one known point allows."""
    fig, axes = style.figure(8, 3.4, columns=2, sharey=True)
    row = paper["f2.private-key-share.32k"]
    own = sessions[(sessions["cipher"] == "3DES") & (sessions["reading"] == "first")]
    sizes = np.union1d(own["bytes"], [QUOTED_SESSION])
    symmetric = np.interp(sizes, own["bytes"], own["cycles"])
    rest = symmetric[sizes == QUOTED_SESSION] * (100 / row.published - 1)
    cases = {
        "If the rest is all the key exchange": (rest * np.ones(len(sizes)), 0 * sizes),
        "If the rest all grows with the session": (0 * sizes, rest * sizes / QUOTED_SESSION),
    }
    for ax, (title, others) in zip(axes, cases.items(), strict=True):
        shares = 100 * np.array([symmetric, *others]) / sum(others, symmetric)
        labels = "symmetric cipher (our 3DES)", "public-key cipher", "server and operating system"
        ax.stackplot(sizes, shares, labels=labels, colors=[style.tint(c, 0.6) for c in style.COLOURS])
        mark(ax, row, at=QUOTED_SESSION)
        _session_axis(ax)
        ax.tick_params(labelsize=6.5)
        ax.set_title(title)
    axes[0].set_ylabel("percent of a server's time")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return fig


def _both(draw: Callable[..., None], paper: Paper, table: pd.DataFrame, title: str) -> Figure:
    """A figure with a panel for each reading."""
    fig, axes = style.figure(9, 6, rows=2, sharey=True)
    for ax, (reading, own) in zip(axes, table.groupby("reading"), strict=True):
        draw(ax, paper, own.drop(columns="reading").set_index("cipher"))
        ax.set_title(f"{title}: {reading} reading")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside right center")
    return fig


def _figure4(ax: Axes, paper: Paper, rates: pd.DataFrame) -> None:
    ratios = np.array([_over_21264(paper, name) for name in CIPHERS])
    slowest, fastest = rates["4W"] / ratios[:, 1], rates["4W"] / ratios[:, 0]
    real = "a 21264, by the text's\nratios to 4W"
    places = _bars(ax, rates.assign(**{real: (slowest + fastest) / 2}), ("1 CPI", real, "4W", "DF"))
    ax.vlines([places[title, real] for title in rates.index], slowest, fastest, color=style.INK)
    for name in FIGURE_4:
        mark(ax, paper[f"f4.{name}.4w"], at=places[CIPHERS[name], "4W"])
    ax.set(yscale="log", ylim=(1, 1000), ylabel="bytes in 1000 cycles")
    ax.yaxis.set_major_formatter("{x:g}")


def _headroom(ax: Axes, paper: Paper, rates: pd.DataFrame) -> None:
    places = _bars(ax, (rates["DF"] / rates["4W"]).to_frame("DF"), ["DF"])
    for name, title in CIPHERS.items():
        if row := paper.rows.get(f"burke.f4.{name}.df-headroom"):
            mark(ax, row, at=places[title, "DF"])
    ax.set(yscale="log", ylim=(1, 5), ylabel="speed relative to 4W")
    ax.set_yticks([1, 1.1, 1.3, 1.5, 2, 3, 5], ["1", "1.1", "1.3", "1.5", "2", "3", "5"])
    ax.minorticks_off()


def _figure5(ax: Axes, paper: Paper, speeds: pd.DataFrame) -> None:
    _bars(ax, speeds.loc[[CIPHERS[name] for name in FIGURE_5]], (*BOTTLENECKS, "All"))
    ax.set_ylabel("speed relative to DF")


def _figure6(ax: Axes, paper: Paper, sessions: pd.DataFrame) -> None:
    for (title, own), marker in zip(sessions.groupby("cipher"), "os^vDxP*", strict=True):
        ax.plot(own["bytes"], own["percent"], marker=marker, markersize=4, label=title)
    ax.axhline(10, color=style.INK, linestyle="--", linewidth=1, label="the text's 10%")
    _session_axis(ax)
    ax.set_ylabel("percent of the session's cycles")


def _figure7(ax: Axes, paper: Paper, mix: pd.DataFrame) -> None:
    for j, category in enumerate(CATEGORIES):
        ax.bar(mix.index, mix[category], 0.7, bottom=mix[CATEGORIES[:j]].sum(axis=1), label=category)
    ax.set(ylim=(0, 100), ylabel="percent of instructions")


def _figure10(ax: Axes, paper: Paper, speeds: pd.DataFrame) -> None:
    places = _bars(ax, pd.concat([speeds, speeds.mean().to_frame("Mean").T]), BARS)
    for name, title in (CIPHERS | {"mean": "Mean"}).items():
        if row := paper.rows.get(f"burke.f10.{name}.speedup"):
            mark(ax, row, at=places[title, "Opt/4W"])
        if row := paper.rows.get(f"burke.f10.{name}.no-rotate-slowdown"):
            mark(ax, row, at=places[title, "Orig/4W"], value=1 / row.compared(row.published))
    ax.axhline(1, color=style.INK, linewidth=0.8)
    ax.set_ylabel("speed over the code with rotates")
