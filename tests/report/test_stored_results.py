"""What the committed results must say. `make check` shows that they are what the code computes."""

import csv
import re
from collections import Counter
from pathlib import Path

from reproduce.report import published

ROOT = Path(__file__).parents[2]


def stored(name):
    with (ROOT / "data" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_value_and_claim_is_there():
    assert [row["id"] for row in stored("comparison")] == list(published.values())
    assert (len(stored("comparison")), len(stored("claims"))) == (251, 42)


def test_a_cause_is_made_of_choices_that_bring_a_match_or_halve_the_gap():
    for row in (row for row in stored("comparison") if row["role"] == "predict"):
        first, second = (abs(float(row[f"{which}deviation_percent"])) for which in ("", "second_"))
        choices = {line["choice"] for line in stored(f"{row['paper']}-choices")}
        if row["verdict"] == "match":
            assert not row["cause"], row
        elif row["second_verdict"] == "match" or second <= first / 2:
            assert set(row["cause"].split("; ")) <= choices, row
        else:
            assert row["cause"] == "unexplained", row


def test_a_rate_has_the_cause_of_its_cycles():
    causes = {row["id"]: row["cause"] for row in stored("comparison") if row["exhibit"] == "Table 1"}
    pairs = [(cause, causes.get(key.replace(".cycles", ".rate"))) for key, cause in causes.items()]
    assert [pair for pair in pairs if all(pair) and pair[0] != pair[1]] == []


def test_no_block_beats_its_bounds():
    for row in stored("dataflow"):
        path, bound = int(row["critical_path"]), int(row["lower_bound"])
        assert path <= bound <= min(int(row["list_cycles"]), int(row["cycles"])), row


def test_the_best_programs_lie_between_bound_and_reproduction():
    rows = stored("best")
    assert Counter(row["machine"] for row in rows) == {"c6201": 20, "c64x": 4, "sa1110": 12}
    for row in rows:
        assert float(row["lower_bound"]) <= float(row["best"]) <= float(row["reproduced"]), row


def test_the_methods_recipe_gives_the_readmes_headline(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"(?s)```py\n(.*?)```", Path("docs/method.md").read_text(encoding="utf-8"))[1], {})
    first, second = (line.split() for line in capsys.readouterr().out.splitlines())
    assert f"| all | {' | '.join(first + second[1:])} |" in Path("README.md").read_text(encoding="utf-8")
