"""Makes terms in one canonical form, which patterns can rely on, and legal for a machine.

In that form there is no `byte` (it is a shift and a mask), no `rotr` or `sub` by a constant, and no pair of
shifts that amounts to a rotation. A constant stands on the right, and equal terms are one term.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial, reduce
from itertools import chain
from operator import or_

from reproduce.errors import InputError
from reproduce.isa.expression import Symbol, Table, Tree, operation, parameters, sized, tree_of
from reproduce.isa.instruction import QUAD, Instruction
from reproduce.tracing import Op
from reproduce.tracing.operations import MASK, MEANINGS, evaluate

from .rotations import as_rotation, unmasked
from .rules import EXPANSIONS
from .splitting import Halves, split
from .terms import Expr, LookUp, Scope, Term, folded, possible_ones, unknown, with_constant

SHIFTS = "shl", "shr", "sar", "rotl", "rotr"
INVERSES = {"not": "not", "bswap": "bswap", "zext": "trunc", "trunc": "zext"}


@lru_cache(1024)
def _tabulated(name: str, *args: tuple[int, ...] | int) -> tuple[int, ...]:
    """An operation on each entry of some tables, whose other operands are constants."""
    (kind, bits), length = operation(name), min(len(arg) for arg in args if isinstance(arg, tuple))
    columns = [arg if isinstance(arg, tuple) else [arg] * length for arg in args]
    return tuple(evaluate(kind, *row, bits=bits) for row in zip(*columns, strict=False))


@lru_cache(4096)
def _split_trees(kind: str, *halves: str | int) -> list[Tree]:
    """The two halves of an operation's result, given the halves of its operands as names and constants."""
    symbols = [*map(Symbol, halves)]
    return [tree_of(half) for half in split(kind, *map(Halves, symbols[::2], symbols[1::2])) or ()]


