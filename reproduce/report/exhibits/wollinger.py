"""Wollinger et al.: Figure 1, the rankings, and exhibits of why Tables 1 to 3 come out as they do."""

from typing import Any

import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

import reproduce
from reproduce.papers.results import Table
from reproduce.papers.wollinger.cases import CIPHERS, MODES, NAMES
from reproduce.report import tables
from reproduce.report.comparison import Paper
from reproduce.report.style import mark, point
from reproduce.simulator.timing.exposed import CAUSES
from reproduce.tools import diagrams, style
from reproduce.tools.diagrams import Box

PLAIN = "cycles", "interleaving", "bytes", "tie-breaks"  # the tables that are shown as they come
UNITS = [f"{letter}{side}" for side in (1, 2) for letter in "LSMD"]


def exhibits(paper: Paper) -> dict[str, Any]:
    details = paper.results.tables
    return {name: tables.grid(paper, details[name]) for name in PLAIN} | {
        "figure1": figure1(),
        "round": _round(details["round"]),
        "schedule": _schedules(details["cbc"], details["ctr"]),
        "cycles.svg": _cycles_picture(paper),
        "rankings": _rankings(paper),
        "rankings.svg": _rankings_picture(paper),
        "bounds": _bounds(paper),
        "sensitivities": tables.sensitivities(paper),
    }


def figure1() -> Figure:
    """The C6201's data paths, from its machine file."""
    p = reproduce.machine("c6201").parameters
    jobs = {
        "L": "add, logic,\ncompare",
        "S": "add, logic,\nshift, branch",
        "M": f"16 x 16 multiply,\n{p['multiply_latency']} cycles",
        "D": f"add, store,\nload in {p['load_latency']} cycles",
    }
    shapes: dict[str, Box] = {}
    arrows: list[tuple[Any, ...]] = []
    for side, (file, sign) in enumerate((("A", -1), ("B", 1)), 1):
        letters = [letter for letter in jobs for _ in range(p[f"{letter.lower()}_units"])]
        text = f"register file {file}: {file}0 to {file}{p['registers'] - 1}"
        shapes[file] = Box(text, sign * (0.4 + 0.55 * len(letters)), 0, 1.1 * len(letters) - 0.06, 0.4, file)
        for j, letter in enumerate(letters):
            name, x = f"{file}{j}", sign * (1.1 * (len(letters) - j) - 0.15)
            shapes[name] = Box(f".{letter}{side}\n{jobs[letter]}", x, 0.95, 1.04, 0.65, file)
            shapes[f"{name} port"] = point(x, 0.2)
            arrows += [(name, f"{name} port"), (f"{name} port", name)]
            if letter == "D":
                shapes[f"{name} bus"] = point(x, 1.7)
                arrows += [(name, f"{name} bus"), (f"{name} bus", name)]
    crossing = f"{p['cross_paths']} cross path each way"
    for source, to, y, label in ("A", "B", -0.07, crossing), ("B", "A", 0.07, ""):
        sign = 1 if source == "B" else -1
        shapes[f"from {source}"], shapes[f"to {to}"] = point(0.43 * sign, y), point(-0.43 * sign, y)
        arrows.append((f"from {source}", f"to {to}", label.replace("path ", "path\n")))
    banks = f"{p['banks']} banks, {8 * p['bank_bytes']} bits wide"
    memory = f"data memory\neach block of {p['block_bytes'] // 1024} KB has {banks}"
    shapes["memory"] = Box(memory, 0, 1.95, 4, 0.5)
    title = f"TMS320C6201: up to {p['issue_width']} instructions a cycle at {p['clock_mhz']} MHz"
    return diagrams.boxes(shapes, arrows, title)


def _round(instructions: Table) -> Figure:
    graph: nx.DiGraph[Any] = nx.DiGraph()
    graph.add_nodes_from((line["node"], {"op": line["op"]}) for line in instructions)
    edges = ((line["node"], *use) for line in instructions for use in line["users"].items())
    graph.add_weighted_edges_from(edges, weight="latency")
    return diagrams.dag(graph, "One round of RC6 in the C6201's instructions")


def _schedules(cbc: Table, ctr: Table) -> Figure:
    panels = {f"RC6 in CBC: {cbc[0]['of']} cycles a round": cbc}
    panels[f"RC6 in CTR, two blocks: {ctr[0]['of'] / 2:g} cycles a round for each"] = ctr
    return diagrams.schedule({name: [line["slot"] for line in own] for name, own in panels.items()}, UNITS)


def _cycles_picture(paper: Paper) -> Figure:
    both = pd.DataFrame(paper.results.tables["cycles"])
    fig, axes = style.figure(10, 6, columns=2, sharex=True)
    for ax, (reading, table) in zip(axes, both.groupby("reading"), strict=True):
        places, left = range(len(table)), pd.Series(0.0, table.index)
        for cause in (cause for cause in CAUSES if both[cause].any()):
            ax.barh(places, table[cause], left=left, label=cause)
            left += table[cause]
        for at, key in enumerate(table["cycles"]):
            mark(ax, paper[key], at, horizontal=True)
        ax.set_yticks(places, table["program"])
        ax.set(title=f"The {reading} reading", xlabel="cycles a block", ylim=(len(table) - 0.4, -0.6))
        ax.grid(axis="x")
    axes[1].legend(loc="upper right")
    return fig


def _rankings(paper: Paper) -> pd.DataFrame:
    lines: list[dict[str, object]] = []
    for mode in MODES:
        rows = {name: paper[f"mean.{name}.{mode}"] for name in CIPHERS}
        theirs = sorted(rows, key=lambda name: -rows[name].published)
        ours = sorted(rows, key=lambda name: -(rows[name].reproduced or 0))
        second = sorted(rows, key=lambda name: -(rows[name].second or 0))
        lines += [
            {"mode": f"{mode}-block", "cipher": NAMES[name], "mean Mbit/s": rows[name].id}
            | {"published rank": theirs.index(name) + 1, "our rank": ours.index(name) + 1}
            | {"under the second reading": second.index(name) + 1}
            for name in theirs
        ]
    return tables.grid(paper, lines)


def _rankings_picture(paper: Paper) -> Figure:
    fig, axes = style.figure(8, 3, columns=2, sharey=True)
    for ax, mode in zip(axes, MODES):
        rows = sorted((paper[f"mean.{name}.{mode}"] for name in CIPHERS), key=lambda row: -row.published)
        names = [NAMES[row.id.split(".")[2]] for row in rows]
        ax.bar(names, [row.reproduced for row in rows], -0.4, align="edge", label="first reading")
        ax.bar(names, [row.second for row in rows], 0.4, align="edge", label="second reading")
        for at, row in enumerate(rows):
            mark(ax, row, at)
        ax.set_title(f"{mode.capitalize()}-block, in the published order")
        ax.grid(axis="y")
    axes[0].set_ylabel("Mbit/s, mean of both directions")
    axes[1].legend()
    return fig


def _bounds(paper: Paper) -> pd.DataFrame:
    """The cells that the second reading misses on the slow side, beside their lower bounds."""
    lines = (
        line | {"bound allows the published count": line["lower bound"] <= row.published}
        for line in paper.results.tables["bounds"]
        if (row := paper[line["cycles"]].under_second).missed and (row.deviation or 0) > 0
    )
    return tables.grid(paper, lines)
