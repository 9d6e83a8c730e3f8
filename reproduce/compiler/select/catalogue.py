"""A target's instructions and rules, indexed for the questions that selection asks."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from reproduce.compiler.target import Target
from reproduce.isa.instruction import Instruction, Rule

from .matching import may_match, outline
from .rules import COMMON
from .terms import Expr

Candidate = Instruction | Rule


class Signature(NamedTuple):
    """An instruction's cost on one machine, and the register classes of its sources and its result."""

    cost: float
    sources: list[tuple[str, str]]  # flags last, as nothing may come between their making and their use
    result: str
    pinned: bool  # it names a register or touches the flags, so it is neither shared nor hoisted


class Catalogue:
    """The index of one target. It does not refer to the target, so it goes when that does."""

    def __init__(self, target: Target) -> None:
        self.isa, self.idioms = target.isa, target.idioms
        self.signatures = {i: self._signature(i, target.cost(i)) for i in target.instructions}
        self._all: list[Candidate] = [*target.instructions, *target.rules, *COMMON]
        self._candidates: dict[object, list[Candidate]] = {}
        # The shortest sequence of instructions from one register class to another, where there is one.
        self.conversions = {have: self._conversions(have) for have in self.isa.classes}

    def _signature(self, instruction: Instruction, cost: float) -> Signature:
        regclass = {n: instruction.classes.get(n, self.isa.word) for n in (*instruction.sources, "d")}
        flags = {name: self.isa.classes[regclass[name]].file in self.isa.flags for name in regclass}
        sources = [(name, regclass[name]) for name in sorted(instruction.sources, key=flags.__getitem__)]
        pinned = bool(instruction.named_reads or instruction.named_writes or any(flags.values()))
        return Signature(cost, sources, regclass["d"], pinned)

    def _conversions(self, have: str) -> dict[str, tuple[Instruction, ...]]:
        paths: dict[str, tuple[Instruction, ...]] = {have: ()}
        copies = [(i, signature) for i, signature in self.signatures.items() if i.tree in i.sources]
        for regclass in (reached := [have]):
            for copy, (_, sources, result, _) in copies:
                if self.isa.serves(regclass, sources[0][1]) and result not in paths:
                    paths[result] = *paths[regclass], copy
                    reached.append(result)
        return {want: paths[c] for c in reached[::-1] for want in (c, *self.isa.classes[c].counts_as)}

    def candidates(self, expr: Expr, idiom: str) -> list[Candidate]:
        """The instructions and rules that are worth trying on a term or constant, an idiom's first."""
        if (key := (idiom, names := outline(expr))) not in self._candidates:
            every = *self.idioms.get(idiom, ()), *self._all
            self._candidates[key] = [c for c in every if may_match(c.tree, names, c.immediates)]
        return self._candidates[key]


_CATALOGUES = WeakKeyDictionary[Target, Catalogue]()


def catalogue_of(target: Target) -> Catalogue:
    """The target's catalogue, made once."""
    return _CATALOGUES.get(target) or _CATALOGUES.setdefault(target, Catalogue(target))
