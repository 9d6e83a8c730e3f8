"""The whole comparison at a glance: as tables, as text, as Markdown and as a picture."""

import tomllib
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from statistics import fmean, median
from textwrap import fill
from typing import TypeVar

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reproduce.report.comparison import Paper
from reproduce.report.evidence import CLAIM_VERDICTS, CLOSE, KINDS, MATCH, VERDICTS, Finding, Row
from reproduce.tools import style

Judged = TypeVar("Judged", Row, Finding)

_TEXT = Path(__file__).with_suffix(".toml").read_text("utf-8")
NOTES = tomllib.loads(_TEXT.format(match=MATCH, close=CLOSE))  # what the columns of each table mean
_COLOURS = dict(zip(KINDS, (*style.COLOURS[:6], style.COLOURS[7])))  # for the kinds that are predicted
_REACH = 4  # of the picture's ratio axis; a larger miss stands on its edge


def _by_paper(items: Collection[Judged], total: bool = True) -> dict[str, list[Judged]]:
    """Each paper's items, and with `total` all of them together, if there are several papers."""
    papers = {name: [i for i in items if i.paper == name] for name in dict.fromkeys(i.paper for i in items)}
    return papers | {"all": list(items)} if total and len(papers) > 1 else papers


def _readings(rows: Collection[Row]) -> dict[str, list[Row]]:
    return {"first": list(rows), "second": [row.under_second for row in rows]}


def statistics(rows: Collection[Row]) -> dict[str, str]:
    """The median, mean and worst of the rows' absolute deviations. Blank unless every row has one."""
    if not rows or any(row.reproduced is None for row in rows):
        return dict.fromkeys(("median", "mean", "worst"), "")
    misses = [row.miss for row in rows]
    found = {"median": median(misses), "mean": fmean(misses), "worst": max(misses)}
    return {name: f"{value:.1f}%" for name, value in found.items()}


def headline(rows: Collection[Row]) -> pd.DataFrame:
    """The independent timings under both readings, by paper."""
    lines = []
    for name, own in _by_paper(rows).items():
        timings = [row for row in own if row.independent]
        line = {"paper": name, "timings": len(timings)}
        for reading, read in _readings(timings).items():
            line |= {f"{reading}: {what}": value for what, value in statistics(read).items()}
        lines.append(line)
    return pd.DataFrame(lines)


def kinds(rows: Collection[Row]) -> pd.DataFrame:
    """A line for each kind of value. The timings that depend on a fit have their own."""
    groups = {"timing, independent": [row for row in rows if row.independent]}
    for kind in KINDS:
        rest = [row for row in rows if row.kind == kind and not row.independent]
        groups["timing, fitted" if kind == "timing" else kind] = rest
    lines = []
    for name, own in groups.items():
        line = {"kind": name, "rows": len(own), "fitted": sum(bool(row.fitted) for row in own)}
        for reading, read in _readings(own).items():
            counts = Counter(row.verdict for row in read)
            line[f"{reading}: median"] = middle = statistics(read)["median"]
            line[f"{reading}: verdicts"] = middle and " / ".join(str(counts[v]) for v in VERDICTS[:-1])
        line["explained"] = sum(row.missed and not row.unexplained for row in own)
        line["unexplained"] = sum(row.unexplained for row in own)
        lines += [line | {"worse": sum(row.worse for row in own)}] if own else []
    return pd.DataFrame(lines)


def claims(findings: Collection[Finding]) -> pd.DataFrame:
    """How many claims have each verdict, by paper."""
    return pd.DataFrame(
        {"paper": name, "claims": len(own)} | {v: sum(c.verdict == v for c in own) for v in CLAIM_VERDICTS}
        for name, own in _by_paper(findings).items()
    )


def table(rows: Collection[Row], findings: Collection[Finding]) -> pd.DataFrame:
    """scorecard.csv: for each paper the first reading's counts over all kinds, then the other tables."""
    counts = pd.DataFrame(
        {"paper": name, "median deviation": statistics([r for r in own if r.independent])["median"]}
        | {"rows": len(own), **{verdict: sum(r.verdict == verdict for r in own) for verdict in VERDICTS}}
        | {"fitted": sum(bool(r.fitted) for r in own), "unexplained": sum(r.unexplained for r in own)}
        | {"claims that hold": f"{sum(bool(c.holds) for c in judged)} of {len(judged)}"}
        for name, own in _by_paper(rows).items()
        for judged in [_by_paper(findings).get(name, [])]
    )
    return counts.merge(headline(rows)).merge(claims(findings), how="left")


def parts(rows: Collection[Row], findings: Collection[Finding]) -> list[tuple[pd.DataFrame, str]]:
    """The scorecard as it is shown: three tables, each with the note that defines its columns."""
    frames = {"headline": headline(rows), "kinds": kinds(rows), "claims": claims(findings)}
    return [(frame, NOTES[name]) for name, frame in frames.items()]


