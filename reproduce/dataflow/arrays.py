"""Graphs and lists as the arrays that Numba's loops take."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, chain
from typing import Any

import networkx as nx
import numpy as np


def ints(values: Iterable[Any]) -> Any:
    """The values as a one-dimensional array."""
    return np.fromiter(values, dtype=np.int32)


def padded(rows: Sequence[Sequence[int]], least: int = 1) -> Any:
    """Lists of different lengths as one array, filled up with -1."""
    lengths = ints(map(len, rows))
    array = np.full((len(rows), lengths.max(initial=least)), -1, dtype=np.int32)
    array[np.arange(array.shape[1]) < lengths[:, None]] = ints(chain.from_iterable(rows))
    return array


def as_bits(rows: Any) -> Any:
    """For each padded row, a number with those bits."""
    return np.bitwise_or.reduce((rows >= 0).astype(np.int64) << np.maximum(rows, 0), axis=1)


def numbered(items: Iterable[Hashable]) -> Any:
    """A number for each item, the same for equal ones."""
    numbers: dict[Hashable, int] = {}
    return ints([numbers.setdefault(item, len(numbers)) for item in items])


def incoming(graph: "nx.DiGraph[int]") -> tuple[Any, Any, Any]:
    """Each node's first incoming edge, and each edge's start and latency. The nodes are 0, 1, 2 and so on."""
    edges = [own for _, own in graph.reverse(copy=False).adjacency()]  # `in_edges` is slower
    latency = ints([edge["latency"] for own in edges for edge in own.values()])
    return ints(accumulate(map(len, edges), initial=0)), ints(chain.from_iterable(edges)), latency


def with_sink(graph: "nx.DiGraph[int]") -> tuple[Any, Any, Any]:
    """`incoming`, with a further node that waits for every result, so that the last latency counts."""
    starts, before, latency = incoming(graph)
    own = ints([cycles for _, cycles in graph.nodes(data="latency", default=1)])
    return np.r_[starts, starts[-1:] + len(graph)], np.r_[before, ints(graph)], np.r_[latency, own]
