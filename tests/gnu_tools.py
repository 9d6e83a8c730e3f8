"""Check exported programs with tools that we did not write: GNU binutils and three emulators."""

import os
import re
import shutil
import struct
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import unicorn
from roundtrip import same_when_read_back
from unicorn import arm_const

from reproduce.compiler.host import MachineHost
from reproduce.tools import export

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
BUILT = Path(os.environ.get("CROSSCHECK_TOOLS") or CACHE / "reproduce" / "tools").expanduser().absolute()
TARGETS = {
    "sa1110": "arm-linux-gnueabi",
    "4w-base": "alpha-linux-gnu",
    "blackfin": "bfin-elf",
    "c6201": "tic6x-elf",
    "c64x": "tic6x-elf",
}
ARENA = 1 << 16


def tool(name):
    """Its path. A missing tool skips the test, except where the checks were asked for."""
    if path := shutil.which(name, path=f"{BUILT / 'bin'}{os.pathsep}{os.environ['PATH']}"):
        return path
    in_ci = not name.startswith(("tic6x-", "bfin-"))  # only `make crosscheck` builds those
    required = (in_ci and os.environ.get("CI") == "true") or os.environ.get("CROSSCHECK") == "build"
    (pytest.fail if required else pytest.skip)(f"{name} is not installed; see docs/export.md")


def execute(name, *arguments, **options):
    """What a tool prints. It must succeed without a warning."""
    done = subprocess.run([tool(name), *map(str, arguments)], capture_output=True, timeout=300, **options)
    assert not done.returncode and not done.stderr, f"{name}: {done.stderr[:2000].decode()}"
    return done.stdout


@dataclass
class Assembled:
    """An export that assembles silently, needs no other file, and has the size that we count."""

    program: object
    folder: Path
    name: str | None = None

    def __post_init__(self):
        program = self.program
        real = export.processor(program.machine)
        self.target, self.object = TARGETS[real.machine], self.folder / "cipher.o"
        tool(f"{self.target}-as")
        self.text = export.assembly(program, self.name)
        (self.folder / "cipher.s").write_text(self.text, encoding="ascii")
        self.binutil("as", "-o", self.object, self.folder / "cipher.s")
        assert not self.binutil("nm", "--undefined-only", self.object)
        name = self.name or program.trace.name
        self.labels = {routine: real.prefix + export.symbol(name, routine) for routine in program.routines}
        symbols = self.symbols(self.object)
        sizes = {routine: symbols.pop(label)[1] for routine, label in self.labels.items()}
        assert not symbols
        assert sizes == program.code.sizes
        assert sum(sizes.values()) == program.code_bytes
        section = int(re.search(r"\.text +(\d+)", self.binutil("size", "-A", self.object))[1])
        assert 0 <= section - program.code_bytes < 32 * len(sizes)

    def binutil(self, name, *arguments):
        return execute(f"{self.target}-{name}", *arguments).decode()

    def symbols(self, file):
        """Each global symbol's address and size."""
        rows = map(str.split, self.binutil("nm", "--extern-only", "--portability", file).splitlines())
        return {name: (int(at, 16), int((size or ["0"])[0], 16)) for name, _, at, *size in rows}

    def disassembly(self, file):
        """Each instruction by its address, as objdump reads it."""
        listing = self.binutil("objdump", "-dz", "--no-show-raw-insn", file)
        return {
            int(at, 16): text for at, text in re.findall(r"^ *([0-9a-f]+):\t(.*)$", listing, re.MULTILINE)
        }


