"""The seeded data on which `explain` and `sweep` time a program."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from reproduce.ciphers.kinds import checks
from reproduce.compiler import Program, Run
from reproduce.errors import InputError
from reproduce.tracing import Host, Trace

SESSION_BYTES, MAX_SESSION_BYTES = 1024, 1 << 22
PROBE_BYTES, PROBE_INSTRUCTIONS, PROBE_CALLS = 128, 5000, 64


class _Enough(Exception):
    pass


class _Brief:
    """A host that stops a driver after its first calls. A signature makes thousands, all much alike."""

    def __init__(self, host: Host) -> None:
        self.host, self.array, self.branch, self.calls = host, host.array, host.branch, count()

    def call(self, routine: str, *arrays: Any) -> None:
        if next(self.calls) == PROBE_CALLS:
            raise _Enough
        self.host.call(routine, *arrays)


class Workload:
    """Seeded inputs for a trace, with `size` bytes of data, and whether a run starts with cold caches."""

    def __init__(self, trace: Trace, size: Any, cold: bool) -> None:
        size = size.item() if hasattr(size, "item") else size
        if type(size) is not int or not 1 <= size <= MAX_SESSION_BYTES:
            raise InputError(f"session must be 1 to {MAX_SESSION_BYTES} bytes, not {size!r}")
        self.trace, self.cold = trace, checks.choice("cold", cold, (False, True))
        self.inputs = trace.sample(size)
        self.bytes = trace.message_bytes(self.inputs)

    def run(self, program: Program) -> Run:
        """The program's checked run on these inputs."""
        return program.run(cold=self.cold, **self.inputs)

    def probe(self, run: Run) -> Callable[[Program], int]:
        """A function that gives the cycles of a shorter, unchecked run, to choose what to measure in full.

        It is longer where a key set-up or a cold start would otherwise outweigh the blocks.
        """
        enough = max(2 * self.trace.block_bytes, self.bytes * PROBE_INSTRUCTIONS // run.instructions)
        most = 32 * PROBE_BYTES if self.cold or len(self.trace.routines) > 1 else min(PROBE_BYTES, enough)
        inputs = self.trace.sample(min(most, self.bytes))

        def driver(host: Host, **inputs: Any) -> None:
            with suppress(_Enough):
                self.trace.driver(_Brief(host), **inputs)

        return lambda program: program.simulate(driver, inputs, self.cold).cycles
