"""A seeded search for Boolean circuits that compute Serpent's S-boxes.

    python tests/serpent_search.py > reproduce/ciphers/serpent_circuits.toml

The search is a random walk among correct circuits, starting from the algebraic normal form. A step
rewires one gate in a way that no output notices, and Metropolis' rule steers toward small, shallow
circuits. The arithmetic is all integer and effort is counted in steps, so a seed fixes the result.

A circuit is an array of rows (operator, left, right, truth table, depth). Rows 0 to 3 are the inputs, x0
being the lowest bit of the S-box's index; then come the gates, each after its operands; the last four
rows are wires to the outputs. Bit v of a truth table is the row's value when the index is v.
"""

from collections.abc import Sequence
from functools import cache
from string import ascii_lowercase as WIRES

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[np.int64]

# The S-boxes, and the gate counts and depths of the designers' own circuits, are from the AES submission:
# Anderson, Biham and Knudsen, "Serpent: A Proposal for the Advanced Encryption Standard", 1998.
SBOXES = (
    (3, 8, 15, 1, 10, 6, 5, 11, 14, 13, 4, 2, 7, 0, 9, 12),
    (15, 12, 2, 7, 9, 0, 5, 10, 1, 11, 14, 8, 6, 13, 3, 4),
    (8, 6, 7, 9, 3, 12, 10, 15, 13, 1, 14, 4, 0, 11, 5, 2),
    (0, 15, 11, 8, 12, 9, 6, 3, 13, 1, 2, 4, 10, 7, 5, 14),
    (1, 15, 8, 3, 12, 0, 11, 6, 2, 5, 4, 10, 9, 14, 7, 13),
    (15, 5, 2, 11, 4, 10, 9, 12, 0, 3, 14, 8, 13, 6, 7, 1),
    (7, 2, 12, 5, 8, 4, 6, 11, 14, 9, 1, 15, 13, 3, 10, 0),
    (1, 13, 15, 0, 14, 8, 2, 11, 7, 4, 12, 10, 9, 3, 5, 6),
)
GATE_LIMITS = (18, 18, 16, 18, 19, 17, 19, 19, 19, 18, 18, 17, 17, 17, 19, 18)
DEPTHS = (7, 10, 11, 8, 7, 8, 8, 10, 8, 7, 8, 6, 7, 9, 8, 9)
TABLES = SBOXES + tuple(tuple(box.index(v) for v in range(16)) for box in SBOXES)

# For each circuit, the first of the seeds 0 to 15 whose result ranks best (see `_walk`).
SEEDS = (0, 0, 1, 2, 0, 7, 8, 14, 1, 12, 2, 15, 1, 8, 3, 3)
STEPS = 500_000
DEPTH_GOAL = 4  # each level of an output past this one costs as much as a gate
UPHILL = 60  # the chance, in percent, of accepting each unit of added cost
SPARES = 12  # random gates offered as operands at each step
ROWS = 96  # room for any normal form and the spares

AND, OR, XOR, NOT, WIRE = range(5)
OPERATOR, LEFT, RIGHT, TRUTH, DEPTH = range(5)
INPUTS = (0xAAAA, 0xCCCC, 0xF0F0, 0xFF00)
ONES = 0xFFFF


@njit(cache=True, inline="always")
def draw(state: Array, bound: int) -> int:
    """A number below `bound`, from the linear congruential generator of POSIX's drand48."""
    state[0] = (state[0] * 0x5DEECE66D + 11) & (2**48 - 1)
    return int((state[0] >> 16) * bound >> 32)


@njit(cache=True, inline="always")
def _apply(operator: int, a: int, b: int) -> int:
    return (a & b, a | b, a ^ b, a ^ ONES, a)[operator]


@njit(cache=True, inline="always")
def _put(circuit: Array, row: int, operator: int, left: int, right: int) -> None:
    circuit[row, OPERATOR], circuit[row, LEFT], circuit[row, RIGHT] = operator, left, right
    circuit[row, TRUTH] = _apply(operator, circuit[left, TRUTH], circuit[right, TRUTH])
    circuit[row, DEPTH] = max(circuit[left, DEPTH], circuit[right, DEPTH]) + (operator != WIRE)


@njit(cache=True, inline="always")
def _carry(source: Array, row: int, target: Array, size: int, moved: Array) -> int:
    """Append a row of `source` to `target`, whose new size is returned; `moved` maps old rows to new."""
    _put(target, size, source[row, OPERATOR], moved[source[row, LEFT]], moved[source[row, RIGHT]])
    moved[row] = size
    return size + 1