# A caller reads the arena from its input, makes one call, and writes the arena to its output. The arena
# starts with 32 slots of a register each: the function, six arguments, the stack pointer before and
# after the call, the Blackfin's cycle counter before and after, and from slot 16
# the registers that the ABI says a function must preserve.
_ALPHA_KEPT = list(enumerate(range(9, 16), 16))
_BLACKFIN_KEPT = list(enumerate(("R4", "R5", "R6", "R7", "P3", "P4", "P5", "FP"), 16))
CALLERS = {
    "arm-linux-gnueabi": f"""
        .global _start, arena
        _start: .bss; .balign 8; arena: .space {ARENA}
        .section .note.GNU-stack, "", %progbits
    """,
    "alpha-linux-gnu": f"""
        .global _start, arena
        _start: br $29, 1f
        1: ldgp $29, 0($29)
        lda $0, 3; lda $16, 0; lda $17, arena; lda $18, {ARENA}; callsys
        lda $1, arena; ldq $27, 0($1); stq $30, 56($1)
        {"; ".join(f"ldq ${16 + k}, {8 + 8 * k}($1)" for k in range(6))}
        {"; ".join(f"ldq ${n}, {8 * slot}($1)" for slot, n in _ALPHA_KEPT)}
        jsr $26, ($27)
        lda $17, arena; stq $30, 64($17)
        {"; ".join(f"stq ${n}, {8 * slot}($17)" for slot, n in _ALPHA_KEPT)}
        lda $0, 4; lda $16, 1; lda $18, {ARENA}; callsys
        lda $0, 1; lda $16, 0; callsys
        .bss; .balign 8; arena: .space {ARENA}
        .section .note.GNU-stack, "", %progbits
    """,
    "bfin-elf": f"""
        .global __start, arena
        __start: SP.L = stack; SP.H = stack;
        R0 = SYSCFG; BITSET (R0, 1); SYSCFG = R0;
        R0.L = reading; R0.H = reading; P0 = 4; EXCPT 0;
        P1.L = arena; P1.H = arena; P2 = [P1]; R0 = SP; [P1 + 28] = R0;
        {" ".join(f"R0 = [P1 + {4 + 4 * k}]; [SP + {4 * k}] = R0;" for k in range(3, 6))}
        R0 = [P1 + 4]; R1 = [P1 + 8]; R2 = [P1 + 12];
        {" ".join(f"{name} = [P1 + {4 * slot}];" for slot, name in _BLACKFIN_KEPT)}
        R3 = CYCLES; [P1 + 36] = R3; CALL (P2); R3 = CYCLES;
        P1.L = arena; P1.H = arena; [P1 + 40] = R3; R0 = SP; [P1 + 32] = R0;
        {" ".join(f"[P1 + {4 * slot}] = {name};" for slot, name in _BLACKFIN_KEPT)}
        R0.L = writing; R0.H = writing; P0 = 5; EXCPT 0;
        R0.L = reading; R0.H = reading; P0 = 1; EXCPT 0;
        .data
        .balign 4
        reading: .long 0, arena, {ARENA}
        writing: .long 1, arena, {ARENA}
        arena: .space {2 * ARENA}
        stack: .space 32
    """,
}


def blackfin_cycles(arena):
    """The cycles of the function. Between the two readings lie also the first, a store and the CALL."""
    before, after = struct.unpack_from("<II", arena, 36)
    return after - before - (1 + 1 + 5)


class Emulator:
    """A host for a trace's driver, on which each call runs the linked bytes in an emulator.

    Arrays are aligned to 4 bytes and no more, in memory that is otherwise random.
    """

    def __init__(self, assembled):
        self.assembled, self.program, folder = assembled, assembled.program, assembled.folder
        self.file, self.log = folder / "linked", folder / "executed"
        (folder / "caller.s").write_text(CALLERS[assembled.target])
        assembled.binutil("as", "-o", folder / "caller.o", folder / "caller.s")
        assembled.binutil("ld", "-o", self.file, folder / "caller.o", assembled.object)
        self.symbols = assembled.symbols(self.file)
        self.at = self.symbols["arena"][0]
        self.memory = np.random.default_rng(0).integers(256, size=ARENA, dtype=np.uint8)
        self.slots = self.memory[:256].view("<u8" if assembled.target == "alpha-linux-gnu" else "<u4")[:32]
        self.free, self.used = 256, np.zeros(ARENA, bool)
        self.used[: 11 * self.slots.itemsize] = True
        self.executed, self.cycles = Counter(), 0

    def array(self, contents):
        start = self.free + -self.free % 8 + 4
        self.free = start + contents.nbytes
        self.used[start : self.free] = True
        view = self.memory[start : self.free].view(contents.dtype)
        view[...] = contents
        return view

    def branch(self, taken):
        return taken

    def call(self, routine, *arrays):
        """By the prototype in the header."""
        label = self.assembled.labels[routine]
        prototype = re.search(rf"void {label.lstrip('_')}\((.*)\);", self.assembled.text)[1].split(", ")
        arguments = [self.at + array.ctypes.data - self.memory.ctypes.data for array in arrays]
        if prototype[-1].endswith(" count"):
            declared = self.assembled.text.partition(f"void {label.lstrip('_')}(")[2]
            arguments.append(arrays[-1].nbytes // int(re.search(r"count x (\d+)", declared)[1]))
        self.slots[: 1 + len(prototype)] = self.symbols[label][0], *arguments
        before, constant = self.memory.copy(), [a.copy() for a in arrays]
        run = {"arm": self._unicorn, "alpha": self._qemu, "bfin": self._simulator}
        self.memory[:] = np.frombuffer(run[self.assembled.target.split("-")[0]](), np.uint8)
        assert self.slots[7] == self.slots[8], "the stack pointer has moved"
        assert (self.memory == before)[~self.used].all(), "a preserved register or other memory has changed"
        written = [a for a, parameter in zip(arrays, prototype) if not parameter.startswith("const")]
        for array, copy in zip(arrays, constant):
            assert (array == copy).all() or any(array is other for other in written)

    def _unicorn(self):
        machine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM, arm_const.UC_CPU_ARM_SA1110)
        machine.mem_map(0, top := 1 << 22)
        image = self.file.read_bytes()
        (headers,), (count,) = struct.unpack_from("<I", image, 28), struct.unpack_from("<H", image, 44)
        for kind, offset, address, size in struct.iter_unpack("<III4xI12x", image[headers:][: 32 * count]):
            if kind == 1:  # a segment to load
                machine.mem_write(address, image[offset : offset + size])
        self.slots[7] = stack = top - 8
        machine.mem_write(stack, self.slots[5:7].tobytes())
        machine.mem_write(self.at, self.memory.tobytes())
        registers = [getattr(arm_const, f"UC_ARM_REG_R{n}") for n in range(15)]
        for register, value in zip(registers, [*self.slots[1:5], *self.slots[16:25], stack, top]):
            machine.reg_write(register, int(value))
        machine.hook_add(
            unicorn.UC_HOOK_BLOCK, lambda _, at, size, __: self.executed.update(range(at, at + size, 4))
        )
        machine.emu_start(int(self.slots[0]), top, timeout=60_000_000)
        assert machine.reg_read(arm_const.UC_ARM_REG_PC) == top
        after = np.frombuffer(machine.mem_read(self.at, ARENA), "<u4")
        after[8], after[16:24] = machine.reg_read(registers[13]), [*map(machine.reg_read, registers[4:12])]
        return after.tobytes()

    def _through_files(self, *command, **options):
        (given := self.log.with_name("arena")).write_bytes(self.memory.tobytes())
        with given.open("rb") as stdin:
            return execute(*command, self.file, stdin=stdin, **options)

    def _qemu(self):
        stepping = {"QEMU_SINGLESTEP": "1", "QEMU_ONE_INSN_PER_TB": "1"}  # its name before and since 8.1
        after = self._through_files("qemu-alpha", "-d", "exec,nochain", "-D", self.log, env=stepping)
        self._count(r"^Trace .*?/([0-9a-f]+)/")
        return after

    def _simulator(self):
        after = self._through_files("bfin-elf-run", "--trace-disasm", "--trace-file", self.log)
        self._count(r"^disasm: +0x([0-9a-f]+)")
        self.cycles += blackfin_cycles(after)
        return after

    def _count(self, pattern):
        found = Counter(re.findall(pattern, self.log.read_text(), re.MULTILINE))
        self.executed.update({int(address, 16): times for address, times in found.items()})
        self.log.unlink()

    @property
    def instructions(self):
        """Those that the export's functions have executed; each of a bundle counts, and no NOP does."""
        spans = [self.symbols[label] for label in self.assembled.labels.values()]
        listing = self.assembled.disassembly(self.file)
        return sum(
            times * sum(not re.match(r"\s*M?NOP", part) for part in listing[at].split("||"))
            for at, times in self.executed.items()
            if any(start <= at < start + size for start, size in spans)
        )


