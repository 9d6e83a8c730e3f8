"""Bassalee and Kaeli: the figures, the three levels side by side, the sequences and the inner loops."""

from itertools import pairwise
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from reproduce.papers.bassalee.runs import ALGORITHMS, LEVELS
from reproduce.report.comparison import Paper
from reproduce.report.evidence import Row
from reproduce.report.style import mark
from reproduce.tools import diagrams, style

from . import figures

AS_THEY_ARE = "cycles", "algorithm-level", "routines", "sequences", "sequences-in-loops", "loops"


def exhibits(paper: Paper) -> dict[str, Any]:
    """The paper's tables and figures, by key."""
    lines = paper.results.tables
    slots = {name: [tuple(line.values()) for line in lines[name]] for name in ("sequence 6", "sequence 5")}
    drawn = [figures.sub_bytes(), figures.shift_rows(), figures.mix_columns(), figures.des_function(False)]
    drawn += [figures.one_table(), figures.des_function(combined=True)]
    return {
        **{key: pd.DataFrame(lines[key]) for key in AS_THEY_ARE},
        **{f"figure{number}": figure for number, figure in enumerate(drawn, 1)},
        "table1.svg": _picture(paper),
        "ratios": _ratios(paper),
        "witness": _witness(paper),
        "energy-per-cycle": _energy_per_cycle(paper),
        "schedule": diagrams.schedule(slots, ["head", "slot 1", "slot 2"]),
    }


def _picture(paper: Paper) -> Figure:
    """Table 1 as bars."""
    fig, axes = style.figure(9, 3.2, columns=len(ALGORITHMS))
    for ax, (algorithm, name) in zip(axes, ALGORITHMS.items(), strict=True):
        unit = 1e6 if algorithm == "ecdsa" else 1e3
        for at, level in enumerate(LEVELS):
            row = paper[f"t1.{algorithm}.{level}"]
            heights = [(value or 0) / unit for value in (row.reproduced, row.second)]
            bars = ax.bar([at - 0.2, at + 0.2], heights, 0.4, color=style.COLOURS[:2])
            mark(ax, row, at, value=row.published / unit)
        ax.set(title=name, ylabel="million cycles" if algorithm == "ecdsa" else "thousand cycles")
        ax.set_xticks(range(len(LEVELS)), LEVELS.values())
    keys = [*bars, axes[0].lines[0]], ["first reading", "second reading", "published"]
    fig.legend(*keys, loc="outside lower center", ncols=3)
    return fig


def _quotients(top: Row, bottom: Row) -> dict[str, float]:
    sides = "published", "reproduced", "second"
    return {side: getattr(top, side) / getattr(bottom, side) for side in sides}


def _ratios(paper: Paper) -> pd.DataFrame:
    """Table 1's eight ratios between neighbouring levels."""
    frame = pd.DataFrame(
        {"algorithm": name, "ratio": f"{LEVELS[before]} / {LEVELS[after]}"}
        | _quotients(paper[f"t1.{a}.{before}"], paper[f"t1.{a}.{after}"])
        for a, name in ALGORITHMS.items()
        for before, after in pairwise(LEVELS)
    )
    frame.insert(4, "deviation, %", 100 * (frame["reproduced"] / frame["published"] - 1))
    frame["second deviation, %"] = 100 * (frame["second"] / frame["published"] - 1)
    return frame.round(2)


def _energy_per_cycle(paper: Paper) -> pd.DataFrame:
    """Table 2 over Table 1, which hardly depends on the workload."""
    return pd.DataFrame(
        {"algorithm": name, "level": title} | _quotients(paper[f"t2.{a}.{level}"], paper[f"t1.{a}.{level}"])
        for a, name in ALGORITHMS.items()
        for level, title in LEVELS.items()
    ).round()


def _witness(paper: Paper) -> pd.DataFrame:
    """GCC's cycles for plain C, beside the model's and, where Table 1 has the case, the paper's."""
    lines = []
    for line in paper.results.tables["witness"]:
        algorithm, level, model = line["algorithm"], line["level"], line["model"]
        in_table = algorithm != "ecdsa" and line["form"] != "textbook"
        name = "one field product" if algorithm == "ecdsa" else ALGORITHMS[algorithm]
        about = {"algorithm": name, "form": line["form"], "level": f"{LEVELS[level]} ({line['option']})"}
        about["published"] = paper[f"t1.{algorithm}.{level}"].published if in_table else ""
        about |= {"GCC": line["cycles"], "model without stalls": model or ""}
        lines.append(about | {"model / GCC": round(model / line["cycles"], 2) if model else ""})
    return pd.DataFrame(lines)
