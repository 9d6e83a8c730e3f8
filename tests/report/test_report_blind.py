"""Models never see the answers: with other published numbers, every prediction stays as it was."""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

import pytest

from reproduce import report
from reproduce.report import comparison, published


def predictions(name, factor):
    """A paper's results with the unquoted numbers scaled, and the answer files it opened for itself."""
    rows = {
        key: row if row.role == "quote" else replace(row, published=factor * row.published + factor - 1)
        for key, row in published.values().items()
    }
    published.values = lambda: dict(rows)
    quoted, opened = comparison.quoted(name), []
    sys.addaudithook(lambda event, args: opened.append(str(args[0])) if event == "open" else None)
    results = import_module(f"reproduce.papers.{name}").results(quoted)
    answers = [path for path in opened if Path(path).name in ("values.csv", "claims.csv", "comparison.csv")]
    paper = comparison.compare(name, results)
    return paper, answers


@pytest.mark.parametrize("name", report.PAPERS)
def test_predictions_do_not_depend_on_the_published_numbers(name):
    # A fresh process for each, so that nothing remembered from the first can serve the second.
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        (true, opened), (false, _) = pool.map(predictions, [name, name], [1, 3])
    assert not opened
    assert all(row.published != false[key].published for key, row in true.rows.items() if row.role != "quote")
    for part in ("values", "claims", "experiments", "fitted"):
        assert getattr(false.results, part) == getattr(true.results, part)
