"""How long the whole of Atasu's paper takes once Numba's cache is warm."""

import os
import subprocess
import sys

WHOLE_PAPER = "from reproduce import report; report.exhibits(report.paper('atasu'))"


def _cpu_seconds() -> float:
    before = os.times()
    subprocess.run([sys.executable, "-c", WHOLE_PAPER], check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def measure() -> list[tuple[str, float, str, bool]]:
    """The better of two fresh processes; the first also warms the cache."""
    seconds = min(_cpu_seconds(), _cpu_seconds())
    return [("Atasu: every row, claim and exhibit, CPU seconds", seconds, "under 20", seconds < 20)]


if __name__ == "__main__":
    print(*measure(), sep="\n")
