"""Wollinger et al.: Figure 1, Tables 1 to 3, the critical paths, and pictures of why they come out so."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

import reproduce
from reproduce.isa.code import Line
from reproduce.models.c6x.legality import mnemonic
from reproduce.papers.wollinger.cells import BLOCKS, CIPHERS, MODES, Cell, cells, compiled, measure
from reproduce.papers.wollinger.claims import NAMES, claims
from reproduce.papers.wollinger.experiments import SEEDS, sample, spread
from reproduce.papers.wollinger.rows import PATHS, size_id
from reproduce.report import tables
from reproduce.report.comparison import Paper, quoted
from reproduce.report.style import mark
from reproduce.simulator.timing.exposed import CAUSES
from reproduce.tools import diagrams, style
from reproduce.tools.diagrams import Box
from reproduce.tracing.routine import Loop

DIRECTIONS = {"enc": "encryption", "dec": "decryption"}
UNITS = [f"{letter}{side}" for side in (1, 2) for letter in "LSMD"]


def exhibits(paper: Paper) -> dict[str, Any]:
    return {
        "figure1": figure1(),
        "round": diagrams.dag(round_graph(), "One round of RC6 in the C6201's instructions"),
        "schedule": _schedules(),
        "table1": _speeds(paper, "t1", CIPHERS),
        "table2": _sizes(paper),
        "table3": _speeds(paper, "t3", ["rc6"]),
        "paths": _paths(paper),
        "cycles": _cycles(paper),
        "cycles.svg": _cycles_picture(paper),
        "bytes": _bytes(paper),
        "rankings": _rankings(paper),
        "rankings.svg": _rankings_picture(paper),
        "bounds": _bounds(paper),
        "experiments": _experiments(paper),
        "failed-claims": _failed_claims(paper),
        "tie-breaks": tie_breaks(paper, sample()),
        "errata": tables.errata(paper),
    }


def _title(cell: Cell) -> str:
    _, _, name, direction, _, _ = cell.id.split(".")
    blocks = "1 block" if cell.blocks == 1 else f"{cell.blocks} blocks"
    return f"{NAMES[name]} {direction}, {blocks}" + ", C64x" * (cell.machine == "c64x")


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
            shapes[f"{name} port"] = Box("", x, 0.2, 0.001, 0.001)
            arrows += [(name, f"{name} port"), (f"{name} port", name)]
            if letter == "D":
                shapes[f"{name} bus"] = Box("", x, 1.7, 0.001, 0.001)
                arrows += [(name, f"{name} bus"), (f"{name} bus", name)]
    crossing = f"{p['cross_paths']} cross path each way"
    for source, to, y, label in ("A", "B", -0.07, crossing), ("B", "A", 0.07, ""):
        sign = 1 if source == "B" else -1
        shapes[f"from {source}"] = Box("", 0.43 * sign, y, 0.001, 0.001)
        shapes[f"to {to}"] = Box("", -0.43 * sign, y, 0.001, 0.001)
        arrows.append((f"from {source}", f"to {to}", label.replace("path ", "path\n")))
    memory = (
        f"each block of {p['block_bytes'] // 1024} KB has {p['banks']} banks, {8 * p['bank_bytes']} bits wide"
    )
    shapes["memory"] = Box(f"data memory\n{memory}", 0, 1.95, 4, 0.5)
    title = f"TMS320C6201: up to {p['issue_width']} instructions a cycle at {p['clock_mhz']} MHz"
    return diagrams.boxes(shapes, arrows, title)


def round_graph() -> "nx.DiGraph[Any]":
    """The first round of RC6 on the C6201, and a last node for the next round's start."""
    program = compiled(next(cell for cell in sample() if cell.cipher == "rc6")).program
    rounds = next(item for item in program.trace.routines[program.trace.main].body if isinstance(item, Loop))
    whole = program.graph()
    origins = {node: data["origin"] for node, data in whole.nodes.items() if data["origin"]}
    first = {
        origin.original: origin for origin in reversed(origins.values()) if origin.original in rounds.body
    }
    kept = {node for node, origin in origins.items() if origin in first.values()}
    graph: nx.DiGraph[Any] = nx.DiGraph()
    graph.add_nodes_from((node, whole.nodes[node]) for node in sorted(kept))
    graph.add_edges_from(edge for edge in whole.edges(data=True) if kept.issuperset(edge[:2]))
    results = [node for node in graph if not graph.succ[node]]
    graph.add_edges_from((node, "next", {"latency": whole.nodes[node]["latency"]}) for node in results)
    return graph


