"""The instruction sequences that sections 5 and 6 count, read from a compiled block that has one of each."""

from functools import cache
from typing import Any

import networkx as nx

from reproduce import dataflow
from reproduce.ciphers import BlockCipher
from reproduce.ciphers.des import fips
from reproduce.ciphers.des.sp_tables import initial_permutation
from reproduce.ciphers.des.xbox import IP_L, IP_R
from reproduce.ciphers.kinds import Block
from reproduce.ciphers.rijndael.four_tables import T0
from reproduce.models import machine
from reproduce.tracing import Memory, Word, byte, permute, rotl
from reproduce.tracing import table as constant_table

from ..results import Rows, Table
from .sessions import Reading

P = constant_table([32 - bit for bit in reversed(fips.P)], bits=8)


def constant_rotate(x: Word) -> Word:
    return rotl(x, 5)


def variable_rotate(x: Word, n: Word) -> Word:
    return rotl(x, n)


def any_constant_rotate(x: Word) -> Word:
    return rotl(x, 5)


def any_variable_rotate(x: Word, n: Word) -> Word:
    return rotl(x, n)


def look_up(x: Word) -> Word:
    return T0[byte(x, 1)]


def permutation(x: Word) -> Word:
    return permute(x, x, P)


def whole_permutation(L: Word, R: Word) -> tuple[Word, Word]:
    return permute(R, L, IP_L), permute(R, L, IP_R)


def _one_of_each(K: Memory, block: Block) -> Block:
    a, b, c, d = block
    left, right = initial_permutation(K[0], K[1])
    high, low = whole_permutation(K[2], K[3])
    # A shift makes the count below 32. A mask would be folded into the rotation, and counted with it.
    rotated = constant_rotate(a & 0xFF00FFFF) + variable_rotate(b & 0xFF00FFFF, K[2] >> 27)
    any_rotated = any_constant_rotate(c) + any_variable_rotate(d, K[3])
    return rotated, any_rotated, look_up(a) + permutation(b), left + right + high + low


# An idiom: the functions that it is written in, and the style that it is compiled in.
IDIOMS = {
    "constant rotate": (("constant_rotate",), "original"),
    "constant rotate of any word": (("any_constant_rotate",), "original"),
    "variable rotate": (("variable_rotate",), "original"),
    "variable rotate of any word by any count": (("any_variable_rotate",), "original"),
    "look-up": (("look_up",), "original"),
    "look-up with SBOX": (("look_up",), "optimised"),
    "initial permutation": (("initial_permutation", "_swap"), "original"),
    "permutation with XBOX": (("permutation",), "optimised"),
    "initial permutation with XBOX": (("whole_permutation",), "optimised"),
}
_ROWS = {f"rotate.{kind}": f"{kind} rotate" for kind in ("constant", "variable")}
_ROWS["sbox.baseline"] = "look-up"


@cache
def _graph(style: str) -> "nx.DiGraph[int]":
    block = BlockCipher("idioms", _one_of_each, _one_of_each)
    return machine("4w").compile(block.trace(), style=style).graph()


def _measure(idiom: str) -> dict[str, Any]:
    functions, style = IDIOMS[idiom]
    whole = _graph(style)
    origins = nx.get_node_attributes(whole, "origin")
    nodes = [n for n, op in origins.items() if op and op.source and op.source.function in functions]
    graph: nx.DiGraph[int] = nx.DiGraph(**whole.graph)
    graph.add_nodes_from((j, whole.nodes[n]) for j, n in enumerate(nodes))
    edges = whole.subgraph(nodes).edges(data=True)
    graph.add_edges_from((nodes.index(u), nodes.index(v), edge) for u, v, edge in edges)
    return {
        "idiom": idiom,
        "instructions": len(graph),
        "cycles": dataflow.critical_path(graph),
        "cycles on 4W's units, at least": dataflow.lower_bound(graph).cycles,
        "sequence": " ".join(whole.nodes[n]["op"].split(".")[0] for n in nodes) if len(nodes) < 10 else "",
    }


def table() -> Table:
    """Each idiom's instructions and critical path."""
    return [_measure(idiom) for idiom in IDIOMS]


def rows(reading: Reading) -> Rows:
    """The published counts."""
    xbox = "initial permutation with XBOX" if reading.one_permutation else "permutation with XBOX"
    measured = {key: _measure(idiom) for key, idiom in (_ROWS | {"permutation.xbox": xbox}).items()}
    values = {f"{k}.{what}": own[what] for k, own in measured.items() for what in ("instructions", "cycles")}
    return values | {"permutation.baseline.instructions": _measure("initial permutation")["instructions"]}
