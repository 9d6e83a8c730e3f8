"""Serpent's circuits compute the S-boxes, are no larger than the designers', and come from the search."""

import pytest
import serpent_search as search

from reproduce.ciphers.serpent import CIRCUITS, s_box
from reproduce.tracing import word


@pytest.mark.parametrize("box", range(16))
def test_circuits_compute_the_sboxes_and_their_inverses(box):
    """Bit v of each word serves the index v."""
    outputs = [y.value for y in s_box(CIRCUITS["shallow"][box])(tuple(map(word, search.INPUTS)))]
    assert (
        tuple(sum((y >> v & 1) << q for q, y in enumerate(outputs)) for v in range(16)) == search.TABLES[box]
    )


@pytest.mark.parametrize("box", range(16))
def test_no_larger_or_deeper_than_the_submission(box):
    depths = [0] * 4
    for x, _, y in CIRCUITS["shallow"][box].split()[:-1]:
        depths.append(1 + max(depths[search.WIRES.index(wire)] for wire in (x, y)))
    assert len(depths) - 4 <= search.GATE_LIMITS[box]
    assert max(depths) <= search.DEPTHS[box]


def test_the_search_finds_the_stored_circuit():
    assert search.search(11) == CIRCUITS["shallow"][11]
