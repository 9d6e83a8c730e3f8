"""A set-associative cache or TLB, as one array: a short header, then each set's tags, newest first.

Nothing is ever invalidated, so round-robin replacement is first in, first out, and differs from LRU
only in that a hit leaves the order alone. A compiled caller in another file needs `fast_with(cache)`.
"""

import numpy as np
from numpy.typing import NDArray

from reproduce.jit import fast_with

Cache = NDArray[np.int64]
POLICIES = "lru", "round-robin"
SHIFT, SET_MASK, WAYS, LRU, LAST, TAGS = range(6)


def fits(size: int, ways: int, line_bytes: int) -> bool:
    """Whether the line's size and the number of sets are both powers of two."""
    sets, rest = divmod(size, ways * line_bytes)
    return not rest and sets.bit_count() == line_bytes.bit_count() == 1


def empty(size: int, ways: int, line_bytes: int, policy: str = "lru") -> Cache:
    """A cold cache of `size` bytes. For a TLB, a line is a page."""
    if not fits(size, ways, line_bytes) or policy not in POLICIES:
        raise ValueError(f"no {policy} cache has {size} bytes in {ways} ways of {line_bytes}-byte lines")
    cache = np.full(TAGS + size // line_bytes, -1, dtype=np.int64)
    cache[:LAST] = line_bytes.bit_length() - 1, size // line_bytes // ways - 1, ways, policy == "lru"
    return cache


@fast_with(_nrt=False)
def hits(cache: Cache, address: int, allocate: bool) -> bool:
    """Make an access. A miss brings the line in if `allocate`, and otherwise changes nothing."""
    tag = address >> cache[SHIFT]
    if tag == cache[LAST]:
        return True
    first = way = TAGS + (tag & cache[SET_MASK]) * cache[WAYS]
    oldest = first + cache[WAYS] - 1
    while way < oldest and cache[way] != tag:
        way += 1
    hit: bool = cache[way] == tag
    if hit or allocate:
        cache[LAST] = tag
        if cache[LRU] or not hit:
            while way > first:
                cache[np.uint64(way)], way = cache[np.uint64(way - 1)], way - 1
            cache[first] = tag
    return hit
