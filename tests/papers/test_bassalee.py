"""The paper's sequences, programs and figures. `test_report_blind.py` computes the whole of it."""

import hashlib
from dataclasses import replace
from statistics import geometric_mean

import pytest
from Crypto.Cipher import AES, DES3

from reproduce.papers.bassalee import rows
from reproduce.papers.bassalee.loops import inner_loops, longest, round_cycles
from reproduce.papers.bassalee.runs import FIRST, SECOND, Case, inputs, runs
from reproduce.papers.bassalee.sequences import SEQUENCES, cycles, execute
from reproduce.report import published
from reproduce.report.exhibits.bassalee import figures

ELSEWHERE = {
    "aes": lambda key, data: AES.new(key, AES.MODE_ECB).encrypt(data),
    "3des": lambda key, data: DES3.new(key, DES3.MODE_ECB).encrypt(data),
    "sha1": lambda data: hashlib.sha1(data).digest(),
}


def executed(run, kind):
    """How many of the instructions that ran are of a kind."""
    return sum(n for n, line in zip(run.counts, run.program.code.lines) if kind(line.instruction))


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (1, {"R7": 1 + 20 + 1000 + 1001}),
        (2, {"R4": 0x12345678 >> 22 & 63}),
        (3, {"R4": 0x12345678 >> 22 & 63}),
        (4, {"R4": 1003}),
        (5, {"R4": 1003}),
        (6, {"R4": 1003, "R5": 1007}),
    ],
)
def test_each_sequence_computes_what_the_paper_says(number, expected):
    _, listing, registers, use = SEQUENCES[number]
    assert expected.items() <= execute(listing + use, registers).registers.items()


def test_the_sequences_cycles():
    """A cycle a line, and three idle ones between a pointer's write and its use."""
    assert [cycles(n) for n in range(1, 7)] == [3, 3, 4, 4, 2 + 3, 2]
    assert [cycles(n, used=True) for n in (4, 5)] == [5 + 3, 3 + 3]
    assert [cycles(n, used=True, filled=True) for n in (4, 5)] == [5, 3]


def test_the_figures_follow_fips_197():
    assert bytes(figures.SHIFTED).hex() == "d4bf5d30e0b452aeb84111f11e2798e5"
    assert bytes(figures.MIXED).hex() == "046681e5e0cb199a48f8d37a2806264c"


@pytest.mark.parametrize(
    "case",
    [Case(algorithm, level) for algorithm in ELSEWHERE for level in ("optim", "exten")]
    + [Case(algorithm, "optim", textbook=True) for algorithm in ("aes", "3des")],
    ids=str,
)
def test_the_second_readings_programs_agree_with_other_libraries(case):
    (run,) = runs(case, SECOND)
    for size in 16, 160:
        given = run.program.trace.sample(size)
        assert run.program.run(**given).output == ELSEWHERE[case.algorithm](**given)


def test_the_pseudocodes_aes_loads_bytes():
    """For each byte, a full round loads four bytes of the table, and two to add the key."""
    (run,) = runs(Case("aes", "optim"), SECOND)
    at_least = 9 * 16 * (4 + 2) + 9 * 4 * 4  # and each column's four bytes, at least once
    assert executed(run, lambda i: i.loads and i.width == 1) >= at_least


@pytest.mark.parametrize("reading", [FIRST, SECOND])
@pytest.mark.parametrize(("algorithm", "look_ups"), [("aes", 9 * 16), ("3des", 48 * 8)])
def test_exten_forms_its_addresses_in_the_macs_unless_told_not_to(algorithm, look_ups, reading):
    """Sequence 6 takes two instructions for two addresses."""
    six, five = (runs(Case(algorithm, "exten", sequence=n), reading)[0] for n in (None, 5))
    assert executed(six, lambda i: i.unit == "multiply") >= look_ups
    assert executed(five, lambda i: i.unit == "multiply") == 0


@pytest.mark.parametrize(
    ("algorithm", "calls", "iterations"),
    [("aes", 2, [9]), ("3des", 2, [24]), ("sha1", 1, [64, 20, 20, 20, 20])],
)
def test_a_workload_is_one_block(algorithm, calls, iterations):
    case = Case(algorithm, "exten")
    assert runs(case, FIRST)[0].calls.total() == calls
    assert [loop.iterations for loop in inner_loops(case)] == iterations


def test_a_round_is_measured_alike_from_the_code_and_from_the_compilers_loops():
    case = Case("3des", "exten")
    assert 2 * round_cycles(case, FIRST) == pytest.approx(longest(case).cycles)


def test_the_second_reading_times_no_key_set_up():
    assert runs(Case("aes", "optim"), SECOND)[0].calls == {"blocks": 1}


def test_exten_replaces_only_the_multiplication_of_a_signature_that_then_verifies():
    (signed, verified), (optim, _) = (runs(Case("ecdsa", level), SECOND) for level in ("exten", "optim"))
    assert verified.output is True
    assert inputs(verified.program)["signature"] == signed.output
    assert {name for name, n in signed.by_routine.items() if n != optim.by_routine[name]} == {"multiply"}
    whole = runs(Case("ecdsa", "exten"), replace(SECOND, hot_routines_only=False))[0]
    assert whole.by_routine["multiply"] == signed.by_routine["multiply"]


def test_the_fitted_energy_is_the_geometric_mean_of_table_2():
    table = [row.published for row in published.values().values() if row.kind == "energy"]
    assert pytest.approx(geometric_mean(table), rel=1e-4) == rows.MEAN_ENERGY
