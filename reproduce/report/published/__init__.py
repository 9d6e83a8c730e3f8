"""What the papers print: their numbers, their claims and their slips. Nothing outside `report` reads this."""

import csv
import io
from importlib.resources import files
from typing import Any

from reproduce.report.evidence import Row


def _read(path: str) -> list[dict[str, str]]:
    text = files(__name__).joinpath(path).read_text(encoding="utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def values() -> dict[str, Row]:
    """Every published number by id, with nothing reproduced yet."""
    typed: list[dict[str, Any]] = [
        line | {"published": float(line["published"]), "headline": line["headline"] == "yes"}
        for line in _read("values.csv")
    ]
    return {line["id"]: Row(**line) for line in typed}


def claims() -> dict[str, dict[str, str]]:
    """Every finding stated in words, by id: its paper, exhibit, claim and holds_if."""
    return {r["id"]: r for r in _read("claims.csv")}


def errata(paper: str) -> list[dict[str, str]]:
    """Where a paper contradicts itself or a standard: the place, the problem and our reading."""
    return _read(f"errata/{paper}.csv")
