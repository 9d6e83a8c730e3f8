"""How long the whole of Atasu's paper takes once Numba's cache is warm."""

from benchmarks import Line, paper_seconds


def measure() -> list[Line]:
    seconds = paper_seconds("atasu")
    return [("Atasu: every row, claim and exhibit, CPU seconds", seconds, "under 20", seconds < 20)]
