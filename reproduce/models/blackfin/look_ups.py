"""The three ways of Bassalee and Kaeli's section 4.5 to form the address of a table's entry.

Selection gives their sequence 5: move the index to a pointer register and add it there, scaled.
The passes here turn that into sequence 4, which adds in the data registers, or sequence 6, which
forms two addresses at once in the multiplier-accumulators.
"""

from collections import Counter
from itertools import count
from typing import Any, NamedTuple

from reproduce.compiler.function import Access, Block, Function, Node, Value
from reproduce.compiler.instruction import Instruction

from . import instructions as isa

Makers = dict[Value, Node]
HALF = 1 << 15  # the multipliers take signed halves


class LookUp(NamedTuple):
    """The node that adds a scaled index to a table's base."""

    node: Node
    base: Value
    index: Value
    scale: int


def _makers(function: Function) -> Makers:
    return {value: node for node in function.body.nodes() for value in node.results}


def _look_ups(function: Function, makers: Makers) -> dict[Node, LookUp]:
    """Those into constant tables, with an index that is made in a data register and fits a half."""
    found = {}
    for user in function.body.nodes():
        node = makers.get(user.operands.get("p"))  # type: ignore[arg-type]
        if user.access and node and node.instruction in isa.SCALED:
            base, move = makers.get(node.value("p")), makers.get(node.value("q"))
            small = all(0 < factor * term.bits < HALF for term, factor in user.access.unknowns)
            if (
                base
                and move
                and (base.instruction, move.instruction) == (isa.ADDRESS, isa.TO_POINTER)
                and small
            ):
                found[node] = LookUp(
                    node, node.value("p"), move.value("a"), isa.SCALED.index(node.instruction)
                )
    return found


def _made(nodes: list[Node], instruction: Instruction, like: Node | None = None, **operands: Any) -> Value:
    """Append an instruction that makes a new word."""
    nodes.append(Node(instruction, {**operands, "d": Value("word", "D")}, like and like.origin))
    return nodes[-1].value("d")


def add_in_data_registers(function: Function) -> None:
    """Sequence 4."""
    found = _look_ups(function, _makers(function))
    for block in function.body.blocks():
        nodes: list[Node] = []
        for node in block.nodes:
            if node in found:
                _, base, index, scale = found[node]
                start = _made(nodes, isa.FROM_POINTER, node, a=base)
                offset = _made(nodes, isa.SHIFT_LEFT, node, a=index, n=scale) if scale else index
                total = _made(nodes, isa.ADD, node, a=start, b=offset)
                node.instruction, node.operands = isa.TO_POINTER, {"a": total, "d": node.value("d")}
            nodes.append(node)
        block.nodes = nodes
    function.remove_dead()


