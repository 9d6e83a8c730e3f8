"""Atasu's rows, against counts worked out from the algorithm and the machine's description."""

import pytest
from Crypto.Cipher import AES

from reproduce import report
from reproduce.papers.atasu import EXPERIMENTS, claims, rows, runs
from reproduce.report import tables


@pytest.fixture(scope="module")
def paper():
    return report.paper("atasu")


@pytest.mark.parametrize("reading", [runs.FIRST, *EXPERIMENTS.values()])
@pytest.mark.parametrize("version", ["v1", "bc", "v2"])
def test_every_experiment_still_computes_aes(version, reading):
    given = runs.inputs(128, 3)
    aes = AES.new(given["key"], AES.MODE_ECB)
    assert runs.program(version, "enc", 128, reading).run(**given).output == aes.encrypt(given["data"])
    assert runs.program(version, "dec", 128, reading).run(**given).output == aes.decrypt(given["data"])


def test_an_iteration_of_two_rounds_costs_its_instructions_and_three_cycles():
    table_round = 16 + 16 + 16 + 4  # masks, look-ups, XORs, keys
    compact_round = 12 + 16 + 12 + 4 * 8 + 4 + 4  # masks, look-ups, merges, mixing, keys and their XORs
    for version, count in ("v2", table_round), ("bc", compact_round):
        assert runs.warm(version, "enc", 192) - runs.warm(version, "enc", 128) == 2 * count + 3


def test_moving_a_block_by_bytes_costs_twelve_accesses_and_twelve_shifts_each_way():
    assert runs.warm("v2", "enc", 128, runs.Reading(by_bytes=True)) - runs.warm("v2", "enc") == 48


def test_the_other_xtime_costs_one_instruction_more():
    def arithmetic(reading):
        run = runs.program("bc", "enc", 128, reading).run(**runs.inputs(128, 1))
        return sum(
            n for n, x in zip(run.counts, run.program.code.lines) if rows.mixes(x) and not x.instruction.loads
        )

    assert (arithmetic(runs.FIRST), arithmetic(runs.Reading(xtime_multiplies=True))) == (36 * 8, 36 * 9)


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
    cheap, dear = (runs.break_even("enc", runs.Reading(miss_cycles=n)) for n in (20, 200))
    assert 1 < cheap < 12 < dear


def test_the_miss_cost_is_what_table_6_gives_and_its_rows_are_marked(paper):
    saved = sum(
        paper[f"t6.{v}.{d}.plain"].published - paper[f"t6.{v}.{d}.minicache"].published
        for v, d in rows.TABLE_6
    )
    assert runs.program("v1", "enc").machine.parameters["miss_cycles"] == round(saved / (8 + 8 + 16 + 16))
    table_6 = {row.published for row in paper.rows.values() if row.exhibit == "Table 6"}
    assert all(bool(row.fitted) == (row.published in table_6) for row in paper.rows.values())


def test_the_claims_hold_for_the_published_rows_and_fail_for_reversed_ones(paper):
    published = {key.removeprefix("atasu."): row.published for key, row in paper.rows.items()}
    assert all(claim.holds for claim in claims(published).values() if "tables" not in claim.evidence)
    assert not any(
        claim.holds for claim in claims({key: 1e7 / (n or 1) for key, n in published.items()}).values()
    )


def test_every_row_is_in_an_exhibit(paper):
    frames = [shown for shown in report.exhibits_of(paper).values() if hasattr(shown, "columns")]
    seen = {
        cell.row.id for frame in frames for cell in frame.to_numpy().flat if isinstance(cell, tables.Cell)
    }
    assert set(paper.rows) - seen == {
        f"atasu.{k}" for k in ("mixcolumn.share", "misses-saved.enc", "misses-saved.dec")
    }
