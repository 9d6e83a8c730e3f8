"""Models never see the answers: with false published numbers, both readings give the stored results."""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import pytest

from reproduce import report
from reproduce.report import comparison, published
from reproduce.tools import files

DATA = Path(__file__).parents[2] / "data"
INPUTS = "mars_sbox.csv", "witness.csv"  # a cipher's constants, and the counts of GCC's code


def falsified(name):
    """A paper's results with the unquoted numbers changed, and the answer files that it opened for itself."""
    rows = {
        key: row if row.role == "quote" else replace(row, published=3 * row.published + 2)
        for key, row in published.values().items()
    }
    published.values = lambda: dict(rows)
    quoted, opened = comparison.quoted(name), []
    sys.addaudithook(lambda event, args: opened.append(str(args[0])) if event == "open" else None)
    results = import_module(f"reproduce.papers.{name}").results(quoted)
    return results, [path for path in opened if path.endswith(".csv") and Path(path).name not in INPUTS]


def stored(name, columns, paper):
    return [line for line in files.read_csv(DATA / f"{name}.csv", columns) if line["paper"] == paper]


def as_text(records):
    return [{column: files.text(value) for column, value in record.items()} for record in records]


@pytest.mark.parametrize("name", report.PAPERS)
def test_predictions_do_not_depend_on_the_published_numbers(name):
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # where nothing is remembered
        results, opened = fresh.submit(falsified, name).result()
    assert not opened
    paper = comparison.compare(name, results)
    rows = map(comparison.row_record, paper.rows.values())
    claims = ({key: getattr(c, key) for key in comparison.CLAIMS} for c in paper.claims.values())
    assert as_text(rows) == stored("comparison", comparison.COMPARISON, name)
    assert as_text(claims) == stored("claims", comparison.CLAIMS, name)
