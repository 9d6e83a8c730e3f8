"""The rules of evidence: deviations, verdicts and causes. `docs/method.md` states them in words."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

KINDS = "timing", "speed-up", "size", "count", "share", "energy", "bound", "derived", "quoted"
VERDICTS = "match", "close", "deviates", "quoted"
CLAIM_VERDICTS = "reproduced", "depends on the reading", "not reproduced", "undecidable"
MATCH, CLOSE = 5, 15  # percent; doubled for a value that the paper gives loosely
UNEXPLAINED = "unexplained"


@dataclass(frozen=True)
class Row:
    """A published number beside ours: `reproduced` under the first reading, `second` under the second.

    `relation` is = for a value, ~ for a loose one, <= or >= for a bound. `role` is predict (a model computes
    it), derive (arithmetic on predictions) or quote (measured on hardware that is not modelled).
    """

    id: str
    paper: str
    exhibit: str
    relation: str
    published: float
    unit: str
    role: str
    kind: str
    note: str = ""
    reproduced: float | None = None
    second: float | None = None
    fitted: str = ""
    cause: str = ""
    sources: str = ""  # for a derived row, the ids of those that it comes from, with spaces between

    def compared(self, value: float) -> float:
        """A value of this row as it is compared and shown: a percent change becomes its ratio."""
        return 1 + value / 100 if self.unit == "percent change" else value

    @property
    def deviation(self) -> float | None:
        """In percent. It is 0 for a bound that holds, and infinite for a missed 0."""
        if self.reproduced is None:
            return None
        base = self.compared(self.published)
        gap = self.compared(self.reproduced) - base
        gap = {"<=": max(gap, 0.0), ">=": min(gap, 0.0)}.get(self.relation, gap)
        if not base:
            return math.copysign(math.inf, gap) if gap else 0.0
        return round(100 * gap / base, 9)  # so that binary fractions cannot tip a verdict

    @property
    def miss(self) -> float:
        """The deviation without its sign."""
        return abs(self.deviation or 0)

    @property
    def verdict(self) -> str:
        if self.reproduced is None:
            return "quoted" if self.role == "quote" else ""
        miss = self.miss / (2 if self.relation == "~" else 1)
        return "match" if miss <= MATCH else "close" if miss <= CLOSE else "deviates"

    @property
    def under_second(self) -> "Row":
        """The row with the second reading's value in the place of the first's."""
        return replace(self, reproduced=self.second)

    @property
    def second_deviation(self) -> float | None:
        return self.under_second.deviation

    @property
    def second_verdict(self) -> str:
        return self.under_second.verdict

    @property
    def independent(self) -> bool:
        """Whether it counts in the headline: a timing that depends on no fit."""
        return self.kind == "timing" and not self.fitted

    @property
    def missed(self) -> bool:
        return self.verdict in ("close", "deviates")

    @property
    def worse(self) -> bool:
        """Whether the second reading ends further from the published value than the first."""
        return self.under_second.miss > self.miss

    @property
    def unexplained(self) -> bool:
        return self.cause.startswith(UNEXPLAINED)


@dataclass(frozen=True)
class Finding:
    """A claim made in words, the test that it was put to, and the outcome under each reading."""

    id: str
    paper: str
    exhibit: str
    claim: str
    holds_if: str
    decidable: bool
    holds: bool | None = None
    evidence: str = ""
    holds_second: bool | None = None
    evidence_second: str = ""

    @property
    def verdict(self) -> str:
        if not self.decidable:
            return "undecidable"
        if self.holds is None or self.holds_second is None:
            return ""  # read from a file that has one reading only
        return ("not reproduced", "depends on the reading", "reproduced")[self.holds + self.holds_second]


def cause(row: Row, choices: Iterable[str]) -> str:
    """For a miss, all the choices that move it, if together they make it a match or halve its gap."""
    if not row.missed:
        return ""
    after = row.under_second
    halved = math.isfinite(row.miss) and after.miss <= row.miss / 2
    return "; ".join(choices) if after.verdict == "match" or halved else UNEXPLAINED


def inherited_cause(row: Row, sources: Iterable[Row]) -> str:
    """A derived row's cause is that of its sources. It is unexplained if one is, or if they all match."""
    causes = dict.fromkeys(name for source in sources if source.cause for name in source.cause.split("; "))
    if not row.missed:
        return ""
    return "; ".join(causes) if causes and UNEXPLAINED not in causes else UNEXPLAINED
