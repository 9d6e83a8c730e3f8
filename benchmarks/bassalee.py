"""The time and memory of Bassalee and Kaeli's whole paper, once Numba's cache is warm."""

import json
import subprocess
import sys

from benchmarks import Line

# Linux counts the peak in KB, macOS in bytes.
WHOLE_PAPER = """
import json, resource, sys, time
from reproduce import report

report.exhibits_of(report.paper("bassalee"))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(json.dumps([time.process_time(), peak]))
"""


def measure() -> list[Line]:
    """The second of two fresh processes; the first warms the cache."""
    for _ in range(2):
        done = subprocess.run([sys.executable, "-c", WHOLE_PAPER], check=True, stdout=subprocess.PIPE)
    seconds, megabytes = json.loads(done.stdout)
    return [
        ("Bassalee: every row, claim and exhibit, CPU seconds", seconds, "under 40", seconds < 40),
        ("Bassalee: peak memory, MB", megabytes, "under 1000", megabytes < 1000),
    ]
