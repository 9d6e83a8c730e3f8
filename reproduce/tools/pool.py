"""Runs independent jobs on all cores with a progress bar, and leaves no process behind."""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C and `kill` for a moment. Processes started meanwhile ignore them for good."""
    handlers = {s: signal.signal(s, signal.SIG_IGN) for s in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def collect_garbage_seldom() -> None:
    """For processes of our own. Compiling makes many objects that last, and scanning them finds nothing."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _start_worker() -> None:
    """Make a worker end with the process that started it, however that one ends."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    collect_garbage_seldom()
    atexit.register(os._exit, 0)  # freeing its programs one by one would take seconds
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def all_cores() -> Iterator[Executor]:
    """A process for each core. Any exception kills them, so that it need not wait for their jobs."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _start_worker) as workers:
        try:
            yield workers
        except BrokenProcessPool:
            raise OSError("a worker process was killed, perhaps for lack of memory") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def progress_bar(total: int, unit: str, done: int = 0, shown: bool = True) -> Any:
    """A progress bar. In a notebook it is a plain count, since Jupyter shows standard error in red."""
    if "ipykernel" in sys.modules:
        look = {"file": sys.stdout, "bar_format": "{n:,} of {total:,} {unit}s"}
    else:
        look = {"leave": False}
    return tqdm(total=total, initial=done, unit=unit, disable=not shown, **look)


def gather(workers: Executor, jobs: Mapping[str, Callable[[], T]]) -> dict[str, T]:
    """Each picklable job's result under its name, in the order given. Raises the first failure."""
    with uninterrupted():
        futures = {workers.submit(job): name for name, job in jobs.items()}
    with progress_bar(len(jobs), "job", shown="ipykernel" not in sys.modules) as bar:
        for future in as_completed(futures):
            future.result()
            bar.update()
    return {name: future.result() for future, name in futures.items()}


def parallel(jobs: Mapping[str, Callable[[], T]]) -> dict[str, T]:
    """`gather` on all cores. The first failure stops the other jobs."""
    with all_cores() as workers:
        return gather(workers, jobs)
