"""Runs a program's export, read back by the assembler, under the program's own driver."""

from collections import Counter

import numpy as np

from reproduce.compiler.host import MachineHost
from reproduce.simulator.computer import Computer
from reproduce.simulator.microcode import Executable
from reproduce.tools import export


class AssemblyHost:
    """Makes each of a driver's calls on the assembled text, and adds up what they take."""

    def __init__(self, program, text):
        self.program, self.code, self.taken = program, program.machine.assemble(text), Counter()

    def array(self, contents):
        return np.array(contents)

    def branch(self, taken):
        return taken

    def call(self, routine, *arrays):
        shapes = self.program.trace.routines[routine].arguments
        groups = [a.nbytes // s.size for a, s in zip(arrays, shapes) if s.kind == "stream"]
        count = [max(groups) // self.program.interleave(routine)] if self.program.looped(routine) else []
        buffers = [bytearray(array.tobytes()) for array in arrays]
        call = self.code.call(export.symbol("x", routine), *buffers, *count)
        for array, buffer in zip(arrays, buffers):
            if array.tobytes() != buffer:
                array[...] = np.frombuffer(buffer, array.dtype)
        self.taken.update(cycles=call.cycles, instructions=call.instructions)


def read_back(program, text, inputs):
    """The output, instructions and cycles of the text."""
    host = AssemblyHost(program, text)
    return program.trace.driver(host, **inputs), host.taken["instructions"], host.taken["cycles"]


def _on_one_computer(program, text, inputs):
    """The same for a run of many calls, between which the caches and predictors must stay as they are."""
    assembled, host = program.machine.assemble(text), MachineHost(program, len(inputs.get("data", b"")))
    code, costs = assembled.code, assembled.costs
    code.labels |= {
        name: code.labels[assembled.functions[export.symbol("x", name)]] for name in program.routines
    }
    assert assembled.data.rstrip(b"\0") == program.table_image.rstrip(b"\0")
    host.computer = Computer(Executable(code, costs), costs, host.memory)
    for _ in range(1 + host.computer.timing.remembers):
        host.restart()
        output = program.trace.driver(host, **inputs)
    return output, host.computer.instructions(), sum(host.causes().values())


def same_when_read_back(program, size=128):
    inputs = program.trace.sample(size)
    run, text = program.run(**inputs), export.assembly(program, "x")
    read = (read_back if sum(run.calls.values()) == 1 else _on_one_computer)(program, text, inputs)
    assert read == (run.output, run.instructions, run.cycles), (read[1:], run.instructions, run.cycles)
