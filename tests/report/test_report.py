"""The comparison, its files and its pictures, on made-up results with deviations worked on paper."""

import math
import pickle
from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproduce import report
from reproduce.papers.atasu.runs import Reading
from reproduce.papers.results import Choice, Claim, Readings, Results
from reproduce.report import comparison, published, scorecard, tables
from reproduce.report.evidence import KINDS, Row, cause
from reproduce.report.style import mark
from reproduce.tools import diagrams, files, style

V1, V1T, PROPOSED = "atasu.t3.v1.enc", "atasu.t3.v1t.enc", "atasu.t3.proposed.enc"  # 1020, 1033, 943
BC = "atasu.t4.bc.128.enc"  # repeats PROPOSED
LOOPS, BYTES = Choice("loops", "Loops stay.", "Section 4", {}), Choice("bytes", "", "", {})


def as_csv(frame):
    return tables.as_file("table", frame)[1]


def row(theirs, ours, relation="=", unit="cycles", **fields):
    role = "quote" if ours is None else "predict"
    return replace(
        Row("p.x", "p", "Table 1", relation, theirs, unit, role, "timing", "", ours, ours), **fields
    )


def echo(name, changed=(), **fields):
    """Results that repeat the published numbers, but for those changed."""
    values = {k: r.published for k, r in published.values().items() if r.paper == name and r.role != "quote"}
    claims = {k: Claim(True, "made up") for k, c in published.claims().items() if c.paper == name}
    return Results(values | dict(changed), claims, **fields)


def texts(figure):
    return [element.text for element in ElementTree.fromstring(style.svg(figure)).findall(".//{*}text")]


def test_every_published_value_claim_and_erratum_is_there():
    rows, claims = published.values().values(), published.claims().values()
    assert (len(rows), len(claims)) == (251, 42)
    assert {r.paper for r in rows} == {c.paper for c in claims} == set(report.PAPERS)
    assert {r.relation for r in rows} == {"=", "~", "<=", ">="}
    assert {r.kind for r in rows} == set(KINDS) and sum(not c.decidable for c in claims) == 3
    assert {r.role for r in rows} == {"predict", "derive", "quote"}
    assert all(bool(r.sources) == (r.role == "derive") for r in rows)
    unquoted = {r.id for r in rows if r.role != "quote"}
    assert {f"{r.paper}.{source}" for r in rows for source in r.sources.split()} <= unquoted
    for name in report.PAPERS:
        errata = published.errata(name)
        assert errata
        assert all(list(e) == ["place", "problem", "reading"] and all(e.values()) for e in errata)


@pytest.mark.parametrize(
    ("theirs", "ours", "relation", "unit", "deviation", "verdict"),
    [
        (200, 210, "=", "cycles", 5, "match"),
        (200, 189, "=", "cycles", -5.5, "close"),
        (200, 170, "=", "cycles", -15, "close"),
        (200, 231, "=", "cycles", 15.5, "deviates"),
        (1, 1.05, "=", "ratio", 5, "match"),  # 1.05 - 1 is a little over 0.05 in binary
        (50, 55, "~", "percent", 10, "match"),
        (50, 35, "~", "percent", -30, "close"),
        (50, 66, "~", "percent", 32, "deviates"),
        (60, 68, "=", "percent change", 5, "match"),  # 1.68 / 1.60
        (100, -10, "=", "percent change", -55, "deviates"),  # 0.9 / 2
        (500, 100, "<=", "cycles", 0, "match"),
        (500, 550, "<=", "cycles", 10, "close"),
        (10, 32, "<=", "percent change", 20, "deviates"),  # 1.32 / 1.10
        (3, 30, ">=", "ratio", 0, "match"),
        (3, 1.5, ">=", "ratio", -50, "deviates"),
        (0, 0, "=", "bytes", 0, "match"),
        (0, 1, "=", "bytes", math.inf, "deviates"),
        (95, None, "=", "Mbit/s", None, "quoted"),
    ],
)
def test_deviation_and_verdict(theirs, ours, relation, unit, deviation, verdict):
    compared = row(theirs, ours, relation, unit)
    assert (compared.deviation, compared.verdict) == (deviation, verdict)


