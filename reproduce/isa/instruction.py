"""An instruction, and a rule for what a machine has no instruction for."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

from .expression import Tree, called, parameters, subtrees, tree_of

RESULTS = ("d", "e")
ANY = range(-(1 << 31), 1 << 32)


@dataclass(frozen=True)
class Where:
    """The constants for which a test holds, as an operand's limit."""

    holds: Callable[[int], bool]

    def __contains__(self, value: Any) -> bool:
        return self.holds(value)


@dataclass(frozen=True, eq=False)
class Instruction:
    """One form of one instruction.

    syntax: a format string over the operands' names.
    meaning: a word function of the operands. It returns the result `d`, a store or a jump, or a
        dictionary whose keys are `d`, a second result `e`, an operand or register to write, or
        anything starting with `_` for a store or jump. All reads happen before any write.
    unit: its class in `Costs.units`. Class `nop` is not counted as an instruction, and a line of
        class `data` is not run: its meaning is a constant word, put in memory at its address.
    immediates: the operands that are constants, and their values. Other operands are registers.
    classes: operand -> its register class, where that is not the machine's plain word.
    pattern: what selection may use it for, if that is not its meaning.
    when: a further condition, on the term that it would compute.
    tied: result -> the source whose register it overwrites.
    distinct: a source that may not share a register with the result.
    occupancy: the cycles for which it keeps its unit.
    """

    syntax: str
    meaning: Callable[..., Any]
    unit: str = "alu"
    immediates: Mapping[str, Container[int]] = field(default_factory=dict)
    classes: Mapping[str, str] = field(default_factory=dict)
    pattern: Callable[..., Any] | None = None
    when: Callable[[Any], bool] | None = None
    tied: Mapping[str, str] = field(default_factory=dict)
    distinct: str = ""
    size: int = 4
    occupancy: int = 1
    latency: int | None = None  # its unit's, unless given
    own: bool = False  # whether a user added it

    def __repr__(self) -> str:
        return f"<Instruction {self.syntax}>"

    @cached_property
    def name(self) -> str:
        """The mnemonic, or all the syntax where there is none."""
        return self.syntax if self.syntax[0] in "{[" else self.syntax.split()[0]

    @cached_property
    def effects(self) -> dict[str, Tree]:
        """What is written -> its tree."""
        effect = called(self.meaning)
        if isinstance(effect, dict):
            return {name: tree_of(value) for name, value in effect.items()}
        tree = tree_of(effect)
        return {"_" if isinstance(tree, tuple) and tree[0].startswith(("store", "jump")) else "d": tree}

    @cached_property
    def tree(self) -> Tree:
        """The selection pattern."""
        return tree_of(called(self.pattern)) if self.pattern else next(iter(self.effects.values()))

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

    @cached_property
    def _operations(self) -> list[tuple[Any, ...]]:
        return [part for tree in self.effects.values() for part in subtrees(tree)]

    @cached_property
    def named_reads(self) -> tuple[str, ...]:
        """Registers that it reads without an operand for them."""
        return tuple(dict.fromkeys(part[1] for part in self._operations if part[0] == "register"))

    @cached_property
    def named_writes(self) -> tuple[str, ...]:
        """Registers that it writes without an operand for them."""
        return tuple(n for n in self.written if n not in self.results + self.sources)

    @cached_property
    def loads(self) -> int:
        """How many loads it does."""
        return len({part for part in self._operations if part[0].startswith("load")})

    @cached_property
    def stores(self) -> int:
        """How many stores it does."""
        return sum(part[0].startswith("store") for part in self._operations)

    @cached_property
    def width(self) -> int:
        """The bytes of each access, or 0."""
        names = [part[0] for part in self._operations if part[0].startswith(("load", "store"))]
        return int(names[0].removeprefix("load").removeprefix("store")) // 8 if names else 0

    @cached_property
    def jumps(self) -> bool:
        """Whether it can change the flow of control."""
        return any(part[0] == "jump" for part in self._operations)


@cache
def with_occupancy(instruction: Instruction, cycles: int) -> Instruction:
    """The instruction with another occupancy; one object for all machines, so that they select alike."""
    return replace(instruction, occupancy=cycles)


@dataclass(frozen=True, eq=False)
class Rule:
    """An identity that selection may use where it is the cheapest way, or the only one.

    `into` gets integers for the parameters listed in `constants`, and symbols for the others, whose
    possible one bits `terms.bits` tells. It may return None to decline.
    """

    pattern: Callable[..., Any]
    into: Callable[..., Any]
    constants: str = ""  # names, parted by spaces

    @cached_property
    def tree(self) -> Tree:
        """The pattern."""
        return tree_of(called(self.pattern))

    @cached_property
    def immediates(self) -> dict[str, Container[int]]:
        """Any constant will do."""
        return dict.fromkeys(self.constants.split(), Where(lambda _: True))
