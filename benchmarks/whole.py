"""`python -m reproduce all`, with an empty Numba cache and then with a warm one."""

import os
import subprocess
import sys
import tempfile
import time

import psutil

from benchmarks import Line


def _run(folder: str) -> tuple[float, float]:
    """Seconds, and the most megabytes that all its processes held at once."""
    command = [sys.executable, "-m", "reproduce", "all", "--out", folder]
    environment = os.environ | {"NUMBA_CACHE_DIR": os.path.join(folder, "cache")}
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
        except psutil.NoSuchProcess:  # one has just ended
            continue
        time.sleep(0.2)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak / 1e6


def measure() -> list[Line]:
    """Wall-clock time; the targets are for two cores."""
    with tempfile.TemporaryDirectory() as folder:
        (cold, cold_peak), (warm, warm_peak) = _run(folder), _run(folder)
    peak = max(cold_peak, warm_peak)
    return [
        ("everything, from an empty cache, s", cold, "under 300 s", cold < 300),
        ("everything, with a warm cache, s", warm, "under 90 s", warm < 90),
        ("everything, MB in all processes", peak, "under 2 GB", peak < 2000),
    ]
