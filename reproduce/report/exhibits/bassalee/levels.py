"""The three levels side by side: cycles, energy, and the ratios between them."""

from collections.abc import Mapping
from itertools import pairwise
from statistics import geometric_mean, median

import pandas as pd
from matplotlib.figure import Figure

from reproduce.papers.bassalee.experiments import READINGS
from reproduce.papers.bassalee.rows import ENERGY_SCALE, level_ratios
from reproduce.papers.bassalee.runs import ALGORITHMS, LEVELS
from reproduce.report import tables
from reproduce.report.comparison import Paper
from reproduce.report.style import mark
from reproduce.tools import style

CELLS = [(algorithm, level) for algorithm in ALGORITHMS for level in LEVELS]
STEPS = {after: f"{LEVELS[before]} / {LEVELS[after]}" for before, after in pairwise(LEVELS)}


def _named(algorithm: str, level: str) -> dict[str, object]:
    return {"algorithm": ALGORITHMS[algorithm], "level": LEVELS[level]}


def table(paper: Paper, which: str) -> pd.DataFrame:
    """Table 1 (`t1`) or 2 (`t2`)."""
    layout = (
        {
            "Cipher": name,
            **{title: f"bassalee.{which}.{algorithm}.{level}" for level, title in LEVELS.items()},
        }
        for algorithm, name in ALGORITHMS.items()
    )
    return tables.grid(paper, layout)


def picture(paper: Paper) -> Figure:
    """Table 1 as bars."""
    fig, axes = style.figure(9, 3, columns=len(ALGORITHMS))
    for ax, (algorithm, name) in zip(axes, ALGORITHMS.items(), strict=True):
        rows = [paper[f"t1.{algorithm}.{level}"] for level in LEVELS]
        unit = 1e6 if algorithm == "ecdsa" else 1e3
        heights = [paper.results.values[row.id] / unit for row in rows]
        ax.bar(list(LEVELS.values()), heights, color=style.COLOURS[0], label="reproduced")
        for at, row in enumerate(rows):
            mark(ax, row, at, value=row.published / unit)
        ax.set(title=name, ylabel="million cycles" if algorithm == "ecdsa" else "thousand cycles")
    axes[0].legend()
    return fig


def _published(paper: Paper) -> dict[tuple[str, str], float]:
    return level_ratios({key: row.published for key, row in paper.rows.items()})


def _deviations(paper: Paper, changed: Mapping[str, float]) -> dict[tuple[str, str], float]:
    ours = level_ratios({**paper.results.values, **changed})
    return {step: 100 * (ours[step] / ratio - 1) for step, ratio in _published(paper).items()}


def ratios(paper: Paper) -> pd.DataFrame:
    """Table 1's eight ratios between neighbouring levels."""
    ours, published = level_ratios(paper.results.values), _published(paper)
    return pd.DataFrame(
        [
            (ALGORITHMS[s[0]], STEPS[s[1]], published[s], ours[s], d)
            for s, d in _deviations(paper, {}).items()
        ],
        columns=["algorithm", "ratio", "published", "reproduced", "deviation, %"],
    ).round(2)


def ratio_experiments(paper: Paper) -> pd.DataFrame:
    """The deviation of each of those ratios, in percent, under each experiment that reaches Table 1."""
    lines = []
    for name, changed in {"none": {}, **paper.results.experiments}.items():
        if not changed or any(key.startswith("bassalee.t1.") for key in changed):
            found = _deviations(paper, changed)
            each = {f"{ALGORITHMS[a]} {STEPS[level]}": round(d) for (a, level), d in found.items()}
            lines.append({"change": name, "median": round(median(map(abs, found.values())), 1), **each})
    return pd.DataFrame(lines)


def readings(paper: Paper) -> pd.DataFrame:
    """Table 1 under other readings of the workload."""
    lines = []
    for algorithm, level in CELLS:
        row = paper[f"t1.{algorithm}.{level}"]
        others = {name: paper.results.experiments[name].get(row.id) for name in READINGS}
        cycles = {"published": row.published, "ours": row.reproduced, **others}
        lines.append(_named(algorithm, level) | {k: "" if v is None else round(v) for k, v in cycles.items()})
    return pd.DataFrame(lines)


def energy_scale(paper: Paper) -> float:
    """The factor that fits our energies to Table 2 best, in the logarithm."""
    rows = [paper[f"t2.{algorithm}.{level}"] for algorithm, level in CELLS]
    return ENERGY_SCALE * geometric_mean(row.published / paper.results.values[row.id] for row in rows)


def energy_per_cycle(paper: Paper) -> pd.DataFrame:
    """Table 2 over Table 1, which does not depend on the workload."""
    lines = []
    for algorithm, level in CELLS:
        cycles, energy = (paper[f"{which}.{algorithm}.{level}"] for which in ("t1", "t2"))
        ours = paper.results.values[energy.id] / paper.results.values[cycles.id]
        both = {"published": round(energy.published / cycles.published), "reproduced": round(ours)}
        lines.append(_named(algorithm, level) | both)
    return pd.DataFrame(lines)
