"""A program as commented GNU assembly that can be called from C."""

import argparse
import re
import sys
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from numpy.typing import NDArray

import reproduce
from reproduce import models
from reproduce.compiler.host import MachineHost
from reproduce.compiler.machine import Machine
from reproduce.compiler.program import Program
from reproduce.isa.architecture import Toolchain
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
        raise ValueError(f"{machine.name} is no real processor, so it has no assembler; choose from {names}")
    if machine.instructions:
        raise ValueError("no assembler knows your own instructions; leave out --instructions")
    if found.style and style not in (None, found.style) and style in machine.styles:
        raise ValueError(f"no assembler knows the instructions of style {style}; use --style {found.style}")
    for key in *found.at_most, *found.exactly:
        given, real = machine.parameters[key], models.machine(found.machine).parameters[key]
        if given > real or (given < real and key in found.exactly):
            raise ValueError(f"no real processor runs code for {key}={given}; use --set {key}={real}")
    return found


def symbol(name: str, routine: str) -> str:
    """The C name of a routine.

    >>> symbol("3des", "setup"), symbol("ecdsa-k163", "add")
    ('cipher_3des_setup', 'ecdsa_k163_add')
    """
    words = re.findall(r"[A-Za-z0-9]+", name)
    return "_".join([*["cipher"] * (not words or words[0][0].isdigit()), *words, routine])


class _Witness(MachineHost):
    """Notes what a driver passes: the one place that knows how a caller's bytes become words."""

    def __init__(self, program: Program) -> None:
        self.inputs = program.trace.sample(1)
        super().__init__(program, len(self.inputs["data"]))
        self.first: dict[str, NDArray[Any]] = {}
        self.last: dict[str, NDArray[Any]] = {}
        self.output = program.trace.driver(self, **self.inputs)

    def call(self, routine: str, *arrays: NDArray[Any]) -> None:
        for shape, array in zip(self.program.trace.routines[routine].arguments, arrays, strict=True):
            self.first.setdefault(shape.name, array.copy())
            self.last[shape.name] = array
        super().call(routine, *arrays)


def _words(what: str, given: object, array: NDArray[Any]) -> str:
    if array.itemsize == 1:
        return f"the bytes of {what}"
    little = isinstance(given, bytes) and given in array.tobytes()
    return f"{what}, read as {'little' if little else 'big'}-endian words"


def _contents(program: Program, name: str) -> dict[str, str]:
    """What each array holds, by its name."""
    seen, routines = _Witness(program), program.trace.routines
    inputs, first = seen.inputs, seen.first
    found = {"src": "the input, as bytes in their own order", "dst": "the output, likewise"}
    found |= dict.fromkeys("abc", "a number, its lowest word first") | {"flag": "the answer, 0 or 1"}
    if "key" in first:
        found["key"] = _words("the key", inputs["key"], first["key"])
        found["K"] = f"the key schedule, which {symbol(name, 'setup')} fills"
    elif "K" in first and inputs["key"] in (first["K"].tobytes(), first["K"].byteswap().tobytes()):
        found["K"] = _words("the key", inputs["key"], first["K"])
    elif "K" in first:
        found["K"] = f"the schedule of a {8 * len(inputs['key'])}-bit key; export with --setup to make it"
    if "iv" in inputs:
        what = "the counter block" if routines["blocks"].name == "ctr" else "the IV"
        found["state"] = _words(what, inputs["iv"], first["state"]) + "; kept from call to call"
    elif "nonce" in inputs:
        nonce = _words("the nonce", inputs["nonce"], first["state"])
        found["state"] = f"the block counter, then {nonce}, then any zeros; kept from call to call"
    elif "dst" in first:
        found["state"] = "zeros at first; kept from call to call"
    else:
        start = ", ".join(f"{word:#010x}" for word in first["state"])
        found["state"] = f"at first {start}; at last {_words('the digest', seen.output, seen.last['state'])}"
        found["src"] = "the message, as bytes in their own order, with its padding and length"
    return found


def _declaration(program: Program, name: str, routine: str, contents: Mapping[str, str]) -> Iterator[str]:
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
        notes[array.name] = f"{size}: {contents[array.name]}"
    if looped:
        parameters.append("uint32_t count")
        notes["count"] = "at least 1: how many " + (f"groups of {blocks} blocks" if blocks > 1 else "blocks")
    yield f"void {symbol(name, routine)}({', '.join(parameters)});"
    for argument, note in notes.items():
        yield from textwrap.wrap(note, WIDTH - 3, initial_indent=f"  {argument:7}", subsequent_indent=" " * 9)


def _header(program: Program, name: str, real: Toolchain) -> Iterator[str]:
    trace, machine, contents = program.trace, program.machine, _contents(program, name)
    inputs = trace.sample(SAMPLE_BYTES + -SAMPLE_BYTES % (trace.interleave * trace.block_bytes))
    run = program.run(**inputs)
    mode = trace.routines["blocks"].name
    style = f", style {program.target.style}" * (len(machine.styles) > 1)
    yield f"{name} for {machine.name}{style}, exported by reproduce {reproduce.__version__}."
    if mode[:3] in ("ecb", "cbc", "ctr"):
        yield f"Mode: {mode[:3].upper()}."
    yield f"Size: {program.code_bytes} bytes of code, {len(program.table_image)} of tables."
    yield f"Cycles are the model's, with warm caches, on {len(inputs['data'])} bytes of data."
    for array, offset, _, note in program.routines[trace.main].placements:
        holder, start = ("tables", program.tables[array]) if array.kind == "table" else (array.name, 0)
        yield f"They assume that byte {start + offset} of `{holder}` {note},"
        yield "and that memory holds any tables, then the stack, then the arguments in order."
    for routine in trace.routines:
        yield ""
        yield from _declaration(program, name, routine, contents)
        if calls := run.calls.get(routine):
            cycles = run.by_routine[routine]
            per_block = cycles * trace.block_bytes / len(inputs["data"])
            share = f", which is {per_block:.1f} for {trace.block_bytes} bytes"
            yield f"  {cycles / calls:.0f} cycles a call" + share * (routine == trace.main == "blocks")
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
