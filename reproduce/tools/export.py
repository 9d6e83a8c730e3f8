"""A program as commented GNU assembly that can be called from C."""

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator

import reproduce
from reproduce import models
from reproduce.compiler import Machine, Program
from reproduce.errors import InputError
from reproduce.isa import Toolchain
from reproduce.isa.code import inert
from reproduce.tracing import Array
from reproduce.tracing.routine import operations

from . import loading

SAMPLE_BYTES = 1024
WIDTH = 110


def processor(machine: Machine, style: str | None = None) -> Toolchain:
    """The toolchain of the real processor that runs a machine's code. Raises ValueError if there is none."""
    if not (found := machine.target().isa.toolchain):
        names = ", ".join(name for name in models.MACHINES if models.machine(name).target().isa.toolchain)
        raise InputError(f"{machine.name} is no real processor, so it has no assembler; choose from {names}")
    if machine.instructions:
        raise InputError("no assembler knows your own instructions; leave out --instructions")
    if found.style and style not in (None, found.style) and style in machine.styles:
        raise InputError(f"no assembler knows the instructions of style {style}; use --style {found.style}")
    for key in *found.at_most, *found.exactly:
        given, real = machine.parameters[key], models.machine(found.machine).parameters[key]
        if given > real or (given < real and key in found.exactly):
            raise InputError(f"no real processor runs code for {key}={given}; use --set {key}={real}")
    return found


def symbol(name: str, routine: str) -> str:
    """The C name of a routine.

    >>> symbol("3des", "setup"), symbol("ecdsa-k163", "add")
    ('cipher_3des_setup', 'ecdsa_k163_add')
    """
    words = re.findall(r"[A-Za-z0-9]+", name)
    return "_".join([*["cipher"] * (not words or words[0][0].isdigit()), *words, routine])


def _declaration(program: Program, name: str, routine: str) -> Iterator[str]:
    """A C prototype, and a line for each argument."""
    traced, looped = program.trace.routines[routine], program.looped(routine)
    written = {op.array for op in operations(traced.body) if op.name == "store"}
    blocks, parameters, notes = program.interleave(routine), [], {}
    for array in traced.arguments:
        const = "" if array in written else "const "
        if array.kind == "stream":
            parameters.append(f"{const}void *{array.name}")
            size = f"{'count x ' * looped}{blocks * array.size} bytes"
            size += f", aligned to {array.width}" * (array.width > 1)
        else:
            parameters.append(f"{const}uint{8 * array.width}_t {array.name}[{array.length}]")
            size = f"{array.size} bytes"
        notes[array.name] = size + f": {array.description}" * bool(array.description)
    if looped:
        parameters.append("uint32_t count")
        notes["count"] = "at least 1: how many " + (f"groups of {blocks} blocks" if blocks > 1 else "blocks")
    yield f"void {symbol(name, routine)}({', '.join(parameters)});"
    for argument, note in notes.items():
        yield from textwrap.wrap(f"  {argument:6} {note}", WIDTH - 3, subsequent_indent=" " * 9)


def _header(program: Program, name: str, real: Toolchain) -> Iterator[str]:
    trace, machine = program.trace, program.machine
    inputs = trace.sample(SAMPLE_BYTES + -SAMPLE_BYTES % (trace.interleave * trace.block_bytes))
    run = program.run(**inputs)
    style = f", style {program.target.style}" * (len(machine.styles) > 1)
    yield f"{name} for {machine.label}{style}, exported by reproduce {reproduce.__version__}."
    yield from textwrap.wrap(trace.description, WIDTH - 3)
    yield f"Size: {program.code_bytes} bytes of code, {program.table_bytes} of tables."
    yield f"A function takes at most {program.stack_bytes} bytes of stack."
    yield f"Cycles are the model's, with warm caches, on {trace.message_bytes(inputs)} bytes of data."
    for array, offset, _, note in program.routines[trace.main].allocation.placements:
        holder, start = ("tables", program.tables[array]) if array.kind == "table" else (array.name, 0)
        yield f"They assume that byte {start + offset} of `{holder}` {note},"
        yield "and that memory holds any tables, then the stack, then the arguments in order."
    for routine in trace.routines:
        yield ""
        yield from _declaration(program, name, routine)
        if calls := run.calls.get(routine):
            cycles = run.by_routine[routine]
            per_block = cycles / run.blocks[routine]
            shares = [f", which is {per_block:.1f} for {a.size} bytes" for a in trace.streams(routine)]
            yield f"  {cycles / calls:.0f} cycles a call" + "".join(shares[:1])
    sharing = (a.name for routine in trace.routines.values() for a in routine.arguments if a.shares)
    shared = ", ".join(sorted(set(sharing)))
    yield ""
    yield "Arrays must not overlap" + f", but {shared} may be the same one" * bool(shared) + "."
    yield "The processor must be little-endian. This code is for study, not for guarding secrets."
    yield real.caution


def _function(program: Program, routine: str, label: str) -> Iterator[str]:
    # Unless it is told to pad with zeros, the C6x's assembler puts NOPs inside the function before.
    yield from ("", "\t.balign 32, 0", f"\t.global {label}", f"\t.hidden {label}")
    yield from (f"\t.type {label}, STT_FUNC", f"{label}:")
    yield from program.target.isa.listing(program.code.routines[routine])
    yield f"\t.size {label}, . - {label}"


def _table(table: Array, offset: int) -> Iterator[str]:
    width, data = table.width, table.contents
    entries = [int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)]
    yield f"/* {inert(table.name)} */"
    yield f"\t.org tables+{offset}"
    for at in range(0, len(entries), row := 16 if width == 1 else 8):
        numbers = ", ".join(f"{entry:#0{2 + 2 * width}x}" for entry in entries[at : at + row])
        yield f"\t.{width if width > 1 else ''}byte {numbers}"


def assembly(program: Program, name: str | None = None) -> str:
    """The whole file. Its functions are `name`, by default the cipher's, joined to each routine's name.

    Raises ValueError for a program that no real processor could run.
    """
    real = processor(program.machine, program.target.style)
    name = program.trace.name if name is None else name
    rows = ["/*", *(f" * {inert(row)}".rstrip() for row in _header(program, name, real)), " */", ""]
    rows += [f"\t{directive}" for directive in (*real.directives, ".text")]
    for routine in program.trace.routines:
        rows += _function(program, routine, real.prefix + symbol(name, routine))
    if program.tables:
        rows += ["", "\t.section .rodata", "\t.balign 1024", "tables:"]
        for table, offset in program.tables.items():
            rows += _table(table, offset)
    return "\n".join(rows) + "\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    loading.add_arguments(parser)
    parser.add_argument("--name", help="what the functions' names start with (default: the cipher's name)")
    parser.epilog = "On the Alphas the style is original, as no assembler knows the others' instructions."


def main(args: argparse.Namespace) -> int:
    real = processor(loading.machine(args), args.style)
    args.style = args.style or real.style
    program = loading.program(args)
    name = " ".join(filter(None, (program.trace.name, args.mode, args.decrypt and "decrypt")))
    sys.stdout.write(assembly(program, args.name or name))
    return 0
