"""Serpent's S-boxes as a search finds them that counts gates and ignores depth.

    python -m reproduce.papers.wollinger.deep_search

prints the circuits in `variants.py`. Each is the first that a walk from the normal form meets with
no more gates than the AES submission's. There is one seed, and no choice among results.
"""

from string import ascii_lowercase as WIRES

import numpy as np

from reproduce.ciphers.serpent import search as walk

UPHILL = 10  # the chance, in percent, of accepting one more gate


def search(box: int) -> str:
    """The circuit of `serpent_search.TABLES[box]`: its gates, and last its four outputs."""
    circuit, size = walk.normal_form(walk.TABLES[box])
    draft, trial = circuit.copy(), circuit.copy()
    state, scratch = np.array([0]), np.zeros((2, walk.ROWS), np.int64)
    while size - 8 > walk.GATE_LIMITS[box]:
        new = walk.prune(draft, walk.rewire(circuit, size, draft, scratch, state), trial, scratch)
        if new <= size or (new == size + 1 and walk.draw(state, 100) < UPHILL):
            circuit, trial, size = trial, circuit, new
    gates = [WIRES[a] + "&|^~"[operator] + WIRES[b] for operator, a, b, _, _ in circuit[4 : size - 4]]
    return " ".join([*gates, "".join(WIRES[row] for row in circuit[size - 4 : size, walk.LEFT])])


if __name__ == "__main__":
    print(*map(search, range(len(walk.TABLES))), sep="\n")
