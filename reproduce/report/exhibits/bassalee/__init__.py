"""Bassalee and Kaeli: Figures 1 to 6, Tables 1 and 2, the assembly sequences and the inner loops."""

from typing import Any

from reproduce.report import tables
from reproduce.report.comparison import Paper

from . import code, figures, levels


def exhibits(paper: Paper) -> dict[str, Any]:
    return {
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
        "ratio-experiments": levels.ratio_experiments(paper),
        "readings": levels.readings(paper),
        "cycles": levels.causes(),
        "energy-per-cycle": levels.energy_per_cycle(paper),
        "algorithm-level": levels.algorithm_gains(),
        "routines": levels.routines(),
        "sequences": code.listings(),
        "sequences-in-loops": code.in_loops(),
        "loops": code.loops(),
        "step": code.step_graph(),
        "schedule": code.schedules(),
        "errata": tables.errata(paper),
    }
