"""How long `explain` takes to answer, and a sweep of 1,000 points on three executors."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import reproduce
from reproduce.ciphers import sm4

# Rijndael on each family, and the slowest pair of a cipher and a family.
PAIRS = *(("rijndael", name) for name in ("c6201", "sa1110", "blackfin", "4w")), ("sha256", "c6201")
Figure = tuple[str, float, str, bool]


def _under(what: str, seconds: float, limit: int) -> Figure:
    return f"explain: {what}, CPU seconds", seconds, f"under {limit}", seconds < limit


def _as_process(*words: str) -> float:
    before = os.times()
    subprocess.run([sys.executable, "-m", "reproduce", "explain", *words], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def _in_process(cipher: str, machine: str) -> float:
    """As a notebook shows it. Each call compiles, runs and measures afresh."""
    start = time.process_time()
    reproduce.explain(cipher, machine)._repr_html_()
    return time.process_time() - start


def answers() -> list[Figure]:
    """Warm figures are the better of two, as the first fills Numba's cache."""
    figures = []
    for cipher, name in PAIRS:
        process = min(_as_process(cipher, name) for _ in range(2))
        notebook = min(_in_process(cipher, name) for _ in range(2))
        figures += [_under(f"{cipher} on {name} as a process", process, 3)]
        figures += [_under(f"{cipher} on {name} in a notebook", notebook, 1)]
    with TemporaryDirectory() as folder:  # Numba's cache has nothing for a file in a new place
        (new := Path(folder, "new.py")).write_bytes(Path(sm4.__file__).read_bytes())
        return [
            *figures,
            _under("first answer for a new cipher (SM4's source)", _as_process(str(new), "4w"), 15),
        ]


def sweeps() -> list[Figure]:
    """One worker thread, the default processes, and a local Dask cluster. Needs the extra `dask`."""
    from distributed import Client

    def timed(executor):
        start = time.perf_counter()
        table = reproduce.sweep(
            ["speck", "rc4"],
            ["clapp", "c6201", "sa1110", "blackfin", "4w"],
            load_latency=range(1, 11),
            session=[64 * n for n in range(1, 6)],
            cold=[False, True],
            executor=executor,
            progress=False,
        )
        return table, time.perf_counter() - start

    with ThreadPoolExecutor(1) as one:
        runs = {"serially": timed(one), "in processes": timed(None)}
    with Client(threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        runs["on Dask"] = timed(client.get_executor())
    first = runs["serially"][0]
    whole = len(first) == 1000 and first["cycles"].notna().all()
    return [
        (f"sweep: 1,000 points {how}, seconds", seconds, "the same rows", bool(whole and table.equals(first)))
        for how, (table, seconds) in runs.items()
    ]


def measure() -> list[Figure]:
    return answers() + sweeps()


if __name__ == "__main__":
    print(*measure(), sep="\n")
