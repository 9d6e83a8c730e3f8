"""Run a sweep's points on any executor, and keep those that finish in a file of JSON lines."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, Future, as_completed
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from types import ModuleType
from typing import Any

from tqdm import tqdm

from reproduce.tools import pool

FORMAT = 1
_FIELDS = {"bytes": int, "cycles": int, "executed": int, "code_bytes": int, "never_applied": str}
_ADDED = "stack_bytes", "table_bytes"  # a point may lack these

Result = dict[str, Any]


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


def run(
    jobs: Mapping[str, Callable[[], Result]], executor: Executor | None, kept: Path | None, progress: bool
) -> dict[str, Result]:
    """Each job's result by its key: from the file `kept` if it is there, and else computed and added."""
    with ExitStack() as stack:
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
        log = stack.enter_context(open(kept or os.devnull, "a+b", buffering=0))
        log.seek(0)
        results = dict(_finished(earlier := log.read()))
        log.write(b"\n" if earlier and not earlier.endswith(b"\n") else b"")
        todo = {key: job for key, job in jobs.items() if key not in results}
        done = len(jobs) - len(todo)
        bar = tqdm(total=len(jobs), initial=done, unit="point", leave=False, disable=not progress)
        stack.callback(bar.close)

        futures: dict[Future[Result], str] = {}
        starting: AbstractContextManager[None] = nullcontext()
        if executor is None:
            executor, starting = stack.enter_context(pool.all_cores()), _starting_workers()
        else:  # the executor is the user's, and stays; only our jobs go
            stack.callback(lambda: [future.cancel() for future in futures if not future.done()])

        def collect(future: Future[Result]) -> None:
            result = results[futures[future]] = future.result()
            if "error" not in result:  # what failed is tried again
                log.write(json.dumps({"format": FORMAT, "point": futures[future]} | result).encode() + b"\n")
            bar.update()

        with starting:
            for key, job in todo.items():
                futures[future := executor.submit(job)] = key
                if future.done():  # an executor may do its work in submit()
                    collect(future)
        for future in as_completed([future for future, key in futures.items() if key not in results]):
            collect(future)
    return results
