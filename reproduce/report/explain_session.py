"""The data that `explain` and `sweep` time a program on."""

from typing import Any

from reproduce.ciphers import checks
from reproduce.compiler.program import Program, Run
from reproduce.tracing import Trace

SESSION_BYTES = 1024
MAX_SESSION_BYTES = 1 << 22


class Session:
    """Seeded inputs for a trace, and the output that the native cipher gives for them."""

    def __init__(self, trace: Trace, size: int, cold: bool) -> None:
        self.trace, self.cold = trace, checks.choice("cold", cold, (False, True))
        self.inputs = trace.sample(size)
        self.expected, self.bytes = trace.native(**self.inputs), len(self.inputs["data"])

    def run(self, program: Program) -> Run:
        """The program's run, unless its output is wrong."""
        run = program.run(cold=self.cold, **self.inputs)
        if run.output != self.expected:
            raise RuntimeError(f"{program!r} gave a wrong output; this is a fault of reproduce itself")
        return run


def session_bytes(size: Any) -> int:
    """The length of a session, if it is a valid one."""
    size = size.item() if hasattr(size, "item") else size
    if type(size) is not int or not 1 <= size <= MAX_SESSION_BYTES:
        raise ValueError(f"session must be 1 to {MAX_SESSION_BYTES} bytes, not {size!r}")
    return size
