"""Code that was read from assembly, and a timed call of one of its functions."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.errors import InputError
from reproduce.isa import TABLES_AT, Extent, Instruction
from reproduce.isa.assembler import assemble
from reproduce.shown import Shown

from .computer import AddressSpace, Computer, Fault
from .costs import Costs
from .executor import BAD_ADDRESS, BAD_JUMP, RUNNING
from .microcode import Executable

LIMIT = 50_000_000  # instructions in a call, unless the caller raises it
STACK_BYTES = 1 << 20
MAX_ARGUMENTS, MAX_ARRAY_BYTES = 12, 1 << 30
FAULTS = {
    BAD_ADDRESS: "the address is not aligned, or is outside the data, stack and arrays",
    BAD_JUMP: "after this, execution left the code without returning",
    RUNNING: "the call has not returned after {:,} instructions; if it needs more, raise the limit",
}
# How an export's header says where the C6201's second block of RAM is to start.
SECOND_BLOCK = re.compile(r"byte (\d{1,8}) of `(\w+)` starts the second block of RAM")


@dataclass(frozen=True, eq=False)
class Call(Shown):
    """What a function returned, and what it took. `instructions` leaves out NOPs."""

    function: str
    output: int
    cycles: int
    instructions: int
    causes: Mapping[str, int]  # each cycle, booked to one cause
    counts: NDArray[np.int64] = field(repr=False)  # how often each of `program.code.lines` ran
    program: "Assembled" = field(repr=False)
    again: Callable[..., "Call"] = field(repr=False)  # repeats the call, on the arrays as they were


class Assembled:
    """An assembly file for one machine. `source` gives each line of `code` its statement in the file."""

    def __init__(self, text: str, machine: str, costs: Costs, own: Sequence[Instruction] = ()) -> None:
        if not costs.isa.toolchain:
            raise InputError(f"{machine} is no real processor, so it has no assembly language")
        if not isinstance(text, str):
            raise InputError(f"assemble() takes the text of a file as a string, not {type(text).__name__}")
        self.machine, self.costs, self._prefix = machine, costs, costs.isa.toolchain.prefix
        self.code, self.data, self._tables, self.source = assemble(text, costs.isa, costs.latency, own)
        self._second_block = SECOND_BLOCK.search(text)
        self._executable = Executable(self.code, costs)

    def __repr__(self) -> str:
        return f"<Assembly for {self.machine}: {', '.join(self.functions)}>"

    @property
    def functions(self) -> dict[str, str]:
        """The label of each function that can be called, by its name in C."""
        labels = (name for name in self.code.labels if self.code.addresses[name] in self.code.entries)
        return {name.removeprefix(self._prefix): name for name in labels if re.match(r"(?!\.L)\D", name)}

    def _computer(self, arguments: Sequence[Any], stack_bytes: int) -> tuple[Computer, dict[int, Any]]:
        """A computer with memory laid out as for a compiled program, and each array there by its id."""
        given = {id(a): np.frombuffer(a, np.uint8) for a in arguments if not isinstance(a, Integral)}
        if (size := sum(len(array) + 1024 for array in given.values())) > MAX_ARRAY_BYTES:
            raise InputError(f"the arrays of a call have at most {MAX_ARRAY_BYTES:,} bytes")
        memory = AddressSpace(self.data, stack_bytes, size)
        arrays = {key: memory.array(array) for key, array in given.items()}
        memory.extents += self._tables
        if found := self._second_block:
            first = next(map(memory.address, arrays.values()), 0)
            start = TABLES_AT if found[2] == "tables" else first
            memory.extents.append(Extent("boundary", start + int(found[1]), 0))
        return Computer(self._executable, self.costs, memory), arrays

    def _run(self, computer: Computer, label: str, arguments: Sequence[Any], arrays: Any, limit: int) -> None:
        size, place = 1 << 8 * self.costs.isa.register_bytes, computer.memory.address
        words = [place(arrays[id(a)]) if id(a) in arrays else int(a) % size for a in arguments]
        try:
            computer.call(label, words, limit)
        except Fault as fault:
            raise self._error(fault.line, FAULTS[fault.status].format(limit)) from None
        except RuntimeError as error:  # it broke the calling convention
            raise InputError(str(error)) from None

    def _error(self, line: int, fault: str) -> ValueError:
        written = (self.source[x] for x in self.code.lines[line::-1] if x in self.source)
        return next(written).error(fault)

    def _stack_bytes(self, label: str, arguments: Sequence[Any], limit: int) -> int:
        """How much stack the call needs, found by a trial that also checks every address.

        With just that much, the arrays lie where they do for a compiled program, in caches and banks too.
        """
        computer, arrays = self._computer(arguments, STACK_BYTES)
        memory, lines, pointer = computer.memory, self.code.lines, self.costs.isa.convention.stack_pointer
        bottom, lowest = memory.stack - STACK_BYTES, memory.stack
        valid = np.zeros(len(memory.contents), dtype=bool)
        valid[TABLES_AT : TABLES_AT + len(self.data)] = valid[bottom : memory.heap] = True
        for array in arrays.values():
            valid[memory.address(array) :][: len(array)] = True
        for address in self._executable.literals:
            valid[address : address + 4] = True
        accesses = np.array([line.instruction.width > 0 for line in lines])
        literal = np.array([line.instruction.kind == "data" for line in lines])
        moves_stack = np.array([line.writes[:1] == [pointer] for line in lines])

        def check(executed: Any, addresses: Any, results: Any) -> None:
            nonlocal lowest
            for faulty, fault in (
                (literal[executed], "this word of data was run as an instruction"),
                (accesses[executed] & ~valid[addresses], FAULTS[BAD_ADDRESS]),
            ):
                if faulty.any():
                    raise self._error(executed[faulty.argmax()], fault)
            reached = np.r_[addresses[addresses >= bottom], results[moves_stack[executed]].astype(np.int64)]
            lowest = reached.min(initial=lowest)
            if lowest < bottom:
                raise InputError(f"{label} takes its stack pointer out of the {STACK_BYTES:,} bytes of stack")

        computer.restart(check, timed=False)
        self._run(computer, label, arguments, arrays, limit)
        return int(memory.stack - lowest)

    def call(
        self, name: str, *arguments: Any, cold: bool = False, limit: int = LIMIT, observer: Any = None
    ) -> Call:
        """Call a function by the machine's calling convention, with the data sections as in the file.

        An integer is passed by value, and bytes by address. A bytearray is then changed in place. Unless
        `cold`, a rehearsal warms the caches and predictors. Raises ValueError if the code goes wrong, or
        runs more than `limit` instructions.
        """
        if name not in (functions := self.functions) and name not in functions.values():
            raise InputError(f"no function {name!r}; choose from {', '.join(functions) or 'none':.200}")
        bits, label = 8 * self.costs.isa.register_bytes, functions.get(name, name)
        if len(arguments) > MAX_ARGUMENTS:
            raise InputError(f"a call takes at most {MAX_ARGUMENTS} arguments, not {len(arguments)}")
        for a in arguments:
            fits = isinstance(a, Integral) and -1 << bits - 1 <= int(a) < 1 << bits
            if not fits and not isinstance(a, bytes | bytearray):
                raise InputError(f"an argument is bytes, a bytearray or a {bits}-bit integer, not {a!r:.40}")
        if not isinstance(limit, Integral) or limit < 1:
            raise InputError(f"limit must be a positive number of instructions, not {limit!r}")
        computer, arrays = self._computer(arguments, self._stack_bytes(label, arguments, limit))
        if computer.timing.remembers and not cold:
            changeable = computer.memory.contents[TABLES_AT:], computer.registers
            before = [part.copy() for part in changeable]
            self._run(computer, label, arguments, arrays, limit)
            for part, contents in zip(changeable, before, strict=True):
                part[:] = contents
        computer.restart(observer)
        self._run(computer, label, arguments, arrays, limit)
        copies = {id(a): memoryview(a).tobytes() for a in arguments if isinstance(a, bytearray)}
        again = partial(self.call, name, *(copies.get(id(a), a) for a in arguments), cold=cold, limit=limit)
        for argument in arguments:
            if isinstance(argument, bytearray):
                argument[:] = arrays[id(argument)].tobytes()
        causes, output, instructions = computer.causes(), computer.result(), computer.instructions()
        return Call(name, output, sum(causes.values()), instructions, causes, computer.counts, self, again)
