"""Edges and lists as the arrays that Numba's loops take."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from typing import Any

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
    """For each padded row of bit numbers, the mask that has those bits set."""
    return np.bitwise_or.reduce((rows >= 0).astype(np.int64) << np.maximum(rows, 0), axis=1)


def numbered(items: Iterable[Hashable]) -> Any:
    """A number for each item, the same for equal ones."""
    numbers: dict[Hashable, int] = {}
    return ints([numbers.setdefault(item, len(numbers)) for item in items])


def by_end(edges: Iterable[tuple[int, int, int]], nodes: int) -> tuple[Any, Any, Any]:
    """For edges (start, end, latency): each node's first incoming edge, and each edge's start and latency."""
    table = ints(chain.from_iterable(edges)).reshape(-1, 3)
    start, end, latency = table[table[:, 1].argsort(kind="stable")].T.copy()
    return end.searchsorted(np.arange(nodes + 1)).astype(np.int32), start, latency
