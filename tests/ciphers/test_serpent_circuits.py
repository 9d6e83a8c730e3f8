"""Serpent's circuits compute the S-boxes, are no larger than the designers', and come from the search."""

import ast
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
    (function,) = ast.parse(inspect.getsource(getattr(circuits, name))).body
    _, *gates, _ = function.body
    depths = {f"x{q}": 0 for q in range(4)}
    for gate in gates:
        match gate.value:
            case ast.BinOp(ast.Name(a), ast.BitAnd() | ast.BitOr() | ast.BitXor(), ast.Name(b)):
                depths[gate.targets[0].id] = 1 + max(depths[a], depths[b])
            case ast.UnaryOp(ast.Invert(), ast.Name(a)):
                depths[gate.targets[0].id] = 1 + depths[a]
            case _:
                pytest.fail(f"not one gate: {ast.unparse(gate)}")
    depth = max(depths.values())
    assert len(gates) <= SUBMISSION[name][0]
    assert depth <= SUBMISSION[name][1]
    assert ast.get_docstring(function) == f"{len(gates)} gates, depth {depth}."


def test_the_search_finds_the_stored_circuit():
    assert search.search("inverse_s3") == inspect.getsource(circuits.inverse_s3)
