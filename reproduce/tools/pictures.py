"""Pictures of a trace, a program's schedule, a run and an explanation."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import networkx as nx
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from reproduce.compiler import Program
from reproduce.simulator.timeline import Event
from reproduce.tools import diagrams, style
from reproduce.tracing import Trace
from reproduce.tracing.routine import Op, stretches

MOST_NODES, MOST_CYCLES = 40, 24


def _first(count: int, most: int) -> str:
    return f"The {count}" if count <= most else f"The first {most} of the {count}"


def dataflow(trace: Trace) -> Figure:
    """The graph of the first operations of the loop in which a block does most of its work."""
    iterations, ops = max(stretches(trace.routines[trace.main].body), key=lambda s: s[0] * len(s[1]))
    number = {op: n for n, op in enumerate(ops[:MOST_NODES])}
    graph: nx.DiGraph[int] = nx.DiGraph()
    for op, n in number.items():
        graph.add_node(n, op=op.name)
        graph.add_edges_from((number[arg], n) for arg in op.args if isinstance(arg, Op) and arg in number)
    where = f"one of {iterations} iterations" if iterations > 1 else "the block"
    return diagrams.dag(graph, f"{_first(len(ops), MOST_NODES)} operations of {where}")


def schedule(program: Program) -> Figure:
    """The first cycles of the stretch of code in which a block spends longest."""
    section = max(program.routines[program.trace.main].scheduled(), key=lambda s: s.weight * len(s.packets))
    slots = []
    for now, packet in enumerate(section.packets[:MOST_CYCLES]):
        taken = Counter[str]()
        for line in (line for line in packet if line.resources and line.instruction.size):
            taken[unit := line.resources[0]] += 1
            name = str(line).split()[0] if line.instruction.name[0].isalpha() else str(line)
            column = f"{unit} {taken[unit]}" if program.target.costs.resources[unit] > 1 else unit
            slots.append((now, column, name[:24], line.instruction.unit))
    title = f"{_first(len(section.packets), MOST_CYCLES)} cycles of the busiest stretch, as scheduled"
    order = list(program.target.costs.resources)
    columns = sorted({slot[1] for slot in slots}, key=lambda c: (c not in order or order.index(c), len(c), c))
    return diagrams.schedule({title: slots}, columns)


@style.styled()
def explanation(facts: Mapping[str, Any]) -> Figure:
    """What `explain` found: where the cycles go, how busy the units are, and which changes help."""
    gains = {f"{c['parameter']} = {c['to']}".lower(): c["speedup"] - 1 for c in facts["changes"]}
    panels = {
        "Cycles by cause": {cause: n / facts["cycles"] for cause, n in facts["causes"].items()},
        "Use of units": {unit["unit"]: unit["busy"] for unit in facts["units"] if unit["busy"]},
        "Gain in speed": gains,
    }
    panels = {title: shares for title, shares in panels.items() if shares}
    rows = max(map(len, panels.values()))
    fig, axes = style.figure(3.2 * len(panels), 1.1 + 0.24 * rows, columns=len(panels), squeeze=False)
    for ax, (title, shares) in zip(axes[0], panels.items()):
        ax.bar_label(ax.barh(list(shares), list(shares.values())), fmt="{:.1%}", padding=2)
        ax.set(title=title, ylim=(rows - 0.4, -0.6), xlim=(0, 1.3 * max(shares.values())))
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    heading = "{cipher} on {machine}: {cycles:,} cycles for {bytes:,} bytes".format(**facts)
    heading += f" (assumed timing for {', '.join(facts['assumed'])})" * bool(facts["assumed"])
    fig.suptitle(heading, parse_math=False)
    return fig


@style.styled()
def timeline(events: Sequence[Event]) -> Figure:
    """Executed instructions against cycles. A dark box marks an issue, and the stalls before it are coloured.

    On an out-of-order core, a line runs from fetch to commit, and the stalls are those before the commit.
    """
    causes = list(dict.fromkeys(cause for event in events for cause in event.stalls))
    colours = dict(zip(causes, cycle(style.COLOURS[1:])))
    fig, ax = style.figure(9, 1.4 + 0.16 * len(events))
    for row, event in enumerate(events):
        end = event.stages.get("committed", event.issue)
        if event.stages:
            ax.hlines(row, event.stages["fetched"], end + 1, color="#999999", linewidth=0.8, zorder=1)
        for cause, cycles in event.stalls.items():
            ax.barh(row, cycles, left=(end := end - cycles), color=colours[cause])
        ax.barh(row, 1, left=event.issue, color=style.INK)
    texts = [str(event.line)[:44] for event in events]
    ax.set_yticks(range(len(events)), texts, fontsize=7, family="monospace", parse_math=False)
    ax.set(xlabel="cycle", ylim=(len(events) - 0.4, -0.6), title=f"Timeline of {len(events)} instructions")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.grid(axis="x")
    keys = [Patch(color=colour, label=name) for name, colour in {"issue": style.INK, **colours}.items()]
    fig.legend(handles=keys, loc="outside lower center", ncols=5)
    return fig
