"""The StrongARM: right results, the code that ARMv4 allows, and timings worked out from its description."""

import numpy as np
import programs
import pytest
import vectors
from Crypto.Cipher import AES
from hypothesis import given, settings
from hypothesis import strategies as st

from reproduce import cipher, machine
from reproduce.compiler.select.own_instructions import instruction
from reproduce.isa.code import Code, Extent, Line, Section
from reproduce.models.arm import frame
from reproduce.models.arm.instructions import BNE, LDR, STR, encodable

ARM = machine("sa1110")
MISS = ARM.parameters["miss_cycles"]
BY_SYNTAX = {form.syntax: form for form in ARM.target().instructions}


def compiled(monkeypatch, *statements, arm=ARM, **options):
    """The assembly of a function of v0 to v3, once it has given the same result as plain Python."""
    programs.interpret_ciphers(monkeypatch)
    body = "v0, v1, v2, v3 = block", *statements, "return v0, v1, v2, v3"
    trace = programs.from_source("def encrypt(K, block):\n" + "".join(f"    {s}\n" for s in body)).trace()
    program, inputs = arm.compile(trace, per_call=True, **options), trace.sample(256)
    assert program.run(**inputs).output == trace.native(**inputs)
    return [str(line) for line in program.code.lines]


def computing(listing):
    """Without the block's loads and stores, the entry and the exit."""
    return [s for s in listing if not s.startswith(("ldr ", "str ", "stm", "ldm", "mov pc", ".word"))]


# Results. The other ciphers are in test_vectors_compiled.py, and the GNU tools in test_export.py.


@pytest.mark.parametrize("variant", ["v1", "v1t", "proposed", "bc", "v2"])
def test_the_papers_rijndaels_give_every_vector(variant):
    vectors.check("rijndael", variant, ARM.compile, setup=True)


@pytest.mark.parametrize("variant", ["textbook", "bytes"])
def test_the_other_rijndaels_give_every_vector(variant):
    vectors.check("rijndael", variant, ARM.compile)


@pytest.mark.parametrize("registers", [6, 9, 32])
def test_any_number_of_registers_gives_aes(registers):
    key, data = bytes(range(16)), bytes(range(64))
    program = machine("sa1110", registers=registers).compile(cipher("rijndael", "v1").trace(setup=True))
    assert program.run(key=key, data=data).output == AES.new(key, AES.MODE_ECB).encrypt(data)
    assert len({r for line in program.code.lines for r in line.reads} - {"sp", "lr", "cpsr"}) <= registers


@pytest.mark.parametrize("seed", range(40))
def test_random_programs_agree_with_plain_python(seed, monkeypatch):
    programs.interpret_ciphers(monkeypatch)
    trace = programs.random_cipher(seed, variables=4 + seed % 12).trace()
    inputs = trace.sample(64)
    assert ARM.compile(trace, unroll=1 + seed % 2).run(**inputs).output == trace.native(**inputs)


# Code


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.integers(0, 255), st.integers(0, 31))
def test_an_immediate_is_a_byte_at_an_even_place(value, place):
    n = (value << place | value << place >> 32) & 0xFFFFFFFF
    assert encodable(n) or place % 2
    assert not (encodable(n) and place % 2 and value & 0x81 == 0x81)


@pytest.mark.parametrize("n, fits", [(0xFF00, True), (0x3FC, True), (0x1FE, False), (0x80808080, False)])
def test_immediates_that_the_assembler_takes_or_refuses(n, fits):
    assert encodable(n) == fits


def test_a_shifted_operand_is_free_and_there_is_no_rol(monkeypatch):
    listing = computing(compiled(monkeypatch, "v0 ^= rotl(v1, 8)", "v2 = (v3 >> 5) - v2"))
    assert sorted((s.split()[0], s.split(", ")[-1]) for s in listing) == [
        ("eor", "ror #24"),
        ("rsb", "lsr #5"),
    ]


def test_a_look_up_takes_two_instructions_and_one_for_the_top_byte_of_a_byte_table(monkeypatch):
    (mask,) = computing(listing := compiled(monkeypatch, "v0 = T32[byte(v0, 1)]"))
    assert mask.endswith("#0xff00") and any(s.endswith("lsr #6]") for s in listing)
    (load,) = computing(compiled(monkeypatch, "v0 = T8[byte(v0, 3)]"))
    assert load.startswith("ldrb") and load.endswith("lsr #24]")


