"""Run the examples of a Markdown page as a reader would, in a process and a folder of their own."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
SLOW = "all", "notebooks", "wollinger", "burke", "atasu", "bassalee"  # these commands are CI's own steps
COMMAND = """
import contextlib, reproduce.__main__
with open({out!r}, "w", encoding="utf-8") as out, contextlib.redirect_stdout(out):
    assert reproduce.__main__.main({words!r}) == 0, {words!r}
"""


def examples(page):
    return re.findall(r"^```(python|sh|toml)\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


def run_examples(page, folder):
    """A page's Python and commands are one script. A block that opens by naming a file is that file."""
    script = ""
    for language, text in examples(page):
        if name := re.match(r"# ([\w-]+\.(?:py|toml))\n", text):
            (folder / name[1]).write_text(text, encoding="utf-8")
        if language == "python":
            script += text
        for line in text.replace("\\\n", "").splitlines() if language == "sh" else ():
            command, _, out = line.partition(" > ")
            words = shlex.split(command, comments=True)
            if words[:3] == ["python", "-m", "reproduce"] and words[3] not in SLOW:
                script += COMMAND.format(out=out.split()[0] if out else os.devnull, words=words[3:])
    (folder / "page.py").write_text(script, encoding="utf-8")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "page.py"], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
