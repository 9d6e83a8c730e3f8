"""The paper's ciphers and machines, and one session of a cipher on a machine."""

from dataclasses import dataclass, replace
from functools import cache
from types import SimpleNamespace
from typing import Any

from reproduce.ciphers import cipher
from reproduce.compiler import Machine, Program, Run
from reproduce.models import machine
from reproduce.tracing import Trace

from ..results import Readings
from ..running import checked, compile_once, machine_once, trace_once
from . import variants

Changes = tuple[tuple[str, Any], ...]

_TITLES = "3DES", "Blowfish", "IDEA", "MARS", "RC4", "RC6", "Rijndael", "Twofish"
CIPHERS = {title.lower(): title for title in _TITLES}
SESSION_BYTES = 4096
TABLE_2 = "4w", "4w+", "8w+", "df"
# The parameters that `4w-base` has and its dataflow machine lacks.
BOTTLENECKS = {
    "Alias": ("perfect_disambiguation",),
    "Branch": ("perfect_prediction",),
    "Issue": ("issue_width", "fetch_blocks"),
    "Mem": ("perfect_memory",),
    "Res": ("alu_units", "multiply_units", "cache_ports"),
    "Window": ("window", "load_store_queue"),
}


@dataclass(frozen=True)
class Reading:
    """How the ciphers are coded, and what Figure 10 and section 5 compare. "Original" includes "rotates"."""

    figure_3: bool = False
    in_memory: str = ""  # the cipher whose original code keeps its state there
    key_first: bool = False
    tuned: bool = False
    baseline: str = "4w"  # the machine for Figure 10's original code
    one_permutation: bool = False


READINGS = Readings("burke", Reading())
FIRST, SECOND = READINGS.first, READINGS.second


def dataflow(*bottlenecks: str) -> Changes:
    """The changes that make `4w-base` a dataflow machine which still has these bottlenecks."""
    lifted = (key for name, keys in BOTTLENECKS.items() if name not in bottlenecks for key in keys)
    return tuple((key, machine("df").parameters[key]) for key in lifted)


def _algorithm(name: str, style: str, reading: Reading) -> Any:
    if style == "optimised" and name == "3des":
        return cipher(name, "xbox")
    if style != "optimised" and name == "3des" and reading.key_first:
        return variants.TRIPLE_DES
    if style != "optimised" and name == "twofish" and reading.figure_3:
        return variants.TWOFISH
    return cipher(name, "18-rounds" if name == "rc6" else None)


def trace(name: str, style: str = "original", reading: Reading = FIRST, **options: Any) -> Trace:
    """A cipher as it is coded for a style. It encrypts in CBC mode, unless the options say otherwise."""
    algorithm = _algorithm(name, style, reading)
    return trace_once(algorithm, **({"mode": "cbc"} if algorithm.modes else {}) | options)


def program(name: str, style: str = "original", reading: Reading = FIRST, **options: Any) -> Program:
    """A cipher compiled in a style. Every machine times this one binary."""
    by_hand = style == "optimised"
    in_memory, regroup = not by_hand and name == reading.in_memory, by_hand and reading.tuned
    on, traced = machine("4w-base" if style == "original" else "4w"), trace(name, style, reading, **options)
    return compile_once(on, traced, style=style, state_in_memory=in_memory, regroup=regroup)


@cache
def _timed(compiled: Program, on: Machine, size: int, cold: bool) -> Run:
    return checked(compiled.timed_on(on), size, cold)


def timed(
    code: Program, on: str = "4w-base", changes: Changes = (), size: int = SESSION_BYTES, cold: bool = False
) -> Run:
    """A binary on a machine with some parameters changed. `4w-base` gets the extensions if it needs them."""
    if code.target.style != "original" and on == "4w-base":
        changes = (*changes, ("extensions", True))
    return _timed(code, machine_once(on, **dict(changes)), size, cold)


def session(
    name: str, style: str = "original", on: str = "4w-base", changes: Changes = (), reading: Reading = FIRST
) -> Run:
    """4 KB through a cipher in a style, on a machine with some parameters changed."""
    return timed(program(name, style, reading), on, changes)


@cache
def with_fresh_message(compiled: Program, changes: Changes) -> Run:
    """A session on `4w-base` with warm code and tables, whose input and output no cache has yet seen."""
    rehearsed = False

    def driver(host: Any, **inputs: Any) -> Any:
        def call(routine: str, *arrays: Any) -> None:
            nonlocal rehearsed
            *kept, source, result = arrays
            moved = [host.array(source), host.array(result)] if rehearsed else [source, result]
            host.call(routine, *kept, *moved)
            result[:], rehearsed = moved[1], True

        return compiled.trace.driver(SimpleNamespace(array=host.array, call=call), **inputs)

    on = machine("4w-base", **dict(changes))
    return checked(compiled.timed_on(on, replace(compiled.trace, driver=driver)), SESSION_BYTES)
