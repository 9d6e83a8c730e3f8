"""The tape: the flat record of operations that a function leaves when it is traced.

A row is (operation, three operands, array, byte offset, element width, entries, place). An operand
is the row that produced it or, if negative, the constant -1 - operand. Compiled code is cached between
processes, so it names places and tables by hashes, which the dictionaries here turn back.
"""

import zlib
from dataclasses import dataclass, field
from pathlib import PurePath
from types import CodeType
from typing import NamedTuple

OPERATION, A, B, C, ARRAY, OFFSET, WIDTH, ENTRIES, PLACE = range(9)
COLUMNS = 9
MAX_ROWS = 1_000_000
LINE_BITS = 24


class Source(NamedTuple):
    """Where an operation was written."""

    file: str
    line: int
    function: str

    def __str__(self) -> str:
        return f"{PurePath(self.file).name}:{self.line}"


class CipherError(ValueError):
    """A mistake in a cipher's source, told in one sentence that starts with its place."""

    def __init__(self, source: Source | str, sentence: str = "") -> None:
        place = f"{source.file}, line {source.line}: " if isinstance(source, Source) else source
        super().__init__(place + sentence)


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

    @property
    def size(self) -> int:
        """Bytes."""
        return self.length * self.width


FUNCTIONS: dict[int, tuple[str, str]] = {}
TABLES: dict[int, Array] = {}


def function_key(code: CodeType) -> int:
    """The number of a function. Adding a line number to it gives a place."""
    key = zlib.crc32(ascii(name := (code.co_filename, code.co_name)).encode())
    FUNCTIONS[key] = name
    return key << LINE_BITS


def source_of(place: int) -> Source:
    """The file, line and function that a tape's place stands for."""
    file, function = FUNCTIONS[place >> LINE_BITS]
    return Source(file, place & (1 << LINE_BITS) - 1, function)