def check_units(assembled):
    """The C6x: objdump finds the packets, units, cross paths and data paths that we scheduled."""
    listing = assembled.disassembly(assembled.object)
    code = assembled.program.code
    origin = min(line.address for line in code.lines)
    for packet in code.packets():
        for position, line in enumerate(packet):
            text = listing[line.address - origin]
            assert text.lstrip().startswith("||") == (position > 0), text
            found = re.search(r" \.([LSMD]([12]))(X?)(T[12])?", text)
            encoded = {found[1], found[3] and f"X{found[2]}", found[4]} - {None, ""} if found else set()
            assert encoded == set(line.resources) - {"issue"}, text


def check(program, folder, name=None):
    """Everything that the tools can tell about one program, and that our own assembler reads it back."""
    same_when_read_back(program, 3 * program.trace.interleave * program.trace.block_bytes)
    assembled, trace = Assembled(program, folder, name), program.trace
    if assembled.target == "tic6x-elf":
        return check_units(assembled)
    emulator = Emulator(assembled)
    if trace.name != "ecdsa-k163":
        inputs = trace.sample(3 * trace.interleave * trace.block_bytes)
        assert trace.driver(emulator, **inputs) == trace.native(**inputs)
        run = program.run(**inputs)
        instructions, causes = run.instructions, run.causes
    else:  # a signature takes thousands of calls
        ours = MachineHost(program, 0)
        assert _each_routine(trace, emulator) == _each_routine(trace, ours)
        instructions, causes = ours.computer.instructions(), ours.causes()
    assert emulator.instructions == instructions
    if assembled.target == "bfin-elf":  # GDB's simulator has no stalls
        assert emulator.cycles == sum(causes.get(cause, 0) for cause in ("issue", "multi-cycle", "branch"))


def _each_routine(trace, host):
    generator, results = np.random.default_rng(1), []
    for name, routine in trace.routines.items():
        contents = [generator.integers(1 << 32, size=a.length, dtype="<u4") for a in routine.arguments]
        for words in contents:
            words[-1] &= 3  # under 2^162
        host.call(name, *(arrays := [host.array(words) for words in contents]))
        results.append([array.tolist() for array in arrays])
    return results
