"""Our values for the paper's rows, keyed by their ids without the paper's name."""

from statistics import geometric_mean

from ..results import Rows
from .runs import ALGORITHMS, FIRST, LEVELS, SECOND, Case, Reading, cost, runs

CASES = [Case(algorithm, level) for algorithm in ALGORITHMS for level in LEVELS]

# The one fitted number. The paper's unit of energy is arbitrary, so ours is scaled until the twelve
# energies have the geometric mean of Table 2's.
MEAN_ENERGY = 50_710_000


def energy_scale(reading: Reading) -> float:
    """The paper's units of energy in one ALU instruction, as fitted."""
    fitted_on = SECOND if reading.energy_refitted else FIRST
    return MEAN_ENERGY / geometric_mean(cost(case, fitted_on).energy for case in CASES)


def algorithm_gain(algorithm: str, reading: Reading) -> tuple[float, float]:
    """How many times less time and energy section 4.3's form takes than the textbook one, at Optim."""
    before, after = (cost(Case(algorithm, "optim", textbook), reading) for textbook in (True, False))
    return before.cycles / after.cycles, before.energy / after.energy


def rows(reading: Reading) -> Rows:
    """Our value for each of the paper's numbers, by its id."""
    values: Rows = {}
    for case in CASES:
        cycles, energy = cost(case, reading)
        values[f"t1.{case.algorithm}.{case.level}"] = cycles
        values[f"t2.{case.algorithm}.{case.level}"] = energy * energy_scale(reading)
    multiplying = sum(run.by_routine["multiply"] for run in runs(Case("ecdsa", "optim"), reading))
    return values | {
        "ecdsa.multiply-share": 100 * multiplying / values["t1.ecdsa.optim"],
        "algorithm-level.aes": algorithm_gain("aes", reading)[0],
        "algorithm-level.des": algorithm_gain("3des", reading)[0],
        "headline.speedup": values["t1.aes.optim"] / values["t1.aes.exten"],
        "headline.energy-saved": 100 * (1 - values["t2.aes.exten"] / values["t2.aes.optim"]),
    }
