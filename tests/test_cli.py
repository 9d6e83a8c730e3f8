"""The command line, with made-up papers in place of the real ones."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from reproduce import report
from reproduce.__main__ import main
from reproduce.papers.results import Claim, Results
from reproduce.papers.studies import dataflow
from reproduce.report import published, regenerate
from reproduce.tools import files, pool, style

ROOT = Path(__file__).parents[1]
V1 = "atasu.t3.v1.enc"  # published: 1020


@pytest.fixture
def world(monkeypatch):
    """Papers that repeat the published numbers unless `changed`, and programs that take `cycles`."""
    world = SimpleNamespace(changed={}, cycles=50)

    def results(name, quoted):
        rows = [r for r in published.values().values() if r.paper == name and r.id not in quoted]
        claims = {k: Claim("rank" in k, "made up") for k, c in published.claims().items() if c.paper == name}
        return Results({r.id: world.changed.get(r.id, r.published) for r in rows}, claims)

    def exhibits(paper):
        return {"t1": pd.DataFrame({"cipher": ["rc6"], "rate": [1 / 3]}), "f1": style.figure(1, 1)[0]}

    def measure(name, machines):
        return [
            dict(zip(dataflow.COLUMNS, (name, m, 100, 30, 100 / 30, 35, 40, world.cycles))) for m in machines
        ]

    for name in report.PAPERS:
        monkeypatch.setitem(
            sys.modules, f"reproduce.papers.{name}", SimpleNamespace(results=partial(results, name))
        )
        monkeypatch.setitem(
            sys.modules, f"reproduce.report.exhibits.{name}", SimpleNamespace(exhibits=exhibits)
        )
    monkeypatch.setitem(sys.modules, "reproduce.papers.studies.best", SimpleNamespace(jobs=list))
    monkeypatch.setitem(sys.modules, "reproduce.report.exhibits.best", SimpleNamespace(exhibits=exhibits))
    monkeypatch.setattr(report, "STUDIES", ("dataflow", "best"))
    monkeypatch.setattr(dataflow, "CIPHERS", ["rijndael", "rc6"])
    monkeypatch.setattr(dataflow, "MACHINES", ["c6201", "sa1110"])
    monkeypatch.setattr(dataflow, "_measure", measure)
    monkeypatch.setattr("reproduce.report.exhibits.dataflow._picture", lambda table: style.figure(1, 1)[0])
    monkeypatch.setattr("reproduce.report.scorecard.picture", lambda rows: style.figure(1, 1)[0])
    monkeypatch.setattr(regenerate, "gather", lambda _, jobs: {name: job() for name, job in jobs.items()})
    return world


@pytest.fixture
def out(world, tmp_path, monkeypatch):
    """The working directory, after a first run."""
    monkeypatch.chdir(tmp_path)
    assert main(["all"]) == 0
    return tmp_path


def snapshot(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_all_writes_every_row_and_exhibit(capsys, out):
    written = snapshot(out)
    assert {"data/burke-t1.csv", "figures/atasu-f1.svg", "data/t1.csv", "figures/f1.svg"} < set(written)
    assert {"figures/scorecard.svg", "figures/dataflow.svg"} < set(written)
    assert written["data/burke-t1.csv"] == b"cipher,rate\nrc6,0.333333\n"
    assert written["data/dataflow.csv"].splitlines()[1] == b"rijndael,c6201,100,30,3.333,35,40,50"
    assert f"pandas=={pd.__version__}\n".encode() in written["versions.txt"]
    lines = written["data/comparison.csv"].decode().splitlines()
    assert (
        lines[0]
        == "id,paper,exhibit,relation,published,reproduced,unit,deviation_percent,role,verdict,fitted,cause,"
        "kind,second,second_deviation_percent,second_verdict"
    )
    assert [line.split(",")[0] for line in lines[1:]] == list(published.values())
    assert (
        "burke.f2.private-key-share.32k,burke,Figure 2,=,48,,percent,,quote,quoted,,,quoted,,,quoted" in lines
    )
    claims = pd.read_csv(out / "data/claims.csv")
    assert ",".join(claims.columns) == "id,paper,claim,holds,evidence,holds_second,verdict,evidence_second"
    assert (len(claims), claims["holds"].sum()) == (42, 4)
    assert "all 42 4 0 35 3" in " ".join(capsys.readouterr().out.split())


def test_one_paper_keeps_the_other_papers_rows(world, out):
    world.changed, world.cycles = {V1: 1224, "burke.f4.rc4.4w": 1}, 60
    before = snapshot(out)
    assert main(["atasu"]) == 0
    after = snapshot(out)

    def new_lines(name):
        pairs = zip(before[name].splitlines(), after[name].splitlines(), strict=True)
        return [new.decode() for old, new in pairs if old != new]

    assert [line.split(",")[0] for line in new_lines("data/comparison.csv")] == [V1]
    assert new_lines("data/dataflow.csv") == ["rijndael,sa1110,100,30,3.333,35,40,60"]
    assert new_lines("data/claims.csv") == []


def test_files_with_one_reading_keep_their_rows(world, out):
    for name, columns in ("comparison", 12), ("claims", 5):
        path = out / f"data/{name}.csv"
        pd.read_csv(path, dtype=str).iloc[:, :columns].to_csv(path, index=False)
    assert main(["atasu"]) == 0
    rows, claims = (
        pd.read_csv(out / f"data/{name}.csv", index_col="id") for name in ("comparison", "claims")
    )
    assert rows.loc["burke.f4.rc4.4w", "reproduced"] == 88.16 and claims.loc["burke.rank", "holds"] is True
    assert set(rows.dropna(subset="second")["paper"]) == {"atasu"}


def test_papers_run_one_by_one_in_any_order_give_the_same_comparison(world, out):
    for name in reversed(report.PAPERS):
        assert main([name, "--out", "parts/of it"]) == 0
    for name in ("comparison", "claims", "scorecard"):
        assert (out / f"parts/of it/data/{name}.csv").read_bytes() == (out / f"data/{name}.csv").read_bytes()


def test_check_names_the_rows_and_writes_nothing(world, out, capsys):
    assert main(["all", "--check"]) == 0
    world.changed, world.cycles = {V1: 1021}, 60
    (out / "data/burke-t1.csv").rename(out / "data/burke-old.csv")
    before = snapshot(out)
    assert main(["all", "--check"]) == 1
    errors = capsys.readouterr().err
    assert f"comparison.csv: {V1}: reproduced is '1020', computed '1021'" in errors
    assert "dataflow.csv: rc6,sa1110: cycles is '50', computed '60'" in errors
    assert "burke-t1.csv: missing" in errors and "burke-old.csv: not a result" in errors
    assert errors.count("comparison.csv") == 1
    assert snapshot(out) == before
    world.cycles = 50
    assert (main(["wollinger", "--check"]), main(["atasu", "--check"])) == (0, 1)


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (b"\xef\xbb\xbfid,n\r\na,1\r\nb,2\r\n,\r\n", []),  # as a spreadsheet saves it
        (b"id,n\na,1\nc,2\n", ["b: missing", "c: not a result"]),
        (b"id,n\nb,2\na,1\n", ["rows are repeated or out of order"]),
        (b"id,n\na,1\nb\n", ["b: n is '', computed '2'"]),
        (b"", ["has the columns , not id,n"]),
    ],
)
def test_differences(tmp_path, stored, expected):
    path = tmp_path / "x.csv"
    path.write_bytes(stored)
    assert files.differences(path, "id,n\na,1\nb,2\n") == [f"{path}: {line}" for line in expected]


def test_a_failed_run_leaves_the_earlier_results_whole(world, out, capsys):
    (out / "figures/scorecard.svg").unlink()
    (out / "figures/scorecard.svg").mkdir()  # one of the last files cannot be written
    before = snapshot(out)
    for value in (1224, float("nan")):
        world.changed = {V1: value}
        capsys.readouterr()
        assert main(["all"]) == 2
        assert len(capsys.readouterr().err.splitlines()) == 1
        assert snapshot(out) == before


def test_an_interrupted_run_is_quiet_and_changes_nothing(world, out, capsys, monkeypatch):
    before, world.changed = snapshot(out), {V1: 1224}
    monkeypatch.setattr(dataflow, "_measure", lambda *_: signal.raise_signal(signal.SIGINT))
    capsys.readouterr()
    assert main(["all"]) == 130
    assert capsys.readouterr() == ("", "") and snapshot(out) == before


def test_ctrl_c_cannot_split_the_swap(tmp_path, monkeypatch):
    replace = Path.replace
    monkeypatch.setattr(Path, "replace", lambda *paths: (replace(*paths), signal.raise_signal(signal.SIGINT)))
    files.write({tmp_path / "a": "1", tmp_path / "b": "2"})
    assert snapshot(tmp_path) == {"a": b"1", "b": b"2"}


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["clapp"], "wollinger"),
        (["all", "--fast"], "--fast"),
        (["all", "--out", "versions.txt"], "versions.txt"),
        (["all", "--check", "--out", "nowhere"], "no nowhere/data to check"),
        (["atasu", "--out", "damaged"], "does not have the columns id, paper"),
        (["notebooks"], "no notebooks in notebooks"),
    ],
)
def test_bad_input_gets_one_line(out, capsys, argv, message):
    files.write({out / "damaged/data/claims.csv": "id;paper\n"})
    capsys.readouterr()
    assert main(argv) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_help_imports_nothing_heavy():
    script = "from reproduce.__main__ import main; main([]); import sys; print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "explain" in words and not {"pandas", "matplotlib", "nbclient"} & set(words)


def test_jobs_return_in_the_order_given_and_a_failure_stops_the_rest():
    done = pool.parallel({"slow": partial(time.sleep, 0.2), "quick": partial(pow, 2, 5)})
    assert list(done.items()) == [("slow", None), ("quick", 32)]
    with pytest.raises(ValueError, match="invalid literal"):
        pool.parallel({"bad": partial(int, "x"), "endless": partial(time.sleep, 1e6)})
    with pytest.raises(OSError, match="worker process was killed"):
        pool.parallel({"crash": partial(os._exit, 1)})


@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_no_worker_outlives_the_command(how):
    script = """
