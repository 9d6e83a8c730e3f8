"""Run a sweep's points on any executor, and keep those that finish in a file of JSON lines."""

import json
import os
import sys
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Executor, Future, as_completed
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any

from reproduce.tools import pool

FORMAT = 1
_FIELDS = {"bytes": int, "cycles": int, "executed": int, "code_bytes": int, "never_applied": str}
_ADDED = "stack_bytes", "table_bytes"  # a point may lack these

Result = dict[str, Any]
Jobs = Mapping[str, Callable[[], Result]]
Outcomes = Generator[tuple[str, Future[Result]]]


def _finished(lines: bytes) -> Iterator[tuple[str, Result]]:
    """A line that an interruption cut short, or one of a later format, is passed over."""
    for line in lines.splitlines():
        try:
            entry = json.loads(line)
            if entry["format"] == FORMAT and all(type(entry[key]) is kind for key, kind in _FIELDS.items()):
                added = [key for key in _ADDED if type(entry.get(key)) is int]
                yield str(entry["point"]), {key: entry[key] for key in (*_FIELDS, *added)}
        except (ValueError, KeyError, TypeError):
            continue


@contextmanager
def _starting_workers() -> Iterator[None]:
    """A new worker would run the user's script again, sweep and all. The jobs need nothing from it."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        with pool.uninterrupted():
            yield
    finally:
        sys.modules["__main__"] = main


def failure(error: BaseException) -> Result:
    """The result of a point that failed."""
    kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
    return {"error": kind + " ".join(str(error).split())}


def _outcomes(jobs: Jobs, executor: Executor, submitting: AbstractContextManager[None]) -> Outcomes:
    """Each job's key and future, as it finishes. Jobs still waiting when the reader stops are cancelled."""
    futures: dict[Future[Result], str] = {}
    try:
        with submitting:
            for key, job in jobs.items():
                if (future := executor.submit(job)).done():  # an executor may do its work in submit()
                    yield key, future
                else:
                    futures[future] = key
        for future in as_completed(futures):
            yield futures.pop(future), future
    finally:
        for future in futures:
            future.cancel()


def _on_all_cores(jobs: Jobs) -> Outcomes:
    """The same on processes of our own. A worker that dies takes all the unfinished jobs with it,
    so the first of those then runs alone, where it can only fail by itself, and the others start again."""
    left, alone = dict(jobs), False
    while left:
        with pool.all_cores() as workers, suppress(BrokenExecutor):
            batch = dict(islice(left.items(), 1 if alone else None))
            for key, future in _outcomes(batch, workers, _starting_workers()):
                if alone or not isinstance(future.exception(), BrokenExecutor):
                    del left[key]
                    yield key, future
        alone = not alone


def run(jobs: Jobs, executor: Executor | None, kept: Path | None, progress: bool) -> dict[str, Result]:
    """Each job's result by its key: from the file `kept` if it is there, and else computed and added."""
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
    with open(kept or os.devnull, "a+b", buffering=0) as log:
        log.seek(0)
        results = dict(_finished(earlier := log.read()))
        log.write(b"\n" if earlier and not earlier.endswith(b"\n") else b"")
        todo = {key: job for key, job in jobs.items() if key not in results}
        outcomes = _on_all_cores(todo) if executor is None else _outcomes(todo, executor, nullcontext())
        with closing(outcomes), pool.progress_bar(len(jobs), "point", len(jobs) - len(todo), progress) as bar:
            for key, future in outcomes:
                try:
                    result = results[key] = future.result()
                except Exception as error:  # the executor's own, as when a worker dies
                    result = results[key] = failure(error)
                if "error" not in result:  # what failed is tried again
                    log.write(json.dumps({"format": FORMAT, "point": key} | result).encode() + b"\n")
                bar.update()
    return results
