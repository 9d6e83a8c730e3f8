"""The three ways of Bassalee and Kaeli's section 4.5 to form the address of a table's entry.

Selection gives their sequence 5: move the index to a pointer register and add it there, scaled.
The passes here turn that into sequence 4, which adds in the data registers, or sequence 6, which
forms two addresses at once in the multiplier-accumulators.
"""

from collections import Counter
from itertools import count, islice
from typing import Any, NamedTuple

from reproduce.compiler import Access, Block, Function, Node, Value
from reproduce.isa import Instruction

from . import instructions as isa

Makers = dict[Value, Node]
HALF = 1 << 15  # the multipliers take signed halves
BUFFER = 16  # addresses that may wait: as many as a 16-bit load can reach


class LookUp(NamedTuple):
    """The node that adds a scaled index to a table's base."""

    node: Node
    base: Value
    subscript: Value
    scale: int


def _makers(function: Function) -> Makers:
    return {value: node for node in function.body.nodes() for value in node.results}


def _look_ups(function: Function, makers: Makers) -> dict[Node, LookUp]:
    """Those into constant tables, with an index that is made in a data register and fits a half."""
    found = {}
    for user in function.body.nodes():
        if user.access and (node := makers.get(user.value("p"))) and node.instruction in isa.SCALED:
            base, move = makers.get(node.value("p")), makers.get(node.value("q"))
            small = all(0 < factor * term.ones < HALF for term, factor in user.access.unknowns)
            constant = base and base.instruction is isa.ADDRESS
            if small and constant and move and move.instruction is isa.TO_POINTER:
                scale = isa.SCALED.index(node.instruction)
                found[node] = LookUp(node, node.value("p"), move.value("a"), scale)
    return found


def _invariant() -> Value:
    return Value("word", "D", invariant=True)


def _made(nodes: list[Node], instruction: Instruction, like: Node, **operands: Any) -> Value:
    """Append an instruction that makes a new word."""
    nodes.append(Node(instruction, {**operands, "d": Value("word", "D")}, like.origin))
    return nodes[-1].value("d")


def add_in_data_registers(function: Function) -> None:
    """Form the look-ups' addresses in data registers, as the paper's sequence 4 does."""
    found = _look_ups(function, _makers(function))
    for block in function.body.blocks():
        nodes: list[Node] = []
        for node in block.nodes:
            if node in found:
                _, base, index, scale = found[node]
                start = _made(nodes, isa.FROM_POINTER, node, a=base)
                offset = _made(nodes, isa.SHIFT_LEFT, node, a=index, n=scale) if scale else index
                total = _made(nodes, isa.ADD, node, a=start, b=offset)
                node.become(isa.TO_POINTER, {"a": total, "d": node.value("d")})
            nodes.append(node)
        block.nodes = nodes
    function.remove_dead()


