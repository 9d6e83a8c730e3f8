"""Spilling: make the code fit the register files, in its present order.

Each loop keeps in registers those of the values from outside that it uses most and has room for.
Within a loop the value needed furthest ahead is evicted (Belady). A value is stored once, where it
is made; a constant is rematerialised instead.
"""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..ir import Access, Block, Function, Node, Phi, Region, Slot, Value
from ..liveness import Limits, LiveRanges
from ..target import Headroom, Target
from .coalescing import isolated

NEVER = 1 << 60
Held = dict[Value, Value]  # a value -> the copy of it that is in a register


def _transfer(function: Function, target: Target, slot: Slot, value: Value, storing: bool) -> Node:
    offset = -1 if slot.incoming else slot.offset
    instruction = target.spill(value.file, offset) if storing else target.reload(value.file, offset)
    access = Access("incoming" if slot.incoming else "frame", (), slot.offset, target.isa.register_bytes)
    operands = {"p": function.stack, "n": slot.offset, "a" if storing else "d": value}
    return Node(instruction, operands, None, access)


def _new_slot(function: Function, target: Target) -> Slot:
    offset = function.frame + -function.frame % target.isa.register_bytes
    function.frame = offset + target.isa.register_bytes
    return Slot(offset)


def demote(function: Function, target: Target, phis: Collection[Phi]) -> None:
    """Move these loop variables to the stack frame. Each is stored after the last use of its old value."""
    for before, loop, _ in function.body.loops():
        for v in [v for v in loop.phis if v in phis]:
            v.inside.home = v.result.home = slot = _new_slot(function, target)
            if v.first:
                before.add(_transfer(function, target, slot, v.first, True))
            block, index = loop.block(0), 0
            for j, part in enumerate(loop.parts):
                if isinstance(part, Block):
                    for k, node in enumerate(part.nodes):
                        if v.next in node.results or v.inside in node.sources:
                            block, index = part, k + 1
                else:
                    ends = [end for w in part.phis + part.all_phis() for end in (w.first, w.next, w.result)]
                    reads = any(v.inside in node.sources for node in part.nodes())
                    if v.inside in ends or v.next in ends or v.next.home or reads:
                        block, index = loop.block(j + 1), 0
            block.nodes.insert(index, _transfer(function, target, slot, v.next, True))
            loop.phis.remove(v)


