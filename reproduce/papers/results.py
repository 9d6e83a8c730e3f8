"""What a paper's package hands to the report. No published value is in here."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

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


def full_id(paper: str, key: str) -> str:
    """The id of a row or a claim, whether or not the key has the paper's name in front."""
    return f"{paper}.{key.removeprefix(f'{paper}.')}"


class Readings(Generic[Reading]):
    """A paper's two readings, as the `readings.toml` in its package describes them.

    The second is the first after a list of choices, each made on top of those before it.
    """

    def __init__(self, paper: str, first: Reading) -> None:
        described = tomllib.loads((Path(__file__).parent / paper / "readings.toml").read_text("utf-8"))
        self.paper, self.conventions = paper, described["conventions"]
        self.first = self.second = first
        self.steps: dict[Choice, Reading] = {}  # the reading after each choice
        for choice in (Choice(**entry) for entry in described["choice"]):
            self.second = self.steps[choice] = replace(self.second, **choice.fields)

    def both(self, table: Callable[[Reading], Iterable[dict[str, Any]]]) -> Table:
        """A table's lines under the first reading and then the second, with a column that says which."""
        named = {"first": self.first, "second": self.second}
        return [line | {"reading": name} for name, reading in named.items() for line in table(reading)]

    def results(
        self,
        rows: Callable[[Reading], Rows],
        claims: Callable[[Reading], dict[str, Claim]],
        tables: dict[str, Table],
        experiments: Mapping[str, Rows],
        fitted: Mapping[str, str],
    ) -> Results:
        """Compute the rows after each choice, and judge the claims. Ids may leave out the paper's name."""

        def named(entries: Mapping[str, Any]) -> dict[str, Any]:
            return {full_id(self.paper, key): entry for key, entry in entries.items()}

        first = Results(named(rows(self.first)), named(claims(self.first)), {}, named(fitted), tables)
        steps = {choice: named(rows(reading)) for choice, reading in self.steps.items()}
        experiments = {name: named(after) for name, after in experiments.items()}
        return replace(first, experiments=experiments, steps=steps, second_claims=named(claims(self.second)))
