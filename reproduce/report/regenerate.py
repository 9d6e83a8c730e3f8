"""Compute papers and studies, then write their files or check them."""

import platform
import sys
from collections.abc import Callable, Mapping
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

import reproduce
from reproduce import report
from reproduce.papers.results import Table
from reproduce.papers.studies import dataflow
from reproduce.report import comparison, published, scorecard, tables
from reproduce.report.comparison import CLAIMS, COMPARISON, Paper
from reproduce.report.evidence import Finding, Row
from reproduce.tools import files, style
from reproduce.tools.pool import Workers, gather

Contents = dict[str, str]  # a file's text, by its path under the output directory


def _render(exhibits: Mapping[str, Any], prefix: str = "") -> Contents:
    """A figure's key may end in .svg, which lets it share its name with a table."""
    contents = {}
    for key, exhibit in exhibits.items():
        if isinstance(exhibit, Figure):
            contents[f"figures/{prefix}{key.removesuffix('.svg')}.svg"] = style.svg(exhibit)
        else:
            contents[f"data/{prefix}{key}.csv"] = tables.csv(exhibit)
    return contents


def _paper_with_files(name: str) -> tuple[Paper, Contents]:
    """A paper, and its exhibits as the files that they are written to."""
    paper = report.paper(name)
    return paper, _render(report.exhibits_of(paper), f"{name}-")


def _study(name: str, lines: Table) -> Contents:
    return _render(report.drawn(name, lines))


def _scorecard(rows: list[Row], claims: list[Finding]) -> Contents:
    shown = {"scorecard": scorecard.table(rows, claims), "scorecard-kinds": scorecard.kinds(rows)}
    return _render(shown | {"scorecard.svg": scorecard.picture(rows)})


def _compute(only: str | None, out: Path) -> tuple[Contents, str]:
    """Every file and the scorecard. With `only` one paper, the others' rows are those found in `out`."""
    old_rows = comparison.stored_rows(out / "data") if only else {}
    old_claims = comparison.stored_claims(out / "data") if only else {}
    old_dataflow = files.read_csv(out / "data/dataflow.csv", dataflow.COLUMNS) if only else []
    lines: dict[str, Table] = {"dataflow": [*map(dict, old_dataflow)]}

    names = (only,) if only else report.PAPERS
    studies = {"dataflow": dataflow.jobs(only)}
    if not only:
        studies = {name: report.jobs(name) for name in report.STUDIES}
    # The long jobs go first, and the short ones fill the cores at the end.
    jobs: dict[str, Callable[[], Any]] = {name: partial(_paper_with_files, name) for name in names}
    jobs |= {f"{name} {i + 1}": job for name, own in studies.items() for i, job in enumerate(own)}
    with Workers() as workers:
        done = gather(workers, jobs)
        papers, exhibits = zip(*(done[name] for name in names))
        fresh_rows = {key: row for paper in papers for key, row in paper.rows.items()}
        fresh_claims = {key: claim for paper in papers for key, claim in paper.claims.items()}
        rows = [row for key in published.values() if (row := fresh_rows.get(key, old_rows.get(key)))]
        claims = [c for key in published.claims() if (c := fresh_claims.get(key, old_claims.get(key)))]
        summaries = {"scorecard": partial(_scorecard, rows, claims)}
        for name, own in studies.items():
            fresh = [line for i in range(len(own)) for line in done[f"{name} {i + 1}"]]
            summaries[name] = partial(_study, name, lines.get(name, []) + fresh)
        rendered = [*exhibits, *gather(workers, summaries).values()]

    contents = {path: text for part in rendered for path, text in part.items()} | {
        "data/comparison.csv": files.to_csv(COMPARISON, (comparison.row_record(r).values() for r in rows)),
        "data/claims.csv": files.to_csv(CLAIMS, (comparison.claim_record(c).values() for c in claims)),
    }
    return contents, scorecard.text(fresh_rows.values(), fresh_claims.values())


def versions() -> str:
    """This package, Python, the platform and every installed distribution."""
    installed = {f"{d.name}=={d.version}" for d in metadata.distributions() if d.name != "reproduce"}
    head = f"# reproduce {reproduce.__version__}, Python {platform.python_version()}, {platform.platform()}"
    return "".join(f"{line}\n" for line in (head, *sorted(installed, key=str.lower)))


def write(only: str | None, out: Path) -> int:
    """Write `data/` and `figures/` under `out`, for one paper or everything, and print the scorecard."""
    for folder in ("data", "figures"):  # an impossible directory is refused before the long part
        (out / folder).mkdir(parents=True, exist_ok=True)
    contents, card = _compute(only, out)
    files.write({out / path: text for path, text in {**contents, "versions.txt": versions()}.items()})
    print(f"{card}\nWrote {len(contents)} files to {out / 'data'} and {out / 'figures'}.")
    return 0


def check(only: str | None, out: Path) -> int:
    """Compare `data/` with fresh results: status 1, and a line for each row, if they differ."""
    if not (out / "data").is_dir():
        raise ValueError(f"there is no {out / 'data'} to check; run without --check first, or pass --out")
    contents, card = _compute(only, out)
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
