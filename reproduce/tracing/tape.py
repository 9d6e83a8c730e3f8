"""The tape: the flat record of operations that a function leaves when it is traced.

A row is (operation, three operands, array, byte offset, element width, entries, bits, place). An operand
is the row that produced it or, if negative, a constant. Compiled code is cached between processes, so it
names places and tables by hashes, which the dictionaries here turn back.
"""

import zlib
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath
from types import CodeType
from typing import NamedTuple

from reproduce.errors import InputError, cell_of

OPERATION, A, B, C, ARRAY, OFFSET, WIDTH, ENTRIES, BITS, PLACE = range(10)
COLUMNS = 10
MAX_ROWS = 1_000_000
LINE_BITS = 24


class Source(NamedTuple):
    """Where an operation was written."""

    file: str
    line: int
    function: str

    @property
    def place(self) -> str:
        """How a message names it: "toy.py, line 2" or "Cell In[3], line 2"."""
        return f"{f'Cell {cell}' if (cell := cell_of(self.file)) else self.file}, line {self.line}"

    def __str__(self) -> str:
        return f"{cell_of(self.file) or PurePath(self.file).name}:{self.line}"


class CipherError(InputError):
    """A mistake in a cipher's source, told in one sentence that starts with its place."""

    def __init__(self, source: Source | str, sentence: str = "") -> None:
        super().__init__((f"{source.place}: " if isinstance(source, Source) else source) + sentence)


@dataclass(frozen=True)
class Array:
    """Memory that a routine uses: `length` elements of `width` bytes, little-endian.

    kind: `argument` is passed by address; `stream` is an argument that moves on with each block;
    `state` is an argument that carries a few words from block to block; `table` is constant;
    `scratch` lies in the stack frame.

    Arguments are taken not to overlap, except that those with the same `shares` may be one array.
    """

    name: str
    length: int
    width: int = 4
    kind: str = "argument"
    shares: str = ""
    contents: bytes = field(default=b"", repr=False)
    description: str = ""  # what it holds, for the reader of exported code
    blank: bool = field(default=False, compare=False)  # it holds nothing until the routine fills it

    @property
    def size(self) -> int:
        """The array's size in bytes."""
        return self.length * self.width


FUNCTIONS: dict[int, tuple[str, str]] = {}
TABLES: dict[int, Array] = {}
_SMALL = 1 << 62  # an operand has no room for greater constants, so it holds their place in _LARGE
_LARGE: list[int] = []


@cache
def _numbered(value: int) -> int:
    _LARGE.append(value)
    return _SMALL + _LARGE.index(value)


def constant_operand(value: int) -> int:
    """The operand that stands for a constant of up to 64 bits."""
    return -1 - (value if value < _SMALL else _numbered(value))


def constant_of(operand: int) -> int:
    """The constant that a negative operand stands for."""
    return -1 - operand if -1 - operand < _SMALL else _LARGE[-1 - operand - _SMALL]


def function_key(code: CodeType) -> int:
    """The number of a function. Adding a line number to it gives a place."""
    return _key((code.co_filename, code.co_name))


@cache
def _key(name: tuple[str, str]) -> int:
    key = zlib.crc32(ascii(name).encode())
    FUNCTIONS[key] = name
    return key << LINE_BITS


@cache
def source_of(place: int) -> Source:
    """The file, line and function that a tape's place stands for."""
    file, function = FUNCTIONS[place >> LINE_BITS]
    return Source(file, place & (1 << LINE_BITS) - 1, function)
