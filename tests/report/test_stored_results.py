"""What the committed results must say. `make check` shows that they are what the code computes."""

import csv
from collections import Counter
from pathlib import Path

from reproduce.report import published


def stored(name):
    with (Path(__file__).parents[2] / "data" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_value_and_claim_is_there():
    assert [row["id"] for row in stored("comparison")] == list(published.values())
    assert (len(stored("comparison")), len(stored("claims"))) == (251, 42)


def test_no_row_misses_without_a_cause():
    missed = [row for row in stored("comparison") if row["verdict"] in ("close", "deviates")]
    assert missed and [row["id"] for row in missed if not row["cause"]] == []


def test_no_block_beats_its_bounds():
    for row in stored("dataflow"):
        path, bound = int(row["critical_path"]), int(row["lower_bound"])
        assert path <= bound <= min(int(row["list_cycles"]), int(row["cycles"])), row


def test_the_best_programs_lie_between_bound_and_reproduction():
    rows = stored("best")
    assert Counter(row["machine"] for row in rows) == {"c6201": 20, "c64x": 4, "sa1110": 12}
    for row in rows:
        assert float(row["lower_bound"]) <= float(row["best"]) <= float(row["reproduced"]), row
