"""`sweep`: times every combination of some ciphers, machines and parameters, and gives one table."""

import argparse
import math
import os
import pickle
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from functools import lru_cache, partial
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from cloudpickle import dumps

from reproduce import models
from reproduce.compiler import Machine
from reproduce.compiler.select.own_instructions import applications
from reproduce.errors import InputError
from reproduce.isa import Instruction
from reproduce.isa.architecture import SWITCH
from reproduce.models.files import nearest
from reproduce.tools import files, loading, sweep_jobs
from reproduce.tools.sweep_jobs import SIZES, Result
from reproduce.tools.workload import SESSION_BYTES, Workload
from reproduce.tracing.reach import Reach, digest, sources

if TYPE_CHECKING:
    import pandas as pd

_PACKAGE = Path(__file__).parents[1]  # points from another compiler or model must be computed again
MAX_POINTS = 100_000
OPTIONS = *loading.TRACE_OPTIONS, *loading.COMPILE_OPTIONS, "session", "cold"
COUNTS = "bytes", "cycles", "executed", "code_bytes"
RESULTS = "cycles_per_byte", *COUNTS, "never_applied", "error", *SIZES

Job = Callable[[], Result]
Row = dict[str, Any]


_unpacked = lru_cache(maxsize=64)(pickle.loads)  # so that a worker keeps a cipher's traces between points


def _measure(settings: Mapping[str, Any], cipher: bytes, machine: bytes, instructions: bytes) -> Result:
    """Measure one point. Its parts are pickled by value, so executors can carry what a notebook defines."""
    try:
        changes = {key: value for key, value in settings.items() if key not in OPTIONS and value is not None}
        size = SESSION_BYTES if settings.get("session") is None else settings["session"]
        varied = models.machine(_unpacked(machine), instructions=_unpacked(instructions), **changes)
        trace = loading.trace(_unpacked(cipher), settings)
        workload = Workload(trace, size, settings.get("cold") or False)
        run = workload.run(program := loading.compiled(trace, varied, settings))
    except Exception as error:
        return sweep_jobs.failure(error)
    counts = dict(zip(COUNTS, (workload.bytes, run.cycles, run.instructions, program.code_bytes)))
    counts |= dict(zip(SIZES, (program.stack_bytes, program.table_bytes)))
    return counts | {"never_applied": " ".join(own.name for own, lines in applications(program) if not lines)}


def _values(what: str, given: Any) -> list[Any]:
    """One value or several, as a list."""
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    values = list(islice(given, MAX_POINTS + 1)) if several else [given]
    if not values:
        raise InputError(f"{what} is empty; give at least one value")
    values = [value.item() if isinstance(value, np.generic) else value for value in values]
    return sorted(values, key=str) if isinstance(given, set | frozenset) else values


def _labelled(kind: str, given: Any, load: Callable[[Any], Any]) -> dict[str, Any]:
    """Ciphers or machines by their labels: a dictionary's keys, or else their names as given."""
    if isinstance(given, Mapping):
        return {str(label): load(item) for label, item in _values(kind, given.items())}
    found = {}
    for item in _values(kind, given):
        loaded = load(item)
        if (label := os.fspath(item) if isinstance(item, str | os.PathLike) else loaded.name) in found:
            raise InputError(f"two {kind} are named {label}; give a dictionary of labels to tell them apart")
        found[label] = loaded
    return found


def _sets(given: Any) -> list[list[Instruction]]:
    """A list of instructions is one value of their axis, and a list of such lists is several."""
    items = [] if given in (None, [], ()) else _values("instructions", given)
    if all(isinstance(item, Instruction) for item in items):
        return [items]
    if not all(isinstance(s, list | tuple) and all(isinstance(i, Instruction) for i in s) for s in items):
        raise InputError("instructions must be a list of instructions, or a list of such lists")
    return [list(item) for item in items]


def _source(algorithm: Any) -> str:
    """A hash of a cipher's functions, tables and sizes. File names are left out, as a notebook's change."""
    parts = [list(part.items()) if isinstance(part, dict) else part for part in vars(algorithm).values()]
    return Reach(parts, placed=False).key


def _meanings(instructions: Iterable[Instruction]) -> list[object]:
    return [(own.name, own.tree, own.unit, own.latency) for own in instructions]


def _assumed(machine: Machine, settings: Mapping[str, Any]) -> list[str]:
    """The extensions of a point whose timing is assumed."""
    schema = machine.family.architecture.schema
    switches = [k for k, p in schema.items() if (p.changes, p.values) == ("instructions", SWITCH)]
    changes: dict[str, Any] = {key: settings[key] is True for key in switches if key in settings}
    return models.machine(machine, **changes).assumed


