"""Run a sweep's points on any executor, and keep those that finish in a file of JSON lines."""

import json
import operator
import os
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import Executor, Future, as_completed
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from reproduce.tools import pool

FORMAT = 1
_FIELDS = {"bytes": int, "cycles": int, "executed": int, "code_bytes": int, "never_applied": str}
SIZES = "stack_bytes", "table_bytes"  # format 1 came without these, so a point may lack them

Result = dict[str, Any]
Jobs = Mapping[str, Callable[[], Result]]


def _finished(lines: bytes) -> Iterator[tuple[str, Result]]:
    """A line that an interruption cut short, or one of a later format, is passed over."""
    for line in lines.splitlines():
        try:
            entry = json.loads(line)
            if entry["format"] == FORMAT and all(type(entry[key]) is kind for key, kind in _FIELDS.items()):
                added = [key for key in SIZES if type(entry.get(key)) is int]
                yield str(entry["point"]), {key: entry[key] for key in (*_FIELDS, *added)}
        except (ValueError, KeyError, TypeError):
            continue


def failure(error: BaseException) -> Result:
    """The result of a point that failed."""
    kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
    return {"error": kind + " ".join(str(error).split())}


def _outcomes(jobs: Jobs, given: Executor | None) -> Generator[tuple[str, Future[Result]]]:
    """Each job's key and future, as it finishes. Jobs still waiting when the reader stops are cancelled."""
    futures: dict[Future[Result], str] = {}
    with pool.Workers() if given is None else nullcontext(given) as executor:
        try:
            for key, job in jobs.items():
                if (future := executor.submit(job)).done():  # an executor may do its work in submit()
                    yield key, future
                else:
                    futures[future] = key
            for future in as_completed(futures):
                if future.cancelled() or type(future.exception()).__name__ != "KilledWorker":
                    yield futures.pop(future), future
            # Dask blames all that waited at a dead worker. So each is tried again alone, as a new task.
            yield from ((key, executor.submit(operator.call, jobs[key])) for key in futures.values())
        finally:
            for future in futures:
                future.cancel()


def run(jobs: Jobs, executor: Executor | None, kept: Path | None, progress: bool) -> dict[str, Result]:
    """Each job's result by its key: from the file `kept` if it is there, and else computed and added."""
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
    with open(kept or os.devnull, "a+b", buffering=0) as log:
        log.seek(0)
        results = dict(_finished(earlier := log.read()))
        log.write(b"\n" if earlier and not earlier.endswith(b"\n") else b"")
        todo = {key: job for key, job in jobs.items() if key not in results}
        outcomes = _outcomes(todo, executor)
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