def text(rows: Collection[Row], findings: Collection[Finding]) -> str:
    """The scorecard for a terminal."""
    shown = (f"{t.to_string(index=False)}\n\n{fill(note, 110)}\n" for t, note in parts(rows, findings))
    return "\n".join(shown)


def markdown(rows: Collection[Row], findings: Collection[Finding]) -> str:
    """The scorecard for the README and the index."""
    shown = []
    for frame, note in parts(rows, findings):
        rule = ["---", *["--:"] * (frame.shape[1] - 1)]
        lines: list[list[object]] = [[*frame], [*rule], *frame.values.tolist()]
        shown += ["".join(f"| {' | '.join(map(str, line))} |\n" for line in lines), f"{fill(note, 110)}\n"]
    return "\n".join(shown)


def summary(paper: Paper) -> str:
    """Two sentences for the top of a paper's notebook: how its timings and its claims fare."""
    timings = [row for row in paper.rows.values() if row.independent]
    first, second = map(statistics, _readings(timings).values())
    counts = Counter(claim.verdict for claim in paper.claims.values())
    return (
        f"Our {len(timings)} independent timings miss the paper's by a median of **{first['median']}** "
        f"(worst {first['worst']}) under our first reading of it, and by **{second['median']}** (worst "
        f"{second['worst']}) under a second, made after we had seen the gaps. "
        f"The verdicts on its {len(paper.claims)} claims are: "
        f"{', '.join(f'{v} {counts[v]}' for v in CLAIM_VERDICTS if counts[v])}."
    )


def _panel(values: Axes, ratios: Axes, rows: list[Row]) -> None:
    """One paper's predictions: against the published values, and as ratios to them, kind by kind."""
    rows = sorted((row for row in rows if row.role == "predict"), key=lambda row: KINDS.index(row.kind))
    every = [row.compared(value) for row in rows for value in (row.published, row.reproduced) if value]
    low, high = min(every) / 2, max(every) * 2
    values.plot([low, high], [low, high], color=style.INK, linewidth=0.5)
    ratios.axhspan(1 - CLOSE / 100, 1 + CLOSE / 100, color=style.FAINT, linewidth=0)
    ratios.axhline(1, color=style.INK, linewidth=0.5)
    for at, row in enumerate(rows):
        colour, heights = _COLOURS[row.kind], []
        for read, face, size in (row, "white", 4.5), (row.under_second, colour, 3):
            if read.reproduced is not None:
                # A logarithmic axis has no 0, so that goes on the edge.
                point = [max(row.compared(value), low) for value in (row.published, read.reproduced)]
                heights.append(min(max(1 + (read.deviation or 0) / 100, 1 / _REACH), _REACH))
                for ax, place in (values, point), (ratios, [at, heights[-1]]):
                    ax.plot(*place, "s" if row.fitted else "o", c=colour, mfc=face, ms=size, clip_on=False)
        ratios.vlines(at, min(heights), max(heights), color=colour, linewidth=0.6)
    values.set(xscale="log", yscale="log", xlim=(low, high), ylim=(low, high), xlabel="published")
    ratios.set(yscale="log", ylim=(1 / _REACH, _REACH), xticks=[], xlabel="rows, kind by kind")
    ratios.set_yticks([1 / _REACH, 0.5, 1, 2, _REACH], [f"≤1/{_REACH}", "1/2", "1", "2", f"≥{_REACH}"])
    values.minorticks_off()
    ratios.minorticks_off()


@style.styled()
def picture(rows: Collection[Row]) -> Figure:
    """Every predicted value against its published one, by paper, kind and reading.

    The values span many decades, which would hide a miss, so the ratios stand below them.
    """
    papers = _by_paper(rows, total=False)
    fig, axes = style.figure(max(2.7 * len(papers), 7), 6, 2, len(papers), squeeze=False)
    for (values, ratios), (name, own) in zip(axes.T, papers.items()):
        _panel(values, ratios, own)
        first, second = map(statistics, _readings([row for row in own if row.independent]).values())
        values.set_title(f"{name.capitalize()}\nmedian {first['median']}, then {second['median']}")
    axes[0, 0].set_ylabel("reproduced")
    axes[1, 0].set_ylabel(f"reproduced / published; the band is {CLOSE}%")
    keys = [(kind, "o", colour, colour) for kind, colour in _COLOURS.items()]
    keys += [("first reading", "o", style.INK, "white"), ("second reading", "o", style.INK, style.INK)]
    keys += [("depends on a fit", "s", style.INK, "white")]
    handles = [Line2D([], [], ls="", marker=m, ms=4, c=edge, mfc=face, label=k) for k, m, edge, face in keys]
    fig.legend(handles=handles, loc="outside lower center", ncols=5)
    return fig
