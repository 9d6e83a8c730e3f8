"""The models' cycle counts beside those of outside simulators and designs, the judges.

`measured/counts.csv` has each judge's count, with the listing and the call that it was taken on. The
model's count is computed here, from the same listing. `measured/judges.csv` says what a judge covers.
"""

import csv
from collections.abc import Callable
from functools import partial
from pathlib import Path

from reproduce.models import machine
from reproduce.tools import loading, timing

from ..results import Table

MEASURED = Path(__file__).with_name("measured")


def stored(name: str) -> list[dict[str, str]]:
    """The rows of the stored table `counts` or `judges`."""
    return list(csv.DictReader((MEASURED / f"{name}.csv").read_text().splitlines()))


def _check(line: dict[str, str]) -> Table:
    """A count is the cycles of a call, less those of a shorter call if one is given, divided by `per`."""
    (judge,) = (judge for judge in stored("judges") if judge["judge"] == line["judge"])
    row = {key: line[key] for key in ("machine", "program", "judge")} | {"covers": judge["covers"]}
    if not line["listing"]:
        return [row | dict.fromkeys(("model", "outside", "deviation_percent"))]
    changes = {key: loading.value(text) for key, text in loading.assignments("", line["set"].split()).items()}
    code = machine(line["machine"], **changes).assemble((MEASURED / line["listing"]).read_text())

    def cycles(arguments: str) -> int:
        causes = code.call(line["function"], *timing.arguments(arguments.split())).causes
        return sum(causes.get(cause, 0) for cause in (judge["causes"].split() or causes))

    extra = cycles(line["arguments"]) - (cycles(line["less"]) if line["less"] else 0)
    model, outside = extra / int(line["per"] or 1), float(line["outside"])
    return [row | {"model": model, "outside": outside, "deviation_percent": 100 * (model / outside - 1)}]


def jobs() -> list[Callable[[], Table]]:
    """One job for each stored count."""
    return [partial(_check, line) for line in stored("counts")]
