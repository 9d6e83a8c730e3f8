"""The RISC-V family without its outside tools. tests/designs checks it against the designs."""

import pytest
from roundtrip import same_when_read_back

import reproduce
from reproduce import Argument, BlockCipher, Kernel, loop, scratch
from reproduce.ciphers import chacha20, keccak
from reproduce.tools import export

CORES = "ibex", "ibex-fast", "cv32e40p"


def cycles(core, body, *arguments):
    return reproduce.machine(core).assemble(f"f: {body}; ret").call("f", bytearray(8), *arguments).cycles


# Cycles on each core, as measured on the designs. The return takes two.
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("lw a1, 0(a0); add a2, a1, a1", (5, 5, 5)),
        ("lw a1, 0(a0); nop; add a2, a1, a1", (6, 5, 5)),
        ("lw zero, 0(a0); nop", (5, 4, 5)),  # the CV32E40P waits to overwrite a load's result
        ("beqz zero, 1f; 1: bnez zero, 1b", (6, 5, 6)),
        ("mulh a1, a1, a1; nop", (7, 5, 8)),
        ("mulh a1, a1, a1", (6, 4, 6)),  # and there the return starts during the product
        ("div a1, a1, a1", (39, 39, 33)),
        ("div a1, a1, zero; nop", (5, 5, 38)),
        ("la t1, 1f; nop; jalr t1, 0(t1); 1: nop", (8, 8, 9)),
        ("fence", (3, 3, 6)),
    ],
)
def test_hazards(body, expected):
    assert tuple(cycles(core, body, 5) for core in CORES) == expected


def chacha20_block(key, state, out):
    for j, x in enumerate(chacha20.keystream(key, state)):
        out[j] = x


WORK = {  # one call, without the key schedule
    "aes": reproduce.cipher("rijndael"),
    "chacha20": Kernel(
        "chacha20", chacha20_block, {"key": Argument(8), "state": Argument(4), "out": Argument(16, use="out")}
    ),
    "chacha20 encrypting": reproduce.cipher("chacha20"),
    "sha256": reproduce.cipher("sha256"),
    "keccak": Kernel("keccak", keccak.compact, {"S": Argument(25, 64)}),
    "keccak in planes": Kernel("keccak", keccak.planes, {"A": Argument(25, 64)}),
}
BYTES = {"aes": 16, "chacha20 encrypting": 64}


# The limits are those of docs/machines-riscv.md: gcc -O2, and for the best effort Stoffelen's assembly.
@pytest.mark.parametrize(
    ("work", "effort", "limits"),
    [
        ("aes", "list", (1165, 925, 933)),
        ("chacha20", "list", (1791, 1415, 1740)),
        ("sha256", "list", (5513, 4437, 5196)),
        ("keccak", "list", (41393, 22854, 27486)),
        ("aes", "best", (1115, None, 891)),
        ("chacha20 encrypting", "best", (1822, None, 1740)),
        ("keccak in planes", "list", (1.15 * 16450, None, 1.15 * 13728)),
    ],
)
def test_one_call_is_no_slower_than_gcc_or_hand_written_code(work, effort, limits):
    trace = WORK[work].trace()
    for core, limit in zip(CORES, limits):
        if limit:
            program = reproduce.machine(core).compile(trace, effort=effort, per_call=True)
            assert program.run(**trace.sample(BYTES.get(work, 0))).cycles <= limit, core


@pytest.mark.parametrize(("core", "limit"), [("ibex", 1769), ("cv32e40p", 1707)])
def test_a_block_of_a_long_chacha20_message_is_no_slower_than_hand_written_code(core, limit):
    trace = reproduce.cipher("chacha20").trace()
    assert (
        reproduce.machine(core).compile(trace, effort="best").run(**trace.sample(4096)).cycles <= 64 * limit
    )


