"""Sweeps: the same rows on every executor, and finished points kept, but never once they are out of date."""

import csv
import io
import json
import os
import subprocess
import sys
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reproduce
from reproduce.__main__ import main
from reproduce.tools import sweep_jobs

CELL = """
from reproduce import BlockCipher, instruction, table
S = table([3, 1, 4, 1, 5, 9, 2, 6], bits=8)
def step(x):
    return S[4:][x & 3] ^ x ^ (x >> 1)
def encrypt(K, block):
    return (step(block[0]) + K[0],)
toy = BlockCipher("toy", encrypt, block_bits=32)
xor3 = instruction(lambda a, b, c: a ^ b ^ c, name="xor3")
"""


def cell(text=CELL, name="<cell>"):
    scope = {"__name__": "__main__"}
    exec(compile(text, name, "exec"), scope)
    return scope


class Serial(Executor):
    """Counts its jobs, and presses Ctrl-C after `limit` of them."""

    def __init__(self, limit=None):
        self.count, self.limit = 0, limit

    def submit(self, job):
        if self.count == self.limit:
            raise KeyboardInterrupt
        self.count += 1
        (future := Future()).set_result(job())
        return future


def sweep(*arguments, **options):
    return reproduce.sweep(*arguments, **{"executor": Serial(), "progress": False, "session": 16} | options)


def test_rows_are_tidy_and_a_failed_point_is_a_row():
    table = sweep(["speck", "sha1"], "sa1110", key_bits=96, load_latency=np.arange(3))
    assert list(table.columns[:5]) == ["cipher", "machine", "session", "key_bits", "load_latency"]
    assert list(zip(table["cipher"], table["load_latency"])) == [
        (c, n) for c in ("speck", "sha1") for n in range(3)
    ]
    assert "load_latency must be" in table["error"][0] and "leave out key_bits" in table["error"][4]
    assert list(table["cycles"].notna()) == list(table["error"] == "") == [0, 1, 1, 0, 0, 0]
    trace = reproduce.cipher("speck").trace(key_bits=96)
    run = reproduce.machine("sa1110", load_latency=1).compile(trace).run(**trace.sample(16))
    expected = [run.cycles, run.cycles / 16, run.instructions]
    assert list(table.loc[1, ["cycles", "cycles_per_byte", "executed"]]) == expected


