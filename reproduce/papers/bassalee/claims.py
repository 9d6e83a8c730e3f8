"""The findings that the paper states in words, as tests on our results."""

from itertools import pairwise

from ..results import Claim
from .loops import round_cycles
from .rows import algorithm_gain
from .runs import ALGORITHMS, CIPHERS, LEVELS, Case, Reading, cost
from .sequences import cycles


def _levels_ordered(reading: Reading) -> Claim:
    """Judged on time alone, since our energy weights are assumed."""
    slower, dearer = [], []
    for algorithm, name in ALGORITHMS.items():
        for lower, higher in pairwise(LEVELS):
            before, after = cost(Case(algorithm, lower), reading), cost(Case(algorithm, higher), reading)
            slower += [f"{name} at {LEVELS[higher]}"] * (after.cycles >= before.cycles)
            dearer += [f"{name} at {LEVELS[higher]}"] * (after.energy >= before.energy)
    time, energy = (f"{8 - len(x)} of 8" + f" (not {', '.join(x)})" * bool(x) for x in (slower, dearer))
    return Claim(not slower, f"steps that save time: {time}; that save energy, which is not judged: {energy}")


def _aes_gains_most(reading: Reading) -> Claim:
    optim, exten = ({a: cost(Case(a, on), reading).cycles for a in ALGORITHMS} for on in ("optim", "exten"))
    gains = {name: optim[a] / exten[a] for a, name in ALGORITHMS.items()}
    shown = ", ".join(f"{name} {gain:.2f}" for name, gain in gains.items())
    return Claim(max(gains, key=gains.__getitem__) == "AES", f"Optim. over Exten. cycles: {shown}")


def _extract_wins(reading: Reading) -> Claim:
    extracting, masking = (round_cycles(Case("3des", "exten", sequence=n), reading) for n in (None, 2))
    shown = f"a round takes {extracting:.1f} cycles with EXTRACT and {masking:.1f} without"
    return Claim(extracting < masking, shown)


def _pointer_latency() -> Claim:
    four, five, filled = cycles(4), cycles(5), cycles(5, filled=True)
    return Claim(
        filled < four <= five,
        f"as printed, sequence 4 takes {four} cycles, and sequence 5 takes {five}, or {filled} with its wait "
        f"filled; up to the load they take {cycles(4, used=True)} and {cycles(5, used=True)} unfilled, "
        "as sequence 4 then waits too",
    )


def _mac_look_up_wins(reading: Reading) -> Claim:
    holds, shown = True, []
    for algorithm in CIPHERS:
        cases = [Case(algorithm, "exten", sequence=n) for n in (4, 5, None)]
        four, five, six = (round_cycles(case, reading) for case in cases)
        whole = ", ".join(str(cost(case, reading).cycles) for case in cases)
        holds &= six < min(four, five)
        shown.append(f"{ALGORITHMS[algorithm]} {four:.1f}, {five:.1f}, {six:.1f} a round and {whole} in all")
    return Claim(holds, f"cycles with sequences 4, 5 and 6: {'; '.join(shown)}")


def claims(reading: Reading) -> dict[str, Claim]:
    """Every claim, by its id without the paper's name."""
    aes, des = (algorithm_gain(algorithm, reading)[1] for algorithm in CIPHERS)
    return {
        "levels-ordered": _levels_ordered(reading),
        "aes-gains-most": _aes_gains_most(reading),
        "algorithm-level-energy": Claim(None, f"textbook over table energy: AES {aes:.2f}, 3DES {des:.2f}"),
        "extract-wins": _extract_wins(reading),
        "pointer-latency": _pointer_latency(),
        "mac-lookup-wins": _mac_look_up_wins(reading),
    }
