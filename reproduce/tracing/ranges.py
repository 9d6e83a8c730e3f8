"""Prove that every index stays inside its array or slice, whatever the key and data are."""

import numpy as np

from .operations import MASK
from .routine import Body, Loop, Op, Operand
from .tape import CipherError

Range = tuple[int, int]  # the value is, modulo 2**32, one of low..high
ANY = 0, MASK


class _Ranges:
    """Interval analysis: the least and the greatest value of each operation."""

    def __init__(self) -> None:
        self.known: dict[Op, Range] = {}

    def signed(self, operand: Operand) -> Range:
        if isinstance(operand, Op):
            return self.known.get(operand, ANY)
        return (operand - (operand >> 31 << 32),) * 2

    def unsigned(self, operand: Operand) -> Range:
        low, high = self.signed(operand)
        return (low & MASK, high & MASK) if low >> 32 == high >> 32 else ANY

    def either(self, *operands: Operand) -> Range:
        ends = [end for operand in operands for end in self.unsigned(operand)]
        return min(ends), max(ends)

    def of(self, op: Op) -> Range:
        if op.name in ("add", "sub", "mul"):
            (a, b), (c, d) = map(self.signed, op.args)
            ends = {"add": (a + c, b + d), "sub": (a - d, b - c), "mul": (a * c, a * d, b * c, b * d)}
            low, high = min(ends[op.name]), max(ends[op.name])
            return (low, high) if high - low <= MASK and abs(low) <= MASK else ANY
        (low, high), (least, most) = self.unsigned(op.args[0]), self.unsigned(op.args[-1])
        match op.name:
            case "and":
                return 0, min(high, most)
            case "or" | "xor":
                return 0, (1 << (high | most).bit_length()) - 1
            case "shl" if most < 32 and high << most <= MASK:
                return low << least, high << most
            case "shr":
                return (low >> most, high >> least) if most < 32 else (0, high)
            case "select":
                return self.either(*op.args[1:])
            case "load" if op.array and op.array.contents and op.array.width == op.width:
                return 0, int(np.frombuffer(op.array.contents, f"<u{op.width}").max())
            case "load":
                return 0, (1 << 8 * op.width) - 1
        return 0, {"less": 1, "equal": 1, "byte": 255, "mulmod": 0xFFFF}.get(op.name, MASK)

    def walk(self, body: Body, check: bool) -> None:
        for item in body:
            if isinstance(item, Loop):
                self.known[item.counter] = 0, self.unsigned(item.iterations)[1] - 1
                self.known.update((phi.inside, ANY) for phi in item.phis)
                self.walk(item.body, False)
                self.known.update([(phi.inside, self.either(phi.first, phi.next)) for phi in item.phis])
                self.walk(item.body, check)
                self.known.update((phi.result, self.unsigned(phi.next)) for phi in item.phis)
                continue
            self.known[item] = self.of(item)
            if check and item.name in ("load", "store") and item.array and item.source:
                if item.name == "store" and item.array.kind == "table":
                    raise CipherError(item.source, "a table is constant; store into a scratch() array.")
                entries = min(item.entries, (item.array.size - item.offset) // item.width)
                if (reach := self.unsigned(item.args[0])[1]) >= entries or item.offset < 0:
                    sentence = f"this index can reach {reach}, but its array has {entries} entries; mask it."
                    raise CipherError(item.source, sentence)


def check_indices(body: Body) -> None:
    """Raise CipherError, naming the line, unless every index is provably in range."""
    _Ranges().walk(body, True)