def test_what_a_notebook_defines_gives_the_same_rows_everywhere():
    scope = cell()
    run = partial(sweep, [scope["toy"], "speck"], ["clapp", "4w"], instructions=[[], [scope["xor3"]]])
    serial = run()
    assert not serial["error"].any()
    assert list(serial["never_applied"][:4]) == [""] * 4 and serial["executed"][1] < serial["executed"][0]
    pd.testing.assert_frame_equal(run(executor=None), serial)
    distributed = pytest.importorskip("distributed")
    with distributed.Client(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as client:
        pd.testing.assert_frame_equal(run(executor=client.get_executor()), serial)


def test_script_needs_no_main_guard(tmp_path):
    (script := tmp_path / "s.py").write_text(
        "import reproduce\nprint(len(reproduce.sweep('speck', 'clapp')))"
    )
    path = {"PYTHONPATH": str(Path(reproduce.__file__).parents[1])}
    done = subprocess.run([sys.executable, script], env=os.environ | path, capture_output=True, timeout=300)
    assert done.stdout.split() == [b"1"]


def test_the_default_executor_works_from_any_thread(tmp_path):
    with ThreadPoolExecutor(1) as thread:
        table = thread.submit(sweep, "speck", "clapp", executor=None, out=tmp_path / "s.csv").result()
    assert list(table["error"]) == [""]


def computed(*arguments, **options):
    sweep(*arguments, executor=(serial := Serial()), **options)
    return serial.count


def test_finished_points_survive_an_interruption_and_a_torn_line(tmp_path):
    options = {"load_latency": range(1, 6), "out": tmp_path / "s.csv"}
    with pytest.raises(KeyboardInterrupt):
        sweep("speck", "clapp", executor=Serial(limit=3), **options)
    kept = tmp_path / "s.points.jsonl"
    kept.write_bytes(kept.read_bytes()[:-9])
    assert [computed("speck", "clapp", **options) for _ in range(2)] == [3, 0]
    fresh = sweep("speck", "clapp", load_latency=range(1, 6))
    pd.testing.assert_frame_equal(sweep("speck", "clapp", **options), fresh)
    assert list(pd.read_csv(options["out"])["cycles"]) == list(fresh["cycles"])


def test_points_file_keeps_its_documented_format_and_lines_it_cannot_read(tmp_path):
    (kept := tmp_path / "s.points.jsonl").write_text('{"format": 2}\n[]\n')
    sweep("speck", "clapp", out=tmp_path / "s.csv")
    *others, entry = map(json.loads, kept.read_text().splitlines())
    assert others == [{"format": 2}, []]
    counts = "bytes", "cycles", "executed", "code_bytes"
    assert set(entry) == {"format", "point", "never_applied", "stack_bytes", "table_bytes", *counts}


def test_point_is_reused_until_something_that_it_depends_on_changes(tmp_path):
    def count(text=CELL, name="<cell>", latency=2, **options):
        (core := tmp_path / "core.toml").write_text(f'extends = "clapp"\nload_latency = {latency}')
        scope = cell(text, name)
        return computed(scope["toy"], core, instructions=[scope["xor3"]], out=tmp_path / "s.csv", **options)

    assert count() == 1
    assert count("\n\n" + CELL, "<a new kernel>") == 0
    edits = (
        ("x >> 1", "x >> 2"),
        ("9, 2", "8, 2"),
        ("bits=32", "bits=32, byteorder='big'"),
        ("b ^ c", "b | c"),
    )
    assert [count(CELL.replace(*edit)) for edit in edits] == [1, 1, 1, 1]
    assert [count(latency=3), count(mode="cbc"), count(cold=True), count()] == [1, 1, 1, 0]


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    sweep({"=1+1": "speck"}, {"@a,b": "clapp"}, style="-x", load_latency=-1, out=tmp_path / "s.csv")
    (row,) = csv.DictReader((tmp_path / "s.csv").read_text().splitlines())
    assert [row[key] for key in ("cipher", "machine", "style", "load_latency")] == [
        "'=1+1",
        "'@a,b",
        "'-x",
        "-1",
    ]


@pytest.mark.parametrize(
    "ciphers, options, words",
    [
        ("aes", {}, "unknown cipher"),
        ([], {}, "ciphers is empty"),
        (["speck", "speck"], {}, "two ciphers are named speck"),
        ("speck", {"load_latncy": 1}, "the nearest valid one is 'load_latency'"),
        ("speck", {"load_latency": [[1]]}, "each value of load_latency"),
        ("speck", {"session": range(10**15)}, "at most 100,000 points"),
        ("speck", {"instructions": [len]}, "instructions must be a list"),
        ("speck", {"executor": 4}, "concurrent.futures.Executor"),
        ("speck", {"out": "cipher.py"}, "must name a .csv file"),
    ],
)
def test_mistake_is_refused_before_any_work(ciphers, options, words):
    with pytest.raises(ValueError, match=words):
        sweep(ciphers, "clapp", **{"executor": Serial(limit=0)} | options)


def test_command_line(tmp_path, capsys):
    (file := tmp_path / "toy.py").write_text(CELL)
    assert (
        main(["sweep", str(file), "clapp", "cold=true", "key-bits=128,8", f"instructions=none,{file}"]) == 0
    )
    out, error = capsys.readouterr()
    rows = [
        (r["instructions"], r["key_bits"], r["cold"], r["bytes"]) for r in csv.DictReader(io.StringIO(out))
    ]
    assert rows == [
        (own, *rest) for own in ("", "xor3") for rest in (("128", "true", "1024"), ("8", "true", ""))
    ]
    assert error.endswith("4 points, 2 failed.\n")


def test_a_label_with_line_ends_stays_in_its_row(tmp_path):
    labels = ["a\rb", "c\nd", "e\r\n", '\r=1+1,"']
    sweep(dict.fromkeys(labels, "speck"), "clapp", out=tmp_path / "s.csv")
    with (tmp_path / "s.csv").open(newline="", encoding="utf-8") as file:
        assert [row["cipher"] for row in csv.DictReader(file)] == [*labels[:3], "'" + labels[3]]


@pytest.mark.parametrize("on_dask", [False, True])
def test_a_point_that_kills_its_worker_fails_alone(on_dask):
    def fatal():
        time.sleep(0.5)  # until another point waits at this worker
        os._exit(1)

    jobs = {"before": partial(dict, n=1), "fatal": fatal if on_dask else partial(os._exit, 1)}
    jobs["after"] = partial(dict, n=2)
    with ExitStack() as stack:
        executor = None
        if on_dask:
            distributed = pytest.importorskip("distributed")
            stack.enter_context(
                distributed.worker.dask.config.set({"distributed.scheduler.allowed-failures": 0})
            )
            client = distributed.Client(
                n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
            )
            executor = stack.enter_context(client).get_executor()
        results = sweep_jobs.run(jobs, executor, None, False)
    assert results.pop("fatal")["error"].startswith("KilledWorker" if on_dask else "OSError: a worker")
    assert results == {"before": {"n": 1}, "after": {"n": 2}}
