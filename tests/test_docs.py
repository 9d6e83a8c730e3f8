"""The README's and the docs' examples run, their links lead somewhere, and the scorecard is current."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from reproduce.report import readme

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
QUICK = "list", "explain", "export", "sweep"  # the other commands are CI's own steps


def run(command, folder):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stderr}"


def examples(page):
    return re.findall(r"^```(python|sh|toml)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    """A page's Python is one script. A block that starts with a comment naming a file is that file."""
    script, commands = "", []
    for language, text in examples(page):
        if name := re.match(r"# ([\w-]+\.(?:py|toml))\n", text):
            (tmp_path / name[1]).write_text(text, encoding="utf-8")
        if language == "python":
            script += text
        elif language == "sh":
            lines = (shlex.split(line, comments=True) for line in text.replace("\\\n", "").splitlines())
            commands += [
                line for line in lines if line[:3] == ["python", "-m", "reproduce"] and line[3] in QUICK
            ]
    (tmp_path / "page.py").write_text(script, encoding="utf-8")
    run([sys.executable, "page.py"], tmp_path)
    for command in commands:
        run([sys.executable, *command[1 : command.index(">") if ">" in command else None]], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_has_the_stored_scorecard():
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    assert "| wollinger |" in text
    assert readme.with_scorecard(text, ROOT / "data") == text, "run `make refresh`"
