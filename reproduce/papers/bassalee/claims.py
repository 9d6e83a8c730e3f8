"""The findings that the paper states in words, as tests on our results."""

from itertools import pairwise

from ..results import Claim
from .loops import round_cycles
from .rows import algorithm_gain, baseline
from .runs import ALGORITHMS, CIPHERS, LEVELS, Cost
from .sequences import cycles


def _levels_ordered() -> Claim:
    cells = baseline()
    losses = [
        f"{name} {measure} {100 * (after / before - 1):+.1f}% at {LEVELS[higher]}"
        for algorithm, name in ALGORITHMS.items()
        for lower, higher in pairwise(LEVELS)
        for measure, before, after in zip(
            Cost._fields, cells[algorithm, lower], cells[algorithm, higher], strict=True
        )
        if after >= before
    ]
    return Claim(not losses, "; ".join([f"{16 - len(losses)} of 16 comparisons hold", *losses]))


def _aes_gains_most() -> Claim:
    gains = {
        name: baseline()[a, "optim"].cycles / baseline()[a, "exten"].cycles for a, name in ALGORITHMS.items()
    }
    shown = ", ".join(f"{name} {gain:.2f}" for name, gain in gains.items())
    return Claim(max(gains, key=gains.__getitem__) == "AES", f"Optim. over Exten. cycles: {shown}")


def _algorithm_level_energy() -> Claim:
    aes, des = (algorithm_gain(algorithm)[1] for algorithm in CIPHERS)
    return Claim(min(aes, des) > 3, f"textbook over table energy: AES {aes:.2f}, 3DES {des:.2f}")


def _extract_wins() -> Claim:
    extracting, masking = round_cycles("3des"), round_cycles("3des", "sequence 2")
    return Claim(
        extracting < masking, f"a round takes {extracting:.1f} cycles with EXTRACT and {masking:.1f} without"
    )


def _pointer_latency() -> Claim:
    (four, five), (four_filled, five_filled) = (
        [cycles(n, used=True, filled=f) for n in (4, 5)] for f in (False, True)
    )
    return Claim(
        five_filled < four_filled and five >= four,
        f"with the load, sequence 5 takes {five_filled} cycles against {four_filled} if the wait is filled "
        f"and {five} against {four} if not, as sequence 4 waits too; "
        f"without the load, {cycles(5, filled=True)} and {cycles(5)} against {cycles(4)}",
    )


def _mac_look_up_wins() -> Claim:
    rounds = {
        ALGORITHMS[a]: (round_cycles(a, "sequence 4"), round_cycles(a, "sequence 5"), round_cycles(a))
        for a in CIPHERS
    }
    shown = "; ".join(
        f"{name} {four:.1f}, {five:.1f}, {six:.1f}" for name, (four, five, six) in rounds.items()
    )
    holds = all(six < min(four, five) for four, five, six in rounds.values())
    return Claim(holds, f"cycles a round with sequences 4, 5 and 6: {shown}")


def claims() -> dict[str, Claim]:
    """Every claim, by its id."""
    return {
        "bassalee.levels-ordered": _levels_ordered(),
        "bassalee.aes-gains-most": _aes_gains_most(),
        "bassalee.algorithm-level-energy": _algorithm_level_energy(),
        "bassalee.extract-wins": _extract_wins(),
        "bassalee.pointer-latency": _pointer_latency(),
        "bassalee.mac-lookup-wins": _mac_look_up_wins(),
    }
