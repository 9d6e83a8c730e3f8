"""Caches and TLBs, and a hierarchy of two non-blocking levels with next-line prefetch and a bus to memory.

A cache is one array: a short header, then each set's tags, newest first. Nothing is ever invalidated, so
round-robin replacement is first in, first out, and differs from LRU only in that a hit leaves the order
alone. Accesses update the tags in program order, whatever their order in time. Writing back costs nothing.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.jit import fast_with, inlined

Cache = NDArray[np.int64]
POLICIES = "lru", "round-robin"
SHIFT, SET_MASK, WAYS, LRU, LAST, TAGS = range(6)
RECENT = 4096  # how many fills and turns on the bus are remembered
LINE, ARRIVES, UNUSED = range(3)  # of a fill; a prefetched line is unused until an access asks for it
L2_LATENCY, MEMORY_LATENCY, BUS_CYCLES, TLB_LATENCY, PREFETCH, TURNS = range(6)
U: Any = np.uint64  # an unsigned index needs no test for counting from the end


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
                cache[U(way)], way = cache[U(way - 1)], way - 1
            cache[first] = tag
    return hit


def first_level(p: Mapping[str, Any]) -> tuple[Any, Any, Any]:
    """A cold TLB, first-level cache and list of recent fills, for instructions or for data."""
    tlb = empty(p["tlb_entries"] * p["page_bytes"], p["tlb_ways"], p["page_bytes"])
    return tlb, empty(p["l1_bytes"], p["l1_ways"], p["line_bytes"]), np.full((RECENT, 3), -1)


def second_level(p: Mapping[str, Any]) -> tuple[Any, Any]:
    """The cold second-level cache, and the bus: its parameters, and then the turns that are taken."""
    latencies = p["l2_latency"], p["memory_latency"], p["bus_cycles"], p["tlb_latency"], p["prefetch"]
    return empty(p["l2_bytes"], p["l2_ways"], p["line_bytes"]), np.append(latencies, np.full(RECENT, -1))


@fast_with(_nrt=False)
def _fill(fills: Any, l2: Any, bus: Any, line: int, now: int, prefetched: bool) -> int:
    """Ask for a line that the first level lacks. The bus serves one request in each of its turns."""
    arrives = now + bus[L2_LATENCY]
    if not hits(l2, line << l2[SHIFT], True):
        turn = now // bus[BUS_CYCLES]
        while bus[TURNS + turn % RECENT] == turn:
            turn += 1
        bus[TURNS + turn % RECENT] = turn
        arrives = max(now, turn * bus[BUS_CYCLES]) + bus[MEMORY_LATENCY]
    row = line % RECENT
    fills[row, LINE], fills[row, ARRIVES], fills[row, UNUSED] = line, arrives, prefetched
    return int(arrives)


@inlined
def at_hand(tlb: Any, l1: Any, fills: Any, address: int, now: int) -> bool:
    """Whether `arrival` would give `now` and change nothing, because page and line are their sets' newest.

    Most accesses are such, and so need no call.
    """
    page, line = address >> tlb[SHIFT], address >> l1[SHIFT]
    mapped = tlb[U(TAGS + (page & tlb[SET_MASK]) * tlb[WAYS])] == page
    held = l1[U(TAGS + (line & l1[SET_MASK]) * l1[WAYS])] == line
    row = U(line & (RECENT - 1))
    return bool(mapped & held & (fills[row, ARRIVES] <= now) & (fills[row, UNUSED] <= 0))


@fast_with(_nrt=False)
def arrival(tlb: Any, l1: Any, fills: Any, l2: Any, bus: Any, address: int, now: int, data: bool) -> int:
    """When the first level has the line for an access made now: `now`, unless something misses.

    A miss for data, or the first use of a prefetched line, fetches the next line too.
    """
    if not hits(tlb, address, True):
        now += bus[TLB_LATENCY]
    line = address >> l1[SHIFT]
    row, arrives, first_use = line & (RECENT - 1), now, False
    if not hits(l1, address, True):
        arrives, first_use = _fill(fills, l2, bus, line, now, False), True
    elif fills[row, LINE] == line:
        # An older access may have asked for the line later than this one would have.
        arrives = max(now, min(fills[row, ARRIVES], now + bus[MEMORY_LATENCY]))
        first_use, fills[row, UNUSED] = fills[row, UNUSED] != 0, 0
    if first_use and data and bus[PREFETCH] and not hits(l1, line + 1 << l1[SHIFT], True):
        _fill(fills, l2, bus, line + 1, now, True)
    return arrives
