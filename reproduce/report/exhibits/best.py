"""For each cycle count of Wollinger's Tables 1 and 3 and Atasu's Table 4: how fast can it be?

The best program is timed as the paper's own is: a call for each block or group, entry and exit included.
"""

from collections.abc import Callable, Iterable
from functools import partial
from statistics import median
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

import reproduce
from reproduce.compiler import best as search
from reproduce.compiler.program import Program, Run
from reproduce.papers.atasu import runs as atasu
from reproduce.papers.wollinger.cells import BLOCKS, Cell, cells, compiled, measure, timed
from reproduce.report import published
from reproduce.tools import style

COLUMNS = [
    *("cipher", "variant", "machine", "direction", "interleave"),
    *("published", "reproduced", "best", "lower_bound", "bound_by", "code_bytes"),
]
DIRECTIONS = {"enc": "encrypt", "dec": "decrypt"}
Line = dict[str, Any]


def _line(key: str, run: Run, blocks: int, bounded: Program) -> Line:
    """`bounded` is the program with the least bound; the three `above` parts add up to best - bound."""
    program = run.program
    best = run.cycles / blocks
    stalls = run.causes.get("bank conflict", 0) / blocks
    return {
        "id": key,
        "machine": program.machine.name,
        "best": best,
        "lower_bound": bounded.lower_bound,
        "bound_by": bounded.bound_by,
        "code_bytes": program.code_bytes,
        "blocks_at_a_time": program.trace.interleave,
        "unrolled": program.options.unroll is True,
        "regrouped": program.options.reassociate,
        "idiom": program.options.idiom or "none",
        "above_by_schedule": program.list_cycles - bounded.lower_bound,
        "above_by_bank_stalls": stalls,
        "above_by_entry_and_exit": best - stalls - program.list_cycles,
    }


def _dsp(pair: list[Cell]) -> list[Line]:
    lines, searched = [], {cell: timed(search.best(compiled(cell).program)) for cell in pair}
    for cell in pair:
        plain, tried = measure(cell), (searched[cell], searched[cell.single])
        bounded = min((measured.program for measured in tried), key=lambda program: program.lower_bound)
        line = _line(cell.id, min(tried, key=lambda measured: measured.cycles).run, BLOCKS, bounded)
        line |= {"cipher": cell.cipher, "variant": cell.variant, "key_bits": 128, "interleave": cell.blocks}
        line |= {"reproduced": plain.cycles, "reproduced_code_bytes": plain.program.code_bytes}
        lines.append(line | {"direction": DIRECTIONS["dec" if cell.decrypt else "enc"]})
    return lines


def _arm(variant: str) -> list[Line]:
    lines = []
    for key_bits in atasu.KEY_BITS:
        for short, direction in DIRECTIONS.items():
            trace = reproduce.cipher("rijndael", variant).trace(key_bits=key_bits, decrypt=short == "dec")
            program = reproduce.machine("sa1110").compile(trace, per_call=True, effort="best")
            run = program.run(**atasu.inputs(key_bits, 1))
            line = _line(f"atasu.t4.{variant}.{key_bits}.{short}", run, 1, program)
            line |= {"cipher": "rijndael", "variant": variant, "key_bits": key_bits, "interleave": 1}
            line |= {"reproduced": atasu.warm(variant, short, key_bits), "direction": direction}
            plain = atasu.program(variant, short, key_bits).code
            lines.append(line | {"reproduced_code_bytes": plain.sizes["blocks"]})
    return lines


def jobs() -> list[Callable[[], list[Line]]]:
    """A multi-block cell goes with the single-block one, whose program it may take."""
    pairs: dict[Cell, list[Cell]] = {}
    for cell in cells():
        pairs.setdefault(cell.single, []).append(cell)
    return [*(partial(_dsp, pair) for pair in pairs.values()), partial(_arm, "bc"), partial(_arm, "v2")]


def exhibits(outcomes: Iterable[Iterable[Line]]) -> dict[str, Any]:
    """`best`, the rest of what is known about each of its rows, and their picture."""
    table = pd.DataFrame([line for outcome in outcomes for line in outcome])
    table["published"] = table["id"].map({key: row.published for key, row in published.values().items()})
    table = table.round(2)
    details = ["id", "key_bits", *(c for c in table if c not in (*COLUMNS, "id", "key_bits"))]
    return {"best": table[COLUMNS], "best-details": table[details], "best.svg": _picture(table)}


def _picture(table: pd.DataFrame) -> Figure:
    fig, (left, right) = style.figure(9.5, 0.21 * len(table) + 1.3, 1, 2, sharey=True, width_ratios=(3, 1))
    places, bound = range(len(table)), table["lower_bound"]
    left.barh(places, table["best"] / bound - 1, 0.6, 1, color=style.tint(style.COLOURS[0]), label="our best")
    left.plot(
        table["reproduced"] / bound, places, "o", ms=4, color=style.COLOURS[0], label="our reproduction"
    )
    left.plot(table["published"] / bound, places, "|", ms=11, mew=2, color=style.ACCENT, label="published")
    names = [
        f"{row.machine} {row.variant if row.machine == 'sa1110' else row.cipher} {row.direction}"
        + (f", {row.key_bits}-bit key" if row.machine == "sa1110" else f", {row.interleave} at a time")
        for _, row in table.iterrows()
    ]
    left.set_yticks(places, names, fontsize=8)
    gap = median(table["best"] / bound - 1)
    left.set(xlabel=f"cycles over the lower bound (the median best is {gap:.1%} above it)", xlim=(1, None))
    left.set_ylim(len(table) - 0.5, -0.5)
    right.barh(places, table["code_bytes"] / table["reproduced_code_bytes"], 0.6, color=style.COLOURS[1])
    right.set_xlabel("size of the best code\nover the reproduction's")
    for ax in left, right:
        ax.grid(axis="x")
    fig.legend(loc="outside upper center", ncols=3)
    return fig
