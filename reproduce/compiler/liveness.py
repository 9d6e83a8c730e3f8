"""The live ranges of a function's values."""

from collections.abc import Mapping

from .ir import Block, Function, Node, Region, Value

Limits = Mapping[str, int]  # for each register file, the most values that may be live at once


class LiveRanges:
    """Numbers the nodes in their present order or a given one, and finds where each value is made and used.

    A value holds its register over range(start, end): its last reader's result may take it over.
    """

    def __init__(self, function: Function, order: Mapping[Block, list[Node]] = {}) -> None:
        self.order = order
        self.position: dict[Node, int] = {}
        self.span: dict[Block | Region, tuple[int, int]] = {}  # positions that no node has
        self.start: dict[Value, int] = dict.fromkeys(function.arguments, 0)
        self.end: dict[Value, int] = dict.fromkeys(function.arguments, 0)
        self.uses: dict[Value, dict[int, None]] = {}  # the garbage collector skips those, but not lists
        self.outside: dict[Region, dict[Value, float]] = {}  # values made before a loop -> uses inside it
        self.now = 0
        self._region(function.body)

    def _use(self, value: Value) -> None:
        if not value.register:
            self.uses.setdefault(value, {})[self.now] = None
            self.end[value] = self.now

    def _block(self, block: Block, used: dict[Value, float]) -> None:
        start, end, uses = self.start, self.end, self.uses
        for now, node in enumerate(self.order.get(block, block.nodes), self.now + 1):
            self.position[node] = now
            for value in node.sources:
                if not value.register:
                    uses.setdefault(value, {})[now] = None
                    end[value] = now
                    if start.get(value, now) < self.now:  # only these can come from outside a loop
                        used[value] = used.get(value, 0) + block.weight
            if node.instruction.distinct:  # no result may take over this source's register
                end[node.value(node.instruction.distinct)] = now + 1
            for value in node.results:
                start[value], end[value] = now, now + 1
        self.now += len(block.nodes) + 1

    def _region(self, region: Region) -> dict[Value, float]:
        opened, used = self.now, dict[Value, float]()
        for part in region.parts:
            self.now += 1
            first = self.now
            if isinstance(part, Block):
                self._block(part, used)
            else:
                for v in part.phis:
                    if v.first:
                        self._use(v.first)
                        used[v.first] = used.get(v.first, 0) + region.block(0).weight
                        self.start[v.inside] = self.end[v.inside] = self.now
                for value, count in self._region(part).items():
                    used[value] = used.get(value, 0) + count
                for v in part.phis:
                    self.start[v.result] = self.end[v.result] = self.now
            self.span[part] = first, self.now
        self.now += 1
        for v in region.phis:
            self._use(v.next)
            used.setdefault(v.next, 0)
        own = {v.inside for v in region.phis}
        older = (v for v in used if self.start.get(v, opened + 1) <= opened)
        outside = {value: used[value] for value in older if value not in own and not value.register}
        self.end.update(dict.fromkeys(outside if opened else (), self.now))
        self.outside[region] = outside
        return outside
