"""How long `explain` takes to answer, and a sweep of 1,000 points on three executors."""

import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import reproduce
from benchmarks import Line, child_seconds
from reproduce.ciphers import CIPHERS, sm4
from reproduce.papers.studies.later import WHOLE_MESSAGES
from reproduce.tools.explain import _latest

FAMILIES = "c6201", "c64x", "sa1110", "blackfin", "4w", "ibex"
SIGNATURE = "ecdsa-k163"  # each of its runs is millions of instructions, so it is reported apart
TRIES = 8


def _under(what: str, seconds: float, limit: int) -> Line:
    return f"explain: {what}, CPU seconds", seconds, f"under {limit}", seconds < limit


def _as_process(*words: str) -> float:
    return child_seconds(sys.executable, "-m", "reproduce", "explain", *words)


def _in_process(cipher: str, machine: str) -> float:
    """As a notebook shows it. Each call is a first question about the cipher, and so compiles afresh."""
    _latest.cache_clear()
    start = time.process_time()
    reproduce.explain(cipher, machine)._repr_html_()
    return time.process_time() - start


def _notebook_times(machine: str, ciphers: Sequence[str]) -> dict[str, float]:
    """Each cipher's least time. Whichever is slowest gets further tries, as a busy host only adds time."""
    times = {name: [_in_process(name, machine) for _ in range(2)] for name in ciphers}
    while len(times[slowest := max(times, key=lambda name: min(times[name]))]) < TRIES:
        times[slowest].append(_in_process(slowest, machine))
    return {name: min(tries) for name, tries in times.items()}


def answers() -> list[Line]:
    """Every cipher and hash on each family. A first try may have to fill Numba's cache."""
    _in_process(SIGNATURE, "clapp")
    figures = []
    for name in FAMILIES:
        seconds = _notebook_times(name, [c for c in CIPHERS if c not in (SIGNATURE, *WHOLE_MESSAGES)])
        slowest = max(seconds, key=seconds.__getitem__)
        figures += [
            _under(f"the median cipher on {name} in a notebook", median(seconds.values()), 1),
            _under(f"the slowest, {slowest}, in a notebook", seconds[slowest], 1),
            _under("the same as a process", min(_as_process(slowest, name) for _ in range(2)), 3),
            ("explain: a signature in a notebook, CPU seconds", _in_process(SIGNATURE, name), "", True),
        ]
        seconds = _notebook_times(name, WHOLE_MESSAGES)
        figures += [
            _under(f"{cipher} on {name} in a notebook", least, 2) for cipher, least in seconds.items()
        ]
    with TemporaryDirectory() as folder:  # Numba's cache has nothing for a file in a new place
        (new := Path(folder, "new.py")).write_bytes(Path(sm4.__file__).read_bytes())
        return [
            *figures,
            _under("first answer for a new cipher (SM4's source)", _as_process(str(new), "4w"), 15),
        ]


def sweeps() -> list[Line]:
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


def measure() -> list[Line]:
    return answers() + sweeps()
