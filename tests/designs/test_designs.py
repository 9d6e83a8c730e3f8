"""The RISC-V models against the designs themselves: the same outputs, and exactly the same cycles."""

import hashlib
import os
import random
from functools import cache

import designs
import hazards
import pytest
from Crypto.Cipher import AES, ChaCha20
from designs import CORES, GNU, HERE, execute, link, march

import reproduce
from reproduce.ciphers import CIPHERS, variants
from reproduce.compiler.host import MachineHost
from reproduce.models.riscv.extensions import EXTENSIONS
from reproduce.papers.studies import validation
from reproduce.tools import export, timing

EVERYTHING = os.environ.get("CROSSCHECK") == "build"
on_each_core = pytest.mark.parametrize("core", CORES)


def same_on_the_design(core, text, calls):
    """Call each (function, buffer) on the model and on the design. Gives the last buffer."""
    machine = reproduce.machine(core)
    code, image = machine.assemble(text), link(text, march(machine.parameters))
    for function, contents in calls:
        ours, theirs = bytearray(contents), bytearray(contents)
        call = code.call(function, ours)
        assert (call.output, call.cycles) == designs.call(core, image, function, theirs), function
        assert ours == theirs, function
    return bytes(ours)


class DesignHost(MachineHost):
    """Makes a driver's calls on a design, which runs the program's export as GNU's tools build it."""

    def __init__(self, program):
        super().__init__(program, 4096)
        image = link(export.assembly(program, "x"), march(program.machine.parameters))
        self.design, self.cycles = designs.Design(program.machine.name, image, self.memory.contents), 0

    def _call(self, routine, arguments, groups):
        self.cycles += self.design.call(export.symbol("x", routine), arguments, self.memory.stack)[1]


def check_program(program, size=130):
    trace, host = program.trace, DesignHost(program)
    inputs = trace.sample(size + -size % (trace.block_bytes * trace.interleave))
    run = program.run(**inputs)
    assert trace.driver(host, **inputs) == run.output
    assert host.cycles == run.cycles - run.causes.get("driver", 0)


@on_each_core
@pytest.mark.parametrize(
    ("name", "variant"), [(n, v) for n in CIPHERS for v in variants(n)[: None if EVERYTHING else 1]]
)
def test_every_algorithm(name, variant, core):
    algorithm = reproduce.cipher(name, variant)
    check_program(reproduce.machine(core).compile(algorithm.trace()))


@on_each_core
@pytest.mark.parametrize(
    ("name", "tracing", "compiling"),
    [
        ("rijndael", {"setup": True, "decrypt": True, "mode": "cbc"}, {"effort": "best"}),
        ("twofish", {"setup": True, "mode": "ctr", "interleave": 2}, {"per_call": True}),
        ("chacha20", {}, {"unroll": True}),  # its loop over blocks is too long for a branch
    ],
)
def test_other_options(name, tracing, compiling, core):
    check_program(reproduce.machine(core).compile(reproduce.cipher(name).trace(**tracing), **compiling))


def _chacha20(data):
    cipher = ChaCha20.new(key=data[:32], nonce=data[36:48])
    cipher.seek(64 * int.from_bytes(data[32:36], "little"))
    return data[:48] + cipher.encrypt(data[48:112])


SHA3_PADDING = b"\x06" + bytes(79) + b"\x80" + bytes(64)
C_PROGRAMS = {  # the buffer, and what another implementation says that it must start with afterwards
    "aes": (
        hazards.buffer(1),
        lambda data: data[:16] + AES.new(data[:16], AES.MODE_ECB).encrypt(data[16:32]),
    ),
    "chacha20": (bytes(range(32)) + bytes(4) + bytes(range(76)), _chacha20),
    "sha256": (hazards.buffer(2), lambda data: hashlib.sha256(data[:55]).digest()),
    "keccak": (bytes(range(55)) + SHA3_PADDING, lambda data: hashlib.sha3_256(data[:55]).digest()),
    "everyday": (hazards.buffer(3), lambda data: b""),
}
gcc = cache(designs.gcc)


@on_each_core
@pytest.mark.parametrize("level", ["-O0", "-Os", "-O2"])
@pytest.mark.parametrize("name", C_PROGRAMS)
def test_gccs_code(name, level, core):
    text = gcc(HERE / "c" / f"{name}.c", march(reproduce.machine(core).parameters), level)
    data, expected = C_PROGRAMS[name]
    assert same_on_the_design(core, text, [(name, data)]).startswith(expected(data))


