"""A run counts only if it computes the cipher."""

from collections.abc import Mapping
from typing import Any

from reproduce.compiler.program import Program, Run


def checked_run(program: Program, inputs: Mapping[str, Any], cold: bool = False) -> Run:
    """The program's run. Raises RuntimeError unless its output is the native cipher's."""
    run = program.run(cold=cold, **inputs)
    if run.output != program.trace.native(**inputs):
        raise RuntimeError(f"{program} does not compute what the native cipher does")
    return run
