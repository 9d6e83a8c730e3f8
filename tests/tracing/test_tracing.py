"""Numba's code, the function run as Python and its folded routine must all compute the same."""

from dataclasses import replace

import networkx as nx
import programs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import Interpreted, from_source, random_cipher

from reproduce.tracing.routine import Copier, Loop, operations

pytestmark = pytest.mark.filterwarnings("ignore:.*a word wraps here")
WAYS = st.sampled_from([("ecb", 1), ("cbc", 1), ("ctr", 1), ("ecb", 2), ("ctr", 3)])


def partly_unrolled(trace, factor):
    routine = trace.routines["blocks"]
    return replace(
        trace, routines={"blocks": replace(routine, body=Copier(lambda _: factor).copy(routine.body))}
    )


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 1 << 32), st.integers(0, 3), WAYS)
def test_folded_routine_computes_what_its_source_does(seed, depth, way):
    with pytest.MonkeyPatch.context() as patch:
        programs.interpret_ciphers(patch)
        made = random_cipher(seed, depth=depth)
        trace = made.trace(mode=way[0], interleave=way[1])
        inputs = trace.sample(4 * 16)
        expected = trace.native(**inputs)
    for program in (
        Interpreted(trace),
        Interpreted(trace, unroll=True),
        Interpreted(partly_unrolled(trace, 2)),
    ):
        assert program.run(**inputs).output == expected, made.source


def outline(trace):
    return [(op.name, op.source, op.offset, op.width) for op in operations(trace.routines["blocks"].body)]


@pytest.mark.parametrize("seed", range(2))
def test_numba_agrees_with_python(seed):
    text = programs.source(seed, statements=16)
    compiled, python = (from_source(text, built_in=flag).trace() for flag in (True, False))
    inputs = python.sample(8 * 16)
    assert compiled.native(**inputs) == python.native(**inputs) == Interpreted(compiled).run(**inputs).output
    assert outline(compiled) == outline(python)


def test_random_programs_use_every_basic_operation_and_nest_loops(monkeypatch):
    programs.interpret_ciphers(monkeypatch)
    bodies = [random_cipher(seed, statements=16).trace().routines["blocks"].body for seed in range(4)]
    basic = "add sub mul and or xor not shl shr rotl rotr less equal select byte bswap mulmod"
    assert {op.name for body in bodies for op in operations(body)} == {
        *basic.split(),
        "permute",
        "load",
        "store",
    }
    loops = [item for body in bodies for item in body if isinstance(item, Loop)]
    assert any(isinstance(item, Loop) for outer in loops for item in outer.body)


def test_graph_orders_accesses_through_the_last_store(monkeypatch):
    programs.interpret_ciphers(monkeypatch)
    lines = [
        "W = scratch(2)",
        "W[0] = 1",  # line 3
        "W[1] = 2",
        "W[0] = 3",
        "a = W[0]",
        "b = W[block[0] & 1]",
        "W[0] = 4",
        "W[block[1] & 1] = 5",
        "return a, b, W[1], 0",
    ]
    graph = from_source("def encrypt(K, block):\n" + "".join(f"    {x}\n" for x in lines)).trace().graph()
    line = {
        n: node["source"].line
        for n, node in graph.nodes.items()
        if node["op"] in ("load", "store") and node["source"].function == "encrypt"
    }
    order = nx.relabel_nodes(graph.subgraph(line), line)
    needed = {(3, 5), (5, 6), (4, 7), (5, 7), (6, 8), (7, 8), (8, 9), (9, 10)}
    assert set(nx.transitive_reduction(order).edges) == needed
    assert list(order.successors(3)) == [5]
