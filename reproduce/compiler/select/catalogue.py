"""A target's instructions and rules, indexed for the questions that selection asks."""

from collections.abc import Callable, Container, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from reproduce.compiler.target import Target
from reproduce.isa import Instruction, Rule
from reproduce.isa.expression import Tree, operation, subtrees

from .matching import binds, may_match, outline
from .rules import COMMON
from .terms import Expr, signed

MAX_CATALOGUES = 32


@dataclass(frozen=True, eq=False, slots=True)
class Pattern:
    """One result of an instruction, as selection sees it on one machine."""

    instruction: Instruction
    result: str
    tree: Tree
    partner: Tree | None  # the pattern of the instruction's other result, which then comes for free
    immediates: Mapping[str, Container[int]]
    when: Callable[[Any], bool] | None
    cost: float
    sources: list[tuple[str, str]]  # with their classes; flags last, as nothing may come between them and it
    regclass: str
    pinned: bool  # it names a register or touches the flags, so it is neither shared nor hoisted


Candidate = Pattern | Rule


class Catalogue:
    """The index of one target's instructions and rules."""

    def __init__(self, target: Target) -> None:
        self.isa, self.idioms = target.isa, target.idioms
        self.patterns = [p for i in target.instructions for p in self._patterns(i, target.cost(i))]
        own: list[Candidate] = [*self.patterns, *target.rules]
        self.operations = {part[0] for candidate in own for part in subtrees(candidate.tree)}
        self.has_tables = any(operation(name).kind == "entry" for name in self.operations)
        self.reassociates = any(instruction.reassociate for instruction in target.instructions)
        self._all = [*own, *COMMON]
        self._displacements = {v for p in self.patterns if p.instruction.width for v in p.immediates.values()}
        self._candidates: dict[object, tuple[list[Candidate], bool]] = {}
        # The shortest sequence of instructions from one register class to another, where there is one.
        self.conversions = {have: self._conversions(have) for have in self.isa.classes}

    def _patterns(self, instruction: Instruction, cost: float) -> Iterator[Pattern]:
        names, trees = (*instruction.sources, "d", *instruction.results), instruction.trees
        regclass = {name: instruction.classes.get(name, self.isa.word) for name in names}
        flags = {name: self.isa.classes[regclass[name]].file in self.isa.flags for name in names}
        sources = [(name, regclass[name]) for name in sorted(instruction.sources, key=flags.__getitem__)]
        pinned = bool(instruction.named_reads or instruction.named_writes or any(flags.values()))
        limits = instruction.immediates, instruction.when, cost, sources
        # A built-in instruction's first result has a plainer instruction too, so only the second seeks it.
        for result in trees if instruction.own else [*trees][-1:]:
            if len(trees) == 1 or binds(trees[result], instruction):
                partner = next((tree for other, tree in trees.items() if other != result), None)
                yield Pattern(instruction, result, trees[result], partner, *limits, regclass[result], pinned)

    def other_result(self, pattern: Pattern) -> Pattern:
        """The pattern for the other result of the same instruction."""
        name = "d" if pattern.result == "e" else "e"
        regclass = pattern.instruction.classes.get(name, self.isa.word)
        return replace(pattern, result=name, tree=pattern.partner, partner=pattern.tree, regclass=regclass)

    def _conversions(self, have: str) -> dict[str, tuple[Pattern, ...]]:
        paths: dict[str, tuple[Pattern, ...]] = {have: ()}
        copies = [pattern for pattern in self.patterns if pattern.tree in pattern.instruction.sources]
        for regclass in (reached := [have]):
            for copy in copies:
                if self.isa.serves(regclass, copy.sources[0][1]) and copy.regclass not in paths:
                    paths[copy.regclass] = *paths[regclass], copy
                    reached.append(copy.regclass)
        return {want: paths[c] for c in reached[::-1] for want in (c, *self.isa.classes[c].counts_as)}

    def displacement(self, offset: int) -> object:
        """A key that is equal for two offsets if the same loads and stores can hold them."""
        offset = signed(offset)
        return offset and frozenset(valid for valid in self._displacements if offset in valid) or offset

    def candidates(self, expr: Expr, idiom: str) -> tuple[list[Candidate], bool]:
        """The patterns and rules that are worth trying on a term or constant, an idiom's first, and
        whether all of them are simple: whether the shape of the nearest operands decides among them."""
        if (key := (idiom, names := outline(expr))) not in self._candidates:
            every = *self.idioms.get(idiom, ()), *self._all
            found = [c for c in every if may_match(c.tree, names, c.immediates)]
            deep = (p.partner or p.instruction.reassociate for p in found if isinstance(p, Pattern))
            self._candidates[key] = found, not any(deep)
        return self._candidates[key]


_CATALOGUES: dict[Hashable, Catalogue] = {}


def catalogue_of(target: Target) -> Catalogue:
    """The target's catalogue. Machines that select alike share it."""
    if len(_CATALOGUES) > MAX_CATALOGUES:
        _CATALOGUES.clear()
    return _CATALOGUES.get(key := target.selects_by) or _CATALOGUES.setdefault(key, Catalogue(target))