def round_schedule(mode: str, blocks: int) -> tuple[int, list[diagrams.Slot]]:
    """RC6's loop on the C6201: the cycles of a trip, and what each unit does in them."""
    trace = reproduce.cipher("rc6").trace(mode=mode, interleave=blocks)
    program = reproduce.machine("c6201").compile(trace)
    loop = max(program.routines[trace.main].scheduled, key=lambda section: section.weight)
    slots = []
    for cycle, packet in enumerate(loop.packets):
        for line in packet:
            group = "loop, keys and moves"
            if line.origin and not line.origin.array and mnemonic(line.instruction) not in ("b", "mv"):
                group = f"block {line.origin.block + 1}"
            slots.append((cycle, line.resources[0], mnemonic(line.instruction), group))
    return len(loop.packets), slots


def _schedules() -> Figure:
    (alone, cbc), (together, ctr) = round_schedule("cbc", 1), round_schedule("ctr", 2)
    panels = {
        f"RC6 in CBC: {alone} cycles a round": cbc,
        f"RC6 in CTR, two blocks: {together / 2:g} cycles a round for each": ctr,
    }
    return diagrams.schedule(panels, UNITS)


def _speeds(paper: Paper, table: str, names: Iterable[str]) -> pd.DataFrame:
    columns = {
        "multi-block cycles": "multi.cycles",
        "multi-block Mbit/s": "multi.rate",
        "single-block cycles": "single.cycles",
        "single-block Mbit/s": "single.rate",
        "Pentium Pro Mbit/s": "pentium.rate",
        "multi-block / Pentium": "ratio",
    }
    lines = (
        {"cipher": NAMES[name], "direction": word}
        | {heading: f"wollinger.{table}.{name}.{direction}.{end}" for heading, end in columns.items()}
        for name in names
        for direction, word in DIRECTIONS.items()
    )
    return tables.grid(paper, lines)


def _sizes(paper: Paper) -> pd.DataFrame:
    lines = (
        {"cipher": NAMES[name], "direction": word}
        | {"data ROM bytes": f"wollinger.t2.{name}.rom" if direction == "enc" else ""}
        | {f"{mode}-block program bytes": f"wollinger.t2.{name}.{direction}.{mode}.program" for mode in MODES}
        for name in sorted(CIPHERS)
        for direction, word in DIRECTIONS.items()
    )
    return tables.grid(paper, lines)


def _paths(paper: Paper) -> pd.DataFrame:
    lines = (
        {
            "cipher": NAMES[cell.split(".")[2]],
            "direction": DIRECTIONS[cell.split(".")[3]],
            "critical path": key,
            "single-block cycles on the C6201": cell,
        }
        for key, cell in PATHS.items()
    )
    return tables.grid(paper, lines)


def _cycles(paper: Paper) -> pd.DataFrame:
    """Where each cell's cycles go."""
    lines = []
    for cell in cells():
        run = measure(cell).run
        lines.append(
            {"program": _title(cell), "cycles": cell.id}
            | {cause: run.causes.get(cause, 0) / BLOCKS for cause in CAUSES}
            | {"instructions": run.instructions / BLOCKS, "a cycle": run.instructions / run.cycles}
        )
    return tables.grid(paper, lines)


def _cycles_picture(paper: Paper) -> Figure:
    table = _cycles(paper)
    fig, ax = style.figure(8, 6)
    left = pd.Series(0.0, table.index)
    for cause in (cause for cause in CAUSES if table[cause].any()):
        ax.barh(table["program"], table[cause], left=left, label=cause)
        left += table[cause]
    for at, cell in enumerate(cells()):
        mark(ax, paper[cell.id], at, horizontal=True)
    ax.set(
        title="Tables 1 and 3: where the cycles go", xlabel="cycles a block", ylim=(len(table) - 0.4, -0.6)
    )
    ax.grid(axis="x")
    ax.legend(loc="upper right")
    return fig


