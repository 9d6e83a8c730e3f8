"""The word language's arrays: a function's arguments, constant tables, and scratch arrays."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import index as to_int
from typing import Any

import numpy as np

from .operations import permuted
from .tape import TABLES, Array
from .words import MAX_ELEMENTS, RECORDING, Word, caller, cast, fail, operand, place, record


class Memory:
    """An array of entries of 8 to 64 bits. It takes a word or an integer as index; `a[m:n]` is a view."""

    __slots__ = ("data", "key", "offset", "unset", "width")

    def __init__(self, data: memoryview, width: int, key: int, offset: int = 0) -> None:
        self.data, self.width, self.key, self.offset = data, width, key, offset
        self.unset: set[int] = set()  # bytes of a scratch array that hold nothing yet; its views share this

    def __len__(self) -> int:
        return len(self.data) // self.width

    def __iter__(self) -> Iterator[Word]:
        return (self[j] for j in range(len(self)))

    def copy(self) -> list[Word]:
        return list(self)

    def __add__(self, other: Iterable[Any]) -> list[Any]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Any]) -> list[Any]:
        return [*other, *self]

    def __repr__(self) -> str:
        RECORDING.get().shows = True
        entries = np.frombuffer(self.data[: len(self) * self.width], f"<u{self.width}")
        return f"[{', '.join(f'0x{entry:0{2 * self.width}x}' for entry in entries)}]"

    def __reduce__(self) -> tuple[Any, ...]:
        """A table travels with a cipher that is sent to another process."""
        if self.key not in TABLES:
            fail("an array cannot be copied; list(array) gives its words.")
        return _unpickled, (TABLES[self.key], self.key, self.offset, len(self.data), self.width)

    @property
    def bits(self) -> int:
        """The width of the words that it gives."""
        return max(32, 8 * self.width)

    def view(self, start: int, stop: int, width: int) -> "Memory":
        """Its bytes start:stop, as entries of `width` bytes."""
        view = Memory(self.data[start:stop], width, self.key, self.offset + start)
        view.unset = self.unset
        return view

    def record(self, name: str, value: int, *operands: Word) -> Word:
        """Record an operation on this array."""
        if RECORDING.get().scratches.get(self.key, self.unset) is not self.unset:
            fail("a later call of the same scratch() has taken this array's place; use a list.")
        result = record(name, value, self.bits, *operands, at=(self.key, self.offset, self.width, len(self)))
        result.fixed &= self.data.readonly
        return result

    def _bytes(self, start: int, size: int) -> range:
        return range(self.offset + start, self.offset + start + size)

    def _index(self, index: Any) -> Word:
        size, plain = len(self), not isinstance(index, Word)
        number = operand(index) if plain else index.value - (index.value >> index.bits - 1 << index.bits)
        if not (-size if plain else 0) <= number < size:
            fail(f"index {number} is outside this array of {size} entries.")
        return cast(number % size if plain else index, 32)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            part = range(len(self))[index]
            # a[:] is how Python copies a list. But scratch is no list, and a blank array has no contents.
            copies = index.start is index.stop is None and self.key > 0
            if part.step != 1 or (copies and self.key not in RECORDING.get().blank):
                return [self[j] for j in part]
            return self.view(part.start * self.width, part.stop * self.width, self.width)
        if isinstance(index, Word) and type(index) is not Word:
            return index.look_up(self, index)  # type: ignore[attr-defined]  # the compiler's symbolic words
        start = (index := self._index(index)).value * self.width
        if self.unset and index.fixed and not self.unset.isdisjoint(self._bytes(start, self.width)):
            fail("this reads an entry of a scratch array before anything is stored there.")
        if self.unset and not index.fixed and not self.unset.isdisjoint(self._bytes(0, len(self.data))):
            fail("this index depends on data, so fill the whole scratch array first, or index a full slice.")
        result = self.record("load", int.from_bytes(self.data[start : start + self.width], "little"), index)
        result.bounds = 0, (1 << 8 * self.width) - 1
        return result

    def __setitem__(self, index: Any, value: Any) -> None:
        if self.data.readonly:
            fail("a table is constant; store into the key schedule or a scratch() array.")
        if isinstance(index, slice):
            part, values = range(len(self))[index], list(value)
            if len(part) != len(values):
                fail(f"this slice has {len(part)} entries, so it cannot take {len(values)}.")
            for j, entry in zip(part, values):
                self[j] = entry
            return
        start, value = (index := self._index(index)).value * self.width, cast(value, self.bits)
        self.data[start : start + self.width] = value.value.to_bytes(8, "little")[: self.width]
        if index.fixed:
            self.unset.difference_update(self._bytes(start, self.width))
        RECORDING.get().blank.discard(self.key)
        self.record("store", 0, index, value)


def _unpickled(array: Array, key: int, offset: int, size: int, width: int) -> Memory:
    TABLES[key] = array
    return Memory(memoryview(array.contents)[offset : offset + size], width, key, offset)


def _width(bits: int) -> int:
    if bits not in (8, 16, 32, 64):
        fail(f"an array's entries have 8, 16, 32 or 64 bits, not {bits}.")
    return bits // 8


def table(values: Iterable[int], bits: int = 32) -> Memory:
    """A constant table of entries of 8, 16, 32 or 64 bits."""
    entries, width = [to_int(value) for value in islice(values, MAX_ELEMENTS + 1)], _width(bits)
    if not 0 < len(entries) <= MAX_ELEMENTS:
        fail(f"a table has 1 to {MAX_ELEMENTS} entries.")
    if min(entries) < 0 or max(entries) >> bits:
        fail(f"an entry of this table does not fit in {bits} bits.")
    contents = np.array(entries, dtype=f"<u{width}").tobytes()
    digest = hashlib.sha256(bytes([width]) + contents).hexdigest()
    key = 1 << 60 | int(digest[:15], 16)
    TABLES[key] = Array(f"table_{digest[:8]}", len(entries), width, "table", contents=contents)
    return Memory(memoryview(contents), width, key)


def scratch(words: int, bits: int = 32) -> Memory:
    """An array of `words` entries in the stack frame. Each call in the source has one such array."""
    if not 0 < to_int(words) <= MAX_ELEMENTS:
        fail(f"a scratch array has 1 to {MAX_ELEMENTS} words.")
    site, size = hash((place(), caller().f_lasti, words, bits)), words * _width(bits)
    key = -1 - abs(site) // 2
    array = Memory(memoryview(bytearray(size)), bits // 8, key)
    array.unset.update(range(size))
    RECORDING.get().scratches[key] = array.unset
    array.record("scratch", 0, cast(words, 32))
    return array


def as_bytes(array: Memory) -> Memory:
    """The same memory, byte by byte; words are stored lowest byte first."""
    return as_words(array, 8)


def as_words(array: Memory, bits: int = 32) -> Memory:
    """The same memory as entries of 8, 16, 32 or 64 bits. The view must start at a multiple of that size."""
    if not isinstance(array, Memory):
        fail(f"only an array has views, and this is a {type(array).__name__}; use byte() or shifts.")
    if array.offset % _width(bits):
        fail("as_words() needs a view that starts on a word boundary.")
    return array.view(0, len(array.data), bits // 8)


def read(array: Memory, count: int) -> tuple[Word, ...]:
    """The first `count` entries as a tuple. `count` is a constant."""
    return tuple(array[j] for j in range(count))


def permute(low: Word | int, high: Word | int, picks: Memory) -> Word:
    """Gather bits: bit j of the result is bit picks[j] of the pair; `picks` is a table of 32 bytes."""
    if not isinstance(picks, Memory) or not picks.data.readonly or picks.width != 1 or len(picks) != 32:
        fail("permute() needs a table of 32 bit numbers, made with bits=8.")
    low, high = cast(low, 32), cast(high, 32)
    return picks.record("permute", permuted(low.value, high.value, picks.data), low, high)
