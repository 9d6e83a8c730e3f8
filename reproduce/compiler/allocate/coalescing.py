"""Coalescing, which joins values into webs. A web is a set of values that must share a register.

Before scheduling, every constraint (a loop's variable, a tied or restricted operand, an argument) is
isolated by copies, which are then taken out wherever live ranges allow.
"""

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from reproduce.isa import Instruction

from ..ir import Block, Function, Node, Value
from ..liveness import LiveRanges
from ..schedule.pressure_order import copy_of
from ..target import Target

Webs = dict[Value, "Web"]


@dataclass(eq=False)
class Web:
    """Values whose live ranges do not overlap, and the registers that they may have; () for any."""

    values: list[Value]
    only: tuple[str, ...] = ()


class _Spans(list[tuple[int, int]]):
    """Where one register is in use: disjoint spans in rising order, each from a position up to another."""

    def __init__(self, spans: Iterable[tuple[int, int]]) -> None:
        for start, end in sorted(spans):
            if self and start < self[-1][1]:
                self[-1] = self[-1][0], max(end, self[-1][1])
            elif start < end:
                self.append((start, end))

    def overlapping(self, span: tuple[int, int]) -> list[tuple[int, int]]:
        """The spans that overlap this one; if there are more than two, only the last two."""
        past = bisect_left(self, (span[1],))
        return [other for other in self[max(0, past - 2) : past] if other[1] > span[0]]


def _only(instruction: Instruction, name: str, target: Target) -> tuple[str, ...]:
    return target.isa.classes[instruction.classes.get(name, target.isa.word)].only


@lru_cache(4096)
def isolated(instruction: Instruction, target: Target) -> tuple[list[str], list[str]]:
    """The sources and the results whose register is not free to choose."""
    bound = {*instruction.tied, *instruction.tied.values()}
    bound |= {name for name in instruction.sources + instruction.results if _only(instruction, name, target)}
    return [n for n in instruction.sources if n in bound], [n for n in instruction.results if n in bound]


class _Coalescer:
    def __init__(self, function: Function, target: Target) -> None:
        self.function, self.target = function, target
        self.webs: Webs = {}
        self.fixed: dict[str, Value] = {}
        self.copies: list[tuple[Block, Node]] = []

    def web(self, value: Value) -> Web:
        return self.webs.setdefault(value, Web([value]))

    def unite(self, a: Value, b: Value) -> None:
        other, web = sorted((self.web(a), self.web(b)), key=lambda web: len(web.values))
        if web is not other:
            web.values += other.values
            web.only = tuple(r for r in web.only if r in other.only) or web.only or other.only
            self.webs.update(dict.fromkeys(other.values, web))

    def restrict(self, value: Value, only: tuple[str, ...]) -> None:
        """Limit a value to these registers. Values that need the very same register join one web."""
        self.web(value).only = tuple(r for r in only if r in self.target.isa.files[value.file])
        if len(only) == 1:
            self.unite(self.fixed.setdefault(only[0], value), value)

    def copy(self, block: Block, source: Value, like: Value | None = None) -> Node:
        self.copies.append((block, node := copy_of(self.target, source, like)))
        return node

    def isolate_operands(self, block: Block) -> None:
        nodes = []
        for node in block.nodes:
            (sources, results), after = isolated(node.instruction, self.target), []
            if not sources and not results:
                nodes.append(node)
                continue
            node = node.renamed({})
            for name in sources:
                nodes.append(self.copy(block, node.value(name)))
                node.set(**{name: nodes[-1].value("d")})
            for name in results:
                after.append(move := self.copy(block, node.value(name)))
                move.set(a=move.value("d"), d=node.value(name))
                node.set(**{name: move.value("a")})
            for name in sources + results:
                self.restrict(node.value(name), _only(node.instruction, name, self.target))
            for result, source in node.instruction.tied.items():
                self.unite(node.value(result), node.value(source))
            nodes += [node, *after]
        block.nodes = nodes

    def isolate(self) -> None:
        function, entry = self.function, self.function.body.block(0)
        for block in function.body.blocks():
            self.isolate_operands(block)
        arguments, function.arguments = function.arguments, {}
        for value, register in arguments.items():
            entry.nodes.insert(0, move := self.copy(entry, value))
            move.set(a=move.value("d"), d=value)
            function.arguments[move.value("a")] = register
            self.restrict(move.value("a"), (register,))
        for before, loop, _ in function.body.loops():
            for v in loop.phis:
                if v.first:
                    before.add(move := self.copy(before, v.first, v.inside))
                    v.first = move.value("d")
                loop.block(-1).add(move := self.copy(loop.block(-1), v.next, v.inside))
                v.next = move.value("d")
                for value in (v.first or v.next, v.next, v.result):
                    self.unite(v.inside, value)

    def coalesce(self, cautious: bool) -> None:
        life, names, removed = LiveRanges(self.function), dict[Value, Value](), set()
        span = {value: (start, life.end[value]) for value, start in life.start.items()}
        spans = {web: _Spans(span[v] for v in web.values if v in span) for web in {*self.webs.values()}}
        innermost = {loop.parts[0] for _, loop, _ in self.function.body.loops() if len(loop.parts) == 1}

        def name(value: Value) -> Value:
            while value in names:
                value = names[value]
            return value

        def spans_of(value: Value) -> _Spans:
            web = self.web(value)
            return spans[web] if web in spans else spans.setdefault(web, _Spans([span[value]]))

        for block, move in sorted(self.copies, key=lambda copy: -copy[0].weight):
            source, copy = name(move.value("a")), move.value("d")
            a, b = self.web(source), self.web(copy)
            disjoint = a.only and b.only and set(a.only).isdisjoint(b.only)
            if source.file != copy.file or source.register or disjoint:
                continue
            if cautious and (a.only or b.only) and block not in innermost:
                continue
            # The two hold the same value, so they alone may overlap.
            small, large = sorted((source, copy), key=lambda value: len(spans_of(value)))
            few, many, own = spans_of(small), spans_of(large), (span[small], span[large])
            if a is b or all((one, other) == own for one in few for other in many.overlapping(one)):
                for value, held in (small, few), (large, many):
                    del held[bisect_left(held, span[value])]
                span[source] = min(own)[0], max(end for _, end in own)
                for each in *(() if a is b else few), span[source]:
                    insort(many, each)
                self.unite(source, copy)
                spans[self.web(source)], names[copy] = many, source
                removed.add(move)
        for block in self.function.body.blocks():
            block.nodes = [node for node in block.nodes if node not in removed]
        self.function.rename({value: name(value) for value in names})


def coalesce(function: Function, target: Target, cautious: bool) -> Webs:
    """Coalesce values into webs, with copies where constraints clash. `cautious` keeps fixed webs short."""
    coalescer = _Coalescer(function, target)
    coalescer.isolate()
    coalescer.coalesce(cautious)
    return coalescer.webs
