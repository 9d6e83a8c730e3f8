"""Speed and memory. Each module has `measure()`, which gives (what, figure, target, whether it is met)."""

import resource
import subprocess
import sys

Line = tuple[str, float, str, bool]


def child_seconds(*command: str, text: str = "") -> float:
    """The CPU time of a command that reads the text."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=text, text=True, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def paper_seconds(name: str) -> float:
    """Every row, claim and exhibit in a fresh process: the better of two, as the first may compile."""
    script = f"from reproduce import report; report.exhibits_of(report.paper({name!r}))"
    return min(child_seconds(sys.executable, "-c", script) for _ in range(2))
