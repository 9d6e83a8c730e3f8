"""A simulated computer: memory, a processor and a timing model, on which any code can be called."""

import mmap
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.isa import TABLES_AT, Extent

from . import executor
from .costs import Costs
from .executor import BAD_ADDRESS, BAD_JUMP, CHUNK, RETURN, RETURNED, RING, RUNNING, WIDEST
from .microcode import Executable
from .timeline import Timeline

Observer = Callable[[NDArray[np.int32], NDArray[np.int64], NDArray[np.uint64]], None] | Timeline
FAULTS = {BAD_ADDRESS: "used a bad address", BAD_JUMP: "left its code"}
CALLER_BYTES = 64  # of the caller's frame, for stack arguments


class Fault(RuntimeError):
    """An error at one line of running code. `status` says what went wrong; RUNNING means it never ended."""

    def __init__(self, message: str, status: int = RUNNING, line: int = 0) -> None:
        super().__init__(message)
        self.status, self.line = status, line


class AddressSpace:
    """A computer's memory. From low addresses to high: the code, constant data, the stack and a heap."""

    def __init__(self, data: bytes = b"", stack_bytes: int = 0, heap_bytes: int = 0) -> None:
        bottom = TABLES_AT + len(data) + -len(data) % 32
        self.stack = bottom + stack_bytes + -stack_bytes % 32
        self.heap = self.free = self.stack + CALLER_BYTES
        self.extents = [Extent("stack", bottom, self.heap - bottom)]  # what a timing model is told
        # Little of it is ever touched, and a map's pages are cleared only then.
        pages = mmap.mmap(-1, self.heap + heap_bytes + -heap_bytes % 8, access=mmap.ACCESS_COPY)
        self.contents = np.frombuffer(pages, dtype=np.uint8)
        self.contents[TABLES_AT : TABLES_AT + len(data)] = np.frombuffer(data, np.uint8)
        self._origin = self.contents.ctypes.data

    def next_address(self, size: int) -> int:
        """Where the next array of this size will lie. A large one is aligned as a table is."""
        return self.free + -self.free % (1024 if size >= 1024 else 32)

    def array(self, contents: NDArray[Any]) -> NDArray[Any]:
        """Copy an array onto the heap, and give a view of it there."""
        start = self.next_address(contents.nbytes)
        self.free = start + contents.nbytes
        view = self.contents[start : self.free].view(contents.dtype).reshape(contents.shape)
        view[...] = contents
        return view

    def address(self, view: NDArray[Any]) -> int:
        """The simulated address of a view that `array` gave, or of a part of it."""
        return int(view.ctypes.data - self._origin)


class Computer:
    """Calls the functions of an executable by the machine's calling convention, and counts cycles.

    `computer["r4"]` reads or writes a register.
    """

    def __init__(self, executable: Executable, costs: Costs, memory: AddressSpace) -> None:
        self.executable, self.code, self.isa, self.memory = executable, executable.code, costs.isa, memory
        self.registers = executable.registers.copy()
        views = tuple(memory.contents.view(f"u{size}") for size in (1, 2, 4, 8))
        for address, word in executable.literals.items():
            views[2][address // 4] = word
        landings = WIDEST * len(executable.delays - {None})  # in one cycle
        ring = np.zeros((RING, landings), dtype=executor.POSTED), np.zeros(RING, dtype=np.int64)
        self._state = np.zeros(1, dtype=executor.STATE)[0]
        program = executable.steps, executable.heads, executable.line_at
        self._run = partial(executor.run, *program, self.registers, views, ring, self._state)
        self._chunk: Any = [np.empty(CHUNK + WIDEST, dtype=kind) for kind in (np.int32, np.int64, np.uint64)]
        self.timing = costs.timing(self.code, memory.extents)
        self._number, convention = dict(executable.index), self.isa.convention
        kept = convention.stack_pointer, *sorted(convention.preserved - {convention.link_register})
        self._kept = {name: self._number[name] for name in kept if name in self._number}
        for zero in set(self.isa.zero[:1]).intersection(self._number):
            self[zero] = 0
        self.restart()

    def __getitem__(self, register: str) -> int:
        return int(self.registers[self._number[register]])

    def __setitem__(self, register: str, value: int) -> None:
        self.registers[self._number[register]] = value

    def restart(self, observer: Observer | None = None, timed: bool = True) -> None:
        """Empty the heap and count from zero. Caches and predictors stay as they are.

        An observer gets each chunk of executed lines, with their addresses and results, or is a `Timeline`.
        Unless `timed`, the timing model is left out.
        """
        self.memory.free, self.observer = self.memory.heap, observer
        self._advance = self.timing.advance if timed else None
        if isinstance(observer, Timeline):
            observer.attach(self.code, self.timing)
            self._advance = observer.advance
        self.counts = np.zeros(len(self.code.lines), dtype=np.int64)  # how often each line has run
        self._before = self.timing.causes()

    def execute(self, label: str, limit: int) -> None:
        """Run from a label, with the registers as they are, until the code returns.

        Raises RuntimeError after `limit` instructions, or at a bad address.
        """
        self[self.isa.convention.link_register] = RETURN
        (lines, addresses, results), observer = self._chunk, callable(self.observer) and self.observer
        self._state["line"], status = self.code.labels[label], RUNNING
        while status == RUNNING:
            count = self._run((lines, addresses, results if observer else results[:0], self.counts))
            limit, status, last = limit - count, int(self._state["status"]), lines[count - 1]
            if status > RETURNED or limit < 0:
                fault = FAULTS.get(status, "does not end")
                raise Fault(f"{label} {fault} at `{self.code.lines[last]}`", status, last)
            if self._advance:
                self._advance(lines[:count], addresses[:count])
            if observer:
                observer(lines[:count], addresses[:count], results[:count])

    def call(self, function: str, arguments: Sequence[int], limit: int) -> None:
        """Call a function. Raises RuntimeError also if it changes a register that it must preserve."""
        convention, size = self.isa.convention, self.isa.register_bytes
        self[convention.stack_pointer] = self.memory.stack
        for name, value in zip(convention.arguments, arguments, strict=False):
            self[name] = value
        if rest := arguments[len(convention.arguments) :]:
            at = self.memory.stack + convention.stack_arguments_at
            self.memory.contents[at : at + len(rest) * size].view(f"<u{size}")[:] = rest
        before = self.registers[numbers := [*self._kept.values()]].tolist()
        self.execute(function, limit)
        if (after := self.registers[numbers].tolist()) != before:
            changed = ", ".join(name for name, old, new in zip(self._kept, before, after) if old != new)
            raise RuntimeError(f"{function} did not preserve its caller's registers: {changed}")

    def result(self) -> int:
        """What the last function returned. 0 if neither the machine nor the code has that register."""
        name = self.isa.convention.result or self.isa.convention.arguments[0]
        return self[name] if name in self._number else 0

    def causes(self) -> dict[str, int]:
        """The cycles since the restart, each booked to one cause."""
        since = {cause: n - self._before.get(cause, 0) for cause, n in self.timing.causes().items()}
        return {cause: int(cycles) for cause, cycles in since.items() if cycles}

    def instructions(self) -> int:
        """How many instructions have run since the restart, without NOPs."""
        return int(self.counts[self.executable.counted].sum())
