"""What a paper's package hands to the report. No published value is in here."""

from dataclasses import dataclass, field
from typing import Any

Rows = dict[str, float]  # values, by the id of the published one
Table = list[dict[str, Any]]  # lines, each {heading: entry}


@dataclass(frozen=True)
class Claim:
    """Whether a finding stated in words holds for our results, and the numbers that say so."""

    holds: bool
    evidence: str


@dataclass(frozen=True)
class Results:
    """One paper, reproduced. Rows and claims are keyed by the ids of the published ones.

    An experiment changes one thing and gives the rows again, as far as the change reaches them.
    The report works out how much of each row's gap it closes.
    """

    values: Rows
    claims: dict[str, Claim]
    experiments: dict[str, Rows] = field(default_factory=dict)
    fitted: dict[str, str] = field(default_factory=dict)  # row -> the parameter fitted on it
    tables: dict[str, Table] = field(default_factory=dict)  # all that the exhibits draw
