"""Serpent's circuits compute the S-boxes, are no larger than the designers', and come from the search."""

import inspect

import pytest
import serpent_search as search

from reproduce.ciphers.serpent import circuits

# (gates, depth) of the circuits in the AES submission.
FORWARD = [(18, 7), (18, 10), (16, 11), (18, 8), (19, 7), (17, 8), (19, 8), (19, 10)]
INVERSE = [(19, 8), (18, 7), (18, 8), (17, 6), (17, 7), (17, 9), (19, 8), (18, 9)]
SUBMISSION = {f"s{i}": size for i, size in enumerate(FORWARD)}
SUBMISSION |= {f"inverse_s{i}": size for i, size in enumerate(INVERSE)}


def substitute(name, index):
    bits = getattr(circuits, name)(*(index >> q & 1 for q in range(4)))
    return sum((bit & 1) << q for q, bit in enumerate(bits))


@pytest.mark.parametrize("box", range(8))
def test_circuits_compute_the_sbox_and_its_inverse(box):
    table = search.SBOXES[box]
    assert tuple(substitute(f"s{box}", index) for index in range(16)) == table
    assert [substitute(f"inverse_s{box}", value) for value in table] == list(range(16))


@pytest.mark.parametrize("name", SUBMISSION)
def test_no_larger_or_deeper_than_the_submission(name):
    gates = []

    class Wire(int):
        """A signal's depth, which notes each gate that it enters."""

        def gate(self, other=0):
            gates.append(depth := max(self, other) + 1)
            return Wire(depth)

        __and__ = __or__ = __xor__ = __invert__ = gate

    depth = max(getattr(circuits, name)(*[Wire(0)] * 4))
    assert len(gates) <= SUBMISSION[name][0]
    assert depth <= SUBMISSION[name][1]
    assert getattr(circuits, name).__doc__ == f"{len(gates)} gates, depth {depth}."


def test_the_search_finds_the_stored_circuit():
    assert search.search("inverse_s3") == inspect.getsource(circuits.inverse_s3)
