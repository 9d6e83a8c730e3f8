"""Burke's measurements, on cases that can be counted from the source or the machine."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reproduce
from reproduce.papers.burke import idioms, mix, prediction, timings, variants
from reproduce.papers.burke.claims import _extensions, _setup
from reproduce.papers.burke.sessions import (
    CIPHERS,
    FIRST,
    SECOND,
    dataflow,
    program,
    session,
    with_fresh_message,
)

BLOCKS = 4096 // 16
FROM_DATA = prediction.DATA, prediction.TEMPORARY
BARS = "Opt/4W", "Opt/4W+", "Opt/8W+", "Opt/DF"


def test_rijndael_look_ups_take_three_instructions():
    counts = mix.counts(session("rijndael"))
    assert counts["Substitutions"] // BLOCKS == 3 * 160
    assert counts["Control"] == 10 * BLOCKS + 1  # nine rounds, the block and the return
    assert counts["Rotates"] == counts["Multiplies"] == counts["Permutes"] == 0


def test_synthesised_rotates_count_as_rotates():
    plain, with_rotates = (mix.counts(session("rc6", style, "4w")) for style in ("original", "rotates"))
    assert plain["Multiplies"] == 2 * 18 * BLOCKS
    assert with_rotates["Rotates"] == 4 * 18 * BLOCKS
    assert plain["Rotates"] // BLOCKS == 2 * (4 + 6) * 18


@pytest.mark.parametrize("name", CIPHERS)
def test_every_instruction_has_one_category(name):
    counts = mix.counts(session(name))
    assert set(counts) <= set(mix.CATEGORIES)
    assert counts.total() == session(name).instructions
    assert (counts["Permutes"] > 0) == (name == "3des")


def test_idioms_as_written():
    found = {line["idiom"]: (line["instructions"], line["cycles"]) for line in idioms.table()}
    assert found["constant rotate"] == (3, 2)  # two shifts side by side, and an OR
    assert found["constant rotate of any word"] == (4, 3)  # ZAPNOT before the right shift
    assert found["look-up"] == (3, 1 + 1 + 3)
    assert found["permutation with XBOX"] == (4 + 3, 1 + 2)
    assert found["initial permutation with XBOX"][0] >= 2 * (4 + 3)


def test_a_random_value_repeats_by_chance_alone():
    edges = prediction.edges(program("rc6"))
    five_bits = [e.percent for e in edges if e.kind in FROM_DATA and e.values == 32]
    assert five_bits
    assert all(percent == pytest.approx(100 / 32, abs=1) for percent in five_bits)
    assert {e.kind for e in edges if e.instruction.startswith("mull")} == {prediction.DATA}
    assert {e.kind for e in edges if e.instruction.startswith("lda")} == {prediction.FIXED}
    assert {e.kind for e in edges if e.instruction.startswith("ldl")} == {prediction.KEY, prediction.DATA}


def test_no_bottleneck_speeds_a_cipher_up():
    for line in timings.bottlenecks(FIRST):
        assert all(0 < speed <= 1 for bar, speed in line.items() if bar != "cipher")


def test_claims_follow_their_figures():
    def speeds(rc6):
        gains = dict.fromkeys(CIPHERS.values(), 1.5) | {"IDEA": 2.5, "RC6": rc6}
        return [
            {"cipher": n, "Orig/4W": 1, "IPC of Opt/4W": 3.5} | dict.fromkeys(BARS, g)
            for n, g in gains.items()
        ]

    assert [_extensions(speeds(rc6))["idea-best-rc6-least"].holds for rc6 in (1.1, 1.6)] == [True, False]

    def shares(crossing):
        sessions = [(name, size) for name in CIPHERS.values() for size in timings.SESSIONS]
        return [{"cipher": name, "bytes": size, "percent": 10 * crossing / size} for name, size in sessions]

    assert [_setup(shares(at))["setup.blowfish"].holds for at in (37000, 70000, 140000)] == [
        False,
        True,
        False,
    ]


def test_the_halves_of_a_synthesised_rotate_are_temporaries_and_their_union_is_not():
    edges = [e for e in prediction.edges(program("twofish")) if e.kind in FROM_DATA]
    assert {e.kind for e in edges if e.values == 2} == {prediction.TEMPORARY}  # the bit that wraps round
    assert {e.kind for e in edges if e.instruction.startswith("xor")} == {prediction.DATA}


def test_a_fresh_message_costs_more_than_a_warm_one_and_less_than_a_cold_start():
    code, memory = program("rijndael"), dataflow("Mem")
    warm, cold = (timings.timed(code, changes=memory, cold=cold).cycles for cold in (False, True))
    assert warm < with_fresh_message(code, memory).cycles < cold


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.binary(min_size=24, max_size=24), st.binary(min_size=32, max_size=32))
@pytest.mark.parametrize(
    ("variant", "key_bytes"), [(variants.TWOFISH, 16), (variants.TRIPLE_DES, 24)], ids=repr
)
def test_a_variant_computes_what_the_standard_cipher_does(variant, key_bytes, key, data):
    standard, key = reproduce.cipher(variant.name), key[:key_bytes]
    assert variant.encrypt(key, data) == standard.encrypt(key, data)
    assert variant.decrypt(key, data) == standard.decrypt(key, data)


def test_the_second_reading_recodes_only_what_the_sources_show():
    recoded = {name for name in CIPHERS if program(name, reading=SECOND) is not program(name)}
    assert recoded == {"3des", "rijndael", "twofish"}
    assert mix.counts(session("twofish", reading=SECOND))["Control"] == (16 + 1) * BLOCKS + 1


def test_a_rotation_by_a_count_below_32_needs_no_mask():
    sequences = {line["idiom"]: line["sequence"].split() for line in idioms.table()}
    assert sorted(sequences["variable rotate"]) == ["bis", "sll", "srl", "subl"]
