"""Put each block in an order that needs few registers: the order that spilling is planned on.

It is the source's order, except that constants and keys are fetched when they are wanted, and that a
loop variable's next value waits for the readers of its present one, so that both can share a register.
"""

from itertools import pairwise

from ..ir import Block, Function, Node, Region, Value
from ..target import Target
from .dependences import edges

FEW = 15  # registers


def copy_of(target: Target, source: Value, like: Value | None = None) -> Node:
    """A move into a new value, of the class and file of `like` or else of the source."""
    like = like or source
    return Node(target.move(like.file, source.file), {"a": source, "d": Value(like.regclass, like.file)})


def own_nexts(loop: Region, target: Target) -> None:
    """Add copies, so that each phi's next value is defined inside the loop and serves no other phi."""
    made = {v for part in loop.parts if isinstance(part, Block) for node in part.nodes for v in node.results}
    made |= {v.result for part in loop.parts if isinstance(part, Region) for v in part.phis}
    for phi in loop.phis:
        if phi.next not in made or phi.next.file != phi.inside.file:
            loop.block(-1).add(move := copy_of(target, phi.next, phi.inside))
            phi.next = move.value("d")
        made.discard(phi.next)


def _fetches(node: Node, steady: set[Value]) -> bool:
    """Whether it makes a constant or loads a key, which it can do at any time."""
    return all(value.invariant or value in steady for value in node.sources)


def _crowds(node: Node, fetched: set[Value], target: Target) -> bool:
    """Whether delaying the node keeps two sources live in a small file, which is worse than a move."""
    held = {value for value in node.sources if not value.invariant and value not in fetched}
    return len(held) > 1 and all(len(target.isa.files[value.file]) < FEW for value in held)


class _Orderer:
    def __init__(self, block: Block, target: Target, insides: dict[Value, Value], steady: set[Value]) -> None:
        self.nodes, self.flags = block.nodes, target.isa.flags
        self.sets_flags = [any(v.file in self.flags for v in node.results) for node in self.nodes]
        self.before: list[dict[int, None]] = [{} for _ in self.nodes]  # ordered sets
        self.after: list[dict[int, None]] = [{} for _ in self.nodes]
        for i, j, _ in edges(self.nodes, target):
            self._link(i, j)
        # The flags are one register, so their users keep their order.
        reads_flags = [any(v.file in self.flags for v in node.sources) for node in self.nodes]
        users = [j for j, reads in enumerate(reads_flags) if reads or self.sets_flags[j]]
        for i, j in pairwise(users):
            self._link(i, j)
        self.readers: dict[Value, set[int]] = {}
        for j, node in enumerate(self.nodes):
            for value in node.sources:
                self.readers.setdefault(value, set()).add(j)
        fetched = {v for node in self.nodes if _fetches(node, steady) for v in node.results}
        self.lazy = []
        for j, node in enumerate(self.nodes):
            updates = not insides.keys().isdisjoint(node.results)
            waits = updates and not _crowds(node, fetched, target) and self._wait(j, insides)
            self.lazy.append(waits or self.sets_flags[j] or not fetched.isdisjoint(node.results))
        self.done: dict[int, None] = {}

    def _link(self, i: int, j: int) -> None:
        self.before[j][i] = self.after[i][j] = None

    def _wait(self, j: int, insides: dict[Value, Value]) -> bool:
        """Make a node that updates a variable follow its readers, unless one of them needs the node."""
        readers = {i for v in self.nodes[j].results if v in insides for i in self.readers.get(insides[v], ())}
        if not readers:
            return False
        # What sets the flags goes only together with what reads them.
        flags = [v for i in readers - {j} for v in self.nodes[i].results if v.file in self.flags]
        readers = readers.union(*(self.readers.get(value, ()) for value in flags))
        later, pending = set[int](), [j]
        while pending:
            fresh = set(self.after[pending.pop()]) - later
            later |= fresh
            pending += fresh
        if not readers.isdisjoint(later):
            return False
        for i in sorted(readers - {j}):
            if not self.sets_flags[i]:
                self._link(i, j)
        return True

    def _frees(self, j: int) -> bool:
        """Whether the node can go now, and lowers the pressure."""
        node = self.nodes[j]
        if node.terminator or self.sets_flags[j] or not all(map(self.done.__contains__, self.before[j])):
            return False
        return sum(self.readers[v] <= {j} and not v.invariant for v in set(node.sources)) > len(node.results)

    def _emit(self, root: int) -> None:
        stack = [root]
        while stack:
            j = stack[-1]
            missing = [i for i in self.before[j] if i not in self.done]
            if missing:
                stack.append(min(missing, key=lambda i: (self.sets_flags[i], self.lazy[i], i)))
                continue
            stack.pop()
            if j not in self.done:
                self.done[j] = None
                for value in self.nodes[j].sources:
                    self.readers[value].discard(j)
                if not self.sets_flags[j]:
                    stack += [k for k in self.after[j] if k not in self.done and self._frees(k)]

    def ordered(self) -> list[Node]:
        def rank(j: int) -> tuple[bool, bool, bool]:
            return self.nodes[j].terminator, self.sets_flags[j], self.lazy[j]

        for j in sorted(range(len(self.nodes)), key=rank):
            self._emit(j)
        return [self.nodes[j] for j in self.done]


def order(function: Function, target: Target) -> None:
    """Reorder the blocks in place."""
    for _, loop, _ in function.body.loops():
        own_nexts(loop, target)
    if target.optimise:
        insides = {v.next: v.inside for v in function.body.all_phis()}
        steady = {x for v in function.body.all_phis() if not v.data for x in (v.inside, v.next)}
        for block in function.body.blocks():
            block.nodes = _Orderer(block, target, insides, steady).ordered()