@pytest.mark.parametrize(
    ("first", "second", "expected", "worse"),
    [
        (104, 130, "", True),
        (200, 150, "a; b", False),
        (200, 50, "a; b", False),  # half the gap, on the other side
        (200, 150.1, "unexplained", False),
        (106, 105, "a; b", False),  # a match
        (110, 110, "unexplained", False),
        (110, 89, "unexplained", True),
    ],
)
def test_a_miss_is_explained_by_a_match_or_half_the_gap(first, second, expected, worse):
    compared = row(100, first, second=second)
    assert (cause(compared, ["a", "b"]), compared.worse) == (expected, worse)


def test_a_missed_zero_is_explained_only_by_reaching_it():
    assert [cause(row(0, 8, second=second), ["a"]) for second in (1, 0)] == ["unexplained", "a"]


def test_each_choice_is_made_on_top_of_those_before():
    readings = Readings("atasu", Reading())
    after = [(r.calling_loop, r.by_bytes, r.xtime_multiplies) for r in readings.steps.values()]
    assert after == [(True, False, False), (True, True, False), (True, True, True)]
    assert readings.second == Reading(True, True, True)


def test_a_paper_is_compared_row_by_row_and_no_sensitivity_is_a_cause():
    results = echo(
        "atasu",
        {V1: np.int64(1224), V1T: 1300},
        experiments={"luck": {V1T: 1033}},
        fitted={V1T: "miss cost"},
        steps={LOOPS: {V1: 1300, V1T: 1300}, BYTES: {V1: 1071}},
    )
    paper = pickle.loads(pickle.dumps(comparison.compare("atasu", results)))
    lines = files.to_csv([], [comparison.row_record(paper[key]).values() for key in ("t3.v1.enc", V1T)])
    assert [line.split(",", 4)[4] for line in lines.split("\n")[1:3]] == [
        "1020,1224,cycles/block,20.00,predict,deviates,,loops; bytes,timing,1071,5.00,match",
        "1033,1300,cycles/block,25.85,predict,deviates,miss cost,unexplained,timing,1300,25.85,deviates",
    ]


@pytest.mark.parametrize(("second", "expected"), [(1100, "loops"), (1300, "unexplained")])
def test_a_derived_row_takes_the_cause_and_the_fit_of_its_source(second, expected):
    after = {LOOPS: {PROPOSED: second, BC: 1150}}  # which alone would not explain BC
    results = echo("atasu", {PROPOSED: 1300, BC: 1200}, steps=after, fitted={PROPOSED: "cost"})
    derived = comparison.compare("atasu", results)[BC]
    assert (derived.cause, derived.fitted) == (expected, "cost")


@pytest.mark.parametrize(
    ("key", "first", "second", "verdict"),
    [
        ("atasu.memory-order", True, True, "reproduced"),
        ("atasu.memory-order", False, True, "depends on the reading"),
        ("atasu.memory-order", True, False, "depends on the reading"),
        ("atasu.memory-order", False, False, "not reproduced"),
        ("atasu.minicache-gain", True, True, "undecidable"),
    ],
)
def test_a_claims_verdict(key, first, second, verdict):
    results = echo("atasu", second_claims={key: Claim(second, "")})
    results.claims[key] = Claim(first, "")
    assert comparison.compare("atasu", results).claims[key].verdict == verdict


def test_only_quoted_numbers_are_handed_to_a_paper():
    assert comparison.quoted("atasu") == {}
    assert sorted(comparison.quoted("burke").values()) == [11, 15, 48]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"values": {}}, "gives no value for: atasu.t2.sbox, .* and 65 more"),
        ({"claims": {}}, "does not judge the claims: atasu.proposed-fastest"),
        ({"claims": echo("atasu").claims | {"atasu.new": Claim(True, "")}}, "unknown claims: atasu.new"),
        ({"values": echo("atasu").values | {"atasu.t9": 1}}, "unknown or quoted rows: atasu.t9"),
        ({"values": echo("atasu").values | {V1: math.nan}}, f"no finite number for: {V1}"),
        ({"experiments": {"loops": {"atasu.t9": 1}}}, "experiment 'loops' gives unknown"),
        ({"steps": {LOOPS: {V1: math.inf}}}, "choice 'loops' gives no finite"),
        ({"fitted": {"atasu.t9": "miss cost"}}, "as fitted: atasu.t9"),
    ],
)
def test_incomplete_or_unknown_results_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        comparison.compare("atasu", replace(echo("atasu"), **change))