class _Pairer:
    """Rewrites the look-ups from one base, two at a time. An address waits in the frame until it is used."""

    def __init__(self, function: Function, makers: Makers, found: dict[Node, LookUp]) -> None:
        self.function, self.makers, self.found = function, makers, found
        self.entry: list[Node] = []
        self.scales: dict[int, Value] = {}
        self.start = function.frame + -function.frame % 4

    def _byte(self, index: Value) -> tuple[Value, int] | None:
        """The word that an index is a whole byte of, and which byte."""
        node = self.makers.get(index)
        if node and node.instruction is isa.LOW_BYTE:
            return node.value("a"), 0
        if node and node.instruction is isa.SHIFT_RIGHT and node.operands["n"] == 24:
            return node.value("a"), 3
        if node and node.instruction is isa.EXTRACT:
            control = self.makers[node.value("c")].operands["n"]
            return {0x808: (node.value("a"), 1), 0x1008: (node.value("a"), 2)}.get(control)  # type: ignore[arg-type]
        return None

    def _ahead(self, value: Value, pending: dict[Node, None]) -> list[Node] | None:
        """The pending nodes that a value needs, if all may run now: none of them touches memory."""
        needed, stack = set(), [value]
        while stack:
            node = self.makers.get(stack.pop())
            if node and node in pending and node not in needed:
                if node.access:
                    return None
                needed.add(node)
                stack += node.sources
        return [node for node in pending if node in needed] if needed else []

    def _partner(
        self, first: LookUp, later: list[LookUp], pending: dict[Node, None], nodes: list[Node]
    ) -> tuple[LookUp, LookUp, Value] | None:
        """The look-ups for the low and the high half, and the register with both indices."""
        if byte := self._byte(first.index):
            word, place = byte
            for twin in later:
                if self._byte(twin.index) == (word, place ^ 2):
                    word = word if place & 1 else _made(nodes, isa.RAISE_BYTES, first.node, a=word)
                    halves = _made(nodes, isa.ODD_BYTES, first.node, a=word)
                    return (first, twin, halves) if place < 2 else (twin, first, halves)
        if later and (ahead := self._ahead(later[0].index, pending)) is not None:
            for node in ahead:
                del pending[node]
            nodes += ahead
            return first, later[0], _made(nodes, isa.PACK, first.node, a=later[0].index, b=first.index)
        return None

    def _multipliers(self, low: LookUp, high: LookUp) -> Value:
        n = 1 << low.scale | 1 << 16 + high.scale
        if n not in self.scales:
            self.scales[n] = _made(self.entry, isa.constant("word", n), n=n)
            self.scales[n].invariant = True
        return self.scales[n]

    def _transfer(self, storing: bool, slot: int, value: Value, like: Node) -> Node:
        operands: dict[str, Any] = {"p": self.function.stack, "n": slot, "a" if storing else "d": value}
        self.function.frame = max(self.function.frame, slot + 4)
        return Node(
            isa.access(storing, 4, slot, value.form), operands, like.origin, Access("frame", (), slot, 4)
        )

    def block(self, block: Block) -> None:
        pending, nodes, slots = dict.fromkeys(block.nodes), list[Node](), dict[Node, int]()
        later = [self.found[node] for node in block.nodes if node in self.found]
        for node in block.nodes:
            if node not in pending:
                continue
            del pending[node]
            if (
                later
                and node is later[0].node
                and (pair := self._partner(later.pop(0), later, pending, nodes))
            ):
                low, high, indices = pair
                later.remove(high if low.node is node else low)
                sources: dict[str, Any] = {"a": self._multipliers(low, high), "b": indices}
                sums = {"d": Value("word", "D"), "e": Value("word", "D")}
                nodes += [
                    Node(isa.DUAL_MAC, sources | sums, node.origin),
                    Node(isa.UNDO_MAC, sources, node.origin),
                ]
                for look_up, value in zip((low, high), sums.values(), strict=True):
                    slots[look_up.node] = next(s for s in count(self.start, 4) if s not in slots.values())
                    nodes.append(self._transfer(True, slots[look_up.node], value, look_up.node))
            nodes.append(
                self._transfer(False, slots.pop(node), node.value("d"), node) if node in slots else node
            )
        block.nodes = nodes


def add_in_accumulators(function: Function) -> None:
    """Sequence 6. The accumulators hold the most used base throughout; a look-up with no partner stays."""
    makers = _makers(function)
    found = _look_ups(function, makers)
    for base, _ in Counter(look_up.base for look_up in found.values()).most_common(1):
        pairer = _Pairer(function, makers, {node: l for node, l in found.items() if l.base is base})
        for block in function.body.blocks():
            pairer.block(block)
        if pairer.entry:
            start = _made(pairer.entry, isa.DATA_ADDRESS, n=makers[base].operands["n"])
            pairer.entry += [Node(instruction, {"a": start}) for instruction in isa.SET_ACCUMULATORS]
            function.body.block(0).nodes[:0] = pairer.entry
    function.remove_dead()


def keep_parameters(function: Function) -> None:
    """Keep a loop's EXTRACT controls and multipliers in memory if registers run out, as sequence 3 does.

    Making a constant again takes a cycle of its own, while loading it fits a bundle. The spiller
    would make it again, so what the loop uses is a copy.
    """
    makers, copies = _makers(function), dict[Value, Value]()
    names = {isa.EXTRACT: "c", isa.DUAL_MAC: "a", isa.UNDO_MAC: "a"}
    for node in [n for part in function.body.parts[1::2] for n in part.nodes()]:  # type: ignore[operator]
        if name := names.get(node.instruction):
            value = node.value(name)
            if value not in copies:
                copies[value] = Value("word", "D", invariant=True)
                block = next(b for b in function.body.blocks() if makers[value] in b.nodes)
                block.nodes.insert(
                    block.nodes.index(makers[value]) + 1,
                    Node(isa.MOVES["word", "word"], {"a": value, "d": copies[value]}),
                )
            node.operands[name] = copies[value]
