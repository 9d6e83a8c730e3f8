"""The README's and the docs' examples run, their links lead somewhere, and the scorecard is current."""

import re
import runpy

import pytest
from examples import ROOT, examples, run_examples

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    run_examples(page, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_has_the_stored_scorecard():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    assert "| wollinger |" in text
    with_scorecard = runpy.run_path(ROOT / "docs/scorecard.py")["with_scorecard"]
    assert with_scorecard(text, ROOT / "data") == text, "run `make refresh`"