def test_a_constant_is_an_immediate_or_its_complement_or_a_literal(monkeypatch):
    listing = compiled(monkeypatch, "v0 &= 0xFFFFFF00", "v1 += 0xFFFFFFFF", "v2 = word(-2)", "v3 ^= 0x1FE")
    assert sorted(s.split()[0] for s in computing(listing)) == ["bic", "eor", "mvn", "sub"]
    assert [s for s in listing if s.startswith(".word")] == [".word 0x1fe"]


def test_a_mask_and_its_complement_share_a_register(monkeypatch):
    listing = compiled(monkeypatch, "v0 &= 0x7F7F7F7F", "v1 &= 0x80808080")
    assert [s for s in listing if s.startswith(".word")] == [".word 0x80808080"]


def test_a_count_in_a_register_is_taken_modulo_32(monkeypatch):
    assert len(computing(compiled(monkeypatch, "v0 <<= v1", "v2 = rotr(v2, v3)"))) == 3


def test_a_key_pointer_steps_in_its_load(monkeypatch):
    listing = compiled(monkeypatch, "for i in loop(8):", "    v0 = (v0 + K[2 * i]) ^ K[2 * i + 1]")
    assert any(s.endswith("], #8") for s in listing) and not any(
        s.startswith("add") and "#" in s for s in listing
    )


def test_literals_stay_in_reach_in_long_code(monkeypatch):
    steps = (f"v{j % 4} = rotl(v{j % 4}, 3) + {0x12345 * (j + 1)} ^ v{(j + 1) % 4}" for j in range(700))
    listing = compiled(monkeypatch, *steps)
    offsets = [int(s.split("#")[1][:-1]) for s in listing if "[pc" in s]
    assert len(offsets) > 690 and 4080 < max(offsets) <= 4095
    assert any(s.startswith("b ") for s in listing)


def test_the_proposed_mix_column_loses_its_rotates_to_the_compiler():
    trace = cipher("rijndael", "proposed").trace()
    assert sum(op == "rotr" for _, op in trace.graph().nodes(data="op")) == 9 * 12
    listing = [str(line) for line in ARM.compile(trace, per_call=True).code.lines]
    assert [s.split()[0] for s in listing if "ror" in s] == ["eor"] * 12


def test_a_users_instruction_is_selected(monkeypatch):
    arm = machine(
        "sa1110", instructions=[instruction(lambda a, b, c: a ^ b ^ c, unit="multiply", name="xor3")]
    )
    assert [s.split()[0] for s in computing(compiled(monkeypatch, "v0 ^= v1 ^ v2", arm=arm))] == ["xor3"]


