"""Prove that every index stays inside its array or slice, whatever the key and data are."""

import numpy as np

from .operations import Interval, interval, operand_bits
from .routine import Body, Loop, Op, Operand, Phi
from .tape import CipherError


class _Ranges:
    """Interval analysis. A value of n bits lies in its interval modulo 2**n, so the ends may be negative."""

    def __init__(self) -> None:
        self.known: dict[Op, Interval] = {}

    def signed(self, operand: Operand, bits: int) -> Interval:
        if isinstance(operand, Op):
            return self.known.get(operand, (0, (1 << bits) - 1))
        return (operand - (operand >> bits - 1 << bits),) * 2

    def unsigned(self, operand: Operand, bits: int = 32) -> Interval:
        (low, high), mask = self.signed(operand, bits), (1 << bits) - 1
        return (low & mask, high & mask) if low >> bits == high >> bits else (0, mask)

    def of(self, op: Op) -> Interval:
        if op.name == "load" and op.array and op.array.contents and op.array.width == op.width:
            return 0, int(np.frombuffer(op.array.contents, f"<u{op.width}").max())
        if op.name == "load":
            return 0, (1 << 8 * op.width) - 1
        bounds, mask = self.signed if op.name in ("add", "sub", "mul") else self.unsigned, (1 << op.bits) - 1
        operands = (bounds(arg, operand_bits(op.name, op.bits, j)) for j, arg in enumerate(op.args))
        low, high = interval(op.name, op.bits, *operands)
        return (low, high) if high - low <= mask and abs(low) <= mask else (0, mask)

    def walk(self, body: Body, check: bool) -> None:
        for item in body:
            if isinstance(item, Loop):
                self.loop(item, check)
                continue
            self.known[item] = self.of(item)
            if check and item.name in ("load", "store") and item.array and item.source:
                entries = min(item.entries, (item.array.size - item.offset) // item.width)
                if (reach := self.unsigned(item.args[0])[1]) >= entries or item.offset < 0:
                    sentence = f"this index can reach {reach}, but its array has {entries} entries; mask it."
                    raise CipherError(item.source, sentence)

    def held(self, phi: Phi, loop: Loop) -> Interval:
        """Bounds on a phi. It may get its value from a chain of other phis, which may form a cycle."""
        unseen: dict[Operand, Phi] = {other.inside: other for other in loop.phis if other is not phi}
        chain = [phi]
        while chain[-1].next in unseen:
            chain.append(unseen.pop(chain[-1].next))
        values = {value for link in chain for value in (link.first, link.next)} - {x.inside for x in chain}
        ends = [end for value in values for end in self.unsigned(value, phi.bits)]
        return min(ends), max(ends)

    def loop(self, loop: Loop, check: bool) -> None:
        """Check a loop in two passes: the first finds bounds on its phis, and the second uses them."""
        self.known[loop.counter] = 0, self.unsigned(loop.iterations)[1] - 1
        self.known.update((phi.inside, (0, (1 << phi.bits) - 1)) for phi in loop.phis)
        self.walk(loop.body, False)
        self.known.update({phi.inside: self.held(phi, loop) for phi in loop.phis})
        self.walk(loop.body, check)
        self.known.update((phi.result, self.unsigned(phi.next, phi.bits)) for phi in loop.phis)


def check_indices(body: Body) -> None:
    """Raise CipherError, naming the line, unless every index is provably in range."""
    _Ranges().walk(body, True)
