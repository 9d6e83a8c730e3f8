"""A search for circuits of Serpent's S-boxes with the gate counts and depths of the AES submission's.

    python -m reproduce.papers.wollinger.deep_search

prints the circuits in `variants.py`. Each is the first with those figures that a random walk from the
algebraic normal form meets. There is one seed, and no choice among results.
"""

from string import ascii_lowercase as WIRES

import numpy as np

from reproduce.ciphers.serpent import search as walk

DEPTHS = 7, 10, 11, 8, 7, 8, 8, 10, 8, 7, 8, 6, 7, 9, 8, 9  # in gates; the S-boxes, then their inverses
UPHILL = 10  # the chance, in percent, of accepting one more gate


def search(box: int) -> str:
    """The circuit of `walk.TABLES[box]`: its gates, and last its four outputs."""
    circuit, size = walk.normal_form(walk.TABLES[box])
    draft, trial = circuit.copy(), circuit.copy()
    state, scratch = np.array([0]), np.zeros((2, walk.ROWS), np.int64)
    gates = walk.GATE_LIMITS[box]
    while size - 8 != gates or circuit[:size, walk.DEPTH].max() != DEPTHS[box]:
        new = walk.prune(draft, walk.rewire(circuit, size, draft, scratch, state), trial, scratch)
        if new <= max(size, gates + 8) or (new == size + 1 and walk.draw(state, 100) < UPHILL):
            circuit, trial, size = trial, circuit, new
    texts = [WIRES[a] + "&|^~"[operator] + WIRES[b] for operator, a, b, _, _ in circuit[4 : size - 4]]
    return " ".join([*texts, "".join(WIRES[row] for row in circuit[size - 4 : size, walk.LEFT])])


if __name__ == "__main__":
    print(*map(search, range(len(walk.TABLES))), sep="\n")