def _byte(index: Value, makers: Makers) -> tuple[Value, int] | None:
    """The word that an index is a whole byte of, and which byte."""
    node = makers.get(index)
    if node and node.instruction is isa.LOW_BYTE:
        return node.value("a"), 0
    if node and node.instruction is isa.SHIFT_RIGHT and node.operands["n"] == 24:
        return node.value("a"), 3
    if node and node.instruction is isa.EXTRACT:
        position, length = divmod(makers[node.value("c")].operands["n"], 256)
        return (node.value("a"), position // 8) if length == 8 and position % 8 == 0 else None
    return None


class _Pairer:
    """Rewrites one block's look-ups. At the first that lacks an address, it forms all the addresses that
    it can, two at a time. As in the paper's listing they go to memory, to be loaded into pointers."""

    def __init__(self, function: Function, makers: Makers, multipliers: dict[int, Value], start: int) -> None:
        self.function, self.makers, self.multipliers, self.start = function, makers, multipliers, start
        self.nodes: list[Node] = []
        self.pending: dict[Node, None] = {}
        self.slots: dict[Node, int] = {}

    def _needs(self, value: Value) -> set[Node] | None:
        """The pending nodes that a value needs, if all of them may run now: none touches memory."""
        needed, stack = set(), [value]
        while stack:
            node = self.makers.get(stack.pop())
            if node and node in self.pending and node not in needed:
                if node.access:
                    return None
                needed.add(node)
                stack += node.sources
        return needed

    def _compute(self, value: Value) -> Value:
        needed = self._needs(value) or set()
        for node in list(islice(filter(needed.__contains__, self.pending), len(needed))):
            del self.pending[node]
            self.nodes.append(node)
        return value

    def _pair(self, ready: list[LookUp]) -> tuple[LookUp, LookUp, Value]:
        """Take out the look-ups for the low and the high half, and put both indices in one register.

        Two bytes that lie half a word apart are unpacked together; any other indices are packed.
        """
        first = ready.pop(0)
        if byte := _byte(first.subscript, self.makers):
            word, place = byte
            for twin in ready:
                if _byte(twin.subscript, self.makers) == (word, place ^ 2):
                    ready.remove(twin)
                    self._compute(word)
                    word = word if place & 1 else _made(self.nodes, isa.RAISE_BYTES, first.node, a=word)
                    halves = _made(self.nodes, isa.ODD_BYTES, first.node, a=word)
                    return (first, twin, halves) if place < 2 else (twin, first, halves)
        second = ready.pop(0)
        low, high = self._compute(first.subscript), self._compute(second.subscript)
        return first, second, _made(self.nodes, isa.PACK, first.node, a=high, b=low)

    def _transfer(self, storing: bool, slot: int, value: Value, like: Node) -> Node:
        operands: dict[str, Any] = {"p": self.function.stack, "n": slot, "a" if storing else "d": value}
        self.function.frame = max(self.function.frame, slot + 4)
        instruction = isa.access(storing, 4, slot, value.regclass)
        return Node(instruction, operands, like.origin, Access("frame", (), slot, 4))

    def _form_addresses(self, low: LookUp, high: LookUp, indices: Value) -> None:
        sizes = 1 << low.scale | 1 << 16 + high.scale
        sources: dict[str, Any] = {"a": self.multipliers.setdefault(sizes, _invariant()), "b": indices}
        sums = {"d": Value("word", "D"), "e": Value("word", "D")}
        self.nodes.append(Node(isa.DUAL_MAC, sources | sums, low.node.origin))
        self.nodes.append(Node(isa.UNDO_MAC, sources, low.node.origin))
        for (node, *_), value in zip((low, high), sums.values(), strict=True):
            self.slots[node] = next(slot for slot in count(self.start, 4) if slot not in self.slots.values())
            self.nodes.append(self._transfer(True, self.slots[node], value, node))

    def rewrite(self, block: Block, found: dict[Node, LookUp]) -> None:
        self.pending = dict.fromkeys(block.nodes)
        later = [found[node] for node in block.nodes if node in found]
        for node in block.nodes:
            if later and node is later[0].node:
                window = later[: BUFFER - len(self.slots)]
                ready = [look_up for look_up in window if self._needs(look_up.subscript) is not None]
                while len(ready) > 1:
                    self._form_addresses(*self._pair(ready))
                later = [look_up for look_up in later[1:] if look_up.node not in self.slots]
            if node in self.slots:
                self.nodes.append(self._transfer(False, self.slots.pop(node), node.value("d"), node))
            elif node in self.pending:
                self.nodes.append(node)
            self.pending.pop(node, None)
        block.nodes = self.nodes


def add_in_accumulators(function: Function) -> None:
    """Add pairs of indices to the most used table's base in the accumulators, as sequence 6 does."""
    makers, multipliers, start = _makers(function), dict[int, Value](), function.frame + -function.frame % 4
    found = _look_ups(function, makers)
    if not found:
        return
    ((base, _),) = Counter(look_up.base for look_up in found.values()).most_common(1)
    found = {node: look_up for node, look_up in found.items() if look_up.base is base}
    for block in function.body.blocks():
        _Pairer(function, makers, multipliers, start).rewrite(block, found)
    if multipliers:
        entry = [Node(isa.constant("word", n), {"n": n, "d": value}) for n, value in multipliers.items()]
        entry.append(Node(isa.DATA_ADDRESS, {"n": makers[base].operands["n"], "d": (first := _invariant())}))
        entry += [Node(instruction, {"a": first}) for instruction in isa.SET_ACCUMULATORS]
        function.body.block(0).nodes[:0] = entry
    function.remove_dead()
