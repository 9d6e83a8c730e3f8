"""The paper's sequences, figures and derived rows. `test_report_blind.py` computes the whole of it."""

import pytest

from reproduce.papers.bassalee import rows
from reproduce.papers.bassalee.loops import inner_loops
from reproduce.papers.bassalee.runs import Case, Cost, run
from reproduce.papers.bassalee.sequences import cycles, execute, sequences
from reproduce.report.exhibits.bassalee import figures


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
    _, listing, registers, use = sequences()[number]
    assert expected.items() <= execute(listing + use, registers)[1].items()


def test_the_sequences_cycles():
    """A cycle a line, and three idle ones between a pointer's write and its use."""
    assert [cycles(n) for n in range(1, 7)] == [3, 3, 4, 4, 2 + 3, 2]
    assert [cycles(n, used=True) for n in (4, 5)] == [5 + 3, 3 + 3]
    assert [cycles(n, used=True, filled=True) for n in (4, 5)] == [5, 3]


def test_the_figures_follow_fips_197():
    assert bytes(figures.SHIFTED).hex() == "d4bf5d30e0b452aeb84111f11e2798e5"
    assert bytes(figures.MIXED).hex() == "046681e5e0cb199a48f8d37a2806264c"


def test_the_headline_is_aes_from_optim_to_exten(monkeypatch):
    monkeypatch.setattr(
        rows, "baseline", lambda: {("aes", "optim"): Cost(800, 50), ("aes", "exten"): Cost(1, 1)}
    )
    values = rows.table_rows({("aes", "exten"): Cost(200, 5)})
    assert values["bassalee.headline.speedup"] == 4
    assert values["bassalee.headline.energy-saved"] == 90
    assert "bassalee.t1.aes.optim" not in values


@pytest.mark.parametrize(
    ("algorithm", "calls", "iterations"),
    [("aes", 2, [9]), ("3des", 2, [24]), ("sha1", 1, [64, 20, 20, 20, 20])],
)
def test_a_workload_is_one_block(algorithm, calls, iterations):
    case = Case(algorithm, "exten")
    assert sum(run(case).calls.values()) == calls
    assert [loop.iterations for loop in inner_loops(case)] == iterations


def test_leaving_out_the_key_set_up_leaves_the_block_as_it_is():
    whole, bare = run(Case("aes", "optim")), run(Case("aes", "optim", driving=(("setup", False),)))
    assert bare.cycles == whole.by_routine["blocks"] < whole.cycles
