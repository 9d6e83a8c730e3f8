"""The cycles that each line of a program takes on an in-order machine."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.compiler.host import MachineHost
from reproduce.compiler.program import Program
from reproduce.simulator.timing.in_order import InOrderTiming


def profile(program: Program, driver: Callable[..., Any], inputs: Mapping[str, Any]) -> NDArray[np.int64]:
    """The cycles of a warm run for each of `program.code.lines`. A packet's go to its first line."""
    host = MachineHost(program, len(inputs.get("data", b"")))
    timing = host.computer.timing
    assert isinstance(timing, InOrderTiming)
    for _ in range(1 + timing.remembers):
        host.restart()
        timing.per_line[:] = 0
        driver(host, **inputs)
    return timing.per_line
