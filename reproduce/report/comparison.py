"""One paper's results set against what it published."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from reproduce.papers.results import Choice, Results, Rows, full_id
from reproduce.report import published
from reproduce.report.evidence import Finding, Row, cause, inherited_cause
from reproduce.tools.files import number, read_csv

# Result files only gain columns, so a file that has the first ones is read too.
FIRST_COMPARISON: tuple[str, ...] = "id", "paper", "exhibit", "relation", "published", "reproduced", "unit"
FIRST_COMPARISON += "deviation_percent", "role", "verdict", "fitted", "cause"
COMPARISON = *FIRST_COMPARISON, "kind", "second", "second_deviation_percent", "second_verdict"
FIRST_CLAIMS = "id", "paper", "claim", "holds", "evidence"
CLAIMS = *FIRST_CLAIMS, "holds_second", "verdict", "evidence_second"
_TRUTH = {"true": True, "false": False}


@dataclass(frozen=True)
class Paper:
    """A paper, reproduced and compared. Rows and claims are keyed by id, in the published order."""

    name: str
    results: Results
    rows: dict[str, Row]
    claims: dict[str, Finding]
    moves: dict[str, dict[Choice, float]]  # for each row, its value after each choice that changes it

    def __getitem__(self, key: str) -> Row:
        """A row, by its id with or without the paper's name in front."""
        return self.rows[full_id(self.name, key)]


def quoted(name: str) -> dict[str, float]:
    """The only published numbers that a paper's package may see."""
    return {r.id: r.published for r in published.values().values() if r.paper == name and r.role == "quote"}


def _check(name: str, results: Results, rows: Collection[Row], claims: Collection[str]) -> None:
    wanted = [row.id for row in rows if row.role != "quote"]
    sources = [full_id(name, source) for row in rows for source in row.sources.split()]
    _refuse(f"{name} has sources among unknown or quoted rows", _outside(sources, wanted))
    _refuse(f"{name} gives no value for", _outside(wanted, results.values))
    _refuse(f"{name} does not judge the claims", _outside(claims, results.claims))
    _refuse(f"{name} judges unknown claims", _outside([*results.claims, *results.second_claims], claims))
    _refuse(f"{name} marks unknown or quoted rows as fitted", _outside(results.fitted, wanted))
    parts = {f"{name}'s experiment {title!r}": after for title, after in results.experiments.items()}
    parts |= {f"{name}'s choice {choice.name!r}": after for choice, after in results.steps.items()}
    for part, values in {name: results.values, **parts}.items():
        _refuse(f"{part} gives unknown or quoted rows", _outside(values, wanted))
        _refuse(f"{part} gives no finite number for", [k for k in values if not math.isfinite(values[k])])


def compare(name: str, results: Results) -> Paper:
    """Judge a paper's results. Raises ValueError unless they cover just its unquoted rows and its claims."""
    rows = {key: row for key, row in published.values().items() if row.paper == name}
    claims = {key: claim for key, claim in published.claims().items() if claim.paper == name}
    _check(name, results, rows.values(), claims)

    first = _as_written(results.values)
    second, moves = dict(first), {key: dict[Choice, float]() for key in first}
    for choice, after in results.steps.items():
        for key, value in _as_written(after).items():
            if value != second[key]:
                second[key] = moves[key][choice] = value
    for key in first:
        row = replace(rows[key], reproduced=first[key], second=second[key])
        names = (choice.name for choice in moves[key])
        rows[key] = replace(row, fitted=results.fitted.get(key, ""), cause=cause(row, names))
    for key, row in [(key, row) for key, row in rows.items() if row.sources]:
        sources = [rows[full_id(name, source)] for source in row.sources.split()]
        fits = dict.fromkeys(each.fitted for each in (row, *sources) if each.fitted)
        rows[key] = replace(row, fitted="; ".join(fits), cause=inherited_cause(row, sources))

    for key, claim in claims.items():
        one, two = results.claims[key], results.second_claims.get(key, results.claims[key])
        claims[key] = replace(claim, evidence=one.evidence, evidence_second=two.evidence)
        if claim.decidable:
            claims[key] = replace(claims[key], holds=bool(one.holds), holds_second=bool(two.holds))
    return Paper(name, results, rows, claims, moves)


def _as_written(values: Rows) -> Rows:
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
    deviations = {"deviation_percent": row.deviation, "second_deviation_percent": row.second_deviation}
    written = {column: "" if value is None else f"{value:z.2f}" for column, value in deviations.items()}
    return {column: written[column] if column in written else getattr(row, column) for column in COMPARISON}


def stored(data: Path) -> tuple[dict[str, Row], dict[str, Finding]]:
    """The rows of the comparison.csv in a folder and the claims of its claims.csv, where it has those."""
    known_rows, known_claims, rows, claims = published.values(), published.claims(), {}, {}
    for line in read_csv(data / "comparison.csv", FIRST_COMPARISON):
        if row := known_rows.get(line["id"]):
            one, two = (float(line[key]) if line.get(key) else None for key in ("reproduced", "second"))
            row = replace(row, reproduced=one, second=two)
            rows[row.id] = replace(row, fitted=line["fitted"], cause=line["cause"])
    for line in read_csv(data / "claims.csv", FIRST_CLAIMS):
        if claim := known_claims.get(line["id"]):
            holds, second = (_TRUTH.get(line.get(key, "").lower()) for key in ("holds", "holds_second"))
            claim = replace(claim, holds=holds, evidence=line["evidence"], holds_second=second)
            claims[claim.id] = replace(claim, evidence_second=line.get("evidence_second", ""))
    return rows, claims
