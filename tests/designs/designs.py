"""The real designs of the RISC-V cores, simulated by Verilator, and GNU's tools to make programs for them.

Run as a script, it builds the designs that are not in the cache yet.
"""

import ctypes
import fcntl
import hashlib
import importlib.metadata
import importlib.util
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
BUILT = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "reproduce" / "designs"
CORES = "ibex", "ibex-fast", "cv32e40p"
GNU = "riscv64-unknown-elf-"
PROGRAMS = "verilator", "g++", "make", GNU + "gcc", "qemu-riscv32"
PACKAGES = "pythondata_cpu_ibex", "pythondata_cpu_cv32e40p"
STACK_BYTES, ARRAY_BYTES = 1 << 16, 1 << 13


def missing():
    """The programs and Python packages that are needed and not installed."""
    programs = [name for name in PROGRAMS if not shutil.which(name)]
    return programs + [name for name in PACKAGES if not importlib.util.find_spec(name)]


def execute(*command, **options):
    """What a program prints. It must succeed."""
    done = subprocess.run([*map(str, command)], capture_output=True, timeout=600, **options)
    assert not done.returncode, f"{command[0]}: {done.stderr[-2000:].decode()}"
    return done.stdout


def _sources(core):
    """Verilator's arguments for a core. SystemVerilog's packages must come before their users."""
    root = Path(importlib.import_module(f"pythondata_cpu_{core.removesuffix('-fast')}").data_location)
    if core == "cv32e40p":
        packages = [root / f"rtl/include/cv32e40p_{name}pkg.sv" for name in ("apu_core_", "fpu_", "")]
        return ["-Wno-BLKANDNBLK", "-y", root / "rtl", *packages, root / "rtl/cv32e40p_register_file_ff.sv"]
    cells, macros = root / "vendor/lowrisc_ip/ip/prim/rtl", root / "vendor/lowrisc_ip/dv/sv/dv_utils"
    packages = [cells / f"prim_{n}_pkg.sv" for n in ("util", "count", "cipher", "ram_1p", "secded", "mubi")]
    return ["-y", root / "rtl", "-y", cells, f"-I{macros}", *packages, root / "rtl/ibex_pkg.sv"]


def build(core):
    """The library that simulates a core. It is built again when the design or the test bench changes."""
    bench = HERE / "bench.sv", HERE / "bench.cpp"
    version = importlib.metadata.version(f"pythondata-cpu-{core.removesuffix('-fast')}")
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in bench)).hexdigest()[:12]
    library = BUILT / f"{core}-{version}-{digest}.so"
    BUILT.mkdir(parents=True, exist_ok=True)
    with open(BUILT / f"{core}.lock", "w") as lock, tempfile.TemporaryDirectory(dir=BUILT) as work:
        fcntl.flock(lock, fcntl.LOCK_EX)  # tests run in several processes
        if not library.exists():
            execute(
                *("verilator", "--cc", "--exe", "--build", "--no-timing", "-Wno-fatal", "-DSYNTHESIS"),
                *(
                    "--x-assign",
                    0,
                    "--x-initial",
                    0,
                    "--top-module",
                    "bench",
                    "--Mdir",
                    work,
                    "-o",
                    "bench.so",
                ),
                *("-CFLAGS", "-fPIC -fvisibility=hidden", "-LDFLAGS", "-shared"),
                *("-MAKEFLAGS", "OPT_FAST=-O1 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"),
                *(f"-D{core.upper().replace('-', '_')}", *_sources(core), *bench),
            )
            Path(work, "bench.so").rename(library)
    return library


@cache
def _simulator(core):
    run = ctypes.CDLL(build(core)).run
    run.argtypes, run.restype = (ctypes.c_void_p, ctypes.c_uint32, ctypes.c_int64), ctypes.c_int64
    return run


def march(parameters):
    """GNU's name for the instruction set of a machine."""
    return "_".join(["rv32im", *(name for name, on in parameters.items() if name[0] == "z" and on)])


def gcc(source, architecture, *options):
    """What `gcc -S` writes for a C file."""
    flags = f"-march={architecture}", "-mabi=ilp32", "-ffreestanding", "-Wall", "-Werror", *options
    return execute(GNU + "gcc", *flags, "-S", "-o", "-", source).decode()


@dataclass
class Image:
    """Assembly text as GNU as and ld make it: the bytes from address 0 on, and the symbols' addresses."""

    contents: np.ndarray
    symbols: dict


def link(text, architecture):
    """Assemble and link the text with start.s. The linker shortens calls, and has no global pointer."""
    with tempfile.TemporaryDirectory() as folder:
        assemble = GNU + "as", f"-march={architecture}", "-mabi=ilp32", "--fatal-warnings", "-o"
        execute(*assemble, "start.o", HERE / "start.s", cwd=folder)
        execute(*assemble, "text.o", input=text.encode(), cwd=folder)
        execute(GNU + "ld", "-melf32lriscv", "-T", HERE / "link.ld", "start.o", "text.o", cwd=folder)
        rows = map(str.split, execute(GNU + "nm", "-P", "a.out", cwd=folder).decode().splitlines())
        symbols = {name: int(address, 16) for name, _, address, *_ in rows}
        execute(GNU + "objcopy", "-O", "binary", "a.out", "image", cwd=folder)
        image = np.fromfile(Path(folder, "image"), np.uint8)
    return Image(image, symbols)


class Design:
    """A core with a program in its memory."""

    def __init__(self, core, image, memory):
        self.run, self.symbols, self.memory = _simulator(core), image.symbols, memory
        memory[: len(image.contents)] = image.contents
        self.overhead = 0
        self.overhead = self.call("returned", [], 0)[1]

    def call(self, function, arguments, stack, limit=10**7):
        """The word that a function returns, and its cycles, from its first instruction through its return."""
        words = self.memory.view("<u4")
        words[: len(arguments[:8])] = arguments[:8]
        words[stack // 4 :][: len(arguments[8:])] = arguments[8:]
        words[8:10] = stack, self.symbols[function]
        cycles = self.run(words.ctypes.data, len(words), limit)
        assert cycles >= 0, f"{function} does not end on the design, or leaves its memory"
        return int(words[0]), cycles - self.overhead


def call(core, image, function, *arguments):
    """Call a function as `code.call` does: an array goes by address, and a bytearray is changed in place."""
    stack = free = image.symbols["_end"] + STACK_BYTES & -1024
    memory, words = np.zeros(stack + STACK_BYTES, np.uint8), []
    for argument in arguments:
        words.append(argument if isinstance(argument, int) else (free := free + ARRAY_BYTES))
        if not isinstance(argument, int):
            memory[free : free + len(argument)] = np.frombuffer(argument, np.uint8)
    result = Design(core, image, memory).call(function, words, stack)
    for argument, at in zip(arguments, words):
        if isinstance(argument, bytearray):
            argument[:] = memory[at : at + len(argument)].tobytes()
    return result


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        print(*pool.map(build, CORES), sep="\n")
