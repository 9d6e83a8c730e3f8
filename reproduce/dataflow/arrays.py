"""Graphs and lists as the arrays that compiled loops take."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np


def ints(values: Iterable[Any]) -> Any:
    """One dimension."""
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
    edges = ints(chain.from_iterable(graph.in_edges(data="latency"))).reshape(-1, 3)
    before, after, latency = edges.T.copy()
    return after.searchsorted(np.arange(len(graph) + 1)).astype(np.int32), before, latency


def with_sink(graph: "nx.DiGraph[int]") -> tuple[Any, Any, Any]:
    """`incoming`, with a further node that waits for every result, so that the last latency counts."""
    starts, before, latency = incoming(graph)
    own = ints([cycles for _, cycles in graph.nodes(data="latency", default=1)])
    return ints([*starts, starts[-1] + len(graph)]), np.r_[before, ints(graph)], np.r_[latency, own]