def test_unknown_names_are_refused_with_the_choices():
    with pytest.raises(ValueError, match="unknown paper 'clapp'; choose from wollinger, burke"):
        report.paper("clapp")
    with pytest.raises(ValueError, match="unknown study 'x'; choose from best, dataflow"):
        report.study("x")


def test_the_scorecard_keeps_kinds_and_fits_out_of_the_headline_and_its_counts_add_up():
    rows = [row(100, 80, second=99, cause="a"), row(100, 102, second=108)]
    rows += [row(100, ours, cause="unexplained") for ours in (110, 130)]
    rows += [row(100, 100, fitted="miss cost"), row(100, 100, kind="size"), row(100, None, kind="quoted")]
    findings = comparison.compare("atasu", echo("atasu")).claims.values()
    lines = [line for line in scorecard.markdown(rows, findings).splitlines() if line.startswith("| ")]
    assert lines[2] == "| p | 4 | 15.0% | 15.5% | 30.0% | 9.0% | 12.2% | 30.0% |"  # 2 10 20 30; 1 8 10 30
    assert lines[5:9] == [
        "| timing, independent | 4 | 0 | 15.0% | 1 / 1 / 2 | 9.0% | 1 / 2 / 1 | 1 | 2 | 1 |",
        "| timing, fitted | 1 | 1 | 0.0% | 1 / 0 / 0 | 0.0% | 1 / 0 / 0 | 0 | 0 | 0 |",
        "| size | 1 | 0 | 0.0% | 1 / 0 / 0 | 0.0% | 1 / 0 / 0 | 0 | 0 | 0 |",
        "| quoted | 1 | 0 |  |  |  |  | 0 | 0 | 0 |",
    ]
    assert lines[-1] == "| atasu | 9 | 8 | 0 | 0 | 1 |"


def test_the_picture_tells_the_readings_and_the_kinds_apart():
    values, ratios = scorecard.picture([row(10, 20, kind="size"), row(100, 150, second=90)]).axes
    first, second, size, _ = values.lines[1:]  # the first line marks equality
    assert [point.get_xydata().tolist() for point in (first, second)] == [[[100, 150]], [[100, 90]]]
    assert (
        first.get_markerfacecolor() != second.get_markerfacecolor() == first.get_color() != size.get_color()
    )
    assert [point.get_ydata()[0] for point in ratios.lines[1:]] == [1.5, 0.9, 2, 2]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (95.0, "95"),
        (0.1 + 0.2, "0.3"),
        (200 * 128 / 184, "139.13"),
        (59500000000.0, "59500000000"),
        (45412345.4, "45412345"),
        (99999.99, "100000"),
        (0.00001234567, "0.0000123457"),
        (-0.0, "0"),
        (np.float32(0.5), "0.5"),
        (np.int64(7), "7"),
        (math.nan, ""),
        (None, ""),
        (True, "true"),
        (np.False_, "false"),
    ],
)
def test_number_format(value, expected):
    assert files.text(value) == expected


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e12, 1e12))
def test_numbers_survive_being_read_back(value):
    written = files.number(value)
    assert float(written) == pytest.approx(value, rel=1e-5)
    assert files.number(float(written)) == written


def test_a_table_in_the_papers_layout():
    paper = comparison.compare("atasu", echo("atasu", {V1: 1224}, fitted={V1T: "cost"}))
    table = tables.grid(paper, [{"version": "<V1>", "enc": V1}, {"version": "V1T", "enc": V1T, "note": 2}])
    assert as_csv(table).splitlines() == [
        "version,enc,note",
        "<V1>,1020 -> 1224 (+20.0%),",
        'V1T,"1033 -> 1033 (+0.0%, fitted)",2',
    ]
    page = tables.html(table)
    assert "&lt;V1&gt;" in page and "<V1>" not in page and "1020 → <b>1224 (+20.0%)</b>" in page
    with pytest.raises(KeyError):
        tables.grid(paper, [{"enc": "atasu.t3.v9.enc"}])


def test_a_percent_change_is_shown_as_its_ratio_and_a_bound_as_one():
    assert str(tables.Cell(row(60, 68, unit="percent change"))) == "1.6 -> 1.68 (+5.0%)"
    assert "≤ 500 → <b>400 (holds)</b>" in tables.Cell(row(500, 400, "<=")).html()


