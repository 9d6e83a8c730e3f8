"""What a paper's package hands to the report. No published value is in here."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

Rows = dict[str, float]  # values, by the id of the published one
Table = list[dict[str, Any]]  # lines, each {heading: entry}
Reading = TypeVar("Reading", bound=Any)  # a paper's own dataclass of conventions


@dataclass(frozen=True)
class Choice:
    """One convention in which a paper's second reading differs from its first."""

    name: str
    change: str
    evidence: str  # where the paper, or code that it names, supports it; and what speaks against it
    fields: Mapping[str, Any] = field(compare=False)  # what it sets in the paper's `Reading`


def steps(first: Reading, choices: Iterable[Choice]) -> dict[Choice, Reading]:
    """The reading after each choice, made on top of those before it. The last is the second reading."""
    reading, after = first, {}
    for choice in choices:
        reading = after[choice] = replace(reading, **choice.fields)
    return after


@dataclass(frozen=True)
class Claim:
    """Whether a finding stated in words holds for our results, and the numbers that say so."""

    holds: bool | None  # None if our models cannot decide it
    evidence: str


@dataclass(frozen=True)
class Results:
    """One paper, reproduced under both readings. Rows and claims are keyed by the published ones' ids."""

    values: Rows  # under the first reading, as are `claims`
    claims: dict[str, Claim]
    experiments: dict[str, Rows] = field(default_factory=dict)  # sensitivities, which explain nothing
    fitted: dict[str, str] = field(default_factory=dict)  # row -> the fitted parameter that it depends on
    tables: dict[str, Table] = field(default_factory=dict)  # all that the exhibits draw
    steps: dict[Choice, Rows] = field(default_factory=dict)  # the rows that each choice in turn reaches
    second_claims: dict[str, Claim] = field(default_factory=dict)  # one left out is as in `claims`
    sources: dict[str, tuple[str, ...]] = field(default_factory=dict)  # derived row -> what it comes from


def prefixed(paper: str, results: Results) -> Results:
    """The results with the paper's name in front of every id, for a package that leaves it out."""

    def named(entries: Mapping[str, Any]) -> dict[str, Any]:
        return {f"{paper}.{key}": entry for key, entry in entries.items()}

    return Results(
        named(results.values),
        named(results.claims),
        {name: named(rows) for name, rows in results.experiments.items()},
        named(results.fitted),
        results.tables,
        {choice: named(rows) for choice, rows in results.steps.items()},
        named(results.second_claims),
        named({key: tuple(f"{paper}.{source}" for source in ids) for key, ids in results.sources.items()}),
    )
