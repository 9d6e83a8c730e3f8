"""Symbolic words, in which instructions' meanings, selection patterns and rewrite rules are written.

Calling a word function on symbols gives a tree: (operation, *operands), with an integer for a
constant and a string for a parameter. Besides the operations of a trace there are the ones below,
the executor's 64-bit ones, and any name that a machine's rules make and its patterns take.
"""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

from reproduce.tracing import Word

Tree = Any

TABLES_AT = 0x400000  # where the executor keeps the tables; exported code has the symbol `tables`


class Symbol(Word):
    """A word that builds a tree instead of computing."""

    __slots__ = ("tree",)

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    @staticmethod
    def apply(name: str, operands: list[Word]) -> Word:
        return op(name, *operands)

    def __repr__(self) -> str:
        return f"Symbol({self.tree!r})"


def tree_of(value: Word | int) -> Tree:
    """The tree of a symbol or constant."""
    return value.tree if isinstance(value, Symbol) else value.value if isinstance(value, Word) else value


def op(name: str, *operands: Word | int) -> Word:
    """Any operation, by name."""
    return Symbol((name, *map(tree_of, operands)))


def lea(pointer: Word | int, offset: Word | int) -> Word:
    """Address arithmetic, as wide as the machine's pointers. The offset is small and may be negative."""
    return op("lea", pointer, offset)


def address(offset: Word | int) -> Word:
    """The address of a byte of the tables."""
    return op("address", offset)


def load(at: Word, bits: int = 32) -> Word:
    """Zero-extended."""
    return op(f"load{bits}", at)


def store(at: Word, value: Word | int, bits: int = 32) -> Word:
    """Has no result."""
    return op(f"store{bits}", at, value)


def jump(target: Word, condition: Word | int = 1) -> Word:
    """Go to a label (an operand named `target`) or a return address, if the condition is not 0."""
    return op("jump", condition, target)


def register(name: str) -> Word:
    """A register that the instruction names by itself. To write it, use its name as a result's."""
    return Symbol(("register", name))


HERE = Symbol(("here",))  # the instruction's own address


def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    """The parameters that have no default; a default lets a table of instructions bind a loop variable."""
    return tuple(n for n, p in inspect.signature(function).parameters.items() if p.default is p.empty)


def called(function: Callable[..., Any]) -> Any:
    """What the function gives for symbolic arguments."""
    return function(*map(Symbol, parameters(function)))


def subtrees(tree: Tree) -> Iterator[tuple[Any, ...]]:
    """Every operation of a tree, the root first."""
    if isinstance(tree, tuple):
        yield tree
        for operand in tree[1:]:
            yield from subtrees(operand)
