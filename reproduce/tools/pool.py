"""Runs independent jobs on all cores with a progress bar, and leaves no process behind.

The workers are plain subprocesses. Those of `multiprocessing` would each run the user's script again, and
the death of one would fail the jobs of all.
"""

import atexit
import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, as_completed
from contextlib import suppress
from queue import SimpleQueue
from subprocess import PIPE, Popen
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")
_WORKER = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def collect_garbage_seldom() -> None:
    """For processes of our own. Compiling makes many objects that last, and scanning them finds nothing."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def serve() -> None:
    """Be a worker: read pickled jobs from standard input, and write each one's error and result."""
    orders, answers, jobs = os.fdopen(os.dup(0), "rb"), os.dup(1), SimpleQueue[bytes]()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # a job must not touch the pipes, so it has no input,
    os.dup2(2, 1)  # and what it prints goes to standard error

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(orders))
        finally:  # the parent has ended, in whatever way
            os._exit(0)

    collect_garbage_seldom()
    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            answer = pickle.dumps((None, pickle.loads(jobs.get())()))
        except BaseException as error:
            error.add_note(traceback.format_exc())
            answer = pickle.dumps((error, None))
        with open(answers, "wb", closefd=False) as pipe:
            pipe.write(answer)


class Workers(ThreadPoolExecutor):
    """A process for each core, fed by a thread. Leaving its `with` block kills them, even in mid-job."""

    def __init__(self) -> None:
        super().__init__(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count())
        self._processes: dict[int, Any] = {}  # by thread
        self._starting, self._stopped = threading.Lock(), False

    def submit(self, job: Callable[[], T]) -> Future[T]:  # type: ignore[override]
        return super().submit(self._run, job)

    def _run(self, job: Callable[[], T]) -> T:
        thread, parcel = threading.get_ident(), pickle.dumps(job)
        with self._starting:
            if self._stopped:
                raise CancelledError
            if thread not in self._processes:
                with suppress(AttributeError):  # the worker inherits this, so Ctrl-C reaches only its parent
                    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                command = sys.executable, "-uc", _WORKER, *sys.path
                self._processes[thread] = Popen(command, stdin=PIPE, stdout=PIPE)
        worker = self._processes[thread]
        try:
            pickle.dump(parcel, worker.stdin)
            worker.stdin.flush()
            error, result = pickle.load(worker.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            with self._starting, suppress(BrokenPipeError), self._processes.pop(thread):
                worker.kill()
            raise OSError("a worker process was killed, perhaps for lack of memory") from None
        if error:
            raise error
        return result

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._stopped = True
            for worker in self._processes.values():
                worker.kill()
        self.shutdown(cancel_futures=True)
        for worker in self._processes.values():
            worker.communicate()


def progress_bar(total: int, unit: str, done: int = 0, shown: bool = True) -> Any:
    """A progress bar. In a notebook it is a plain count, since Jupyter shows standard error in red."""
    plain = {"file": sys.stdout, "bar_format": "{n:,} of {total:,} {unit}s"}
    look = plain if "ipykernel" in sys.modules else {"leave": False}
    return tqdm(total=total, initial=done, unit=unit, disable=not shown, **look)


def gather(workers: Executor, jobs: Mapping[str, Callable[[], T]]) -> dict[str, T]:
    """Each picklable job's result under its name, in the order given. Raises the first failure."""
    futures = {workers.submit(job): name for name, job in jobs.items()}
    with progress_bar(len(jobs), "job", shown="ipykernel" not in sys.modules) as bar:
        for future in as_completed(futures):
            future.result()
            bar.update()
    return {name: future.result() for future, name in futures.items()}


def parallel(jobs: Mapping[str, Callable[[], T]]) -> dict[str, T]:
    """`gather` on all cores. The first failure stops the other jobs."""
    with Workers() as workers:
        return gather(workers, jobs)
