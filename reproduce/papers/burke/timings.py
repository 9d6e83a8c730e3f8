"""The timings behind Figures 4, 5, 6 and 10."""

from itertools import product
from statistics import fmean

from reproduce.models import machine

from ..results import Rows, Table
from . import sessions
from .sessions import BOTTLENECKS, CIPHERS, SESSION_BYTES, TABLE_2, Reading, dataflow, program, timed

FIGURE_4 = "3des", "rijndael", "rc4"  # those whose throughput the text gives
FIGURE_5 = "3des", "mars", "rc4", "rijndael", "twofish"
SESSIONS = 16, 64, 256, 1 << 10, 1 << 12, 1 << 14, 1 << 16, 1 << 17


def rate(cycles: float) -> float:
    """Bytes in 1000 cycles."""
    return 1000 * SESSION_BYTES / cycles


def _gain(slow: float, fast: float) -> float:
    return 100 * (slow / fast - 1)


def rows(reading: Reading) -> Rows:
    """Every published timing."""

    def cycles(style: str, on: str) -> dict[str, int]:
        return {name: timed(program(name, style, reading), on).cycles for name in CIPHERS}

    base, optimised = cycles("original", "4w-base"), cycles("optimised", "4w")
    original, rotates = cycles("original", reading.baseline), cycles("rotates", reading.baseline)
    values = {f"f4.{name}.4w": rate(base[name]) for name in FIGURE_4}
    for name in "blowfish", "idea", "rc6", "3des", "mars", "twofish":
        free = timed(program(name, reading=reading), changes=dataflow())
        values[f"f4.{name}.df-headroom"] = _gain(base[name], free.cycles)
    for name in "idea", "rijndael", "blowfish", "3des", "rc4", "twofish":
        values[f"f10.{name}.speedup"] = _gain(rotates[name], optimised[name])
    for name in "mars", "rc6":
        values[f"f10.{name}.no-rotate-slowdown"] = _gain(original[name], rotates[name])
    values["f10.mean.speedup"] = fmean(_gain(rotates[name], optimised[name]) for name in CIPHERS)
    values["f10.mean.speedup-no-rotates"] = fmean(_gain(original[name], optimised[name]) for name in CIPHERS)
    values["3des.optimised.rate"] = rate(optimised["3des"])
    return values


def throughputs(reading: Reading) -> Table:
    """Figure 4, in bytes per 1000 cycles. Its DF has the slow multiplier, and Table 2's the fast one."""
    return [
        {"cipher": title, "1 CPI": rate(timed(code).instructions), "4W": rate(timed(code).cycles)}
        | {"DF": rate(timed(code, "4w-base", dataflow()).cycles)}
        | {"Table 2's DF": rate(timed(code, "df").cycles)}
        for name, title in CIPHERS.items()
        for code in [program(name, reading=reading)]
    ]


def directions(reading: Reading) -> Table:
    """Both directions on the baseline, in bytes per 1000 cycles. RC4 is its own inverse."""

    def cycles(name: str, mode: str, decrypt: bool) -> int:
        usual = name == "rc4" or (mode, decrypt) == ("cbc", False)
        tracing = {} if usual else {"mode": mode, "decrypt": decrypt}
        return timed(program(name, "original", reading, **tracing)).cycles

    ways = list(product(("ecb", "cbc"), ("encrypt", "decrypt")))
    return [
        {"cipher": title}
        | {f"{mode.upper()} {way}": rate(cycles(name, mode, way == "decrypt")) for mode, way in ways}
        for name, title in CIPHERS.items()
    ]


def bottlenecks(reading: Reading) -> Table:
    """Figure 5: speed relative to the dataflow machine's, for all eight ciphers.

    Warm caches would hold the whole message, so for Mem it starts outside them.
    """
    table = []
    for name, title in CIPHERS.items():
        code = program(name, reading=reading)
        runs = {bar: timed(code, "4w-base", dataflow(bar)) for bar in BOTTLENECKS if bar != "Mem"}
        runs = dict(sorted((runs | {"Mem": sessions.with_fresh_message(code, dataflow("Mem"))}).items()))
        runs |= {"All": timed(code), "Mem from cold": timed(code, "4w-base", dataflow("Mem"), cold=True)}
        free = timed(code, "4w-base", dataflow()).cycles
        table.append({"cipher": title} | {bar: free / run.cycles for bar, run in runs.items()})
    return table


def setup_shares(reading: Reading) -> Table:
    """Figure 6: every session is run, with its key set-up."""
    table = []
    for (name, title), size in product(CIPHERS.items(), SESSIONS):
        run = timed(program(name, reading=reading, setup=True), size=size)
        setup = run.by_routine["setup"]
        line = {"cipher": title, "bytes": size, "cycles": run.cycles, "set-up cycles": setup}
        table.append(line | {"percent": 100 * setup / run.cycles})
    return table


def speedups(reading: Reading) -> Table:
    """Figure 10, and its second bar again over section 3.2's machine, whatever the reading's baseline."""
    table = []
    for name, title in CIPHERS.items():
        original, rotates, optimised = (program(name, style, reading) for style in machine("4w").styles)
        baseline, on_4w = timed(rotates, reading.baseline).cycles, timed(optimised, "4w")
        line = {"cipher": title, "Orig/4W": baseline / timed(original, reading.baseline).cycles}
        line |= {f"Opt/{on.upper()}": baseline / timed(optimised, on).cycles for on in TABLE_2}
        line["IPC of Opt/4W"] = on_4w.instructions / on_4w.cycles
        line["Opt/4W over 4w-base with rotates"] = timed(rotates).cycles / on_4w.cycles
        table.append(line)
    return table