@njit(cache=True)
def rewire(circuit: Array, size: int, draft: Array, scratch: Array, state: Array) -> int:
    """Write to `draft` an equivalent circuit with one random gate replaced, and return its size."""
    gate = 4 + draw(state, size - 8)
    moved, flipped = scratch[0], scratch[1]

    # Keep the rows that do not depend on the gate. Flipping it shows the indices at which it matters.
    kept, care = 4, 0
    for row in range(size):
        operator, left, right = circuit[row, OPERATOR], circuit[row, LEFT], circuit[row, RIGHT]
        moved[row], flipped[row] = row, circuit[row, TRUTH]
        if row == gate:
            moved[row], flipped[row] = -1, flipped[row] ^ ONES
        elif row >= size - 4 or min(moved[left], moved[right]) < 0:
            moved[row], flipped[row] = -1, _apply(operator, flipped[left], flipped[right])
            if row >= size - 4:
                care |= flipped[row] ^ circuit[row, TRUTH]
        elif row >= 4:
            kept = _carry(circuit, row, draft, kept, moved)

    end = kept + SPARES
    for row in range(kept, end):
        operator, left = draw(state, 4), draw(state, row)
        _put(draft, row, operator, left, left if operator == NOT else draw(state, kept))

    # Take an existing row if one will do; otherwise any gate that will, each with the same chance.
    wanted, found = circuit[gate, TRUTH] & care, 0
    for left in range(end):
        a = draft[left, TRUTH] & care
        if a == wanted and left < kept:
            moved[gate] = left
            break
        for right in range(left + 1):
            b = draft[right, TRUTH] & care if right < left else care  # NOT is XOR with ones
            if (a & b == wanted) | (a | b == wanted) | (a ^ b == wanted):
                for operator in range(AND, NOT) if right < left else range(NOT, WIRE):
                    if _apply(operator, a, b) & care == wanted:
                        found += 1
                        if draw(state, found) == 0:
                            _put(draft, end, operator, left, right)
                            moved[gate] = end

    end += 1
    for row in range(gate + 1, size):
        if moved[row] < 0:
            end = _carry(circuit, row, draft, end, moved)
    return end


@njit(cache=True)
def prune(draft: Array, size: int, circuit: Array, scratch: Array) -> int:
    """Write to `circuit` the rows of `draft` that reach an output, and return its size."""
    moved, used = scratch[0], scratch[1]
    for row in range(size):
        moved[row], used[row] = row, row >= size - 4
    for row in range(size - 1, 3, -1):
        if used[row]:
            used[draft[row, LEFT]] = used[draft[row, RIGHT]] = True
    end = 4
    for row in range(4, size):
        if used[row]:
            end = _carry(draft, row, circuit, end, moved)
    return end


@njit(cache=True)
def _walk(circuit: Array, size: int, limit: int, seed: int, steps: int) -> Array:
    """The first circuit met that is least in (gates over `limit`, depth, gates, sum of output depths)."""
    state, scratch = np.array([seed]), np.zeros((2, ROWS), np.int64)
    draft, trial, best = circuit.copy(), circuit.copy(), circuit[:size].copy()
    cost, best_rank = ROWS * ROWS, (ROWS, 0, 0, 0)
    for _ in range(steps):
        trial_size = prune(draft, rewire(circuit, size, draft, scratch, state), trial, scratch)
        gates = trial_size - 8
        trial_cost, depth, total = gates, 0, 0
        for row in range(trial_size - 4, trial_size):
            trial_cost += max(trial[row, DEPTH] - DEPTH_GOAL, 0)
            depth, total = max(depth, trial[row, DEPTH]), total + trial[row, DEPTH]
        rank = (max(gates - limit, 0), depth, gates, total)
        if rank < best_rank:
            best, best_rank = trial[:trial_size].copy(), rank
        rise = trial_cost - cost
        while rise > 0 and draw(state, 100) < UPHILL:
            rise -= 1
        if rise <= 0 and trial_size + SPARES < ROWS:
            circuit, trial, size, cost = trial, circuit, trial_size, trial_cost
    return best


