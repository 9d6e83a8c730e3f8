"""Turns executed notebooks into HTML pages that need no network.

Whatever they link to comes along: a Markdown file becomes a page too, and any other file is copied.
"""

import os
import re
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbconvert.filters import markdown2html_mistune
from pygments.formatters import HtmlFormatter


def _parsed(html: str) -> Any:
    return BeautifulSoup(html, "html.parser")


def _notebook(notebook: Any) -> Any:
    """A notebook's cells. Their code is folded away, unless its metadata has `show_code`."""
    body = _parsed(HTMLExporter(template_name="basic").from_notebook_node(notebook)[0])
    places = {cell["id"]: cell for cell in body.select("td[id]")}  # a row's place is its last mention
    for cell in body.select("td[id]"):
        if places[cell["id"]] is not cell:
            del cell["id"]
    for code in body.select(".input"):
        attributes = {"open": ""} if "show_code" in notebook.metadata else {}
        fold = code.wrap(body.new_tag("details", attrs=attributes))
        fold.insert(0, body.new_tag("summary", string="code"))
    return body


def _markdown(text: str) -> Any:
    """A Markdown file, its headings under the anchors that GitHub gives them."""
    body = _parsed(markdown2html_mistune(text))
    for heading in body.select(":is(h1, h2, h3, h4)[id]"):
        heading["id"] = re.sub(r"[^\w-]", "", unquote(heading["id"]).lower())
    return body


def _add_contents(body: Any) -> None:
    """List the headings, between the opening paragraphs and the first section."""
    for pilcrow in body.select(".anchor-link"):
        pilcrow.decompose()
    if len(headings := body.select("h2[id], h3[id], h4[id]")) > 3:
        items = "".join(
            f'<li class="{h.name}"><a href="#{escape(h["id"])}">{escape(h.get_text())}</a></li>'
            for h in headings
        )
        contents = f"<nav><details open><summary>Contents</summary><ul>{items}</ul></details></nav>"
        headings[0].insert_before(_parsed(contents))


class _Site:
    """The pages made so far. Files keep their paths from the checkout's top, but notebooks move up to it."""

    def __init__(self, source: Path, names: Sequence[str]) -> None:
        self.source, self.names = source.resolve(), names
        self.files: dict[Path, str] = {}
        self.template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
        css = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
        self.css = HtmlFormatter().get_style_defs(".highlight") + css

    def place(self, file: Path) -> Path:
        """Where a file of the checkout lies among the pages."""
        if file.suffix == ".ipynb":
            return Path(f"{file.stem}.html")
        inside = file.relative_to(self.source.parent)
        return inside.with_suffix(".html") if file.suffix == ".md" else inside

    def link(self, page: Path, file: Path) -> str:
        """The address of a file from a page. The file joins the site, if it has not yet."""
        if file.suffix != ".ipynb" and self.place(file) not in self.files:
            self.files[self.place(file)] = text = file.read_text(encoding="utf-8-sig")
            if file.suffix == ".md":
                self.add(file, _markdown(text))
        return quote(Path(os.path.relpath(self.place(file), self.place(page).parent)).as_posix())

    def add(self, page: Path, body: Any) -> None:
        """Make a page of the HTML that a notebook or a Markdown file gave."""
        for attribute in "href", "src":
            for tag in body.select(f"[{attribute}]"):
                address = urlsplit(tag[attribute])
                if address.scheme or address.netloc or not address.path:
                    continue
                file = (page.parent / unquote(address.path)).resolve()
                if file.is_relative_to(self.source.parent) and file.is_file():
                    tag[attribute] = address._replace(path=self.link(page, file)).geturl()
        for wide in body.select("table, img, .output_text pre"):
            wide.wrap(body.new_tag("div", attrs={"class": "wide"}))
        _add_contents(body)
        books = {name: self.source / f"{name}.ipynb" for name in self.names}
        links = {n: f'<a href="{self.link(page, book)}">{escape(n)}</a>' for n, book in books.items()}
        header = " ".join(f"<b>{escape(name)}</b>" if books[name] == page else links[name] for name in books)
        title = body.h1.get_text() if body.h1 else page.stem
        parts = {"title": escape(title), "css": self.css, "header": header, "body": body}
        self.files[self.place(page)] = self.template.substitute(parts)


def render(notebooks: Mapping[str, Any], source: Path, names: Sequence[str]) -> dict[Path, str]:
    """The text of each file, by its path among the pages.

    The notebooks come from the folder `source`, and every page has a link to each of `names`.
    """
    site = _Site(source, names)
    for name, notebook in notebooks.items():
        site.add(site.source / f"{name}.ipynb", _notebook(notebook))
    return site.files
