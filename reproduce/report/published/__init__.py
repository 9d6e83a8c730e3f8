"""What the papers print: their numbers, their claims and their slips. Nothing outside `report` reads this."""

import csv
from pathlib import Path
from typing import Any

from reproduce.report.evidence import Finding, Row


def _read(path: str) -> list[dict[str, Any]]:
    with (Path(__file__).parent / path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def values() -> dict[str, Row]:
    """Every published number by id, with nothing reproduced yet."""
    return {r["id"]: Row(published=float(r.pop("published")), **r) for r in _read("values.csv")}


def claims() -> dict[str, Finding]:
    """Every finding stated in words by id, with nothing judged yet."""
    return {r["id"]: Finding(decidable=r.pop("decidable") == "yes", **r) for r in _read("claims.csv")}


def errata(paper: str) -> list[dict[str, str]]:
    """Where a paper contradicts itself or a standard: the place, the problem and our reading."""
    return _read(f"errata/{paper}.csv")


def layouts(paper: str) -> dict[str, list[dict[str, str]]]:
    """A paper's tables as it lays them out, by key. The id of a row stands in the place of each number."""
    names = sorted(Path(__file__).with_name("tables").glob(f"{paper}-*.csv"))
    return {path.stem.removeprefix(f"{paper}-"): _read(f"tables/{path.name}") for path in names}


def notes(table: str) -> list[dict[str, str]]:
    """The columns of words in a paper's table, such as `burke-table1`, beside those that name its lines."""
    return _read(f"notes/{table}.csv")
