"""Runs a program's export, read back by the assembler, under the program's own driver."""

from collections import Counter

import numpy as np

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


def same_when_read_back(program, size=128):
    inputs = program.trace.sample(size)
    run, read = program.run(**inputs), read_back(program, export.assembly(program, "x"), inputs)
    assert read == (run.output, run.instructions, run.cycles), (read[1:], run.instructions, run.cycles)
