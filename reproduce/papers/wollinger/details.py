"""What Wollinger's programs are made of, for the exhibits that show why they take their cycles."""

from collections import Counter
from dataclasses import replace
from typing import Any

from reproduce.ciphers import cipher
from reproduce.isa import Line
from reproduce.models import machine
from reproduce.models.c6x.legality import mnemonic
from reproduce.simulator.timing.exposed import CAUSES
from reproduce.tracing import Loop

from ..results import Table
from .cases import BLOCKS, NAMES, READINGS, SECOND, Case, Reading, cases, compiled, measure
from .rows import ON_C6201, size_id


def title(case: Case) -> str:
    """The program's name in a table."""
    blocks = "1 block" if case.blocks == 1 else f"{case.blocks} blocks"
    return f"{NAMES[case.name]} {case.direction}, {blocks}" + ", C64x" * (case.machine == "c64x")


def round_graph() -> Table:
    """The instructions of RC6's first round on the C6201, each with the latencies to those that use it."""
    program = compiled(Case("rc6", "c6201", False, 1)).program
    rounds = next(item for item in program.trace.routines[program.trace.main].body if isinstance(item, Loop))
    whole = program.graph()
    origins = {node: data["origin"] for node, data in whole.nodes.items() if data["origin"]}
    first = {op.original: op for op in reversed(origins.values()) if op.original in rounds.body}
    kept = {node: whole.nodes[node] for node, origin in origins.items() if origin in first.values()}
    users: Any = {node: {n: edge["latency"] for n, edge in whole[node].items() if n in kept} for node in kept}
    later = {node: users[node] or {"next": data["latency"]} for node, data in kept.items()}
    return [{"node": node, "op": kept[node]["op"], "users": later[node]} for node in sorted(kept)]


def round_schedule(mode: str, blocks: int) -> Table:
    """RC6's loop on the C6201: the cycle and the unit of each instruction, and the block that it serves."""
    trace = cipher("rc6").trace(mode=mode, interleave=blocks)
    loop = max(machine("c6201").compile(trace).routines[trace.main].scheduled(), key=lambda s: s.weight)

    def group(line: Line) -> str:
        if line.origin and not line.origin.array and mnemonic(line.instruction) not in ("b", "mv"):
            return f"block {line.origin.block + 1}"
        return "loop, keys and moves"

    placed = ((cycle, line) for cycle, packet in enumerate(loop.packets) for line in packet)
    slots = ((cycle, line.resources[0], mnemonic(line.instruction), group(line)) for cycle, line in placed)
    return [{"slot": slot, "of": len(loop.packets)} for slot in slots]


def _cycles(case: Case, reading: Reading) -> dict[str, Any]:
    """A cell's cycles by cause. The line is named after the program that the cell reports."""
    run = measure(case, reading).run
    reported = replace(case, blocks=run.program.trace.interleave)
    line: dict[str, Any] = {"program": title(reported), "cycles": case.id}
    line |= {cause: run.causes.get(cause, 0) / BLOCKS for cause in CAUSES}
    return line | {"instructions": run.instructions / BLOCKS, "a cycle": run.instructions / run.cycles}


def _interleaving(case: Case, reading: Reading) -> dict[str, Any]:
    one, several = (compiled(each, reading) for each in (case.single, case))
    cell = "this program" if measure(case, reading) is several else "one block's"
    line = {"program": title(case), "its cycles a block": several.cycles, "one block's": one.cycles}
    return line | {"gain, percent": 100 * (one.cycles / several.cycles - 1), "in the multi-block cell": cell}


def _bytes(case: Case) -> dict[str, int]:
    def kind(line: Line) -> str:
        if line.instruction.kind == "padding":
            return "NOPs and padding"
        if "B15" in line.reads:
            return "stack"
        return "moves" if mnemonic(line.instruction) == "mv" else "the rest"

    words = Counter(map(kind, compiled(case).program.code.lines))
    return {name: 4 * words[name] for name in ("NOPs and padding", "stack", "moves", "the rest")}


def _tie_breaks(case: Case) -> dict[str, Any]:
    """How far the cycles move when the scheduler breaks its ties by lot."""
    drawn = {f"seed {seed}": compiled(case, seed=seed).cycles for seed in (1, 2, 3)}
    every = compiled(case).cycles, *drawn.values()
    spread = 100 * (max(every) - min(every)) / every[0]
    return {"program": title(case), "cycles": case.id, **drawn, "range, percent": spread}


def details() -> dict[str, Table]:
    """The tables by name. A row's id in a table stands for its published and reproduced values."""
    multi = [case for case in cases() if case.blocks > 1]
    return {
        "round": round_graph(),
        "cbc": round_schedule("cbc", 1),
        "ctr": round_schedule("ctr", 2),
        "cycles": READINGS.both(lambda reading: (_cycles(case, reading) for case in cases())),
        "interleaving": READINGS.both(lambda reading: (_interleaving(case, reading) for case in multi)),
        "bytes": [{"program": title(case), "bytes": size_id(case)} | _bytes(case) for case in ON_C6201],
        "tie-breaks": [_tie_breaks(Case(name, "c6201", False, 1)) for name in ("twofish", "rc6", "rijndael")],
        "bounds": [
            {"program": title(replace(case, blocks=program.trace.interleave)), "cycles": case.id}
            | {"list schedule": program.list_cycles, "lower bound": program.lower_bound}
            | {"set by": program.bound_by}
            for case in cases()
            for program in [measure(case, SECOND).program]
        ],
    }