import sys
from functools import partial
import reproduce.__main__ as cli
from reproduce.tools.pool import parallel

job = partial(exec, "import time; time.sleep(1); print('working', flush=True); time.sleep(1e6)")
cli._list = lambda args: parallel({"endless": job})
sys.exit(cli.main(["list"]))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, start_new_session=True, **pipes)
    assert any("working" in line for line in process.stderr)  # after the progress bar
    if how == "kill":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGINT)
    _, errors = process.communicate(timeout=120)  # the pipes close only once the workers have ended too
    assert "Traceback" not in errors
    assert process.returncode == (-signal.SIGKILL if how == "kill" else 130)


def test_notebooks_become_linked_offline_pages_and_refresh_stably(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code = """
import os, sys, time
import pandas as pd
from reproduce.report import style, tables
print(time.time(), file=sys.stderr)
assert not os.listdir()
tables.show(pd.DataFrame({"answer": [6 * 7]}), style.figure(1, 1)[0])
"""
    books = {
        "index": [new_markdown_cell("See [the paper](paper.ipynb#top).")],
        "paper": [new_code_cell(code)],
        "broken": [new_code_cell("x = 1"), new_code_cell("assert x == 2, 'two\\nlines'")],
    }
    files.write(
        {Path(f"notebooks/{n}.ipynb"): nbformat.writes(new_notebook(cells=c)) for n, c in books.items()}
    )
    before = snapshot(tmp_path)
    assert main(["notebooks", "broken", "--refresh"]) == 2
    assert capsys.readouterr().err.endswith("broken.ipynb, code cell 2: AssertionError: two lines\n")
    assert snapshot(tmp_path) == before

    assert main(["notebooks", "index", "paper", "--refresh"]) == 0
    first = snapshot(tmp_path)
    assert b'href="paper.html#top"' in first["html/index.html"]
    page = first["html/paper.html"].decode()
    assert ">42</td>" in page and "image/svg+xml" in page and 'href="index.html"' in page
    assert not any(word in page for word in ("<script src", "<link", 'src="http', "url("))
    (cell,) = nbformat.read("notebooks/paper.ipynb", 4).cells
    assert (cell.id, len(cell.outputs)) == ("cell-0", 2)
    assert main(["notebooks", "paper", "--refresh"]) == 0
    assert snapshot(tmp_path) == first
