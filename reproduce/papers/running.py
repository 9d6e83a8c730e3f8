"""How the papers make their programs and run them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from numpy.typing import NDArray

from reproduce.ciphers.kinds.algorithm import Algorithm
from reproduce.compiler import Machine, Program, Run
from reproduce.models import machine

# These give the same object for the same call. So readings that agree on a program compile and run it once.
machine_once, trace_once, compile_once = cache(machine), cache(Algorithm.trace), cache(Machine.compile)


def checked(program: Program, size: int, cold: bool = False) -> Run:
    """A run on `size` bytes of seeded data. Raises RuntimeError unless it agrees with the native cipher."""
    return program.run(cold=cold, **program.trace.sample(size))


def profile(program: Program, inputs: Mapping[str, Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """How often each of `program.code.lines` runs, and its cycles, in a warm run on an in-order machine.

    A packet's cycles go to its first line.
    """
    counters: list[NDArray[Any]] = []

    def driver(host: Any, **given: Any) -> Any:
        counters.append(host.computer.timing.per_line)
        counters[-1][:] = 0  # forget the rehearsal that warmed the caches
        return program.trace.driver(host, **given)

    run = program.timed_on(program.machine, replace(program.trace, driver=driver)).run(**inputs)
    return run.counts, counters[-1]
