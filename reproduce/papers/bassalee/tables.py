"""What the exhibits show beside the paper's rows, as lists of lines."""

from typing import Any

from reproduce import dataflow
from reproduce.isa.code import Line
from reproduce.models import machine

from .loops import ROUNDS_AN_ITERATION, inner_loops, longest
from .rows import TEXTBOOK, algorithm_gain, baseline
from .runs import ALGORITHMS, CIPHERS, LEVELS, Case, run
from .sequences import cycles, sequences

Table = list[dict[str, Any]]
SINGLE_ISSUE = (("multi_issue", False),)
NOTABLE = 0.05  # a loop's least share of the cycles of its routine's inner loops


def _causes() -> Table:
    """Each case's instructions and bytes of code, and what its cycles are booked to."""
    runs = {(ALGORITHMS[a], LEVELS[level]): run(Case(a, level)) for a, level in baseline()}
    names = dict.fromkeys(cause for each in runs.values() for cause in each.causes)
    return [
        {"algorithm": algorithm, "level": level, "code bytes": each.program.code_bytes}
        | {"instructions": each.instructions, "cycles": each.cycles}
        | {cause: each.causes.get(cause, 0) for cause in names}
        for (algorithm, level), each in runs.items()
    ]


def _algorithm_gains() -> Table:
    """Section 4.3's forms against the plain ones, at Optim."""
    return [
        {"algorithm": ALGORITHMS[a], "plain form": plain, "its cycles": run(Case(a, "optim", plain)).cycles}
        | {"section 4.3's cycles": run(Case(a, "optim")).cycles}
        | {f"gain in {what}": round(gain, 2) for what, gain in zip(("time", "energy"), algorithm_gain(a))}
        for a, plain in TEXTBOOK.items()
    ]


def _routines() -> Table:
    """Each routine's percentage of a signature's cycles."""
    runs = {title: run(Case("ecdsa", level)) for level, title in LEVELS.items()}
    spent = {title: {**each.by_routine, "driver": each.causes["driver"]} for title, each in runs.items()}
    optim = runs[LEVELS["optim"]]
    return [
        {"routine": name, "calls": optim.calls.get(name, "")}
        | {f"{title}, %": round(100 * spent[title][name] / each.cycles, 1) for title, each in runs.items()}
        for name in sorted(spent[LEVELS["optim"]], key=lambda name: -spent[LEVELS["optim"]][name])
    ]


def _listings() -> Table:
    """Each sequence as assembly."""
    isa = machine("blackfin").target().isa
    return [
        {"sequence": number, "listing": "\n".join(isa.text(packet)[0][0] for packet in sequence.listing)}
        for number, sequence in sequences().items()
    ]


def _alone() -> Table:
    """Each sequence alone."""
    return [
        {
            "sequence": number,
            "does": purpose,
            "bytes": sum(line.instruction.size for packet in packets for line in packet),
            "cycles": cycles(number),
            "with its loads": cycles(number, used=True) if use else "",
            "and a filled wait": cycles(number, used=True, filled=True) if use else "",
        }
        for number, (purpose, packets, _, use) in sequences().items()
    ]


def _in_loops() -> Table:
    """Each sequence inside its loop, in Exten. code that is otherwise the same: one step or round."""
    cases = [
        ("sha1", "1, unbundled", longest("sha1", machine=SINGLE_ISSUE)),
        ("sha1", "1", longest("sha1")),
        ("3des", "2", longest("3des", style="sequence 2")),
        ("3des", "3", longest("3des")),
    ]
    for algorithm in CIPHERS:
        cases += [(algorithm, str(n), longest(algorithm, style=f"sequence {n}")) for n in (4, 5)]
        cases.append((algorithm, "6", longest(algorithm)))
    return [
        {
            "algorithm": ALGORITHMS[algorithm],
            "sequence": sequence,
            "cycles": round(loop.cycles / ROUNDS_AN_ITERATION[algorithm], 1),
            "lower bound": dataflow.lower_bound(loop.graph).cycles / ROUNDS_AN_ITERATION[algorithm],
        }
        for algorithm, sequence, loop in cases
    ]


def _loops() -> Table:
    """One iteration of each notable inner loop at Exten., with and without multi-issue."""
    lines = []
    for algorithm, name in ALGORITHMS.items():
        multi, single = (inner_loops(Case(algorithm, "exten", machine=m)) for m in ((), SINGLE_ISSUE))
        total = sum(loop.iterations * loop.cycles for loop in multi)
        for loop, alone in zip(multi, single, strict=True):
            if loop.iterations * loop.cycles >= NOTABLE * total:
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
    return lines


def _step() -> Table:
    """The dataflow graph of SHA-1's longest step: each instruction, and the latency to each of its users."""
    graph = longest("sha1").graph
    return [
        {"op": data["op"], "users": {user: edge["latency"] for user, edge in graph.succ[node].items()}}
        for node, data in graph.nodes.items()
    ]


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


def _schedule(style: str | None) -> Table:
    """Each instruction of a round of AES at Exten., with its cycle and its place in the bundle."""
    return [
        {"cycle": cycle, "unit": line.resources[0]} | dict(zip(("text", "kind"), _label(line)))
        for cycle, packet in enumerate(longest("aes", style=style).schedule)
        for line in packet
    ]


def tables() -> dict[str, Table]:
    """Every table, by its name."""
    return {
        "cycles": _causes(),
        "algorithm-level": _algorithm_gains(),
        "routines": _routines(),
        "listings": _listings(),
        "sequences": _alone(),
        "sequences-in-loops": _in_loops(),
        "loops": _loops(),
        "step": _step(),
        "sequence 6": _schedule(None),
        "sequence 5": _schedule("sequence 5"),
    }
