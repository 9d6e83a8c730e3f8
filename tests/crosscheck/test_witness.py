"""A real compiler's cycles for Bassalee's algorithms: witness.c, compiled by GCC and run on GDB's simulator.

The counts are stored in reproduce/papers/bassalee/witness.csv, since few readers have these tools.
"""

import hashlib
import os
import random
from pathlib import Path

import numpy as np
import pytest
from Crypto.Cipher import AES, DES3
from gnu_tools import execute

from reproduce.ciphers.des import fips
from reproduce.ciphers.field import multiply
from reproduce.ciphers.rijndael.shared import S_VALUES
from reproduce.papers.bassalee import pseudocode, tables

pytestmark = pytest.mark.skipif(os.environ.get("CROSSCHECK") != "build", reason="run make crosscheck")

SLOT = 512  # bytes for each of a function's three arguments
# Read the arguments, switch the cycle counter on, call, and write the arguments and the count. The
# difference of the two readings includes the first reading and the CALL: six cycles.
CALLER = f"""
    .global __start
    __start: SP.L = stack; SP.H = stack; FP = SP;
    R0.L = reading; R0.H = reading; P0 = 4; EXCPT 0;
    R0 = SYSCFG; BITSET (R0, 1); SYSCFG = R0;
    R0.L = first; R0.H = first; R1.L = second; R1.H = second; R2.L = third; R2.H = third;
    R7 = CYCLES;
    CALL _FUNCTION;
    R6 = CYCLES;
    R6 = R6 - R7; R6 += -6; P1.L = count; P1.H = count; [P1] = R6;
    R0.L = writing; R0.H = writing; P0 = 5; EXCPT 0;
    R0.L = reading; R0.H = reading; P0 = 1; EXCPT 0;
    _nothing: RTS;
    .data
    .balign 4
    reading: .long 0, first, {3 * SLOT}
    writing: .long 1, first, {3 * SLOT + 4}
    first: .space {SLOT}
    second: .space {SLOT}
    third: .space {SLOT}
    count: .space 4096
    stack: .space 32
"""


def header():
    """The constant tables as C arrays."""

    def after_p(x):
        return sum((x >> 32 - bit & 1) << 31 - j for j, bit in enumerate(fips.P))

    arrays = {
        "byte SBOX[]": S_VALUES,
        "byte T[][4]": [[multiply(s, factor) for factor in (2, 1, 1, 3)] for s in S_VALUES],
        "byte IP[]": [bit - 1 for bit in fips.IP],
        "byte INVERSE_IP[]": [fips.IP.index(bit) for bit in range(1, 65)],
        "byte P[]": [bit - 1 for bit in fips.P],
        "byte BOXES[][64]": [fips.outputs(box) for box in range(8)],
        "word PERMUTED_BOXES[][64]": [[after_p(s << 28 - 4 * n) for s in fips.outputs(n)] for n in range(8)],
        "word CONSTANTS[]": [int(2**30 * n**0.5) for n in (2, 3, 5, 10) for _ in range(20)],
    }
    braces = str.maketrans("[]", "{}")
    return "".join(
        f"static const {name} = {str(values).translate(braces)};\n" for name, values in arrays.items()
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds the witness, compiled with each option."""
    folder = tmp_path_factory.mktemp("witness")
    (folder / "tables.h").write_text(header())
    for option in "-O0", "-O2":
        source, assembly = Path(__file__).with_name("witness.c"), folder / f"witness{option}.s"
        execute(
            "bfin-elf-cc1",
            "-quiet",
            "-nostdinc",
            "-ffreestanding",
            option,
            "-I",
            folder,
            source,
            "-o",
            assembly,
        )
        execute("bfin-elf-as", assembly, "-o", assembly.with_suffix(".o"))
    return folder


class Simulator:
    """A host for a trace's driver. Whatever routine is asked for, it runs one function of the witness."""

    def __init__(self, folder, function, option):
        self.folder, self.file = folder, folder / "linked"
        (folder / "caller.s").write_text(CALLER.replace("FUNCTION", function))
        execute("bfin-elf-as", folder / "caller.s", "-o", folder / "caller.o")
        execute("bfin-elf-ld", folder / "caller.o", folder / f"witness{option}.o", "-o", self.file)

    def array(self, contents):
        return contents.copy()

    def call(self, routine, *arrays):
        given = self.folder / "arguments"
        given.write_bytes(b"".join(a.tobytes().ljust(SLOT, b"\0") for a in arrays).ljust(3 * SLOT, b"\0"))
        with given.open("rb") as stdin:
            after = execute("bfin-elf-run", self.file, stdin=stdin)
        for slot, array in enumerate(arrays):
            array[:] = np.frombuffer(after, array.dtype, len(array), slot * SLOT)
        self.cycles = int.from_bytes(after[-4:], "little")


def check_aes(host, draw):
    key, data = draw.randbytes(16), draw.randbytes(16)
    assert pseudocode.AES.trace().driver(host, key=key, data=data) == AES.new(key, AES.MODE_ECB).encrypt(data)


def check_triple_des(host, draw):
    key, data = draw.randbytes(24), draw.randbytes(8)
    expected = DES3.new(key, DES3.MODE_ECB).encrypt(data)
    assert pseudocode.TRIPLE_DES.trace().driver(host, key=key, data=data) == expected


def check_sha1(host, draw):
    data = draw.randbytes(20)
    assert pseudocode.SHA1.trace().driver(host, data=data) == hashlib.sha1(data).digest()


def check_product(host, draw):
    a, b, expected = draw.getrandbits(163), draw.getrandbits(163), 0
    for bit in reversed(range(163)):
        expected = expected << 1 ^ b * (a >> bit & 1)
        expected ^= (1 << 163 | 0xC9) * (expected >> 163)
    arrays = [np.frombuffer(x.to_bytes(24, "little"), "<u4").copy() for x in (0, a, b)]
    host.call("multiply", *arrays)
    assert int.from_bytes(arrays[0].tobytes(), "little") == expected


CHECKS = {"aes": check_aes, "3des": check_triple_des, "sha1": check_sha1, "ecdsa": check_product}


def test_the_count_of_an_empty_function_is_its_return(folder):
    host = Simulator(folder, "nothing", "-O0")
    host.call("nothing")
    assert host.cycles == 5


@pytest.mark.parametrize("line", tables.witness(), ids=lambda line: line["function"] + line["option"])
def test_the_c_is_right_and_takes_the_stored_cycles(folder, line):
    host = Simulator(folder, line["function"], line["option"])
    for seed in 2, 1, 0:  # the stored count is for the last
        CHECKS[line["algorithm"]](host, random.Random(seed))
    assert host.cycles == line["cycles"]
