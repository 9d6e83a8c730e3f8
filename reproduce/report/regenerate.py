"""The commands that compute one paper or everything, and then write the files or check them.

Only the workers draw, so this module imports pandas and matplotlib where they do.
"""

import argparse
import platform
import sys
from collections.abc import Callable, Collection, Mapping
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

import reproduce
from reproduce import report
from reproduce.papers.results import Table
from reproduce.papers.studies import dataflow
from reproduce.report import comparison, published
from reproduce.report.comparison import CLAIMS, COMPARISON, Paper
from reproduce.report.evidence import Finding, Row
from reproduce.tools import files
from reproduce.tools.pool import Workers, gather

Contents = dict[str, str]  # a file's text, by its path under the output directory


def _render(exhibits: Mapping[str, Any], prefix: str = "") -> Contents:
    from reproduce.report.tables import as_file

    return dict(as_file(prefix + key, exhibit) for key, exhibit in exhibits.items())


def _paper(name: str) -> tuple[Paper, Contents]:
    """A paper, and its exhibits as the files that they are written to."""
    paper = report.paper(name)
    return paper, _render(report.exhibits_of(paper), f"{name}-")


def _study(name: str, lines: Table) -> Contents:
    return _render(report.drawn(name, lines))


def _summary(rows: list[Row], claims: list[Finding], fresh: Collection[str]) -> tuple[str, Contents]:
    """The printed scorecard of the `fresh` papers, and the files that cover all the papers."""
    from reproduce.report import scorecard

    card = scorecard.text([r for r in rows if r.paper in fresh], [c for c in claims if c.paper in fresh])
    shown = {"scorecard": scorecard.table(rows, claims), "scorecard-kinds": scorecard.kinds(rows)}
    return card, _render(shown | {"scorecard.svg": scorecard.picture(rows)}) | {
        "data/comparison.csv": files.to_csv(COMPARISON, (comparison.row_record(r).values() for r in rows)),
        "data/claims.csv": files.to_csv(CLAIMS, ([getattr(c, key) for key in CLAIMS] for c in claims)),
    }


def _compute(only: str | None, data: Path) -> tuple[str, Contents]:
    """The scorecard and every file. With `only` one paper, the others' rows are those found in `data`."""
    names = (only,) if only else report.PAPERS
    studies = {"dataflow": dataflow.jobs(only)} if only else {s: report.jobs(s) for s in report.STUDIES}
    rows, claims = comparison.stored(data) if only else ({}, {})
    kept: Table = [*map(dict, files.read_csv(data / "dataflow.csv", dataflow.COLUMNS))] if only else []

    # The long jobs go first, and the short ones fill the cores at the end.
    jobs: dict[str, Callable[[], Any]] = {name: partial(_paper, name) for name in names}
    jobs |= {f"{name} {i}": job for name, own in studies.items() for i, job in enumerate(own)}
    with Workers() as workers:
        done = gather(workers, jobs)
        papers, exhibits = zip(*(done[name] for name in names))
        for paper in papers:
            rows, claims = rows | paper.rows, claims | paper.claims
        ordered_rows = [rows[key] for key in published.values() if key in rows]
        ordered_claims = [claims[key] for key in published.claims() if key in claims]
        jobs = {"summary": partial(_summary, ordered_rows, ordered_claims, names)}
        for name, own in studies.items():
            fresh = [line for i in range(len(own)) for line in done[f"{name} {i}"]]
            jobs[name] = partial(_study, name, kept + fresh)
        (card, summary), *drawn = gather(workers, jobs).values()
    return card, {path: text for part in (*exhibits, summary, *drawn) for path, text in part.items()}


def versions() -> str:
    """This package, Python, the platform and every installed distribution."""
    installed = {f"{d.name}=={d.version}" for d in metadata.distributions() if d.name != "reproduce"}
    head = f"# reproduce {reproduce.__version__}, Python {platform.python_version()}, {platform.platform()}"
    return "".join(f"{line}\n" for line in (head, *sorted(installed, key=str.lower)))


def write(only: str | None, out: Path) -> int:
    """Write `data/` and `figures/` under `out`, for one paper or everything, and print the scorecard."""
    for folder in ("data", "figures"):  # an impossible directory is refused before the long part
        (out / folder).mkdir(parents=True, exist_ok=True)
    card, contents = _compute(only, out / "data")
    files.write({out / path: text for path, text in {**contents, "versions.txt": versions()}.items()})
    print(f"{card}\nWrote {len(contents)} files to {out / 'data'} and {out / 'figures'}.")
    return 0


def check(only: str | None, out: Path) -> int:
    """Compare `data/` with fresh results: status 1, and a line for each row, if they differ."""
    if not (out / "data").is_dir():
        raise ValueError(f"there is no {out / 'data'} to check; run without --check first, or pass --out")
    card, contents = _compute(only, out / "data")
    fresh = {out / path: text for path, text in sorted(contents.items()) if path.startswith("data/")}
    lines = [line for path, text in fresh.items() for line in files.differences(path, text)]
    stored = sorted((out / "data").glob(f"{only}-*.csv" if only else "*.csv"))
    lines += [f"{path}: not a result" for path in stored if path not in fresh]
    print(card)
    if lines:
        print(*lines, f"{out / 'data'} differs from the computed results.", sep="\n", file=sys.stderr)
        return 1
    print(f"{len(fresh)} files in {out / 'data'} agree with the computed results.")
    return 0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    place = "holds data/ and figures/ (default: here)"
    parser.add_argument("--out", type=Path, default=Path(), metavar="DIR", help=place)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if data/ differs")


def main(args: argparse.Namespace) -> int:
    return (check if args.check else write)(None if args.command == "all" else args.command, args.out)
