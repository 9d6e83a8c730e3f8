"""One change at a time, to see how much of each gap it accounts for."""

from . import figures, prediction
from .figures import FIGURE_4
from .sessions import CIPHERS, SESSION_BYTES, Setting, Table, session

IN_MEMORY, PER_CALL, SLOWER_LOADS = ("state_in_memory", True), ("per_call", True), ("load_latency", 4)
SETTINGS = {
    "unrolled loops": Setting(options=(("unroll", True),)),
    "state in memory": Setting(options=(IN_MEMORY,)),
    "a call for each block": Setting(options=(PER_CALL,)),
    "regrouped XORs and additions": Setting(options=(("regroup", True),)),
    "one more cycle for a load": Setting(parameters=(SLOWER_LOADS,)),
    "address adds without issue slots": Setting(parameters=(("split_accesses", False),)),
    "a predictor with history": Setting(parameters=(("predictor_history", 11),)),
    "cold caches": Setting(cold=True),
    "section 3.2's machine as the baseline": Setting(baseline="4w-base"),
}
# From today's code towards that of Figure 3, each step on top of the last.
LADDER = {
    "unrolled": SETTINGS["unrolled loops"],
    "with loops (the convention)": Setting(),
    "and state in memory": Setting((IN_MEMORY,)),
    "and a call for each block": Setting((IN_MEMORY, PER_CALL)),
    "and one more cycle for a load": Setting((IN_MEMORY, PER_CALL), (SLOWER_LOADS,)),
}
SEEDS = range(4)


def experiments() -> dict[str, dict[str, float]]:
    """The rows again, under each setting."""
    timings = {name: figures.rows(setting) for name, setting in SETTINGS.items()}
    return timings | {"leaving out one-bit values": prediction.row(least_values=3)}


def ladder() -> Table:
    """The three published throughputs, as instructions and cycles for each byte."""
    runs = [
        (name, step, session(name, setting=setting)) for name in FIGURE_4 for step, setting in LADDER.items()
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
    draws = [figures.rows(Setting((("seed", seed),) if seed else ())) for seed in SEEDS]
    return [
        {"id": key, "least": min(d[key] for d in draws), "most": max(d[key] for d in draws)}
        for key in draws[0]
    ]
