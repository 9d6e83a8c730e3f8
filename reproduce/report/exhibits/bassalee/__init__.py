"""Bassalee and Kaeli: Figures 1 to 6, Tables 1 and 2, the assembly sequences and the inner loops."""

from typing import Any

import pandas as pd

from reproduce.report.comparison import Paper
from reproduce.tools import diagrams

from . import figures, levels

AS_THEY_ARE = "cycles", "algorithm-level", "routines", "sequences", "sequences-in-loops", "loops"


def exhibits(paper: Paper) -> dict[str, Any]:
    """The paper's tables and figures, by key."""
    lines = paper.results.tables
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
        "schedule": diagrams.schedule(slots, ["head", "slot 1", "slot 2"]),
    }
