"""One change at a time, to see how much of each gap it accounts for."""

from ..results import Table
from . import prediction, timings
from .sessions import CIPHERS, SESSION_BYTES, Reading, session
from .timings import FIGURE_4

IN_MEMORY, PER_CALL, SLOWER_LOADS = ("state_in_memory", True), ("per_call", True), ("load_latency", 4)
READINGS = {
    "unrolled loops": Reading(options=(("unroll", True),)),
    "state in memory": Reading(options=(IN_MEMORY,)),
    "a call for each block": Reading(options=(PER_CALL,)),
    "regrouped XORs and additions": Reading(options=(("regroup", True),)),
    "one more cycle for a load": Reading(parameters=(SLOWER_LOADS,)),
    "address adds without issue slots": Reading(parameters=(("split_accesses", False),)),
    "a predictor with history": Reading(parameters=(("predictor_history", 11),)),
    "cold caches": Reading(cold=True),
    "section 3.2's machine as the baseline": Reading(baseline="4w-base"),
}
# From today's code towards that of Figure 3, each step on top of the last.
LADDER = {
    "unrolled": READINGS["unrolled loops"],
    "with loops (the convention)": Reading(),
    "and state in memory": Reading((IN_MEMORY,)),
    "and a call for each block": Reading((IN_MEMORY, PER_CALL)),
    "and one more cycle for a load": Reading((IN_MEMORY, PER_CALL), (SLOWER_LOADS,)),
}
SEEDS = range(4)


def experiments() -> dict[str, dict[str, float]]:
    """The rows again, under each reading."""
    changed = {name: timings.rows(reading) for name, reading in READINGS.items()}
    return changed | {"leaving out one-bit values": prediction.row(least_values=3)}


def ladder() -> Table:
    """The three published throughputs, as instructions and cycles for each byte."""
    runs = [
        (name, step, session(name, reading=reading)) for name in FIGURE_4 for step, reading in LADDER.items()
    ]
    return [
        {
            "cipher": CIPHERS[name],
            "code": step,
            "instructions/byte": run.instructions / SESSION_BYTES,
            "cycles/byte": run.cycles / SESSION_BYTES,
        }
        for name, step, run in runs
    ]


def seeds() -> Table:
    """How far each timing moves with the scheduler's tie-breaks."""
    draws = [timings.rows(Reading((("seed", seed),) if seed else ())) for seed in SEEDS]
    return [
        {"id": key, "least": min(d[key] for d in draws), "most": max(d[key] for d in draws)}
        for key in draws[0]
    ]
