"""Runs a driver on a program: memory, calls by the machine's convention, and the count of cycles."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from reproduce.tracing.jit import fast

from .code import Extent
from .executor import RETURN, Processor
from .expression import TABLES_AT

if TYPE_CHECKING:
    from .program import Program

Observer = Callable[[NDArray[np.int32], NDArray[np.int64], NDArray[np.uint64]], None]
SPARE = 1 << 20  # for a driver's small arrays
CALLER_BYTES = 64  # of the caller's frame, for stack arguments


class MachineHost:
    """A `tracing.Host`. Its memory holds the code, then the tables, the stack and the driver's arrays."""

    def __init__(self, program: "Program", data_bytes: int) -> None:
        self.program, self.target = program, program.target
        target, routines = self.target, program.trace.routines.values()
        extents = [
            Extent("table", TABLES_AT + at, table.size, table.width) for table, at in program.tables.items()
        ]
        bottom = TABLES_AT + len(program.table_image) + -len(program.table_image) % 32
        frame = max(target.frame_bytes(compiled.frame) for compiled in program.routines.values())
        self.stack = bottom + frame + -frame % 32
        self.heap = self.free = self.stack + CALLER_BYTES
        extents.append(Extent("stack", bottom, self.heap - bottom))
        if boundary := program.routines[program.trace.main].boundary:
            array, offset = boundary  # an argument that is looked up in is the key schedule, the first array
            start = (
                TABLES_AT + program.tables[array] if array.contents else self._aligned(self.heap, array.size)
            )
            extents.append(Extent("boundary", start + offset, 0))
        size = self.heap + SPARE + 2 * data_bytes + sum(a.size for r in routines for a in r.arguments)
        self.memory = np.zeros(size + -size % 8, dtype=np.uint8)
        self.memory[TABLES_AT : TABLES_AT + len(program.table_image)] = np.frombuffer(
            program.table_image, np.uint8
        )
        kept = [target.stack_pointer, *sorted(target.preserved - {target.link_register})]
        names = [*kept, *target.arguments, target.link_register]
        self.processor = Processor(program.executable, self.memory, names)
        self.kept = np.array([self.processor.number[name] for name in kept])
        self.origin = self.memory.ctypes.data
        # For each routine and argument, the bytes of one group of blocks, or 0 if it is no stream.
        self.steps = {
            name: [program.interleave(name) * a.size * (a.kind == "stream") for a in routine.arguments]
            for name, routine in program.trace.routines.items()
        }
        self.timing = target.timing(program.code, extents)
        self.restart(None)

    def restart(self, observer: Observer | None) -> None:
        """Forget the arrays and the counts; caches and predictors stay as they are."""
        self.free, self.observer = self.heap, observer
        self.counts = np.zeros(len(self.program.code.lines), dtype=np.int64)
        self.before = self.timing.causes()
        self.cycles = sum(self.before.values())
        self.by_routine = Counter[str]()
        self.calls = Counter[str]()
        self.arguments = 0
        self.branches = Counter[bool]()

    @staticmethod
    def _aligned(address: int, size: int) -> int:
        return address + -address % (1024 if size >= 1024 else 32)

    def array(self, contents: NDArray[Any]) -> NDArray[Any]:
        start = self._aligned(self.free, contents.nbytes)
        self.free = start + contents.nbytes
        view = self.memory[start : self.free].view(contents.dtype).reshape(contents.shape)
        view[...] = contents
        return view

    def branch(self, taken: bool) -> bool:
        self.branches[bool(taken)] += 1
        return taken

    def call(self, routine: str, *arrays: NDArray[Any]) -> None:
        addresses, steps = [array.ctypes.data - self.origin for array in arrays], self.steps[routine]
        groups = max([array.nbytes // step for array, step in zip(arrays, steps, strict=True) if step] or [0])
        if not any(steps):
            self._call(routine, addresses, 1)
        elif self.program.looped(routine):
            self._call(routine, [*addresses, groups], groups)
        else:
            for group in range(groups):
                self._call(routine, [at + group * step for at, step in zip(addresses, steps, strict=True)], 1)
        cycles = sum(self.timing.causes().values())
        self.by_routine[routine] += cycles - self.cycles
        self.cycles = cycles

    def _call(self, routine: str, arguments: list[int], groups: int) -> None:
        target, processor = self.target, self.processor
        registers, number = processor.registers, processor.number
        registers[number[target.stack_pointer]], registers[number[target.link_register]] = self.stack, RETURN
        for name, value in zip(target.arguments, arguments, strict=False):
            registers[number[name]] = value
        if rest := arguments[len(target.arguments) :]:
            self.memory[self.stack + target.stack_arguments_at :][: len(rest) * target.register_bytes].view(
                f"<u{target.register_bytes}"
            )[:] = rest
        kept = registers[self.kept].tobytes()
        for lines, addresses, results in processor.call(routine, groups * self.program.longest[routine]):
            self.timing.advance(lines, addresses)
            _tally(self.counts, lines)
            if self.observer:
                self.observer(lines, addresses, results)
        if registers[self.kept].tobytes() != kept:
            raise RuntimeError(f"{routine} did not preserve its caller's registers")
        self.calls[routine] += 1
        self.arguments += len(arguments)

    def causes(self) -> dict[str, int]:
        """The cycles since the restart. A driver that branches on data is charged too."""
        causes = {cause: cycles - self.before.get(cause, 0) for cause, cycles in self.timing.causes().items()}
        if self.branches:
            taken, untaken = self.branches[True], self.branches[False]
            causes["driver"] = self.target.driver_cycles(self.calls.total(), self.arguments, taken, untaken)
        return {cause: int(cycles) for cause, cycles in causes.items() if cycles}


@fast
def _tally(counts: Any, lines: Any) -> None:
    for line in lines:
        counts[line] += 1
