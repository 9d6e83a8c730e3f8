"""`explain` on the ciphers of release 1.0.0, side by side with that release. Needs a git checkout."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from benchmarks import Line
from benchmarks.explain import SIGNATURE
from reproduce.ciphers import CIPHERS
from reproduce.papers.studies.later import WHOLE_MESSAGES

RELEASE = "c88e4bd"
MACHINES = "c6201", "c64x", "sa1110", "blackfin", "4w"  # that release has no RISC-V
TRIES = 4  # the first may have to fill Numba's cache
CHECKOUT = Path(__file__).parents[1]
# Answers each line "CIPHER MACHINE" with the CPU seconds of a first question about that cipher.
TIMER = """
import sys, time
from reproduce import explain

kept = getattr(sys.modules.get("reproduce.tools.explain"), "_latest", None)  # the release keeps no trace
for line in sys.stdin:
    if kept:
        kept.cache_clear()
    start = time.process_time()
    explain(*line.split())._repr_html_()
    print(time.process_time() - start)
"""


def _timer(folder: str | Path) -> "subprocess.Popen[str]":
    environment, pipe = {**os.environ, "PYTHONPATH": str(folder)}, subprocess.PIPE
    command = sys.executable, "-uc", TIMER
    return subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, text=True)


def _seconds(timer: "subprocess.Popen[str]", cipher: str, machine: str) -> float:
    assert timer.stdin and timer.stdout
    print(cipher, machine, file=timer.stdin, flush=True)
    return float(timer.stdout.readline())


def measure() -> list[Line]:
    """The two versions take turns, so a busy host slows both. Each cipher's least time counts."""
    ciphers, figures = [c for c in CIPHERS if c not in (SIGNATURE, *WHOLE_MESSAGES)], list[Line]()
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "reproduce"], cwd=CHECKOUT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        with _timer(folder) as old, _timer(CHECKOUT) as new:
            for machine in MACHINES:
                then, now = {}, {}
                for c in ciphers:
                    tries = [[_seconds(timer, c, machine) for timer in (old, new)] for _ in range(TRIES)]
                    then[c], now[c] = map(min, zip(*tries))
                ratios = {c: now[c] / then[c] for c in ciphers}
                total, mean = sum(now.values()) / sum(then.values()), geometric_mean(ratios.values())
                worst = max(ratios, key=ratios.__getitem__)
                figures += [
                    (f"explain on {machine} over the release: total time", total, "at most 1", total <= 1),
                    ("the geometric mean", mean, "at most 1", mean <= 1),
                    (f"the worst cipher, {worst}", ratios[worst], "", True),
                ]
    return figures