class _Spiller:
    def __init__(self, function: Function, target: Target, limits: Limits, headroom: Headroom) -> None:
        self.target, self.limits, self.headroom, self.life = target, limits, headroom, LiveRanges(function)
        self.function = replace(function, body=Region([]))
        fixed = {function.stack}.issuperset
        self.constants = {
            node.results[0]: node
            for node in function.body.nodes()
            if not node.access and fixed(node.sources)
            if len(node.results) == 1 and not (node.instruction.named_reads or node.instruction.named_writes)
        }
        self.uses = {value: tuple(positions) for value, positions in self.life.uses.items()}
        self.kept: dict[Region, list[Value]] = {}
        self.peak: dict[Region, dict[str, int]] = {}
        self.slots: dict[Value, Slot] = {}
        self.busy_until: dict[Slot, int] = {}
        self.awkward: list[Phi] = []  # better kept in memory altogether
        self.born: dict[Value, Node | Block] = {}
        for part in function.body.parts:
            if isinstance(part, Region):
                self._plan(part)
        held = {value: value for value in function.arguments if value in self.life.uses}
        self._region(function.body, self.function.body, held, set())
        self._insert_stores()

    def _plan(self, loop: Region) -> dict[str, NDArray[np.int64]]:
        """Choose what the loop keeps; return its pressure at each position."""
        life, headroom = self.life, self.headroom
        low, high = life.span[loop]
        pressure = {file: np.zeros(high - low + 1, dtype=np.int64) for file in self.limits}
        inner = [part for part in loop.parts if isinstance(part, Region)]
        spans = {part: slice(life.span[part][0] - low, life.span[part][1] - low + 1) for part in inner}
        for part in inner:
            for file, counts in self._plan(part).items():
                pressure[file][spans[part]] += counts + headroom.passing - headroom.invariants

        def needs(value: Value, start: int, end: int) -> NDArray[np.bool_]:
            where = np.zeros(high - low + 1, dtype=bool)
            where[start - low : end - low] = True
            for part in inner:
                where[spans[part]] &= value not in self.kept[part]
            return where

        own = [v.inside for v in loop.phis if v.first] + [v.result for p in inner for v in p.phis]
        own += [v for p in loop.parts if isinstance(p, Block) for node in p.nodes for v in node.results]
        changes = {file: [0] * (high - low + 2) for file in self.limits}
        for value in own:
            if inner and any(value in self.kept[part] for part in inner):
                pressure[value.file] += needs(value, life.start[value], life.end[value])
            else:
                changes[value.file][life.start[value] - low] += 1
                changes[value.file][life.end[value] - low] -= 1
        for file, steps in changes.items():
            pressure[file] += np.cumsum(steps[:-1])
        self.kept[loop] = []
        for value in sorted(life.outside[loop], key=lambda v: -life.outside[loop][v]):
            where = needs(value, low, high + 1)
            room = self.limits[value.file] - headroom.invariants
            if self.target.optimise and pressure[value.file][where].max() < room:
                pressure[value.file] += where
                self.kept[loop].append(value)
        self.peak[loop] = {file: int(counts.max()) for file, counts in pressure.items()}
        return pressure

    def _next_use(self, value: Value, after: int, until: int = NEVER) -> int:
        uses = self.uses.get(value, ())
        j = bisect_right(uses, after)
        return uses[j] if j < len(uses) and uses[j] <= until else NEVER

    def _has_home(self, value: Value) -> bool:
        """Whether the value is a constant or already has a stack slot, so that spilling it needs no store."""
        return bool(value.home) or value in self.constants or value in self.slots

    def _give_home(self, value: Value) -> None:
        if not self._has_home(value):
            free = (slot for slot, end in self.busy_until.items() if end < self.life.start[value])
            self.slots[value] = slot = next(free, None) or _new_slot(self.function, self.target)
            self.busy_until[slot] = self.life.end[value]

    def _make_room(self, held: Held, file: str, now: int, keep: Collection[Value]) -> None:
        present = [value for value in held if value.file == file]
        if (excess := len(present) + 1 - self.limits[file]) > 0:
            assert file not in self.target.isa.flags, "two values need the flags at once"
            present = [value for value in present if value not in keep]
            present.sort(key=lambda v: (now - self._next_use(v, now)) * (1 + self._has_home(v)))
            for value in present[:excess]:
                self._give_home(value)
                del held[value]

    def _fetch(self, block: Block, held: Held, values: list[Value], now: int, keep: set[Value]) -> None:
        for value in values:
            if value not in held and not value.register:
                self._make_room(held, value.file, now, keep)
                held[value] = copy = Value(value.regclass, value.file)
                if maker := self.constants.get(value):
                    block.add(maker.renamed({value: copy}))
                else:
                    self._give_home(value)
                    slot = value.home or self.slots[value]
                    block.add(_transfer(self.function, self.target, slot, copy, False))

    def _node(self, old: Node, block: Block, held: Held, pinned: set[Value], until: int) -> None:
        now, sources, uses = self.life.position[old], old.sources, self.uses
        node, dying = old, []
        if [*map(held.get, sources)] != sources:
            self._fetch(block, held, sources, now, pinned.union(sources))
            node = old.renamed(held)
        for value in sources:
            last = uses[value][-1] if value in uses else now
            if value not in pinned and not now < last <= until and self._next_use(value, now, until) == NEVER:
                dying.append(value)
        # A source that must be copied, or kept apart from the result, takes a register more.
        for name in isolated(old.instruction, self.target)[0]:
            if old.value(name) not in dying:
                self._make_room(held, old.value(name).file, now, pinned.union(sources))
        for value in old.results if old.instruction.distinct else ():
            self._make_room(held, value.file, now, pinned.union(sources))
        block.nodes.append(node)
        for value in dying:
            held.pop(value, None)
        for value in old.results:
            if len(held) >= self.limits[value.file]:
                self._make_room(held, value.file, now, pinned.union(old.results))
            held[value], self.born[value] = value, node
        for value in old.results:
            if value not in uses:
                del held[value]

    def _evict(self, held: Held, stay: Collection[Value]) -> None:
        for value in [v for v in held if v not in stay and v.file not in self.target.isa.flags]:
            self._give_home(value)
            del held[value]

    def _staying(self, loop: Region, held: Held, pinned: set[Value]) -> list[Value]:
        """The values that keep their registers through an inner loop: its own, then those needed soonest."""
        stay = self.kept[loop] + [value for value in held if value in pinned and value not in self.kept[loop]]
        room = {file: self.limits[file] - n - self.headroom.passing for file, n in self.peak[loop].items()}
        end = self.life.span[loop][1]
        for value in stay[len(self.kept[loop]) :]:
            room[value.file] -= 1
        for value in sorted(held, key=lambda v: self._next_use(v, end)) if self.target.optimise else ():
            if value not in stay and room[value.file] > 0 and self._next_use(value, end) < NEVER:
                room[value.file] -= 1
                stay.append(value)
        return stay

    def _region(self, old: Region, new: Region, held: Held, pinned: set[Value]) -> None:
        until = self.life.span.get(old, (0, NEVER))[1]
        for index in range(0, len(old.parts), 2):
            part = old.block(index)
            new.parts.append(block := Block(part.label, part.weight, early=part.early))
            start = self.life.span[part][0]
            for value in [v for v in held if v not in pinned and self._next_use(v, start, until) == NEVER]:
                del held[value]
            self.born.update((value, block) for value in held if value not in self.born)
            closing, origin = [node for node in part.nodes[-1:] if node.terminator], None
            for node in part.nodes[: len(part.nodes) - len(closing)]:
                if not self.target.optimise and node.origin is not origin:
                    self._evict(held, pinned)
                origin = node.origin
                self._node(node, block, held, pinned, until)
            now = self.life.span[part][1] - 1
            inner = old.parts[index + 1] if index + 1 < len(old.parts) else None
            if isinstance(inner, Region):
                stay = self._staying(inner, held, pinned)
                wanted = stay + [v.first for v in inner.phis if v.first]
                self._evict(held, wanted + [value for node in closing for value in node.sources])
            else:
                wanted = [v.next for v in old.phis]
                self.awkward += [v for v in old.phis if v.next not in held]
            keep = pinned.union(wanted, *(node.sources for node in closing))
            self._fetch(block, held, wanted, now, keep)
            for node in closing:
                self._node(node, block, held, keep, until)
            if isinstance(inner, Region):
                firsts = [replace(v, first=v.first and held.get(v.first, v.first)) for v in inner.phis]
                new.parts.append(loop := Region([], firsts))
                outer = {value: held[value] for value in stay}
                self._region(inner, loop, outer | {v.inside: v.inside for v in firsts if v.first}, set(stay))
                held = outer | {v.result: v.result for v in firsts}
        for phi in new.phis:
            phi.next = held[phi.next]

    def _insert_stores(self) -> None:
        stores: dict[Node | Block, list[Node]] = {}
        for value, slot in self.slots.items():
            store = _transfer(self.function, self.target, slot, value, True)
            stores.setdefault(self.born[value], []).append(store)
        for block in self.function.body.blocks() if stores else ():
            followed = [n for node in block.nodes for n in (node, *stores.get(node, ()))]
            block.nodes = stores.get(block, []) + followed


def spill(function: Function, target: Target, limits: Limits, headroom: Headroom) -> Function:
    """A copy that never needs more than `limits` registers. May demote variables of the original.

    The two share the nodes that are the same, so later passes replace nodes and change none.
    """
    limits = {file: max(limit - headroom.everywhere, min(limit, 5)) for file, limit in limits.items()}
    for _, loop, _ in function.body.loops():
        for file, limit in limits.items():
            demote(function, target, [v for v in loop.phis if v.inside.file == file][max(0, limit - 1) :])
    while (spiller := _Spiller(function, target, limits, headroom)).awkward:
        demote(function, target, spiller.awkward)
    spiller.function.remove_dead()
    return spiller.function
