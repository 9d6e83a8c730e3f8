"""The rules of evidence: deviations, verdicts and measured causes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

VERDICTS = ("match", "close", "deviates", "quoted")
MATCH, CLOSE = 5, 15  # percent; doubled for a value that the paper gives loosely
EXPLAINED = 0.5  # the share of a gap that an experiment must close


@dataclass(frozen=True)
class Row:
    """A published number beside ours.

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
    headline: bool
    note: str = ""
    reproduced: float | None = None
    fitted: str = ""
    cause: str = ""

    def gap(self, value: float) -> float:
        """How far a value lies above the published one; 0 if it keeps a published bound."""
        gap = value - self.published
        return {"<=": max(gap, 0.0), ">=": min(gap, 0.0)}.get(self.relation, gap)

    @property
    def deviation(self) -> float | None:
        """In percent. A percent change is compared as its ratio; a missed 0 is infinitely far."""
        if self.reproduced is None:
            return None
        gap = self.gap(self.reproduced)
        base = self.published + 100 if self.unit == "percent change" else self.published
        if not base:
            return math.copysign(math.inf, gap) if gap else 0.0
        return round(100 * gap / base, 9)  # so that binary fractions cannot tip a verdict

    @property
    def verdict(self) -> str:
        if self.deviation is None:
            return "quoted"
        miss = abs(self.deviation) / (2 if self.relation == "~" else 1)
        return "match" if miss <= MATCH else "close" if miss <= CLOSE else "deviates"

    @property
    def missed(self) -> bool:
        return self.verdict in ("close", "deviates")

    @property
    def unexplained(self) -> bool:
        return self.cause.startswith("unexplained")


@dataclass(frozen=True)
class Finding:
    """A claim made in words, the test it was put to, and the outcome."""

    id: str
    paper: str
    exhibit: str
    claim: str
    holds_if: str
    holds: bool
    evidence: str


def shares(row: Row, experiments: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """The share of a missed row's gap that each experiment closes: largest first, ties by name.

    1 lands on the published value, and a negative share ends further from it, on either side.
    """
    if row.reproduced is None or not row.missed:
        return {}
    before = abs(row.gap(row.reproduced))
    closed = {
        name: round(1 - abs(row.gap(after[row.id])) / before, 9)
        for name, after in experiments.items()
        if row.id in after
    }
    return dict(sorted(closed.items(), key=lambda item: (-item[1], item[0])))


def percent(share: float) -> str:
    """A share in whole percent, rounded down so that less than half never reads as 50%."""
    return f"{math.floor(round(100 * share, 6))}%"


def cause(row: Row, experiments: Mapping[str, Mapping[str, float]]) -> str:
    """The experiment that best accounts for a miss. Begins with `unexplained` if none closes half of it."""
    if not row.missed:
        return ""
    closed = shares(row, experiments)
    if not closed:
        return "unexplained: no experiment reaches this row"
    name, share = next(iter(closed.items()))
    if share <= 0:
        return f"unexplained: no experiment narrows the gap ({len(closed)} tried)"
    account = f"{name} closes {percent(share)} of the gap"
    return account if share >= EXPLAINED else f"unexplained: at best, {account}"
