"""The study of Burke's instructions on the five later algorithms."""

import pandas as pd

import reproduce
from reproduce.papers.studies.later import measure
from reproduce.report.exhibits import later
from reproduce.tools import style


def test_speck_gains_from_rotates_and_its_speed_ups_are_ratios_of_runs():
    speck = reproduce.cipher("speck")
    (line,) = measure(speck)
    trace = speck.trace(mode="cbc")
    plain, optimised = (
        reproduce.machine("4w").compile(trace, style=name).run(**trace.sample(4096)).cycles
        for name in ("original", "optimised")
    )
    assert line["optimised on 4w"] == optimised / 4096
    assert line["speed-up over original"] == plain / optimised > 1
    assert "ro" in line["extensions used"] and "sbox" not in line["extensions used"]


def test_overview_shows_every_cell():
    cells = [("b", "df", 1234), ("b", "4w-base", 77), ("a", "df", 88), ("a", "4w-base", 99)]
    picture = style.svg(later.overview(pd.DataFrame(cells, columns=["cipher", "machine", "cycles"])))
    assert all(f">{cycles:,}<" in picture for _, _, cycles in cells)
