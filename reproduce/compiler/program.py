"""A trace compiled for one machine, and a run of it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from reproduce import dataflow
from reproduce.errors import InputError
from reproduce.isa import Code
from reproduce.shown import Shown
from reproduce.simulator.computer import Observer
from reproduce.simulator.microcode import Executable
from reproduce.tracing import Array, Trace
from reproduce.tracing.python import quietly
from reproduce.tracing.routine import size

from .host import MachineHost
from .ir import Function
from .passes import Compiled, compile_function
from .schedule.block_graph import block_graph, unrolled
from .schedule.pipelining import Kernel
from .select.catalogue import catalogue_of
from .select.selection import MAX_OPERATIONS, accessed, select, tables_of
from .target import Options, Target

if TYPE_CHECKING:
    from .machine import Machine

Driver = Callable[..., Any]  # see `Trace`
Inputs = Mapping[str, Any]
Cache = dict[str, Compiled]  # by routine
OUR_FAULT = "this is a fault of reproduce itself"
REHEARSAL_BYTES = 4096
LONG_BLOCK = 3_500  # operations; a longer block's graph repeats the instructions selected for its loops
MAX_DATA = 1 << 30  # in and out must fit 32-bit addresses


@dataclass(frozen=True, eq=False)
class Run(Shown):
    """The output and the cost of one run of a program. `instructions` leaves out NOPs."""

    output: Any = field(repr=False)
    cycles: int
    instructions: int
    causes: Mapping[str, int]  # each cycle, booked to one cause
    by_routine: Mapping[str, int] = field(repr=False)
    calls: Mapping[str, int] = field(repr=False)
    blocks: Mapping[str, int] = field(repr=False)  # how many each routine took
    counts: NDArray[np.int64] = field(repr=False)  # how often each of `program.code.lines` ran
    program: "Program" = field(repr=False)
    again: Callable[..., "Run"] = field(repr=False)  # repeats the run, perhaps with an `observer`


class Program(Shown):
    """A compiled trace: a function for each routine, under the machine's calling convention."""

    def __init__(
        self, trace: Trace, machine: "Machine", target: Target, options: Options, others: Cache | None = None
    ) -> None:
        """`others` holds the routines beside the main one, which no option changes."""
        self.trace, self.machine, self.target, self.options = trace, machine, target, options
        self.costs = target.costs
        self.rivals: list[Program] = []  # other choices of instructions that a search has tried
        self._others = {} if others is None else others
        self._baseline = machine.baseline.target(target.style) if machine.baseline else target

    def __repr__(self) -> str:
        return f"<Program of {self.trace.name} for {self.machine.name}>"

    def interleave(self, routine: str) -> int:
        """How many blocks the routine takes at a time."""
        return self.trace.interleave if routine == self.trace.main else 1

    def looped(self, routine: str) -> bool:
        """Whether the routine loops over blocks; it then takes the number of groups as its last argument."""
        return bool(self.trace.streams(routine)) and not self.options.per_call

    def with_options(self, options: Options) -> "Program":
        """The program with its main routine compiled another way."""
        return Program(self.trace, self.machine, self.target, options, others=self._others)

    def timed_on(self, machine: "Machine", trace: Trace | None = None) -> "Program":
        """The same code on a machine of the same family that differs in timing alone.

        Another trace may drive it, if that has the same routines.
        """
        same = Program(trace or self.trace, machine, machine.target(self.target.style), self.options)
        same.routines, same.code, same.executable = self.routines, self.code, self.executable
        same.tables, same.longest = self.tables, self.longest
        return same

    def selected(self, name: str) -> Function:
        """A routine as instruction selection leaves it. It is shared, so change only a copy."""
        options = self.options if self.target.optimise else replace(self.options, state_in_memory=True)
        # Apart from reassociation, latencies only break ties, so shorter ones need no selection of their own.
        reassociates = options.reassociate or self.target.reassociate
        alike = not reassociates and self._baseline.instructions == self.target.instructions
        return select(self.trace, name, self._baseline if alike else self.target, options, self.looped(name))

    @cached_property
    def routines(self) -> dict[str, Compiled]:
        """Each routine, as scheduled and as finished."""
        *others, main = self.trace.routines
        self._others.update({name: self._compile(name) for name in others if name not in self._others})
        return self._others | {main: self._compile(main)}

    def _compile(self, name: str) -> Compiled:
        return compile_function(self.selected(name), self.target, self.options, self._baseline)

    @cached_property
    def code(self) -> Code:
        """The finished code, checked against the machine's rules."""
        code = Code({name: compiled.finished for name, compiled in self.routines.items()})
        try:
            self.target.isa.check(code, self.costs.latency)
        except ValueError as error:
            raise RuntimeError(f"{self} breaks a rule of the machine ({error}); {OUR_FAULT}") from error
        return code

    @cached_property
    def executable(self) -> Executable:
        """The code as micro-operations."""
        return Executable(self.code, self.target.costs)

    @cached_property
    def longest(self) -> dict[str, int]:
        """For each routine, far more instructions than a block can take; a run past that has gone wrong."""
        return {
            name: int(1000 + 4 * sum(max(1, s.weight) * sum(map(len, s.packets)) for s in compiled.finished))
            for name, compiled in self.routines.items()
        }

    @cached_property
    def tables(self) -> dict[Array, int]:
        """The offset of each constant table, but those that the machine's instructions stand in for."""
        tables = tables_of(self.trace, self.target)
        if not catalogue_of(self.target).has_tables:
            return tables
        loaded = accessed(map(self.selected, self.trace.routines))
        return {table: offset for table, offset in tables.items() if table in loaded}

    @cached_property
    def table_image(self) -> bytes:
        """The constant tables, as they lie in memory."""
        image = bytearray()
        for table, offset in self.tables.items():
            image += bytes(offset - len(image)) + table.contents
        return bytes(image)

    @cached_property
    def shared_graph(self) -> "nx.DiGraph[int]":
        """`graph()` without the copy, for readers that change nothing."""
        operations = size(self.trace.routines[main := self.trace.main].body)
        if operations * self.trace.interleave > MAX_OPERATIONS:
            raise InputError(f"a block's graph holds at most {MAX_OPERATIONS:,} operations")
        unroll = self.options.unroll if operations > LONG_BLOCK else True
        options = replace(self.options, unroll=unroll, state_in_memory=False)
        body = select(self.trace, main, self.target, options, looped=False).body
        carried = {value for phi in body.all_phis() for value in phi.values()}
        nodes = body.block(0).nodes if unroll is True else [*unrolled(body, {}, carried)]
        return block_graph(nodes, self.target)

    def graph(self) -> "nx.DiGraph[int]":
        """One block's selected instructions, unrolled; for interleaved code, one group's.

        Constants and addresses that are the same for every block are left out, as are loop control,
        moves and spills. Nodes have `op`, `unit`, `latency` and `origin`; edges have `latency`.
        """
        return self.shared_graph.copy()

    def _a_block(self, cycles: float) -> float:
        share = cycles / self.trace.interleave
        return int(share) if share.is_integer() else share

    @cached_property
    def critical_path(self) -> int:
        """The cycles of one block with unlimited resources."""
        return dataflow.critical_path(self.shared_graph)

    @property
    def instructions(self) -> float:
        """The nodes of `graph()`, per block."""
        return self._a_block(len(self.shared_graph))

    @property
    def ilp(self) -> float:
        """Instructions of the graph for each cycle of its critical path."""
        return len(self.shared_graph) / max(1, self.critical_path)

    @cached_property
    def _bound(self) -> dataflow.Bound:
        return min(dataflow.lower_bound(program.shared_graph) for program in (self, *self.rivals))

    @property
    def lower_bound(self) -> float:
        """Cycles per block that no schedule of these instructions can beat. Other instructions might:
        with effort="best" this is the least bound of all the idioms tried."""
        return self._a_block(self._bound.cycles)

    @property
    def bound_by(self) -> str:
        """What sets the lower bound: the path, a class of units, the issue width, or a mix."""
        return self._bound.by

    @property
    def list_cycles(self) -> float:
        """The list schedule's length for one block, without the prologue and epilogue."""
        return self._a_block(self.routines[self.trace.main].cycles)

    @property
    def kernels(self) -> list[Kernel]:
        """What pipelining made of each innermost loop of the main routine; empty if it was not asked for."""
        return self.routines[self.trace.main].kernels

    @property
    def code_bytes(self) -> int:
        """The size of all the routines, with their literals and padding but not their tables."""
        return sum(self.code.sizes.values())

    def listing(self) -> str:
        """The finished code as text, in the machine's assembly language, with the lines of the cipher."""
        routines = ([f"{name}:", *self.target.isa.listing(own)] for name, own in self.code.routines.items())
        return "".join(f"{row}\n" for rows in routines for row in rows)

    @property
    def table_bytes(self) -> int:
        """The size of the constant tables, with the gaps that align them."""
        return len(self.table_image)

    @property
    def stack_bytes(self) -> int:
        """The largest stack frame of any routine. No routine calls another."""
        return max(self.target.frame_bytes(compiled.allocation.frame) for compiled in self.routines.values())

    def simulate(self, driver: Driver, inputs: Inputs, cold: bool, observer: Observer | None = None) -> Run:
        """Run the code under any driver, with no check of its output. Report only what `run` gives."""
        messages = {}
        for name in self.trace.messages:
            with suppress(TypeError, ValueError):  # the driver says what is wrong with an input
                messages[name] = memoryview(inputs.get(name, b""))
        if (total := sum(view.nbytes for view in messages.values())) > MAX_DATA:
            raise InputError(f"a run takes at most {MAX_DATA:,} bytes of data, not {total:,}")
        host = MachineHost(self, total)
        computer = host.computer
        if computer.timing.remembers and not cold:
            most = REHEARSAL_BYTES + -REHEARSAL_BYTES % self.trace.block_bytes
            short = {name: view.tobytes()[:most] for name, view in messages.items() if view.nbytes > most}
            with suppress(ValueError):  # a message that is cut short loses its tag
                driver(host, **{**inputs, **short})
        host.restart(observer)
        output = driver(host, **inputs)
        causes, counts = host.causes(), computer.counts
        cycles, instructions = sum(causes.values()), computer.instructions()
        again = partial(self.simulate, driver, inputs, cold)
        routines = host.by_routine, host.calls, host.blocks
        return Run(output, cycles, instructions, causes, *routines, counts, self, again)

    def run(self, *, cold: bool = False, observer: Observer | None = None, **inputs: Any) -> Run:
        """Execute the program on its inputs, named as the cipher's own methods name them.

        Unless `cold`, a rehearsal on the first 4 KB warms the caches and predictors. An observer
        gets each chunk of executed lines, with their addresses and results.

        The output is compared with the native cipher's, and a difference raises RuntimeError.
        """
        run = self.simulate(self.trace.driver, inputs, cold, observer)
        with quietly():
            expected = self.trace.native(**inputs)
        if run.output != expected:
            raise RuntimeError(f"{self} gave a wrong output; {OUR_FAULT}")
        return run
