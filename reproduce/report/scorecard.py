"""The whole comparison at a glance: as a table, as text, as Markdown and as a picture."""

from collections.abc import Collection
from statistics import median

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reproduce.report.evidence import CLOSE, MATCH, VERDICTS, Finding, Row
from reproduce.tools import style

NOTE = "The median is of absolute deviations, over the predicted timings that no parameter was fitted on."
_REACH = 4  # of the picture's ratio axis; a larger miss stands on its edge


def median_deviation(rows: Collection[Row]) -> float | None:
    """In percent, over the unfitted headline rows; None if there is none."""
    misses = [abs(r.deviation) for r in rows if r.headline and not r.fitted and r.deviation is not None]
    return median(misses) if misses else None


def _median(rows: Collection[Row]) -> str:
    return "n/a" if (value := median_deviation(rows)) is None else f"{value:.1f}%"


def _by_paper(rows: Collection[Row]) -> dict[str, list[Row]]:
    return {name: [r for r in rows if r.paper == name] for name in dict.fromkeys(r.paper for r in rows)}


def table(rows: Collection[Row], claims: Collection[Finding]) -> pd.DataFrame:
    """A line for each paper, and one for all of them if there are several."""

    def line(name: str, rows: Collection[Row], claims: Collection[Finding]) -> dict[str, object]:
        return {
            "paper": name,
            "median deviation": _median(rows),
            "rows": len(rows),
            **{verdict: sum(row.verdict == verdict for row in rows) for verdict in VERDICTS},
            "fitted": sum(bool(row.fitted) for row in rows),
            "unexplained": sum(row.unexplained for row in rows),
            "claims that hold": f"{sum(claim.holds for claim in claims)} of {len(claims)}",
        }

    lines = [line(name, own, [c for c in claims if c.paper == name]) for name, own in _by_paper(rows).items()]
    return pd.DataFrame([*lines, line("all", rows, claims)] if len(lines) > 1 else lines)


def text(rows: Collection[Row], claims: Collection[Finding]) -> str:
    return f"{table(rows, claims).to_string(index=False)}\n\n{NOTE}"


def markdown(rows: Collection[Row], claims: Collection[Finding]) -> str:
    frame = table(rows, claims)
    rule = ["---"] + ["--:"] * (len(frame.columns) - 1)
    lines = [list(frame.columns), rule, *frame.to_numpy().tolist()]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def _point(row: Row) -> tuple[float, float]:
    """Published and reproduced, a percent change as its ratio."""
    theirs, ours = row.published, row.reproduced or 0.0
    return (1 + theirs / 100, 1 + ours / 100) if row.unit == "percent change" else (theirs, ours)


def _panel(values: Axes, ratios: Axes, name: str, rows: list[Row]) -> None:
    points = {row: _point(row) for row in rows if row.role == "predict"}
    positive = [value for point in points.values() for value in point if value > 0]
    low, high = min(positive) / 2, max(positive) * 2
    values.plot([low, high], [low, high], color=style.INK, linewidth=0.5)
    ratios.axhspan(1 - CLOSE / 100, 1 + CLOSE / 100, color=style.FAINT, linewidth=0)
    ratios.axhline(1, color=style.INK, linewidth=0.5)
    for row, point in points.items():
        colour = style.VERDICT_COLOURS[row.verdict]
        marker = "s" if row.fitted else {"<=": "v", ">=": "^"}.get(row.relation, "o")
        x, y = (max(value, low) for value in point)  # a logarithmic axis has no 0: it goes on the edge
        ratio = min(max(1 + (row.deviation or 0) / 100, 1 / _REACH), _REACH)
        for ax, height in ((values, y), (ratios, ratio)):
            ax.plot(
                x, height, marker, color=colour, mfc=colour if row.headline else "none", ms=4, clip_on=False
            )
    values.set(xscale="log", yscale="log", xlim=(low, high), ylim=(low, high))
    values.set_title(f"{name.capitalize()}: median {_median(rows)}")
    ratios.set(yscale="log", ylim=(1 / _REACH, _REACH), xlabel="published")
    ratios.set_yticks([1 / _REACH, 0.5, 1, 2, _REACH], [f"≤1/{_REACH}", "1/2", "1", "2", f"≥{_REACH}"])
    values.minorticks_off()
    ratios.minorticks_off()


@style.styled()
def picture(rows: Collection[Row]) -> Figure:
    """Every predicted value against its published one, by paper.

    The values span many decades, which would hide a miss, so the ratios stand below them.
    """
    papers = _by_paper(rows)
    size = max(2.7 * len(papers), 7), 5
    fig, axes = style.figure(*size, 2, len(papers), sharex="col", squeeze=False, height_ratios=(5, 4))
    for (values, ratios), (name, own) in zip(axes.T, papers.items()):
        _panel(values, ratios, name, own)
    axes[0, 0].set_ylabel("reproduced")
    axes[1, 0].set_ylabel("reproduced / published")
    colours = style.VERDICT_COLOURS
    keys = [
        (f"match: within {MATCH}%", "o", colours["match"], True),
        (f"close: within {CLOSE}% (band)", "o", colours["close"], True),
        ("deviates", "o", colours["deviates"], True),
        ("hollow: size, count or energy", "o", style.INK, False),
        ("published as a bound", "v", style.INK, False),
        ("fitted", "s", style.INK, True),
    ]
    handles = [
        Line2D([], [], ls="", marker=marker, ms=4, color=colour, mfc=colour if full else "none", label=label)
        for label, marker, colour, full in keys
    ]
    fig.legend(handles=handles, loc="outside lower center", ncols=6 if len(papers) > 3 else 3)
    return fig
