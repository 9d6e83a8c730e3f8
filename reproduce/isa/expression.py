"""Expression trees, in which instructions' meanings, selection patterns and rewrite rules are written.

Calling a word function on symbols gives a tree: (operation's name, *operands), with an integer for a
constant and a string for a parameter. An operation is one of a trace, one of those below, one that the
executor has, or a name private to one family, which its rules produce and its patterns consume.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from reproduce.tracing import Memory, Word, word
from reproduce.tracing.operations import MEANINGS, result_bits

Tree = Any
Binary = Callable[[Any, Any], Word]

TABLES_AT = 0x400000  # where the executor keeps the tables; exported code has the symbol `tables`


class Operation(NamedTuple):
    """What an operation's name stands for: what it does, and on how many bits."""

    kind: str
    bits: int = 32


def sized(kind: str, bits: int) -> str:
    """The name of the operation of this kind and width, such as `load8` or `add64`."""
    return kind if bits == 32 else f"{kind}{bits}"


_KINDS = *MEANINGS, "load", "store", "entry", "sext", "gather", "divu", "remu", "clz", "popcount"
_SIZED = {sized(kind, n): Operation(kind, n) for kind in _KINDS for n in (8, 16, 64)}
operation = cache(lambda name: _SIZED.get(name) or Operation(name))  # the inverse of `sized`


@dataclass(frozen=True)
class Table:
    """A constant table inside an instruction. The tree ("entry", index, table) reads it."""

    values: tuple[int, ...] = field(repr=False)


class Symbol(Word):
    """A word that builds a tree instead of computing."""

    def __init__(self, tree: Tree, bits: int = 32) -> None:
        self.tree, self.bits = tree, bits

    @property
    def value(self) -> int:  # type: ignore[override]
        raise ValueError("permute() cannot be part of an instruction; shift and mask")

    @staticmethod
    def apply(name: str, operands: list[Word]) -> Word:
        return op(name, *operands, bits=result_bits(name, operands[0].bits))

    @staticmethod
    def look_up(table: Memory, index: Word) -> Word:
        """What `table[index]` gives for a symbolic index."""
        values = np.frombuffer(table.data, f"<u{table.width}").tolist()
        return entry(word(index), values, max(32, 8 * table.width))

    def __repr__(self) -> str:
        return f"Symbol({self.tree!r})"


def tree_of(value: Word | int) -> Tree:
    """The tree of a symbol or constant."""
    return value.tree if isinstance(value, Symbol) else value.value if isinstance(value, Word) else value


def op(kind: str, *operands: Word | int, bits: int = 32) -> Word:
    """Any operation, applied to symbols and constants."""
    return Symbol((sized(kind, bits), *map(tree_of, operands)), max(32, bits))


def op64(kind: str, *operands: Word | int) -> Word:
    """An operation on 64 bits."""
    return op(kind, *operands, bits=64)


def binary(kind: str, bits: int = 32) -> Binary:
    """An operation as the meaning of an instruction with the operands `a` and `b`."""
    return lambda a, b: op(kind, a, b, bits=bits)


def lea(pointer: Word | int, offset: Word | int) -> Word:
    """Address arithmetic, as wide as the machine's pointers. The offset is small and may be negative."""
    return op("lea", pointer, offset)


def address(offset: Word | int) -> Word:
    """The address of a byte of the tables."""
    return op("address", offset)


def load(at: Word, bits: int = 32) -> Word:
    """The bits at an address, zero-extended."""
    return op("load", at, bits=bits)


def store(at: Word, value: Word | int, bits: int = 32) -> Word:
    """Write the low bits of a value to an address."""
    return op("store", at, value, bits=bits)


def jump(target: Word, condition: Word | int = 1) -> Word:
    """Go to a label (an operand named `target`) or a return address, if the condition is not 0."""
    return op("jump", condition, target)


def entry(index: Word, values: Iterable[int], bits: int = 32) -> Word:
    """An entry of a constant table that is part of the instruction, so that no memory is read."""
    return Symbol((sized("entry", bits), tree_of(index), Table(tuple(values))), bits)


def note(value: Word) -> Word:
    """Shows a value to the timing model, in place of an address. Like a store, it has no result."""
    return op("note", value)


def register(name: str) -> Word:
    """A register that the instruction names by itself. To write it, use its name as a result's."""
    return Symbol(("register", name))


HERE = Symbol(("here",))  # the instruction's own address


def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    """The parameters that have no default; a default lets a table of instructions bind a loop variable."""
    return tuple(n for n, p in inspect.signature(function).parameters.items() if p.default is p.empty)


def called(function: Callable[..., Any], bits: int = 32) -> Any:
    """What the function gives for symbolic arguments of this width."""
    return function(*(Symbol(name, bits) for name in parameters(function)))


def subtrees(tree: Tree) -> Iterator[tuple[Any, ...]]:
    """Every operation of a tree, the root first."""
    if isinstance(tree, tuple):
        yield tree
        for operand in tree[1:]:
            yield from subtrees(operand)
