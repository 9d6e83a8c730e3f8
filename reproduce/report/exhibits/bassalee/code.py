"""The code behind the levels: the six assembly sequences, and the inner loops' graphs and schedules."""

import networkx as nx
import pandas as pd
from matplotlib.figure import Figure

from reproduce import dataflow, machine
from reproduce.isa.code import Line
from reproduce.papers.bassalee.loops import ROUNDS_A_TRIP, InnerLoop, inner_loops, longest
from reproduce.papers.bassalee.runs import ALGORITHMS, CIPHERS, Job
from reproduce.papers.bassalee.sequences import cycles, sequences
from reproduce.tools import diagrams

SINGLE_ISSUE = (("multi_issue", False),)
NOTABLE = 0.05  # a loop's least share of the cycles of its routine's inner loops


def listing(number: int) -> str:
    """A sequence as assembly."""
    target = machine("blackfin").target()
    return "\n".join(text for packet in sequences()[number].listing for text, _ in target.isa.text(packet))


def listings() -> pd.DataFrame:
    """Each sequence alone."""
    return pd.DataFrame(
        {
            "sequence": number,
            "does": purpose,
            "bytes": sum(line.instruction.size for packet in packets for line in packet),
            "cycles": cycles(number),
            "with its loads": cycles(number, used=True) if use else "",
            "and a filled wait": cycles(number, used=True, filled=True) if use else "",
        }
        for number, (purpose, packets, _, use) in sequences().items()
    )


def in_loops() -> pd.DataFrame:
    """Each sequence inside its loop, in Exten. code that is otherwise the same: one step or round."""
    cases = [
        ("sha1", "1, unbundled", longest("sha1", machine=SINGLE_ISSUE)),
        ("sha1", "1", longest("sha1")),
        ("3des", "2", longest("3des", coding=(("extract", False),))),
        ("3des", "3", longest("3des")),
    ]
    for algorithm in CIPHERS:
        cases += [(algorithm, str(n), longest(algorithm, coding=(("look_up", n),))) for n in (4, 5)]
        cases.append((algorithm, "6", longest(algorithm)))
    return pd.DataFrame(
        {
            "algorithm": ALGORITHMS[algorithm],
            "sequence": sequence,
            "cycles": round(loop.cycles / ROUNDS_A_TRIP[algorithm], 1),
            "lower bound": dataflow.lower_bound(loop.graph).cycles / ROUNDS_A_TRIP[algorithm],
        }
        for algorithm, sequence, loop in cases
    )


def loops() -> pd.DataFrame:
    """One trip of each notable inner loop at Exten., with and without multi-issue."""
    lines = []
    for algorithm, name in ALGORITHMS.items():
        multi, single = (inner_loops(Job(algorithm, "exten", machine=m)) for m in ((), SINGLE_ISSUE))
        total = sum(loop.trips * loop.cycles for loop in multi)
        for loop, alone in zip(multi, single, strict=True):
            if loop.trips * loop.cycles >= NOTABLE * total:
                path = dataflow.critical_path(loop.graph)
                lines.append(
                    {
                        "algorithm": name,
                        "loop": loop.source,
                        "instructions": len(loop.graph),
                        "critical path": path,
                        "ILP": round(len(loop.graph) / path, 2),
                        "lower bound": dataflow.lower_bound(loop.graph).cycles,
                        "list schedule": len(loop.schedule),
                        "measured": round(loop.cycles, 1),
                        "single issue: list schedule": len(alone.schedule),
                        "single issue: measured": round(alone.cycles, 1),
                    }
                )
    return pd.DataFrame(lines)


def step_graph() -> Figure:
    """The dataflow of SHA-1's longest step, with a last node for the next step's start."""
    graph = nx.DiGraph(longest("sha1").graph)
    for _, data in graph.nodes(data=True):
        text = data["op"].format_map(dict.fromkeys("abcd", "R") | {"n": "n"})
        data["op"] = text.removeprefix("R = ").removesuffix(" (NS)")
    ends = [node for node in graph if not graph.succ[node]]
    graph.add_node(len(graph), op="next")
    graph.add_edges_from(((node, len(graph) - 1) for node in ends), latency=1)
    return diagrams.dag(graph, "A step of SHA-1 with the majority function")


def _label(line: Line) -> tuple[str, str]:
    """What a schedule shows of a line, and its kind."""
    instruction = line.instruction
    if instruction.width:
        return "store" if instruction.stores else "load", "access"
    if instruction.unit == "multiply":
        return "MAC", "32-bit head"
    text = tree[0] if isinstance(tree := instruction.effects["d"], tuple) else "move"
    names = {"lea": "address", "and": "field", "shr": "field", "rotl": "rotate"}
    return names.get(text, text), "16-bit, alone" if instruction.unit == "plain" else "32-bit head"


def _slots(loop: InnerLoop) -> list[diagrams.Slot]:
    return [
        (cycle, line.resources[0], *_label(line))
        for cycle, packet in enumerate(loop.schedule)
        for line in packet
    ]


def schedules() -> Figure:
    """A round of AES, with the MACs and with the compiler's sequence 5."""
    panels = {
        "AES round, sequence 6": _slots(longest("aes")),
        "sequence 5": _slots(longest("aes", coding=(("look_up", 5),))),
    }
    return diagrams.schedule(panels, ["head", "slot 1", "slot 2"])
