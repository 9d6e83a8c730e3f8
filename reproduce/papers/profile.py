"""The cycles that each line of a program takes on an in-order machine."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from reproduce.compiler.program import Program


def profile(program: Program, inputs: Mapping[str, Any]) -> NDArray[Any]:
    """The cycles of a warm, checked run for each of `program.code.lines`. A packet's go to its first line."""
    counters: list[NDArray[Any]] = []

    def driver(host: Any, **given: Any) -> Any:
        counters.append(host.computer.timing.per_line)
        counters[-1][:] = 0  # forget the rehearsal that warmed the caches
        return program.trace.driver(host, **given)

    program.timed_on(program.machine, replace(program.trace, driver=driver)).run(**inputs)
    return counters[-1]