@pytest.mark.parametrize(
    ("extension", "name", "options", "mnemonics"),
    [
        ("zba", "blowfish", {}, "sh2add"),
        ("zbb", "rc6", {}, "rol rori"),
        ("zbkb", "sha256", {}, "rev8 andn rori"),
        ("zbkc", "aes-gcm:clmul", {}, "clmul clmulh"),
        ("zkne", "rijndael", {}, "aes32esi aes32esmi"),
        ("zknd", "rijndael", {"decrypt": True}, "aes32dsi aes32dsmi"),
        ("zknh", "sha256", {}, "sha256sig0 sha256sig1 sha256sum0 sha256sum1"),
        ("zknh", "sha512", {}, "sha512sig0h sha512sig0l sha512sig1h sha512sig1l sha512sum0r sha512sum1r"),
        ("zksed", "sm4", {}, "sm4ed"),
        ("zksed", "sm4:four-tables", {"setup": True}, "sm4ed sm4ks"),
    ],
)
def test_the_compiler_uses_an_extension(extension, name, options, mnemonics):
    trace = reproduce.cipher(*name.split(":")).trace(**options)
    program = reproduce.machine("cv32e40p", **{extension: True}).compile(trace)
    assert set(mnemonics.split()) <= {line.instruction.name for line in program.code.lines}
    same_when_read_back(program)


def test_a_users_cipher_gets_the_extensions_too():
    def encrypt(K, block):
        a, b = block
        return b ^ 1 << (a & 31), (a & 0xFFFF | b << 16) + (K[0] >> 9 & 1)

    program = reproduce.machine("ibex-fast").compile(BlockCipher("toy", encrypt, block_bits=64).trace())
    assert {"binv", "pack", "bexti"} <= {line.instruction.name for line in program.code.lines}
    same_when_read_back(program)


def test_a_frame_and_a_loop_beyond_an_instructions_reach():
    def shuffle(a):
        big = scratch(1024)
        for i in loop(1024):
            big[i] = a[i & 31] + i
        words = [a[j] for j in range(32)]
        for _ in loop(2):
            for j in range(160):
                words[j % 32] ^= big[words[(j + 7) % 32] & 1023] + big[1023 - j]
        for j in range(32):
            a[j] = words[j]

    program = reproduce.machine("ibex").compile(Kernel("shuffle", shuffle, {"a": Argument(32)}).trace())
    assert "(ra)" in program.listing() and "jal" in program.listing() and program.stack_bytes % 16 == 0
    same_when_read_back(program)


def test_timing_that_no_design_confirms_is_marked():
    machine = reproduce.machine("ibex-fast", zbb=True, zkne=True)
    assert machine.sources["zkne"] == "assumed" and machine.assumed == ["zkne"]
    marked = "assumed timing for zkne"
    assert marked in export.assembly(machine.compile(reproduce.cipher("rijndael").trace()))
    assert marked in machine.assemble("f: ret").call("f").program.machine
    assert "The timing of zkne is assumed." in repr(reproduce.explain("speck", machine, session=16))
    assert reproduce.explain("speck", "ibex-fast", session=16).as_dict()["assumed"] == []
    assert "zbb" in reproduce.explain("speck", "ibex", session=16).as_dict()["assumed"]  # as a change
    table = reproduce.sweep("speck", "ibex", zbb=[False, True], session=16, progress=False)
    assert table["assumed"].tolist() == ["", "zbb"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rori a0, a0, 3", "switched off; give the machine zbb=True"),
        ("ror a0, a0, 3", "zbb=True"),
        ("bset a0, a0, 3", "zbs=True"),
        ("aes32esi a0, a0, a1, 0", "zkne=True"),
        ("c.addi a0, 1", "compressed.*write its 32-bit form"),
        ('.attribute arch, "rv32i2p1_m2p0_c2p0"', "compressed.*-march=rv32im"),
        ('.attribute arch, "rv64im"', "64-bit.*-march=rv32im"),
        (".option rvc", "compressed"),
        (".option pic; la a0, f", "-fno-pic"),
        ("fadd.s fa0, fa0, fa1", "floating-point.*use integers"),
        ("flw fa0, 0(a0)", "floating-point"),
        ("call memcpy", "memcpy.*not defined.*add"),
        ("tail __udivdi3@plt", "__udivdi3.*not defined.*add"),
        ("rdcycle a0", "control register"),
        ("addi a0, a0, 2048", "2048"),
        (".macro m", "endm is missing"),
        (".macro m; m; .endm; m", "50 deep"),
        (".rept 999999999; .endr", "at most"),
    ],
)
def test_what_cannot_be_timed_is_refused_with_its_line_and_remedy(text, words):
    with pytest.raises(ValueError, match=f"^line 2, .*{words}"):
        reproduce.machine("ibex").assemble(f"f: nop\n{text}\nret")


@pytest.mark.parametrize("body", ["lw a0, 1(a0)", "ebreak", "jr 2(ra)"])
def test_what_the_model_cannot_run_ends_in_an_error(body):
    with pytest.raises(ValueError, match="^line 1"):
        cycles("cv32e40p", body)