@on_each_core
@pytest.mark.parametrize(
    "options",
    [
        "-O3 -funroll-loops -g",
        "-O2 -mno-relax -ffunction-sections -fdata-sections",
        "-O1 -mcmodel=medany",
        "-O2 -mcmodel=medany -mexplicit-relocs",
    ],
)
def test_gccs_other_options(options, core):
    text = gcc(HERE / "c" / "everyday.c", march(reproduce.machine(core).parameters), *options.split())
    same_on_the_design(core, text, [("everyday", hazards.buffer(4))])


@on_each_core
@pytest.mark.parametrize("first", range(0, 2000 if EVERYTHING else 200, 20))
def test_random_hazards(first, core):
    extensions = [name for name in EXTENSIONS if reproduce.machine(core).parameters[name]]
    seeds = range(first, first + 20)
    text = "".join(hazards.program(seed, extensions) for seed in seeds)
    same_on_the_design(core, text, [(f"hazards_{seed}", hazards.buffer(seed)) for seed in seeds])


@pytest.mark.parametrize("calls", [0, 3])
def test_branches_at_the_end_of_their_reach(calls):
    """GNU as lengthens a branch by its distance before the linker has shortened the calls."""
    lengths = range(1020 - 2 * calls, 1026 - 2 * calls)
    for n in lengths:
        between = "mv t0, ra\n" + "call leaf\n" * calls + "mv ra, t0\n" + f".rept {n - 2}\nnop\n.endr\n"
        forward = f"forward: beq a0, a0, 1f\n{between}1: ret\n"
        backward = f"backward: li a0, 2\n1: addi a0, a0, -1\n{between}bnez a0, 1b\nret\n"
        text = f"leaf: ret\n{forward}{backward}".replace("1: ret", "1: li a0, 0\nret")
        same_on_the_design("ibex", text, [("forward", bytes(4)), ("backward", bytes(4))])


@on_each_core
def test_hand_written_assembly(core):
    same_on_the_design(core, (HERE / "by_hand.s").read_text(), [("by_hand", hazards.buffer(5))])


def test_the_counts_that_the_validation_table_quotes():
    lines = [line for line in validation.stored("counts") if line["machine"] in CORES]
    assert lines
    for line in lines:
        image = link((validation.MEASURED / line["listing"]).read_text(), "rv32im")
        arguments = timing.arguments(line["arguments"].split())
        assert designs.call(line["machine"], image, line["function"], *arguments)[1] == int(line["outside"])


@pytest.mark.parametrize("extension", hazards.MNEMONICS)
def test_meanings_against_qemu(extension, tmp_path):
    """Each instruction on 1,024 pairs of words, which include every byte in every place."""
    lot, forms = random.Random(extension), hazards.forms(extension)
    words = [
        w for n in range(1024) for w in (hazards.word(lot), hazards.word(lot) if n > 255 else n * 0x1010101)
    ]
    operands = {"r": [""], "rr": [", a3"], "ri": [", -2048", ", 5"], "rc": [", 0", ", 9", ", 31"]}
    operands["rrb"] = [f", a3, {n}" for n in range(4)]
    lines = [f"{name} a4, a2{rest}" for name, kinds in forms for rest in operands[kinds]]
    body = "".join(f"{line}\nsw a4, 0(a0)\naddi a0, a0, 4\n" for line in lines)
    text = f"""
        each: la a1, words; la a5, words + {4 * len(words)}
        1: lw a2, 0(a1); lw a3, 4(a1); {body} addi a1, a1, 8; bne a1, a5, 1b; ret
        .data
        words: .word {", ".join(map(str, words))}
    """
    results = bytearray(4 * 1024 * len(lines))
    machine = reproduce.machine("cv32e40p", **{extension: True} if extension in EXTENSIONS else {})
    machine.assemble(text).call("each", results)

    start = f"""
        .comm results, {len(results)}, 4
        .text; .global _start
        _start: la a0, results; call each
        li a0, 1; la a1, results; li a2, {len(results)}; li a7, 64; ecall  # write
        li a0, 0; li a7, 93; ecall  # exit
    """
    flags = f"-march={march(machine.parameters)}", "-mabi=ilp32", "-mno-relax", "-nostdlib", "-xassembler"
    execute(GNU + "gcc", *flags, "-o", tmp_path / "each", "-", input=(text + start).encode())
    assert results == execute("qemu-riscv32", "-cpu", "rv32,zk=true,zks=true", tmp_path / "each")


def test_the_random_programs_use_every_instruction():
    for name, instructions in EXTENSIONS.items():
        assert {i.name for i in instructions} <= {mnemonic for mnemonic, _ in hazards.forms(name)} | {
            "zext.h"
        }
