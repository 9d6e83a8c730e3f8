"""Exported assembly: its text, its refusals, and ARM and Alpha programs under others' tools."""

import re
from dataclasses import replace

import gnu_tools
import pytest
from gnu_tools import Assembled, Emulator, check
from hypothesis import given, settings
from hypothesis import strategies as st
from roundtrip import same_when_read_back

import reproduce
from reproduce.__main__ import main
from reproduce.ciphers import CIPHERS
from reproduce.tools import export

MACHINES = "sa1110", "4w-base"
WITHOUT_SETUP = "sha1", "sha256", "ecdsa-k163", "chacha20"
TOY = """
from reproduce.ciphers import BlockCipher
from reproduce.tracing import table

S = table(range(256))

def encrypt(K, block):
    a, b = block
    return b ^ S[a & 255], a + K[1]  # */ .error "x" /* \xe9 \\

CIPHER = BlockCipher('7 */ .error "x"; /* \xe9 \\\\', encrypt, block_bits=64, key_bits=64, byteorder="big")
"""


def compiled(name, machine, unroll=False, **options):
    return reproduce.machine(machine).compile(reproduce.cipher(name).trace(**options), unroll=unroll)


@pytest.fixture
def command(capsys):
    def run(*words):
        status = main(["export", *map(str, words)])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("name", CIPHERS)
def test_every_cipher(name, machine, tmp_path):
    check(compiled(name, machine, setup=name not in WITHOUT_SETUP), tmp_path)


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("rijndael", {"decrypt": True, "mode": "cbc", "interleave": 2, "key_bits": 256, "setup": True}),
        ("rc6", {"mode": "ctr", "interleave": 3}),
        ("idea", {"mode": "cbc", "unroll": 2}),
    ],
)
def test_options(name, options, machine, tmp_path):
    check(compiled(name, machine, **options), tmp_path)


def test_literal_pools_inside_the_code(tmp_path):
    program = compiled("3des", "sa1110", unroll=True)
    assert len(re.findall(r"_pool\d+:", export.assembly(program))) > 1
    check(program, tmp_path)


@pytest.mark.parametrize("machine", MACHINES)
def test_fips_197(machine, tmp_path):
    program = compiled("rijndael", machine, setup=True)
    host = Emulator(Assembled(program, tmp_path))
    output = program.trace.driver(host, key=bytes(range(16)), data=bytes(range(0, 256, 17)))
    assert output.hex() == "69c4e0d86a7b0430d8cdb78070b4c55a"


@pytest.mark.parametrize(
    ("machine", "right", "wrong"),
    [
        ("sa1110", r"\teor ", "\torr "),  # another ciphertext
        ("sa1110", r"\teor ", "\tnop\n\teor "),  # another size
        ("sa1110", r"(ldmia sp!, )\{r4, r5", r"\1{r3, r5"),  # a caller's register lost
        ("4w-base", r"\txor ", "\tbis "),
        ("4w-base", r"tables:", "elsewhere: tables = missing"),
    ],
)
def test_the_checks_can_fail(machine, right, wrong, tmp_path, monkeypatch):
    program = compiled("rijndael", machine)
    damaged, changes = re.subn(right, wrong, export.assembly(program), count=1)
    assert changes
    monkeypatch.setattr(export, "assembly", lambda *_: damaged)
    monkeypatch.setattr("gnu_tools.same_when_read_back", lambda *_: None)  # the outside tools must notice
    with pytest.raises(AssertionError):
        check(program, tmp_path)


def test_a_missing_tool_fails_in_ci(monkeypatch):
    monkeypatch.delenv("CROSSCHECK", raising=False)
    for value, outcome in ("true", pytest.fail.Exception), ("", pytest.skip.Exception):
        monkeypatch.setenv("CI", value)
        with pytest.raises(outcome):
            gnu_tools.tool("no-such-assembler")


