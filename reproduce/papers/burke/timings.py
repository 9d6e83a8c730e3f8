"""The timings behind Figures 4, 5, 6 and 10, and the graph view beside them."""

from itertools import product
from statistics import fmean

from reproduce.ciphers import cipher
from reproduce.models import machine

from ..results import Table
from . import sessions
from .sessions import BOTTLENECKS, CIPHERS, FIRST, SESSION_BYTES, TABLE_2, Reading, session, trace

FIGURE_4 = "3des", "rijndael", "rc4"  # those whose throughput the text gives
FIGURE_5 = "3des", "mars", "rc4", "rijndael", "twofish"
SESSIONS = 16, 64, 256, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 17


def rate(cycles: float) -> float:
    """Bytes in 1000 cycles."""
    return 1000 * SESSION_BYTES / cycles


def _gain(slow: float, fast: float) -> float:
    return 100 * (slow / fast - 1)


def rows(reading: Reading) -> dict[str, float]:
    """Every published timing."""

    def cycles(style: str, on: str) -> dict[str, int]:
        return {name: session(name, style, on, reading=reading).cycles for name in CIPHERS}

    base, optimised = cycles("original", "4w-base"), cycles("optimised", "4w")
    original, rotates = cycles("original", reading.baseline), cycles("rotates", reading.baseline)
    values = {f"f4.{name}.4w": rate(base[name]) for name in FIGURE_4}
    for name in "blowfish", "idea", "rc6", "3des", "mars", "twofish":
        values[f"f4.{name}.df-headroom"] = _gain(
            base[name], session(name, changes=sessions.dataflow(), reading=reading).cycles
        )
    for name in "idea", "rijndael", "blowfish", "3des", "rc4", "twofish":
        values[f"f10.{name}.speedup"] = _gain(rotates[name], optimised[name])
    for name in "mars", "rc6":
        values[f"f10.{name}.no-rotate-slowdown"] = _gain(original[name], rotates[name])
    values["f10.mean.speedup"] = fmean(_gain(rotates[name], optimised[name]) for name in CIPHERS)
    values["f10.mean.speedup-no-rotates"] = fmean(_gain(original[name], optimised[name]) for name in CIPHERS)
    values["3des.optimised.rate"] = rate(optimised["3des"])
    return {f"burke.{key}": value for key, value in values.items()}


def throughputs() -> Table:
    """Figure 4, in bytes per 1000 cycles."""
    return [
        {
            "cipher": title,
            "1 CPI": rate(session(name).instructions),
            "4W": rate(session(name).cycles),
            "DF": rate(session(name, changes=sessions.dataflow()).cycles),
        }
        for name, title in CIPHERS.items()
    ]


def directions() -> Table:
    """Both directions on the baseline, in bytes per 1000 cycles. RC4 is its own inverse."""

    def cycles(name: str, mode: str, decrypt: bool) -> int:
        if name == "rc4" or (mode, decrypt) == ("cbc", False):
            return session(name).cycles
        return sessions.checked(machine("4w-base").compile(trace(name, mode=mode, decrypt=decrypt))).cycles

    ways = [(mode, way) for mode in ("ecb", "cbc") for way in ("encrypt", "decrypt")]
    return [
        {"cipher": title}
        | {f"{mode.upper()} {way}": rate(cycles(name, mode, way == "decrypt")) for mode, way in ways}
        for name, title in CIPHERS.items()
    ]


def bottlenecks() -> Table:
    """Figure 5: speed relative to the dataflow machine's, for all eight ciphers.

    Warm caches hold a whole session, so Mem is also given from cold.
    """
    bars = {bar: (sessions.dataflow(bar), FIRST) for bar in BOTTLENECKS}
    bars |= {
        "All": (sessions.dataflow(*BOTTLENECKS), FIRST),
        "Mem from cold": (sessions.dataflow("Mem"), Reading(cold=True)),
    }
    table = []
    for name, title in CIPHERS.items():
        free = session(name, changes=sessions.dataflow()).cycles
        speeds = {
            bar: free / session(name, changes=kept, reading=how).cycles for bar, (kept, how) in bars.items()
        }
        table.append({"cipher": title} | speeds)
    return table


def setup_shares() -> Table:
    """Figure 6: every session is run, with its key set-up."""
    table = []
    for name, title in CIPHERS.items():
        whole = cipher("rc4").trace(setup=True) if name == "rc4" else trace(name, setup=True)
        compiled = machine("4w-base").compile(whole)
        for size in SESSIONS:
            run = sessions.checked(compiled, size)
            setup = run.by_routine["setup"]
            line = {"cipher": title, "bytes": size, "cycles": run.cycles, "set-up cycles": setup}
            table.append(line | {"percent": 100 * setup / run.cycles})
    return table


def speedups() -> Table:
    """Figure 10, and its second bar again over the other reading of the baseline."""
    table = []
    for name, title in CIPHERS.items():
        baseline, optimised = session(name, "rotates", "4w").cycles, session(name, "optimised", "4w")
        line = {"cipher": title, "Orig/4W": baseline / session(name, on="4w").cycles}
        line |= {f"Opt/{on.upper()}": baseline / session(name, "optimised", on).cycles for on in TABLE_2}
        line["IPC of Opt/4W"] = optimised.instructions / optimised.cycles
        line["Opt/4W over 4w-base with rotates"] = session(name, "rotates").cycles / optimised.cycles
        table.append(line)
    return table


def graphs() -> Table:
    """One block's graph and list schedule on each machine, beside the simulated cycles for a block."""
    table = []
    for (name, title), on in product(CIPHERS.items(), ("4w-base", *TABLE_2)):
        style = machine(on).styles[-1]
        blocks = SESSION_BYTES // trace(name, style).block_bytes
        scheduled = machine(on).compile(trace(name, style))
        unsplit = session(name, style, on, (("split_accesses", False),))
        table.append(
            {"cipher": title, "machine": on, "critical path": scheduled.critical_path, "ILP": scheduled.ilp}
            | {"list schedule": scheduled.list_cycles, "simulated": session(name, style, on).cycles / blocks}
            | {"without slots for address adds": unsplit.cycles / blocks}
        )
    return table