@pytest.mark.parametrize(
    "change",
    [
        {"registers": 5},
        {"load_latency": -1},
        {"dcache_bytes": 1 << 40},
        {"icache_ways": 3},
        {"miss_cycles": 0.5},
    ],
)
def test_a_bad_parameter_is_named(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        machine("sa1110", **change)


def test_every_parameter_has_a_source_and_one_is_fitted():
    assert all(len(source) > 10 for source in ARM.sources.values())
    assert [key for key, source in ARM.sources.items() if source.startswith("fitted")] == ["miss_cycles"]


# Timing


def line(form, **operands):
    names = {"d": "r0", "a": "r1", "b": "r2", "c": "r3", "p": "r4", "n": 0, "target": "top"}
    return Line(BY_SYNTAX.get(form, form), names | operands)


def causes(lines, addresses=None, memory=(), order=None, **changes):
    code = Code({"f": [Section("top", [[x] for x in lines])]})
    timing, order = (
        machine("sa1110", **changes).target().costs.timing(code, memory),
        order or range(len(lines)),
    )
    timing.advance(np.array(order, np.int32), np.array(addresses or [0] * len(order), np.int64))
    return timing.causes()


EOR, SHIFTED = "eor {d}, {a}, {b}", "eor {d}, {a}, {b}, ror #{n}"
USE = line(EOR, d="r5", a="r0")
FOUR = "r0", "r1", "r2", "r3"


@pytest.mark.parametrize(
    "lines, taken, cycles",
    [
        ([line(SHIFTED), USE], 0, 2),
        ([line(LDR), USE], 0, 3),
        ([line("ldrb {d}, [{p}, {b}, lsr #{n}]"), USE], 0, 3),
        ([line(LDR), line(EOR, d="r6"), USE], 0, 3),
        ([line(LDR), line(STR, a="r0")], 0, 3),
        ([line("mov {d}, {a}, ror {b}"), USE], 0, 3),
        ([line("mul {d}, {a}, {b}"), USE], 0, 5),
        ([line("mul {d}, {a}, {b}"), line(EOR, d="r6"), USE], 0, 5),
        ([line(BNE)], 0, 1),
        ([line(BNE)], 1, 2),
        ([line(frame.RETURN)], 1, 2),
        ([line(frame.push(FOUR))], 0, 4),
        ([line(frame.push(("r4",)))], 0, 2),
        ([line(frame.pop(FOUR)), USE], 0, 5),
        ([line(frame.pop(FOUR)), line(EOR, a="r3")], 0, 6),
        ([line(frame.pop((*FOUR, "pc")))], 64, 8),
    ],
)
def test_pipeline_cases(lines, taken, cycles):
    assert sum(causes(lines, [taken] * len(lines), miss_cycles=0).values()) == cycles


def data_misses(*accesses, **options):
    """Each access is (0 for a load or 1 for a store, address)."""
    order, addresses = map(list, zip(*accesses))
    return causes([line(LDR), line(STR)], addresses, order=order, **options)["data miss"] // MISS


def test_round_robin_evicts_the_oldest_line_however_lately_it_was_used():
    one_set = [(0, 256 * k) for k in range(1, 34)]  # 8 sets of 32-byte lines, 32 ways
    assert data_misses(*one_set[:32], *one_set[:32]) == 32
    assert data_misses(*one_set[:32], one_set[0], one_set[32], one_set[1]) == 33
    assert data_misses(*one_set[:32], one_set[0], one_set[32], one_set[0]) == 34


def test_a_store_allocates_no_line():
    assert data_misses((1, 4096)) == 0
    assert data_misses((1, 4096), (0, 4096)) == 1
    assert data_misses((0, 4096), (1, 4096), (0, 4100)) == 1


def test_the_instruction_cache_holds_16_kb_and_a_line_more_thrashes_one_set():
    def second_pass(count):
        lines = [line(EOR) for _ in range(count)]
        return causes(lines, order=[*range(count)] * 2)["instruction miss"] // MISS - count // 8

    assert (second_pass(4096), second_pass(4096 + 8)) == (0, 33)


def test_two_sboxes_fill_the_minicache_and_outlast_other_data():
    boxes = [Extent("table", 0x8000 + 256 * k, 256, 1) for k in range(3)]
    both = [(0, 0x8000 + 32 * k) for k in range(16)]
    flood = [(0, 0x10000 + 32 * k) for k in range(256)]
    assert data_misses(*both, *flood, *both, memory=boxes[:2]) == 16 + 256 + 16
    assert data_misses(*both, *flood, *both, memory=boxes[:2], sboxes_in_minicache=True) == 256
    # A third has pushed the first out; after that the least recently used of a set's two lines goes.
    turns = [(0, boxes[k].address) for k in (1, 0, 1, 2)]
    assert data_misses(*turns, memory=boxes, sboxes_in_minicache=True) == 2


def test_a_cold_run_misses_on_the_programs_real_addresses(monkeypatch):
    programs.interpret_ciphers(monkeypatch)
    text = "def encrypt(K, b):\n    return b[0] ^ K[0], b[1] ^ K[7], b[2] ^ K[8], b[3] ^ K[31]\n"
    trace = programs.from_source(text).trace()
    program, inputs = ARM.compile(trace, per_call=True), trace.sample(16)
    cold, warm = program.run(cold=True, **inputs), program.run(**inputs)
    saved = len(program.routines["blocks"].allocation.frame.saved)
    assert cold.causes["instruction miss"] == MISS * -(-program.code_bytes // 32)
    assert cold.causes["data miss"] == MISS * (3 + 1 + -(-saved // 8))  # keys, the block, the stack
    assert "data miss" not in warm.causes and "instruction miss" not in warm.causes
