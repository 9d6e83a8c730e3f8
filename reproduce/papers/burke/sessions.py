"""The paper's ciphers and machines, and one session of a cipher on a machine."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from reproduce.ciphers import cipher
from reproduce.compiler.machine import Machine
from reproduce.compiler.program import Program, Run
from reproduce.models import machine
from reproduce.tracing import Trace

Changes = tuple[tuple[str, Any], ...]

CIPHERS = {
    "3des": "3DES",
    "blowfish": "Blowfish",
    "idea": "IDEA",
    "mars": "MARS",
    "rc4": "RC4",
    "rc6": "RC6",
    "rijndael": "Rijndael",
    "twofish": "Twofish",
}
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
    """The conventions of all sessions: options of the compiler, parameters of every machine, and so on."""

    options: Changes = ()
    parameters: Changes = ()
    cold: bool = False
    baseline: str = "4w"  # the machine for Figure 10's code without the extensions


FIRST = Reading()


def dataflow(*bottlenecks: str) -> Changes:
    """What turns `4w-base` into its dataflow machine, but for these bottlenecks."""
    lifted = (key for name, keys in BOTTLENECKS.items() if name not in bottlenecks for key in keys)
    return tuple((key, machine("df").parameters[key]) for key in lifted)


@cache
def _machine(name: str, changes: Changes) -> Machine:
    return machine(name, **dict(changes))


@cache
def trace(name: str, style: str = "original", **options: Any) -> Trace:
    """The cipher as the paper configures it for a style."""
    variant = "18-rounds" if name == "rc6" else "xbox" if (name, style) == ("3des", "optimised") else None
    return cipher(name, variant).trace(**({} if name == "rc4" else {"mode": "cbc"} | options))


@cache
def program(name: str, style: str = "original", options: Changes = ()) -> Program:
    """The one binary of a cipher in a style."""
    return machine("4w-base" if style == "original" else "4w").compile(
        trace(name, style), style=style, **dict(options)
    )


def checked(compiled: Program, size: int = SESSION_BYTES, cold: bool = False) -> Run:
    """A run on seeded inputs whose output is right."""
    return compiled.run(cold=cold, **compiled.trace.sample(size))


@cache
def _session(name: str, style: str, options: Changes, on: str, changes: Changes, cold: bool) -> Run:
    return checked(program(name, style, options).timed_on(_machine(on, changes)), cold=cold)


def session(
    name: str, style: str = "original", on: str = "4w-base", changes: Changes = (), reading: Reading = FIRST
) -> Run:
    """4 KB through a cipher in a style, on a machine with some parameters changed."""
    if style != "original" and on == "4w-base":
        changes = (*changes, ("extensions", True))
    return _session(name, style, reading.options, on, (*changes, *reading.parameters), reading.cold)
