"""Our values for the paper's rows, from the costs of its twelve cases."""

from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from .runs import ALGORITHMS, LEVELS, Case, Cost, cost, run

# Fitted: the paper's energy units for one ALU instruction. It is the geometric mean, over all twelve
# cells of Table 2, of the published energy over ours; the notebook repeats the fit.
ENERGY_SCALE = 1330

Costs = Mapping[tuple[str, str], Cost]  # by algorithm and level
TEXTBOOK = {"aes": "textbook", "3des": "textbook", "ecdsa": "shift-and-add"}


@cache
def baseline() -> Costs:
    """Tables 1 and 2 under the conventions."""
    return {(algorithm, level): cost(Case(algorithm, level)) for algorithm in ALGORITHMS for level in LEVELS}


def table_rows(changed: Costs) -> dict[str, float]:
    """The rows that these cases reach: their own, and for AES the headline."""
    values: dict[str, float] = {}
    for (algorithm, level), (cycles, energy) in changed.items():
        values[f"bassalee.t1.{algorithm}.{level}"] = cycles
        values[f"bassalee.t2.{algorithm}.{level}"] = energy * ENERGY_SCALE
    if ("aes", "optim") in changed or ("aes", "exten") in changed:
        optim, exten = ({**baseline(), **changed}["aes", level] for level in ("optim", "exten"))
        values["bassalee.headline.speedup"] = optim.cycles / exten.cycles
        values["bassalee.headline.energy-saved"] = 100 * (1 - exten.energy / optim.energy)
    return values


def gain(plain: Case, improved: Case) -> tuple[float, float]:
    """How many times less time and energy the second case takes."""
    before, after = cost(plain), cost(improved)
    return before.cycles / after.cycles, before.energy / after.energy


def algorithm_gain(algorithm: str) -> tuple[float, float]:
    """The gain of section 4.3's form over the textbook one, at Optim."""
    return gain(Case(algorithm, "optim", TEXTBOOK[algorithm]), Case(algorithm, "optim"))


def multiply_share(case: Case) -> float:
    """The field multiplication's percentage of the cycles, its reduction included."""
    return 100 * run(case).by_routine["multiply"] / run(case).cycles


def rows() -> dict[str, float]:
    """Every row, by its id."""
    return table_rows(baseline()) | {
        "bassalee.ecdsa.multiply-share": multiply_share(Case("ecdsa", "optim")),
        "bassalee.algorithm-level.aes": algorithm_gain("aes")[0],
        "bassalee.algorithm-level.des": algorithm_gain("3des")[0],
    }


def level_ratios(values: Mapping[str, float]) -> dict[tuple[str, str], float]:
    """What each step gains, by algorithm and the level that it leads to, from Table 1's rows."""
    return {
        (algorithm, after): values[f"bassalee.t1.{algorithm}.{before}"]
        / values[f"bassalee.t1.{algorithm}.{after}"]
        for algorithm in ALGORITHMS
        for before, after in pairwise(LEVELS)
    }