def normal_form(table: Sequence[int]) -> tuple[Array, int]:
    """Each output as an XOR of products of inputs: a circuit with room to grow, and its size."""
    gates: list[tuple[int, int, int]] = []

    def add(operator: int, left: int, right: int) -> int:
        gates.append((operator, left, right))
        return 3 + len(gates)

    product = {1 << i: i for i in range(4)}
    for m in range(1, 16):
        if m not in product:
            product[m] = add(AND, product[m & -m], product[m & m - 1])
    outputs = []
    for bit in range(4):
        row, *terms = (
            product[m] for m in product if sum(table[v] >> bit for v in range(16) if v & m == v) & 1
        )
        for term in terms:
            row = add(XOR, row, term)
        outputs.append(add(NOT, row, row) if table[0] >> bit & 1 else row)
    gates += [(WIRE, row, row) for row in outputs]

    circuit = np.zeros((ROWS, 5), np.int64)
    circuit[:4, TRUTH] = INPUTS
    for row, gate in enumerate(gates, 4):
        _put(circuit, row, *gate)
    return circuit, 4 + len(gates)


def _order(circuit: Array) -> tuple[int, ...]:
    """The gates in an order with the fewest values live at once, the least total lifetime among those."""
    operands = [{left, right} for _, left, right, _, _ in circuit.tolist()]
    gates, outputs = range(4, len(circuit) - 4), set(circuit[-4:, LEFT].tolist())

    @cache
    def finish(todo: frozenset[int], registers: int) -> tuple[float, tuple[int, ...]]:
        live = len(outputs.union(*(operands[gate] for gate in todo)) - todo)
        if not todo:
            return 0, ()
        if live > registers:
            return np.inf, ()
        choices = ((gate, *finish(todo - {gate}, registers)) for gate in todo if not operands[gate] & todo)
        return min((live + lifetime, (gate, *rest)) for gate, lifetime, rest in choices)

    orders = (finish(frozenset(gates), registers) for registers in range(4, len(circuit)))
    return next(order for lifetime, order in orders if lifetime < np.inf)


def _text(circuit: Array, order: Sequence[int]) -> str:
    """The circuit in the notation of `serpent.s_box`, with its gates in this order."""
    wires = dict(zip((*range(4), *order), WIRES))
    gates = [wires[a] + "&|^~"[operator] + wires[b] for operator, a, b, _, _ in circuit[list(order)]]
    return " ".join([*gates, "".join(wires[row] for row in circuit[-4:, LEFT])])


def search(box: int) -> str:
    """The best circuit that one walk meets for TABLES[box]."""
    circuit = _walk(*normal_form(TABLES[box]), GATE_LIMITS[box], SEEDS[box], STEPS)
    order, outputs = _order(circuit), circuit[-4:, LEFT].tolist()
    # A gate's operands go in the alphabetical order of these names: temporaries, inputs, outputs.
    names = {i: f"x{i}" for i in range(4)} | {row: f"y{i}" for i, row in enumerate(outputs)}
    names |= {row: f"t{i}" for i, row in enumerate(row for row in order if row not in outputs)}
    for row in order:
        circuit[row, LEFT:TRUTH] = sorted(circuit[row, LEFT:TRUTH], key=names.get)
    return _text(circuit, order)


def like_the_submission(box: int) -> str:
    """The first circuit met that has the submission's gate count and depth.

    There is one seed, and no choice among results. The walk accepts one more gate a tenth of the time.
    """
    circuit, size = normal_form(TABLES[box])
    draft, trial = circuit.copy(), circuit.copy()
    state, scratch = np.array([0]), np.zeros((2, ROWS), np.int64)
    while size - 8 != GATE_LIMITS[box] or circuit[:size, DEPTH].max() != DEPTHS[box]:
        new = prune(draft, rewire(circuit, size, draft, scratch, state), trial, scratch)
        if new <= max(size, GATE_LIMITS[box] + 8) or (new == size + 1 and draw(state, 100) < 10):
            circuit, trial, size = trial, circuit, new
    return _text(circuit[:size], range(4, size - 4))


HEADER = """\
# Circuits for Serpent's eight S-boxes and then their inverses, in the notation of `serpent.s_box`.
# `shallow` are the best that were found. `deep` have the AES submission's gate counts and depths.
# Printed by `python tests/serpent_search.py`: change the search, not this file."""

if __name__ == "__main__":
    print(HEADER)
    for name, find in ("shallow", search), ("deep", like_the_submission):
        print(f"\n{name} = [", *(f'    "{find(box)}",' for box in range(len(TABLES))), "]", sep="\n")
