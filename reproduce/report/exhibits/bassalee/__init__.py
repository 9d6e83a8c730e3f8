"""Bassalee and Kaeli: Figures 1 to 6, Tables 1 and 2, the assembly sequences and the inner loops."""

from typing import Any

import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

from reproduce.report.comparison import Paper
from reproduce.tools import diagrams

from . import figures, levels

AS_THEY_ARE = "cycles", "algorithm-level", "routines", "sequences", "sequences-in-loops", "loops"


def _step(lines: list[dict[str, Any]]) -> Figure:
    """The dataflow of a step of SHA-1, with a last node for the next step's start."""
    graph: nx.DiGraph[int] = nx.DiGraph()
    for node, line in enumerate(lines):
        text = line["op"].format_map(dict.fromkeys("abcd", "R") | {"n": "n"})
        graph.add_node(node, op=text.removeprefix("R = ").removesuffix(" (NS)"))
    graph.add_node(len(lines), op="next")
    for node, line in enumerate(lines):
        users = line["users"] or {len(lines): 1}
        graph.add_edges_from((node, user, {"latency": latency}) for user, latency in users.items())
    return diagrams.dag(graph, "A step of SHA-1 with the majority function")


def exhibits(paper: Paper) -> dict[str, Any]:
    """The paper's tables and figures, by key."""
    lines: dict[str, Any] = paper.results.tables
    slots = {name: [tuple(line.values()) for line in lines[name]] for name in ("sequence 6", "sequence 5")}
    return {
        **{key: pd.DataFrame(lines[key]) for key in AS_THEY_ARE},
        "figure1": figures.sub_bytes(),
        "figure2": figures.shift_rows(),
        "figure3": figures.mix_columns(),
        "figure4": figures.des_function(combined=False),
        "figure5": figures.one_table(),
        "figure6": figures.des_function(combined=True),
        "table1": levels.table(paper, "t1"),
        "table1.svg": levels.picture(paper),
        "table2": levels.table(paper, "t2"),
        "ratios": levels.ratios(paper),
        "witness": levels.witness(paper),
        "energy-per-cycle": levels.energy_per_cycle(paper),
        "step": _step(lines["step"]),
        "schedule": diagrams.schedule(slots, ["head", "slot 1", "slot 2"]),
    }
