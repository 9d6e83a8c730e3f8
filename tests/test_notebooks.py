"""The notebooks as a reader meets them: stored, as pages, and edited in a real kernel."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from examples import ROOT
from nbclient import NotebookClient
from nbconvert.filters import markdown2html_mistune, strip_ansi
from nbformat.v4 import new_code_cell

from reproduce import report
from reproduce.report import pages, published

BOOKS = {path.stem: nbformat.read(path, 4) for path in sorted((ROOT / "notebooks").glob("*.ipynb"))}


def outputs(book):
    return [output for cell in book.cells for output in cell.get("outputs", ())]


@cache
def stored(path):
    """A notebook or a Markdown file as the HTML that JupyterLab shows."""
    if path.suffix == ".md":
        return BeautifulSoup(markdown2html_mistune(path.read_text(encoding="utf-8")), "html.parser")
    book = BOOKS[path.stem]
    parts = [markdown2html_mistune(cell.source) for cell in book.cells if cell.cell_type == "markdown"]
    for data in (output.get("data", {}) for output in outputs(book)):
        parts += data.get("text/html", ""), markdown2html_mistune(data.get("text/markdown", ""))
    return BeautifulSoup("".join(parts), "html.parser")


def broken_links(path, top, read):
    """The links of one page that lead out of `top`, to no file, or to no anchor."""
    for tag in read(path).select("a[href], img[src]"):
        address = urlsplit(tag.get("href") or tag["src"])
        if not address.scheme:
            file = (path.parent / unquote(address.path)).resolve() if address.path else path
            if not (file.is_relative_to(top) and file.is_file()):
                yield address.geturl()
            elif address.fragment and unquote(address.fragment) not in anchors(file, read):
                yield address.geturl()


@cache
def anchors(file, read):
    return {unquote(tag["id"]) for tag in read(file).select("[id]")}


@pytest.mark.parametrize("name", BOOKS)
def test_stored_outputs_show_without_trust(name):
    shown = outputs(BOOKS[name])
    assert shown and not [o for o in shown if o.output_type == "error" or o.get("name") == "stderr"]
    for data in (output.get("data", {}) for output in shown):
        assert "image/svg+xml" not in data
        if re.match(r"<_?Figure", data.get("text/plain", "")):
            assert "<img" in data["text/html"]
    page = stored(ROOT / "notebooks" / f"{name}.ipynb")
    assert all(image["alt"] for image in page.select("img")) and not page.select("svg, script, style")
    for cell in (cell for cell in page.select("td, pre, h4") if "$" in cell.get_text()):
        assert cell.find_parent(class_="mathjax_ignore"), cell


@pytest.mark.parametrize("name", BOOKS)
def test_links_resolve_under_the_root_that_jupyterlab_serves(name):
    assert list(broken_links(ROOT / "notebooks" / f"{name}.ipynb", ROOT, stored)) == []


def test_links_resolve_among_the_pages(tmp_path):
    for path, text in pages.render(BOOKS, ROOT / "notebooks", list(BOOKS)).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    read = cache(lambda path: BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser"))
    assert (tmp_path / "docs/method.html").exists()
    for page in tmp_path.rglob("*.html"):
        assert list(broken_links(page, tmp_path.resolve(), read)) == [], page.name
        assert read(page).title.get_text() == read(page).h1.get_text()


@pytest.mark.parametrize("name", report.PAPERS)
def test_the_index_links_to_every_table_figure_and_claim_of_a_paper(name):
    links = {unquote(a["href"]) for a in stored(ROOT / "notebooks/index.ipynb").select("a[href]")}
    page = stored(ROOT / "notebooks" / f"{name}.ipynb")
    places = [h["id"] for h in page.select("h4[id]") if re.match(r"(Table|Figure) \d+\.", h.get_text())]
    claims = [key for key in published.claims() if key.startswith(name)]
    assert places and claims
    assert {f"{name}.ipynb#{place}" for place in places + claims} <= links


MISTAKES = {
    "def f(K, b):\n    if b[0] & 1:\n        pass\n    return b\nexplain(BlockCipher('f', f), '4w')": 2,
    "def g(K, b):\n    return misspelt\nBlockCipher('g', g).trace()": 2,
    "x = 1\nmachine('4w', isue_width=2)": 2,
    "explain('speck', '4w', sesion=64)": 1,
    "reproduce.cipher('speck').encrypt(bytes(5), bytes(8))": 1,
    "core.compile(trace, unroll=-1)": 1,
    "program.run(key=b'short', data=data)": 1,
    "machine('sa1110').assemble('f: frobnicate r0')": 1,
    "instruction(lambda: 1)": 1,
    "sweep([], '4w')": 1,
}
EDITS = {
    "loop(32)": "loop(16)",
    "(z << 4 ^ z >> 5) + z": "rotl(z, 7)",
    '"4w"\n        issue_width = 2\n        alu_units = 2': '"blackfin"\n        load_latency = 2',
}


def test_the_tutorial_runs_when_edited_and_tells_mistakes_briefly(tmp_path):
    book = nbformat.from_dict(BOOKS["tutorial"])
    for old, new in EDITS.items():
        (cell,) = [cell for cell in book.cells if cell.cell_type == "code" and old in cell.source]
        cell.source = cell.source.replace(old, new)
    mistakes = [new_code_cell(source, metadata={"tags": ["raises-exception"]}) for source in MISTAKES]
    book.cells += mistakes
    NotebookClient(book, kernel_name="python3").execute(cwd=ROOT)
    assert not [output for output in outputs(book) if output.get("name") == "stderr"]
    for cell, line in zip(mistakes, MISTAKES.values()):
        shown = strip_ansi("\n".join(cell.outputs[-1].traceback))
        assert len(shown.splitlines()) <= 8 and f"Cell In[{cell.execution_count}], line {line}" in shown, (
            shown
        )


def test_the_stored_tutorial_has_xteas_known_answer_and_its_instructions_apply():
    text = "".join(
        o.get("text", "") + o.get("data", {}).get("text/plain", "") for o in outputs(BOOKS["tutorial"])
    )
    assert "497df3d072612cb5" in text
    assert re.findall(r"instruction (\w+) (ran|never)", text) == [
        ("mix", "ran"),
        ("stray", "never"),
        ("nibble", "ran"),
    ]
