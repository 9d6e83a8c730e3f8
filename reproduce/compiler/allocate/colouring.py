"""Coalescing and register assignment. A web is a set of values that must share a register.

Before scheduling, every constraint (a loop's variable, a tied or restricted operand, an argument) is
isolated by copies, which are then taken out wherever live ranges allow. After it, webs are coloured.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from reproduce.isa import Instruction

from ..ir import Block, Function, Node, Value
from ..liveness import LiveRanges, Spans
from ..schedule.pressure_order import copy_of
from ..target import Target

ATTEMPTS = 24
Webs = Mapping[Value, "Web"]
Cycles = Mapping[Node, int]


@dataclass(eq=False)
class Web:
    """Values whose live ranges do not overlap, and the registers that they may have; () for any."""

    values: list[Value]
    only: tuple[str, ...] = ()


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
        self.webs: dict[Value, Web] = {}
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
        spans = {web: Spans(span[v] for v in web.values if v in span) for web in {*self.webs.values()}}
        innermost = {loop.parts[0] for _, loop, _ in self.function.body.loops() if len(loop.parts) == 1}

        def name(value: Value) -> Value:
            while value in names:
                value = names[value]
            return value

        def spans_of(value: Value) -> Spans:
            web = self.web(value)
            return spans[web] if web in spans else spans.setdefault(web, Spans([span[value]]))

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
                many.add([*(() if a is b else few), span[source]])
                self.unite(source, copy)
                spans[self.web(source)], names[copy] = many, source
                removed.add(move)
        for block in self.function.body.blocks():
            block.nodes = [node for node in block.nodes if node not in removed]
        self.function.rename({value: name(value) for value in names})


def coalesce(function: Function, target: Target, cautious: bool) -> dict[Value, Web]:
    """Coalesce values into webs, with copies where constraints clash. `cautious` keeps fixed webs short."""
    coalescer = _Coalescer(function, target)
    coalescer.isolate()
    coalescer.coalesce(cautious)
    return coalescer.webs


def _occupied(function: Function, target: Target, cycles: Mapping[Node, int]) -> LiveRanges:
    """The live ranges of a scheduled function, changed to say exactly when each value holds its register."""
    life = LiveRanges(function)
    for block in function.body.blocks():
        # A branch is the last node, but issues before its delay slots.
        issues, before = [*accumulate(map(cycles.__getitem__, block.nodes), max)], life.span[block][0]
        for node, cycle in zip(block.nodes, issues, strict=True):
            for value in node.sources if target.reads_late(node) else ():
                if value in life.end:
                    life.end[value] = max(life.end[value], before + bisect_right(issues, cycle) + 1)
            # Without interlocks, a register is free for other uses until the result lands in it.
            for value in node.results if target.isa.exposed else ():
                landing = before + bisect_right(issues, cycle + target.costs.latency(node.instruction) - 1)
                life.start[value], life.end[value] = landing, max(life.end[value], landing + 1)
    return life


def _is_free(taken: bytearray, spans: Spans) -> bool:
    for start, end in spans:  # noqa: SIM110 (a generator would take most of the time of colouring)
        if taken.find(1, start, end) >= 0:
            return False
    return True


def colour(function: Function, target: Target, webs: Webs, cycles: Cycles) -> dict[Value, str] | str:
    """The register of each value or, if none is found for one, the name of its file."""
    life = _occupied(function, target, cycles)
    in_order = sorted(life.start, key=life.start.__getitem__)
    every = dict.fromkeys(webs.get(value) or Web([value]) for value in in_order)
    spans = {web: Spans((life.start[v], life.end[v]) for v in web.values if v in life.start) for web in every}
    queue = sorted(spans, key=lambda web: len(web.only) or 1 << 10)
    unused = bytes(life.now + 1) + b"\1"  # a byte for each position, 1 where it is taken, and a sentinel
    for attempt in range(ATTEMPTS):
        taken = {register: bytearray(unused) for file in target.isa.files.values() for register in file}
        chosen: dict[Web, str] = {}
        for web in queue:
            own, file = spans[web], web.values[0].file
            free = (r for r in web.only or target.isa.files[file] if _is_free(taken[r], own))
            if attempt and own:  # after a failure, take the register that is wanted again soonest
                register = min(free, key=lambda r: taken[r].find(1, own[-1][1]), default="")
            else:
                register = next(free, "")
            if not register:
                if attempt:
                    queue.remove(web)
                    queue.insert(sum(len(other.only) == 1 for other in queue), web)
                break
            chosen[web] = register
            for start, end in own:
                taken[register][start:end] = b"\1" * (end - start)
        else:
            return {value: register for web, register in chosen.items() for value in web.values}
    return file