def test_each_choices_contribution_and_the_rows_that_get_worse():
    after = {LOOPS: {V1: 1122, V1T: 1033}, BYTES: {V1: 1071, V1T: 1100}}
    paper = comparison.compare("atasu", echo("atasu", {V1: 1224}, steps=after))
    assert as_csv(tables.contributions(paper, "t3.")).splitlines() == [
        "id,value,after loops,after bytes,cause",
        f'{V1},"1020 -> 1224 (+20.0%), second reading 1071 (+5.0%)",1122 (+10.0%),1071 (+5.0%),loops; bytes',
        f'{V1T},"1033 -> 1033 (+0.0%), second reading 1100 (+6.5%)",,1100 (+6.5%),',
    ]
    assert list(tables.worse(paper)["id"]) == [V1T]
    assert len(tables.rows(paper, "t3.")) == 6 and len(tables.claims(paper)) == 9
    with pytest.raises(ValueError, match="no row's id begins with 'atasu.t9'"):
        tables.rows(paper, "t9")


def test_a_meaningful_index_is_written_and_a_line_count_is_not():
    frame = pd.DataFrame({"cipher": ["b", "a"], "mode": ["ecb", "cbc"], "cycles": [2, 1]})
    assert as_csv(frame.sort_values("cycles")) == "cipher,mode,cycles\na,cbc,1\nb,ecb,2\n"
    assert as_csv(frame.pivot(index="cipher", columns="mode")) == "cipher,cycles cbc,cycles ecb\na,1,\nb,,2\n"
    assert as_csv(frame[["cycles"]]) == "cycles\n2\n1\n"


def test_a_figure_is_the_same_svg_every_time_and_marks_the_published_value():
    def draw():
        figure, ax = style.figure()
        ax.bar([0, 1], [90, 120])
        mark(ax, row(100, 90), 0)
        mark(ax, row(110, 120), 1)
        ax.legend()
        return figure

    figure = draw()
    assert style.svg(figure) == style.svg(draw())
    assert [line.get_xydata().tolist() for line in figure.axes[0].lines] == [[[0, 100]], [[1, 110]]]
    assert texts(figure).count("published") == 1


def test_the_marked_path_is_the_longest_by_latency_not_by_steps():
    graph = nx.DiGraph()
    graph.add_nodes_from((node, {"op": op}) for node, op in enumerate(["in", "mul", "add", "xor", "out"]))
    graph.add_weighted_edges_from([(0, 1, 1), (1, 4, 5), (0, 2, 1), (2, 3, 1), (3, 4, 1)], weight="latency")
    assert {"critical path: 6 cycles", "mul (5)", "xor"} <= set(texts(diagrams.dag(graph)))


def test_a_schedule_puts_each_instruction_at_its_unit_and_cycle():
    slots = [(0, "M1", "$a$ < b", "block 0"), (2, "L1", "ADD", "block 1")]
    figure = diagrams.schedule({"CTR": slots}, ["L1", "M1"])
    assert {t.get_text(): t.get_position() for t in figure.axes[0].texts} == {
        "$a$ < b": (1, 0),
        "ADD": (0, 2),
    }
    assert "$a$ < b" in texts(figure)
    with pytest.raises(ValueError, match="unknown unit 'M1'; choose from L1"):
        diagrams.schedule({"CTR": slots}, ["L1"])


def test_arrows_run_between_the_edges_of_boxes():
    shapes = {"a": diagrams.Box("fetch", 0, 0, 1, 0.5), "b": diagrams.Box("issue", 2, 1, 1, 0.5)}
    assert shapes["a"].edge((2, 0)) == (0.5, 0) and shapes["b"].edge((2, 0)) == (2, 0.75)
    assert {"fetch", "issue", "4 wide"} == set(texts(diagrams.boxes(shapes, [("a", (2, 0), "b", "4 wide")])))


def test_a_figure_in_a_text_cell_gets_separators_and_a_name_does_not():
    page = tables.html(pd.DataFrame({"x": ["8866694565 (+35.2%)", "1120 → 10816", "21264 at 600 MHz", True]}))
    for cell in "8,866,694,565 (+35.2%)", "1120 → 10,816", "21264 at 600 MHz", "yes":
        assert f">{cell}</td>" in page
