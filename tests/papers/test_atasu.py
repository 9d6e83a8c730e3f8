"""Atasu's rows, against counts worked out from the algorithm and the machine's description."""

from dataclasses import replace

import pytest
from Crypto.Cipher import AES

from reproduce import report
from reproduce.papers.atasu import rows, runs
from reproduce.papers.atasu.claims import claims
from reproduce.papers.atasu.runs import FIRST, SECOND, Case, Reading
from reproduce.report import tables


@pytest.fixture(scope="module")
def paper():
    return report.paper("atasu")


@pytest.mark.parametrize("reading", [FIRST, SECOND])
@pytest.mark.parametrize("version", ["v1", "bc", "v2"])
def test_both_readings_compute_aes(version, reading):
    given = runs.inputs(128, 3)
    aes = AES.new(given["key"], AES.MODE_ECB)
    assert runs.program(Case(version, "enc"), reading).run(**given).output == aes.encrypt(given["data"])
    assert runs.program(Case(version, "dec"), reading).run(**given).output == aes.decrypt(given["data"])


def test_an_iteration_of_two_rounds_costs_its_instructions_and_three_cycles():
    table_round = 16 + 16 + 16 + 4  # masks, look-ups, XORs, keys
    compact_round = 12 + 16 + 12 + 4 * 8 + 4 + 4  # masks, look-ups, merges, mixing, keys and their XORs
    for version, count in ("v2", table_round), ("bc", compact_round):
        assert runs.warm(Case(version, "enc", 192)) - runs.warm(Case(version, "enc", 128)) == 2 * count + 3


def test_the_calling_loop_costs_three_arguments_a_call_a_count_and_a_branch():
    case = Case("v2", "enc")
    assert runs.warm(case, Reading(calling_loop=True)) - runs.warm(case) == 3 + 2 + 1 + 2


def test_by_bytes_each_word_of_key_and_block_takes_four_accesses():
    def byte_accesses(reading):
        run = runs.program(Case("v2", "enc"), reading).run(**runs.inputs(128, 1))
        return sum(n for n, line in zip(run.counts, run.program.code.lines) if line.instruction.width == 1)

    assert byte_accesses(Reading(by_bytes=True)) - byte_accesses(FIRST) == 16 + 16 + 16


def test_the_other_xtime_costs_one_instruction_more():
    def arithmetic(reading):
        run = runs.program(Case("bc", "enc"), reading).run(**runs.inputs(128, 1))
        lines = zip(run.counts, run.program.code.lines)
        return sum(n for n, line in lines if rows.mixes(line) and not line.instruction.loads)

    assert arithmetic(SECOND) - arithmetic(replace(SECOND, xtime_multiplies=False)) == 36


def test_operations_are_counted_from_the_trace():
    assert rows.mix_operations("proposed") == {"xor": 12, "rotate": 12, "xtime": 4}
    assert rows.mix_operations("v1t", "dec")["xtime"] == 7


def test_one_mix_column_is_three_xors_and_an_xtime():
    names = sorted(line.instruction.name for line in rows.one_mix_column("proposed"))
    assert names == ["and", "and", "bic", "eor", "eor", "eor", "eor", "sub"]


def test_the_crossing_is_interpolated():
    assert runs.crossing([3, 1, -3]) == 2.25
    assert runs.crossing([-1, -2]) == 1


def test_dearer_misses_put_the_crossover_later():
    cheap, dear = (runs.break_even("enc", n) for n in (20, 200))
    assert 1 < cheap < 12 < dear


def test_the_miss_cost_is_what_table_6_gives_and_the_cold_rows_are_marked(paper):
    saved = sum(
        paper[f"t6.{v}.{d}.plain"].published - paper[f"t6.{v}.{d}.minicache"].published
        for v, d in rows.TABLE_6
    )
    assert runs.program(Case("v1", "enc")).machine.parameters["miss_cycles"] == round(
        saved / (8 + 8 + 16 + 16)
    )
    for row in paper.rows.values():
        assert bool(row.fitted) == (row.exhibit in ("Table 6", "Table 7", "Table 8"))


def test_the_claims_hold_for_the_published_rows_and_fail_for_reversed_ones(paper):
    published = {key.removeprefix("atasu."): row.published for key, row in paper.rows.items()}
    reversed_rows = {key: 1e7 / (n or 1) for key, n in published.items()}
    # One claim is undecidable, and the paper gives no cycles for pre-rotated tables.
    for key in claims(published, FIRST).keys() - {"minicache-gain", "prerotated-no-gain"}:
        assert claims(published, FIRST)[key].holds
        assert not claims(reversed_rows, FIRST)[key].holds


def test_every_row_is_in_an_exhibit(paper):
    frames = [shown for shown in report.exhibits_of(paper).values() if hasattr(shown, "columns")]
    seen = {
        cell.row.id for frame in frames for cell in frame.to_numpy().flat if isinstance(cell, tables.Cell)
    }
    assert set(paper.rows) - seen <= {
        "atasu.mixcolumn.share",
        "atasu.misses-saved.enc",
        "atasu.misses-saved.dec",
    }
