"""The definition of an instruction, and of a rewrite rule for an operation that a machine lacks."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Literal

from reproduce.tracing import Word, sign_extend

from .expression import Binary, Tree, called, lea, load, operation, parameters, store, subtrees, tree_of

RESULTS = ("d", "e")
QUAD = "quad"  # the register class of 64-bit words, on a machine whose registers hold them
ANY = range(-(1 << 31), 1 << 32)


@dataclass(frozen=True)
class Where:
    """The values that an immediate operand may take, given by a test."""

    holds: Callable[[int], bool]

    def __contains__(self, value: Any) -> bool:
        return self.holds(value)


def _trees(function: Callable[..., Any]) -> dict[str, Tree]:
    """What a meaning or a pattern gives, each part under its name."""
    given = called(function)
    if isinstance(given, Word | int):
        tree = tree_of(given)
        effect = isinstance(tree, tuple) and operation(tree[0]).kind in ("store", "jump")
        given = {"_" if effect else "d": given}
    parts = given.items() if isinstance(given, dict) else zip(RESULTS, given)
    return {name: tree_of(part) for name, part in parts}


@dataclass(frozen=True, eq=False)
class Instruction:
    """An instruction with one kind of operands. Selection, execution and printing all read this definition.

    syntax: a format string over the operands' names.
    meaning: a word function of the operands. It returns the result `d`, the results `d` and `e`, a store
        or a jump. Or it returns a dictionary whose keys are results, operands or registers to write, or
        anything starting with `_` for a store or jump. All reads happen before any write.
    unit: its class in `Costs.units`.
    immediates: the operands that are constants, and their values. Other operands are registers.
    classes: operand -> its register class, where that is not the machine's plain word.
    pattern: what selection may use it for, if that is not its meaning: a word function like `meaning`,
        the tree of each result, or the name of an operation on all its operands. That name may be
        private, so that only the family's rules produce it.
    when: a further condition for selecting it, on the term that it would compute.
    tied: result -> the source whose register it overwrites.
    distinct: a source that may not share a register with a result.
    occupancy: the cycles for which it keeps its unit.
    reassociate: whether chains of XORs or additions are reassociated so that it applies.
    kind: `padding` is a NOP, which is not counted as an instruction. `data` is never run: its meaning is
        a constant word that lies among the code.
    """

    syntax: str
    meaning: Callable[..., Any]
    unit: str = "alu"
    immediates: Mapping[str, Container[int]] = field(default_factory=dict)
    classes: Mapping[str, str] = field(default_factory=dict)
    pattern: Callable[..., Any] | Mapping[str, Tree] | str | None = None
    when: Callable[[Any], bool] | None = None
    tied: Mapping[str, str] = field(default_factory=dict)
    distinct: str = ""
    size: int = 4
    occupancy: int = 1
    latency: int | None = None  # its unit's, unless given
    reassociate: bool = False
    own: bool = False  # whether a user added it
    kind: Literal["operation", "padding", "data"] = "operation"

    def __repr__(self) -> str:
        return f"<Instruction {self.syntax}>"

    @cached_property
    def name(self) -> str:
        """The mnemonic, or all the syntax where there is none."""
        return self.syntax if self.syntax[0] in "{[" else self.syntax.split()[0]

    @cached_property
    def effects(self) -> dict[str, Tree]:
        """The tree of each thing that it writes, under the names described for `meaning`."""
        return _trees(self.meaning)

    @cached_property
    def trees(self) -> Mapping[str, Tree]:
        """The selection pattern of each result. That of a store is under `d`."""
        if isinstance(self.pattern, str):
            return {"d": (self.pattern, *parameters(self.meaning))}
        given = _trees(self.pattern) if callable(self.pattern) else self.pattern or self.effects
        return {name: given[name] for name in RESULTS if name in given} or {"d": next(iter(given.values()))}

    @property
    def tree(self) -> Tree:
        """The selection pattern of its first result."""
        return self.trees["d"]

    @cached_property
    def results(self) -> tuple[str, ...]:
        """The operands that get a new value."""
        return tuple(name for name in RESULTS if name in self.effects)

    @cached_property
    def written(self) -> tuple[str, ...]:
        """The operands and named registers that it writes, in the order of the meaning."""
        return tuple(name for name in self.effects if name[0] != "_")

    @cached_property
    def sources(self) -> tuple[str, ...]:
        """The register operands that it reads."""
        return tuple(name for name in parameters(self.meaning) if name not in (*self.immediates, "target"))

    def _parts(self, kind: str) -> list[Tree]:
        """The different subtrees of its meaning whose operation is of this kind."""
        parts = dict.fromkeys(part for tree in self.effects.values() for part in subtrees(tree))
        return [part for part in parts if operation(part[0]).kind == kind]

    @cached_property
    def named_reads(self) -> tuple[str, ...]:
        """Registers that it reads without an operand for them."""
        return tuple(name for _, name in self._parts("register"))

    @cached_property
    def named_writes(self) -> tuple[str, ...]:
        """Registers that it writes without an operand for them."""
        return tuple(n for n in self.written if n not in self.results + self.sources)

    @cached_property
    def loads(self) -> int:
        """How many loads it does."""
        return len(self._parts("load"))

    @cached_property
    def stores(self) -> int:
        """How many stores it does."""
        return len(self._parts("store"))

    @cached_property
    def width(self) -> int:
        """The bytes of each access, or 0."""
        return max((operation(p[0]).bits // 8 for p in self._parts("load") + self._parts("store")), default=0)

    @cached_property
    def jumps(self) -> bool:
        """Whether it can change the flow of control."""
        return bool(self._parts("jump"))


def define(syntax: str, meaning: Callable[..., Any], unit: str = "alu", **more: Any) -> Instruction:
    """An `Instruction`, written briefly. `overwrites="a"` ties the result `d` to the source `a`.

    A keyword that is an operand's letter gives that operand's register class, or an immediate's values.
    """
    operands = {name: more.pop(name) for name in list(more) if len(name) == 1}
    classes = {name: given for name, given in operands.items() if isinstance(given, str)}
    immediates = {name: given for name, given in operands.items() if name not in classes}
    if "overwrites" in more:
        more["tied"] = {"d": more.pop("overwrites")}
    return Instruction(syntax, meaning, unit, immediates, classes, **more)


def on_registers(name: str, f: Binary, unit: str = "alu") -> Instruction:
    """An operation on two registers, written `name d, a, b`."""
    return define(f"{name} {{d}}, {{a}}, {{b}}", lambda a, b: f(a, b), unit)


def on_constant(name: str, f: Binary, values: Container[int], unit: str = "alu") -> Instruction:
    """An operation on a register and a constant, written `name d, a, n`."""
    return define(f"{name} {{d}}, {{a}}, {{n}}", lambda a, n: f(a, n), unit, n=values)


def loading(syntax: str, bits: int, unit: str = "load", signed: bool = False, **more: Any) -> Instruction:
    """A load of `d` from the pointer `p` plus the constant `n`. The keywords are those of `define`."""
    if signed:
        return define(syntax, lambda p, n: sign_extend(load(lea(p, n), bits), bits), unit, **more)
    return define(syntax, lambda p, n: load(lea(p, n), bits), unit, **more)


def storing(syntax: str, bits: int, unit: str = "store", **more: Any) -> Instruction:
    """A store of `a` at the pointer `p` plus the constant `n`. The keywords are those of `define`."""
    return define(syntax, lambda p, n, a: store(lea(p, n), a, bits), unit, **more)


@cache
def with_occupancy(instruction: Instruction, cycles: int) -> Instruction:
    """The instruction with another occupancy; one object for all machines, so that they select alike."""
    return replace(instruction, occupancy=cycles)


@dataclass(frozen=True, eq=False)
class Rule:
    """An identity that selection may use where it is the cheapest way, or the only one.

    `into` gives the replacement, or None to decline. It gets integers for the parameters listed in
    `constants`, and symbols for the others, of which it may ask `terms.possible_ones`.
    """

    pattern: Callable[..., Any]
    into: Callable[..., Any]
    constants: str = ""  # names, parted by spaces
    bits: int = 32  # the width of the symbols
    regclass: str = ""  # the class that the replacement must be in, if that matters
    last_resort: bool = False  # whether it is tried only where nothing else applies

    @cached_property
    def tree(self) -> Tree:
        """The tree that it replaces."""
        return tree_of(called(self.pattern, self.bits))

    @cached_property
    def immediates(self) -> dict[str, Container[int]]:
        """The parameters that match constants, each of any value."""
        return dict.fromkeys(self.constants.split(), Where(lambda _: True))
