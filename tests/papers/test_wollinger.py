"""Wollinger's conventions, arithmetic and claims. The printed numbers serve as worked examples."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from serpent_search import DEPTHS, GATE_LIMITS, like_the_submission

import reproduce
from reproduce.papers.wollinger import variants
from reproduce.papers.wollinger.cases import SECOND, cases, compiled, measure, trace
from reproduce.papers.wollinger.claims import claims
from reproduce.papers.wollinger.details import round_graph, round_schedule
from reproduce.papers.wollinger.rows import critical_path, derived, rom
from reproduce.report import published
from reproduce.report.comparison import quoted

ROWS = {key: row for key, row in published.values().items() if row.paper == "wollinger"}
PRINTED = {key: row.published for key, row in ROWS.items()}
CASES = {case.id.removeprefix("wollinger.").removesuffix(".cycles"): case for case in cases()}


def judged(rows):
    lines = {f"{case.name}.{case.direction}": case.id for case in cases()[:20] if case.blocks > 1}
    return claims(rows, {line: rows[key] for line, key in lines.items()})


def test_the_cells_are_the_cycle_counts_of_tables_1_and_3_with_the_papers_groups():
    wanted = [k for k, row in ROWS.items() if row.exhibit in ("Table 1", "Table 3") and row.role == "predict"]
    assert [case.id for case in cases()] == wanted
    assert [key for key, case in CASES.items() if case.blocks == 3] == [
        "t1.rc6.enc.multi",
        "t3.rc6.enc.multi",
    ]
    assert all((case.blocks == 1) == key.endswith("single") for key, case in CASES.items())
    assert all(case.decrypt == (".dec." in key) for key, case in CASES.items())


def test_the_printed_cycles_give_the_printed_rates_ratios_and_means():
    found = derived(PRINTED, quoted("wollinger"))
    assert found.keys() == {k for k in ROWS if ROWS[k].role == "derive"}
    off = {k for k in found if abs(found[k] - PRINTED[k]) > (0.051 if k.endswith("ratio") else 0.1)}
    assert off == {"wollinger.mean.mars.multi", *(key for key in ROWS if ".draft." in key)}  # the errata


def test_a_derived_row_moves_with_just_the_counts_that_it_names_as_its_sources():
    before = derived(PRINTED, quoted("wollinger"))
    for case in cases():
        after = derived(PRINTED | {case.id: 1}, quoted("wollinger"))
        source = case.id.removeprefix("wollinger.")
        assert {k for k in after if after[k] != before[k]} == {k for k in ROWS if source in ROWS[k].sources}


def test_every_claim_holds_for_the_printed_numbers():
    assert [key for key, claim in judged(PRINTED).items() if not claim.holds] == []


@pytest.mark.parametrize(
    ("claim", "row", "holds", "fails"),
    [
        ("rank.multi", "mean.rc6.multi", 148, 149),  # Twofish has 144
        ("rank.single", "mean.twofish.single", 93, 94),  # RC6 has 89.4
        ("rank.path", "path.serpent.enc", 428, 427),  # MARS has 214
        ("rank.path", "path.serpent.dec", 215, 214),
        ("rank.path", "path.rijndael", 160, 161),
        ("beats-pentium", "t1.rc6.dec.ratio", 1.01, 1),
        ("single-vs-pentium", "t1.serpent.dec.single.rate", 29.5, 29.7),  # the Pentium Pro has 28.2
        ("single-vs-pentium", "t1.serpent.enc.single.rate", 26.9, 26.8),
        ("rijndael-no-gain", "t1.rijndael.dec.multi.cycles", 257, 256),  # one block has 269
        ("others-gain", "t1.mars.dec.multi.cycles", 347, 348),  # one block has 400
        ("serpent-dec-slower", "t1.serpent.dec.single.cycles", 872, 871),
        ("serpent-dec-slower", "path.serpent.dec", 525, 526),
        ("c64x-faster", "t3.rc6.dec.single.cycles", 280, 281),
        ("program-size", "t2.twofish.enc.single.program", 580, 572),
        ("program-size", "t2.mars.dec.multi.program", 6012, 6020),
    ],
)
def test_each_claim_fails_just_past_its_threshold(claim, row, holds, fails):
    verdicts = [judged(PRINTED | {f"wollinger.{row}": x})[claim].holds for x in (holds, fails)]
    assert verdicts == [True, False]


def test_a_multi_block_cell_has_the_faster_program_unless_the_paper_repeats_the_single_one():
    rc6, rijndael = CASES["t1.rc6.dec.multi"], CASES["t1.rijndael.dec.multi"]
    assert measure(rc6).cycles == compiled(rc6).cycles < compiled(rc6.single).cycles
    assert measure(rijndael, SECOND).program.trace.interleave == 1


@pytest.mark.parametrize(
    ("name", "size"), [("rc6", 0), ("twofish", 0), ("mars", 512 * 4), ("rijndael", 8 * 1024 + 256)]
)
def test_rom_counts_each_constant_table_once(name, size):
    assert rom(trace(CASES[f"t1.{name}.{way}.single"]) for way in ("enc", "dec")) == size


def test_rc6s_critical_path_is_as_worked_out():
    # Whitening; then in each round 2x, + 1, the product, a rotation, XOR, a rotation and the key.
    assert critical_path(trace(CASES["t1.rc6.enc.single"])) == 1 + 20 * (1 + 1 + 3 + 1 + 1 + 1 + 1)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.binary(min_size=16, max_size=16), st.binary(min_size=32, max_size=32))
@pytest.mark.parametrize("variant", [variants.DEEP_SERPENT, variants.EIGHT_TABLE_RIJNDAEL], ids=repr)
def test_a_variant_computes_what_the_standard_cipher_does(variant, key, data):
    standard = reproduce.cipher(variant.name)
    assert variant.encrypt(key, data) == standard.encrypt(key, data)
    assert variant.decrypt(key, data) == standard.decrypt(key, data)


def test_the_deep_circuits_are_the_searchs_and_have_the_submissions_gates_and_depths():
    def size(circuit):
        depths = [0] * 4
        for a, _, b in circuit.split()[:-1]:
            depths.append(1 + max(depths[ord(wire) - ord("a")] for wire in (a, b)))
        return len(depths) - 4, max(depths)

    assert list(map(size, variants.DEEP_CIRCUITS)) == list(zip(GATE_LIMITS, DEPTHS, strict=True))
    for box in 1, 4, 8, 14:  # the quickest to find
        assert like_the_submission(box) == variants.DEEP_CIRCUITS[box]


def test_the_drawn_round_is_one_round():
    operations = [line["op"] for line in round_graph()]
    assert (operations.count("ldw"), operations.count("xor")) == (2, 2)
    assert sum(str(name).startswith("mpy") for name in operations) == 6


def test_the_drawn_schedule_gives_each_block_its_own_instructions():
    slots = [line["slot"] for line in round_schedule("ctr", 2)]
    assert sorted(group for _, _, name, group in slots if name == "xor") == ["block 1"] * 2 + ["block 2"] * 2
    assert len({(cycle, unit) for cycle, unit, _, _ in slots}) == len(slots)
