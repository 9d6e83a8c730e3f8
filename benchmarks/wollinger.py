"""One block of each AES finalist, and Wollinger's whole paper, each in a fresh process.

Times are CPU seconds. Everything runs once beforehand, so that Numba's cache is warm.
"""

import json
import subprocess
import sys
import tempfile

from benchmarks import Line

CIPHERS = "rijndael", "twofish", "rc6", "mars", "serpent", "rc4"
MACHINES = "clapp", "c6201", "c64x"

# The interpreter, the imports and Numba's own start-up are left out, as a process pays them once.
BLOCK = """
import json, sys, time
import numba, reproduce

numba.core.registry.cpu_target.target_context.refresh()
start = time.process_time()
trace = reproduce.cipher(sys.argv[1]).trace()
inputs = trace.sample(trace.block_bytes)
run = reproduce.machine(sys.argv[2]).compile(trace).run(**inputs)
seconds = time.process_time() - start
assert run.output == trace.native(**inputs)
print(json.dumps([seconds]))
"""
# A parent of its own, so that the peak is this command's alone. Linux counts it in KB, macOS in bytes.
PAPER = """
import json, resource, subprocess, sys

command = [sys.executable, "-m", "reproduce", "wollinger", "--out", sys.argv[1]]
subprocess.run(command, check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(json.dumps([used.ru_utime + used.ru_stime, megabytes]))
"""


def _warm(script: str, *arguments: str) -> list[float]:
    """What the script prints the second time."""
    for _ in range(2):
        done = subprocess.run([sys.executable, "-c", script, *arguments], check=True, stdout=subprocess.PIPE)
    figures: list[float] = json.loads(done.stdout)
    return figures


def measure() -> list[Line]:
    """(what, figure, target, whether it is met) for each line."""
    lines = []
    for cipher in CIPHERS:
        (seconds,), machine = max((_warm(BLOCK, cipher, machine), machine) for machine in MACHINES)
        what = f"trace, compile and run one block of {cipher}, after start-up, s (slowest: {machine})"
        lines.append((what, seconds, "under 1 s", seconds < 1))
    with tempfile.TemporaryDirectory() as out:
        seconds, megabytes = _warm(PAPER, out)
    return [
        *lines,
        ("Wollinger's whole paper, CPU s over all processes", seconds, "under 30 s", seconds < 30),
        ("Wollinger's whole paper, MB in the largest process", megabytes, "under 1 GB", megabytes < 1000),
    ]