class Algebra:
    """Makes the terms for a machine whose registers have `register_bits` bits.

    `operations` are the names that the machine's patterns have; any other that is in `EXPANSIONS` is
    expanded. If it is None, none is. Unless `optimise` is set, nothing is shared or hoisted.
    """

    def __init__(self, register_bits: int, operations: Container[str] | None, optimise: bool = True) -> None:
        self.register_bits, self.operations, self.optimise = register_bits, operations, optimise
        self.tabulates = operations is None or "entry" in operations or "entry64" in operations
        self.top = Scope()
        self.open = [self.top]
        self.origin: Op | None = None
        self.known = defaultdict[str, dict[tuple[Expr, ...], Expr]](dict)  # by name, then by operands
        self.halves: dict[Term, Sequence[Expr]] = {}  # of each term that is wider than a register

    def make(self, kind: str, *args: Expr, bits: int = 32) -> Expr:
        """The term for an operation, computed as far out of the loops as its operands allow."""
        if (made := self.known[name := sized(kind, bits)].get(args)) is None:
            term = made = folded(name, args, self.origin)
            if isinstance(term, Term) and term not in args:
                if term.args == args:
                    made = self._canonical(kind, bits, *args)
                else:
                    made = self.make(kind, *term.args, bits=bits)
                made = self._legalised(kind, term) if made is None else made
                made = self._added(kind, term) if made is None else made
            if self.optimise:
                self.known[name][args] = made
        return made

    def _added(self, kind: str, term: Term) -> Term:
        term.depth = term.depth if self.optimise else len(self.open) - 1
        if self.tabulates and kind in MEANINGS and kind != "barrier":
            self._tabulate(term)
        self.open[term.depth].items.append(term)
        return term

    def build(self, tree: Tree, leaves: Mapping[str, Expr] = {}) -> Expr:
        """The term for a tree. Its leaves are terms, constants, and the names in `leaves`."""
        return self._built(tree, leaves, {})

    def _built(self, tree: Tree, leaves: Mapping[str, Expr], done: dict[int, Expr]) -> Expr:
        if not isinstance(tree, tuple):
            return leaves[tree] if isinstance(tree, str) else tree
        if id(tree) not in done:  # a subtree that occurs twice is one object
            kind, bits = operation(tree[0])
            if kind == "entry":
                done[id(tree)] = self._entry(self._built(tree[1], leaves, done), tree[2].values, bits)
            else:
                done[id(tree)] = self.make(kind, *[self._built(t, leaves, done) for t in tree[1:]], bits=bits)
        return done[id(tree)]

    def in_registers(self, expr: Expr, bits: int) -> Sequence[Expr]:
        """A value of this width as the contents of one register or of two, the low half first."""
        if bits <= self.register_bits:
            return (expr,)
        return (expr & MASK, expr >> 32) if isinstance(expr, int) else self.halves[expr]

    def joined(self, parts: Sequence[Expr]) -> Expr:
        """The inverse of `in_registers`."""
        if len(parts) == 1:
            return parts[0]
        ones = possible_ones(parts[0]) | possible_ones(parts[1]) << 32
        self.halves[whole := Term("pair", ones=ones, bits=64)] = parts
        return whole

    def _canonical(self, kind: str, bits: int, a: Expr, b: Expr = -1, c: Expr = -1) -> Expr | None:
        make = partial(self.make, bits=bits)
        match kind:
            case _ if isinstance(a, Term) and a.kind == INVERSES.get(kind):
                return make("and", a.args[0], MASK) if kind == "zext" else a.args[0]
            case "byte":
                return make("and", make("shr", a, make("shl", make("and", b, bits // 8 - 1), 3)), 255)
            case "sar" if not possible_ones(a) >> bits - 1:
                return make("shr", a, b)
            case "addc" | "subb" | "carry" | "borrow" if possible_ones(c) > 1:
                return make(kind, a, b, make("and", c, 1))
            case "addc" | "subb" if c == 0:
                return make("add" if kind == "addc" else "sub", a, b)
            case "addc" if a == b == 0:
                return c
            case "borrow" | "less" if b == c == 0 if kind == "borrow" else a == b:
                return 0
            case "or" | "xor" | "add" if isinstance(a, Term) and isinstance(b, Term):
                return as_rotation(self.make, kind, a, b)
        if kind in SHIFTS and (count := unmasked(self.make, b, bits)) != b:
            return make(kind, a, count)
        return self._by_constant(kind, bits, a, b) if isinstance(b, int) and b >= 0 else None

    def _by_constant(self, kind: str, bits: int, a: Expr, n: int) -> Expr | None:
        make, full = partial(self.make, bits=bits), (1 << bits) - 1
        match kind:
            case "rotr":
                return make("rotl", a, -n % bits)
            case "sub":
                return make("add", a, -n)
            case "xor" if n == full:
                return make("not", a)
            case "mul" if n.bit_count() <= 2:
                return make("add", make("shl", a, (n & -n).bit_length() - 1), make("mul", a, n & n - 1))
            case "add" | "and" | "rotl" if self.optimise and (inner := with_constant(a, kind)):
                return make(kind, inner[0], inner[1] & n if kind == "and" else inner[1] + n)
        if self.optimise and (kind == "and" or (kind == "shr" and n >= bits - 8)):
            # A field of a rotated word is a field of the word, unless it wraps.
            word, shift = (a, n) if kind == "shr" else with_constant(a, "shr") or (a, 0)
            mask = (full if kind == "shr" else n) & full >> shift
            if rotated := with_constant(word, "rotl"):
                start = (shift - rotated[1]) % bits
                return make("and", make("shr", rotated[0], start), mask) if mask << start <= full else None
        return None

    def _legalised(self, kind: str, term: Term) -> Expr | None:
        """What stands for a term that is wider than a register, or that the machine has no pattern for."""
        if kind == "trunc" and self.register_bits == 32:
            return self.in_registers(term.args[0], 64)[0]
        if wide := term.bits > self.register_bits:
            pairs = [(arg, 0) if kind == "zext" else self.in_registers(arg, 64) for arg in term.args]
            leaves = dict(zip("abcdef", chain.from_iterable(pairs)))
            if trees := _split_trees(kind, *[x if type(x) is int else n for n, x in leaves.items()]):
                parts = [self.build(tree, leaves) for tree in trees]
                self.halves[term] = [*map(_within, parts, (term.ones & MASK, term.ones >> 32))]
                return term  # it is in no scope: only its halves are ever computed
        if kind in EXPANSIONS and (wide or not (self.operations is None or term.name in self.operations)):
            expansion = EXPANSIONS[kind](*(Symbol(arg, term.bits) for arg in term.args))
            return _within(self.build(tree_of(expansion)), term.ones)
        return None

    def _entry(self, index: Expr, values: tuple[int, ...], bits: int) -> Expr:
        if (reach := possible_ones(index)) >= len(values):
            raise InputError(f"an index can reach {reach}, in a table of {len(values)}; mask it")
        if isinstance(index, int):
            return values[index]
        if bits > self.register_bits:
            halves = (tuple(value >> shift & MASK for value in values) for shift in (0, 32))
            return self.joined([self._entry(index, half, 32) for half in halves])
        look_up = LookUp(index, values[: index.ones + 1])
        return Term(sized("entry", bits), (index,), None, 0, reduce(or_, values) or 1, None, bits, look_up)

    def _tabulate(self, term: Term) -> None:
        """A function of look-ups at one index is a look-up too, in another table."""
        indices = {arg.look_up and arg.look_up.at for arg in term.args if isinstance(arg, Term)}
        if len(indices) == 1 and (index := indices.pop()):
            args = (arg.look_up.values if isinstance(arg, Term) and arg.look_up else arg for arg in term.args)
            term.look_up = LookUp(index, _tabulated(term.name, *args))


def _within(expr: Expr, ones: int) -> Expr:
    """The same value, now known to have no other ones than these."""
    if isinstance(expr, Term) and expr.ones & ones:
        expr.ones &= ones
    return expr if possible_ones(expr) & ones else 0


def canonical(instruction: Instruction, register_bits: int = 32, **fixed: int) -> Instruction:
    """The instruction with its patterns in canonical form, so that they meet the terms of a cipher.

    Any immediates given in `fixed` have those values alone.
    """
    algebra = Algebra(register_bits, None)
    bits = 64 if QUAD in map(instruction.classes.get, instruction.sources) else 32
    leaves = {name: fixed.get(name, unknown(name, bits)) for name in parameters(instruction.meaning)}

    def tree(expr: Expr) -> Tree:
        if isinstance(expr, int):
            return expr
        if expr.look_up:
            return sized("entry", expr.bits), tree(expr.look_up.at), Table(expr.look_up.values)
        return (expr.name, *map(tree, expr.args)) if expr.args else expr.name

    patterns = {result: tree(algebra.build(each, leaves)) for result, each in instruction.trees.items()}
    immediates = {**instruction.immediates, **{name: (value,) for name, value in fixed.items()}}
    return replace(instruction, pattern=patterns, immediates=immediates)