@pytest.mark.parametrize(
    ("words", "phrases"),
    [
        (
            "rijndael c6201 --setup --mode cbc --decrypt --interleave 2",
            [
                "void rijndael_cbc_decrypt_setup(const uint32_t key[4], uint32_t K[44]);",
                "(const uint32_t K[44], uint32_t state[4], const void *src, void *dst, uint32_t count);",
                "the key, read as little-endian words",
                "the IV, read as little-endian words",
                "count x 32 bytes",
                "at least 1: how many groups of 2 blocks",
                "; four_tables.py:",
            ],
        ),
        (
            "rijndael c64x --mode ctr",
            ["the counter block, read as big-endian", "128-bit key; export with --setup"],
        ),
        ("3des blackfin --setup", ["\n_cipher_3des_blocks:", "the key, read as big-endian words"]),
        ("rc4 4w --name mine", ["style original", "void mine_blocks(uint32_t K[", "zeros at first"]),
        (
            "chacha20 sa1110",
            ["the key, read as little-endian", "counter, then the nonce, read as little-endian"],
        ),
        ("sha1 8w+", ["at first 0x67452301, 0xefcdab89,", "digest, read as big-endian", "with its padding"]),
    ],
)
def test_header(command, words, phrases):
    status, out, err = command(*words.split())
    assert (status, err) == (0, "")
    out = out.replace("\n *" + " " * 10, " ")
    assert [phrase for phrase in phrases if phrase not in out] == []


def test_header_gives_the_models_cycles():
    program = compiled("rc6", "c6201")
    cycles = program.run(**program.trace.sample(1024)).cycles
    assert f"{cycles} cycles a call, which is {cycles / 64:.1f} for 16 bytes" in export.assembly(program)


def test_header_says_where_the_cycles_assume_the_data():
    program = compiled("twofish", "c6201")
    assert "second block" not in export.assembly(program)
    program = program.with_options(replace(program.options, place_data=True))
    assert "byte 2048 of `K` starts the second block of RAM" in export.assembly(program)
    same_when_read_back(program)


def test_code_for_one_block_takes_no_count():
    program = reproduce.machine("c6201").compile(reproduce.cipher("rc6").trace(), per_call=True)
    assert "void *dst);" in (text := export.assembly(program))
    assert "count" not in text.partition("*/")[0]


@pytest.mark.parametrize(
    ("words", "way_out"),
    [
        ("clapp", "choose from c6201, c64x, sa1110, blackfin, 4w-base"),
        ("4w --style optimised", "use --style original"),
        ("4w --style rotates", "use --style original"),
        ("4w --style fancy", "choose from original"),
        ("4w --set registers=40", "use --set registers=32"),
        ("sa1110 --set registers=15", "use --set registers=14"),
        ("c6201 --set registers=32", "use --set registers=16"),
        ("c64x --set s_units=2", "use --set s_units=1"),
        ("c6201 --set cross_paths=2", "use --set cross_paths=1"),
        ("c6201 --set load_latency=3", "use --set load_latency=5"),  # it would assemble, and be wrong
        ("c64x --set branch_latency=7", "use --set branch_latency=6"),
    ],
)
def test_refusals(command, words, way_out):
    status, out, err = command("rc6", *words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert way_out in err


def test_own_instructions_are_refused():
    xor3 = reproduce.instruction(lambda a, b, c: a ^ b ^ c, name="xor3")
    with pytest.raises(ValueError, match="leave out --instructions"):
        export.processor(reproduce.machine("sa1110", instructions=[xor3]))


@pytest.mark.parametrize(
    ("machine", "changes"), [("sa1110", {"registers": 9}), ("4w-base", {"load_latency": 9})]
)
def test_a_lesser_machine_is_exported(machine, changes, tmp_path):
    check(reproduce.machine(machine, **changes).compile(reproduce.cipher("rc6").trace()), tmp_path)


def test_users_text_stays_text(command, tmp_path):
    cipher, machine = tmp_path / 'a* .error "x".py', tmp_path / 'b\n.error "x"\n*.toml'
    cipher.write_text(TOY, encoding="utf-8")
    machine.write_text('extends = "sa1110"')
    status, out, err = command(cipher, machine)
    assert (status, err) == (0, "")
    assert out.isascii()
    assert "\ncipher_7_error_x_blocks:" in out
    assert ".error" in out
    assert ".error" not in re.sub(r"(?s)/\*.*?\*/", "", out)
    (tmp_path / "toy.s").write_text(out)
    gnu_tools.execute("arm-linux-gnueabi-as", "-o", tmp_path / "toy.o", tmp_path / "toy.s")


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.sampled_from("*/?\\\n\r\0 a7_;#\u2028\xe9") | st.characters()))
def test_any_text_makes_a_symbol_and_a_comment(text):
    assert re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", export.symbol(text, "blocks"))
    comment = export.inert(text)
    assert comment.isascii() and comment.isprintable()
    assert not any(mark in comment for mark in ("*/", "/*", "\\", "??/"))
