"""The host through which a trace's driver calls a compiled program on a simulated computer."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from reproduce.isa import TABLES_AT, Extent
from reproduce.simulator.computer import AddressSpace, Computer, Observer

if TYPE_CHECKING:
    from .program import Program

SPARE = 1 << 20  # bytes of heap for a driver's small arrays


class MachineHost:
    """A `tracing.Host` that runs a program, with room for messages of `data_bytes` in each stream."""

    def __init__(self, program: "Program", data_bytes: int) -> None:
        self.program, target, routines = program, program.target, program.trace.routines
        streams = {array.name for routine in routines for array in program.trace.streams(routine)}
        heap = SPARE + len(streams) * data_bytes + sum(a.size for r in routines.values() for a in r.arguments)
        self.memory = memory = AddressSpace(program.table_image, program.stack_bytes, heap)
        for table, at in program.tables.items():
            memory.extents.append(Extent("table", TABLES_AT + at, table.size, table.width))
        for array, offset, kind, _ in program.routines[program.trace.main].allocation.placements:
            # An argument that is looked up in is the key schedule, which is the first array on the heap.
            start = TABLES_AT + program.tables[array] if array.contents else memory.next_address(array.size)
            memory.extents.append(Extent(kind, start + offset, 0))
        self.computer = Computer(program.executable, target.costs, memory)
        # For each routine and argument, the bytes of one group of blocks, or 0 if it is no stream.
        self.steps = {
            name: [program.interleave(name) * a.size * (a.kind == "stream") for a in routine.arguments]
            for name, routine in routines.items()
        }
        self.restart()

    def restart(self, observer: Observer | None = None) -> None:
        """Forget the arrays and the counts. Caches and predictors stay as they are."""
        self.computer.restart(observer)
        self.by_routine = Counter[str]()  # cycles
        self.calls = Counter[str]()
        self.blocks = Counter[str]()  # a call of a routine without streams counts as one
        self.arguments = 0
        self.branches = Counter[bool]()

    def array(self, contents: NDArray[Any]) -> NDArray[Any]:
        return self.memory.array(contents)

    def branch(self, taken: bool) -> bool:
        self.branches[bool(taken)] += 1
        return taken

    def call(self, routine: str, *arrays: NDArray[Any]) -> None:
        addresses, steps = [*map(self.memory.address, arrays)], self.steps[routine]
        groups = max([array.nbytes // step for array, step in zip(arrays, steps, strict=True) if step] or [0])
        if not any(steps):
            self._call(routine, addresses, 1)
        elif self.program.looped(routine):
            self._call(routine, [*addresses, groups], groups)
        else:
            for group in range(groups):
                self._call(routine, [at + group * step for at, step in zip(addresses, steps, strict=True)], 1)
        self.by_routine[routine] += sum(self.computer.causes().values()) - self.by_routine.total()

    def _call(self, routine: str, arguments: list[int], groups: int) -> None:
        self.computer.call(routine, arguments, groups * self.program.longest[routine])
        self.calls[routine] += 1
        self.blocks[routine] += groups * self.program.interleave(routine)
        self.arguments += len(arguments)

    def causes(self) -> dict[str, int]:
        """The cycles since the restart, by cause. A driver that branches on data is charged too."""
        causes = self.computer.causes()
        if self.branches:
            counts = self.calls.total(), self.arguments, self.branches[True], self.branches[False]
            causes["driver"] = int(self.program.target.costs.driver_cycles(*counts))
        return causes