def _points(ciphers: Any, machines: Any, parameters: Row) -> tuple[list[tuple[str, Row]], dict[str, Job]]:
    """Each row's key and leading cells, and each key's job."""
    algorithms = _labelled("ciphers", ciphers, loading.cipher)
    bases: dict[str, Machine] = _labelled("machines", machines, models.machine)
    valid = [*OPTIONS, "instructions", *(key for base in bases.values() for key in base.parameters)]
    for key in parameters:
        if key not in valid:
            raise InputError(nearest(key, valid))
    sets = _sets(parameters.get("instructions"))
    axes = {key: _values(key, given) for key, given in parameters.items() if key != "instructions"}
    for key, values in axes.items():
        if not all(isinstance(value, str | int | float | None) for value in values):
            raise InputError(f"each value of {key} must be a number, a word, True, False or None")
    if math.prod(map(len, (algorithms, bases, sets, *axes.values()))) > MAX_POINTS:
        raise InputError(f"a sweep has at most {MAX_POINTS:,} points")

    # Each part of a point is (its label, what its result depends on, its pickle).
    cores = {n: (m.family, sorted(m.parameters.items()), _meanings(m.instructions)) for n, m in bases.items()}
    parts = (
        [(name, _source(a), dumps(a)) for name, a in algorithms.items()],
        [(name, digest(*cores[name]), dumps(m)) for name, m in bases.items()],
        [(" ".join(own.name for own in chosen), digest(_meanings(chosen)), dumps(chosen)) for chosen in sets],
    )
    named = ("cipher", "machine", "instructions")[: 2 + ("instructions" in parameters)]
    marks = any(_assumed(m, {k: True in values for k, values in axes.items()}) for m in bases.values())
    rows, jobs = [], dict[str, Job]()
    for chosen, values in product(product(*parts), product(*axes.values())):
        (labels, facts, parcels), settings = zip(*chosen), dict(zip(axes, values))
        key = digest(sources(_PACKAGE), facts, sorted(settings.items()))
        assumed = {"assumed": " ".join(_assumed(bases[labels[1]], settings))} if marks else {}
        rows.append((key, dict(zip(named, labels)) | settings | assumed))
        jobs[key] = partial(_measure, settings, *parcels)
    return rows, jobs


def _table(ciphers: Any, machines: Any, parameters: Row, out: Any, executor: Any, shown: bool) -> list[Row]:
    if executor is not None and not isinstance(executor, Executor):
        raise InputError("executor must be a concurrent.futures.Executor; for Dask, client.get_executor()")
    if out is not None and not (isinstance(out, str | os.PathLike) and Path(out).suffix.lower() == ".csv"):
        raise InputError(f"out must name a .csv file, not {str(out)!r}")
    rows, jobs = _points(ciphers, machines, parameters)
    path = None if out is None else Path(out).expanduser()
    results = sweep_jobs.run(jobs, executor, path and path.with_suffix(".points.jsonl"), shown)
    blank: Row = dict.fromkeys(RESULTS) | {"never_applied": "", "error": ""}
    table = [cells | blank | results[key] for key, cells in rows]
    for row in table:
        row["cycles_per_byte"] = row["cycles"] and row["cycles"] / row["bytes"]
    if path:
        files.write({path: _csv(table)})
    return table


def _csv(table: list[dict[str, Any]]) -> str:
    def inert(cell: Any) -> Any:
        """An apostrophe keeps a spreadsheet from taking text for a formula."""
        return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell

    return files.to_csv(list(table[0]), (map(inert, row.values()) for row in table))


def sweep(
    ciphers: Any,
    machines: Any,
    *,
    out: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    progress: bool = True,
    **parameters: Any,
) -> "pd.DataFrame":
    """Compile, run and check every cipher on every machine with every combination of the parameters.

    Ciphers and machines are objects, names or files: one, a list, or a dictionary by label. A parameter
    is an option of `explain`, a machine's parameter or `instructions`, with one value or a list.
    A point that fails is a row with its `error`. With `out`, the table goes to that CSV file too, and
    finished points are kept beside it and not computed again. The default executor uses all cores.
    """
    import pandas as pd

    table = pd.DataFrame(_table(ciphers, machines, parameters, out, executor, progress))
    return table.astype(dict.fromkeys(COUNTS + SIZES, "Int64") | {"cycles_per_byte": "float64"})


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("ciphers", metavar="CIPHERS", help=f"parted by commas; each is {loading.CIPHER_HELP}")
    add("machines", metavar="MACHINES", help=f"parted by commas; each is {loading.MACHINE_HELP}")
    keys = f"a machine's parameter, instructions (none or FILE.py), or one of {', '.join(OPTIONS)}"
    add("parameters", nargs="*", metavar="KEY=V1,V2", help=keys)
    add("--out", metavar="FILE.csv", help="write the table here, and keep finished points beside it")


def _split(words: str) -> list[str]:
    return [word.strip() for word in words.split(",") if word.strip()]


def main(args: argparse.Namespace) -> int:
    parameters = {}
    for key, words in loading.assignments("a parameter", args.parameters).items():
        if key == "instructions":
            parameters[key] = [loading.instructions([] if w == "none" else [w]) for w in _split(words)]
        else:
            parameters[key] = [loading.value(word) for word in _split(words)]
    table = _table(_split(args.ciphers), _split(args.machines), parameters, args.out, None, True)
    if args.out is None:
        sys.stdout.write(_csv(table))
    failed = sum(bool(row["error"]) for row in table)
    print(f"{len(table):,} points, {failed:,} failed.", file=sys.stderr)
    return 0