def _bytes(paper: Paper) -> pd.DataFrame:
    """What each program of Table 2 is made of."""

    def kind(line: Line) -> str:
        if line.instruction.kind == "padding":
            return "NOPs and padding"
        if "B15" in line.reads:
            return "stack"
        return "moves" if mnemonic(line.instruction) == "mv" else "the rest"

    lines = []
    for cell in (cell for cell in cells() if cell.machine == "c6201"):
        words = Counter(map(kind, compiled(cell).program.code.lines))
        lines.append(
            {"program": _title(cell), "bytes": size_id(cell)}
            | {name: 4 * words[name] for name in ("NOPs and padding", "stack", "moves", "the rest")}
        )
    return tables.grid(paper, lines)


def _rankings(paper: Paper) -> pd.DataFrame:
    lines: list[dict[str, object]] = []
    for mode in MODES:
        rows = {name: paper[f"mean.{name}.{mode}"] for name in CIPHERS}
        theirs = sorted(rows, key=lambda name: -rows[name].published)
        ours = sorted(rows, key=lambda name: -(rows[name].reproduced or 0))
        lines += [
            {"mode": f"{mode}-block", "cipher": NAMES[name], "mean Mbit/s": rows[name].id}
            | {"published rank": theirs.index(name) + 1, "our rank": ours.index(name) + 1}
            for name in theirs
        ]
    return tables.grid(paper, lines)


def _rankings_picture(paper: Paper) -> Figure:
    fig, axes = style.figure(8, 3, columns=2, sharey=True)
    for ax, mode in zip(axes, MODES):
        rows = sorted((paper[f"mean.{name}.{mode}"] for name in CIPHERS), key=lambda row: -row.published)
        names = [NAMES[row.id.split(".")[2]] for row in rows]
        ax.bar(names, [row.reproduced for row in rows], color=style.COLOURS[4], label="reproduced")
        for at, row in enumerate(rows):
            mark(ax, row, at)
        ax.set_title(f"{mode.capitalize()}-block, in the published order")
        ax.grid(axis="y")
    axes[0].set_ylabel("Mbit/s, mean of both directions")
    axes[1].legend()
    return fig


def _bounds(paper: Paper) -> pd.DataFrame:
    """The cells that we miss on the slow side, beside the least that their instructions could take."""
    lines = []
    for cell in cells():
        row, program = paper[cell.id], measure(cell).program
        if row.missed and (row.deviation or 0) > 0:
            lines.append(
                {"program": _title(cell), "cycles": cell.id, "list schedule": program.list_cycles}
                | {"lower bound": program.lower_bound, "set by": program.bound_by}
                | {"bound allows the published count": program.lower_bound <= row.published}
            )
    return tables.grid(paper, lines)


def _experiments(paper: Paper) -> pd.DataFrame:
    """Every measured row that an experiment moves."""
    return pd.DataFrame(
        [
            (name, key, paper[key].unit, paper[key].published, paper[key].reproduced, after)
            for name, rows in paper.results.experiments.items()
            for key, after in rows.items()
            if paper[key].role == "predict" and after != paper[key].reproduced
        ],
        columns=["experiment", "id", "unit", "published", "before", "after"],
    )


def _failed_claims(paper: Paper) -> pd.DataFrame:
    """For each claim that fails, the experiments whose rows, put in place of ours, make it hold."""

    def comparable(rows: dict[str, float]) -> dict[str, float]:
        """Claims compare the two modes, so an experiment on one alone lends only its critical paths."""
        both = all(any(f".{mode}." in key for key in rows) for mode in MODES)
        return {key: value for key, value in rows.items() if both or key in PATHS}

    ours = quoted(paper.name) | paper.results.values
    after = {name: claims(ours | comparable(rows)) for name, rows in paper.results.experiments.items()}
    return pd.DataFrame(
        [
            (key, claim.claim, "; ".join(name for name in after if after[name][key].holds) or "none")
            for key, claim in paper.claims.items()
            if not claim.holds
        ],
        columns=["id", "claim", "experiments after which it holds"],
    )


def tie_breaks(paper: Paper, chosen: Iterable[Cell]) -> pd.DataFrame:
    """How far the cells move when the scheduler breaks its ties by lot."""
    lines = []
    for cell, (ours, *drawn) in spread(chosen).items():
        lines.append(
            {"program": _title(cell), "cycles": cell.id}
            | {f"seed {seed}": cycles for seed, cycles in zip(SEEDS, drawn)}
            | {"range, percent": 100 * (max(ours, *drawn) - min(ours, *drawn)) / ours}
        )
    return tables.grid(paper, lines)
