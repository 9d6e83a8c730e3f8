"""One paper's results set against what it published."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from reproduce.papers.results import Results
from reproduce.report import published
from reproduce.report.evidence import Finding, Row, cause
from reproduce.tools.files import Record, number

COMPARISON = (
    *("id", "paper", "exhibit", "relation", "published", "reproduced", "unit"),
    *("deviation_percent", "role", "verdict", "fitted", "cause"),
)
CLAIMS = ("id", "paper", "claim", "holds", "evidence")


@dataclass(frozen=True)
class Paper:
    """A paper, reproduced and compared. Rows and claims are keyed by id, in the published order."""

    name: str
    results: Results
    rows: dict[str, Row]
    claims: dict[str, Finding]

    def __getitem__(self, key: str) -> Row:
        """A row, by its id with or without the paper's name in front."""
        return self.rows[key if key.startswith(f"{self.name}.") else f"{self.name}.{key}"]


def quoted(name: str) -> dict[str, float]:
    """The only published numbers that a paper's package may see."""
    return {r.id: r.published for r in published.values().values() if r.paper == name and r.role == "quote"}


def compare(name: str, results: Results) -> Paper:
    """Raises ValueError unless the results cover exactly the paper's unquoted rows and its claims."""
    rows = {key: row for key, row in published.values().items() if row.paper == name}
    claims = {key: claim for key, claim in published.claims().items() if claim["paper"] == name}
    wanted = [key for key, row in rows.items() if row.role != "quote"]

    _refuse(f"{name} gives no value for", _outside(wanted, results.values))
    _refuse(f"{name} does not judge the claims", _outside(claims, results.claims))
    _refuse(f"{name} judges unknown claims", _outside(results.claims, claims))
    _refuse(f"{name} marks unknown or quoted rows as fitted", _outside(results.fitted, wanted))
    sources = {f"{name}'s experiment {title!r}": after for title, after in results.experiments.items()}
    for source, values in {name: results.values, **sources}.items():
        _refuse(f"{source} gives unknown or quoted rows", _outside(values, wanted))
        _refuse(f"{source} gives no finite number for", [k for k in values if not math.isfinite(values[k])])

    experiments = {title: _as_written(after) for title, after in results.experiments.items()}
    for key, value in _as_written(results.values).items():
        row = replace(rows[key], reproduced=value, fitted=results.fitted.get(key, ""))
        rows[key] = replace(row, cause=cause(row, experiments))
    findings = {
        key: Finding(**claim, holds=bool(results.claims[key].holds), evidence=results.claims[key].evidence)
        for key, claim in claims.items()
    }
    return Paper(name, replace(results, experiments=experiments), rows, findings)


def _as_written(values: Mapping[str, float]) -> dict[str, float]:
    """Rounded as in comparison.csv, so that a reader can recompute every deviation from that file."""
    return {key: float(number(value)) for key, value in values.items()}


def _outside(keys: Iterable[str], known: Collection[str]) -> list[str]:
    return [key for key in keys if key not in known]


def _refuse(problem: str, keys: list[str]) -> None:
    if keys:
        more = f" and {len(keys) - 5} more" if len(keys) > 5 else ""
        raise ValueError(f"{problem}: {', '.join(keys[:5])}{more}")


def row_record(row: Row) -> dict[str, object]:
    """A line of comparison.csv."""
    deviation = "" if row.deviation is None else f"{row.deviation:z.2f}"
    return {c: deviation if c == "deviation_percent" else getattr(row, c) for c in COMPARISON}


def claim_record(finding: Finding) -> dict[str, object]:
    """A line of claims.csv."""
    return {column: getattr(finding, column) for column in CLAIMS}


def merged_rows(fresh: Mapping[str, Row], earlier: Iterable[Record]) -> list[Row]:
    """Fresh rows, and for the other papers those of an earlier comparison.csv, in the published order."""
    rows = published.values()
    kept = {
        r["id"]: replace(
            rows[r["id"]],
            reproduced=float(r["reproduced"]) if r["reproduced"] else None,
            fitted=r["fitted"],
            cause=r["cause"],
        )
        for r in earlier
        if r["id"] in rows
    } | dict(fresh)
    return [kept[key] for key in rows if key in kept]


def merged_claims(fresh: Mapping[str, Finding], earlier: Iterable[Record]) -> list[Finding]:
    """The same for claims.csv."""
    claims = published.claims()
    kept = {
        r["id"]: Finding(**claims[r["id"]], holds=r["holds"].lower() == "true", evidence=r["evidence"])
        for r in earlier
        if r["id"] in claims
    } | dict(fresh)
    return [kept[key] for key in claims if key in kept]
