"""Terms: the graph of operations that instruction selection works on, like LLVM's selection DAG."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reproduce.compiler.ir import Access
from reproduce.isa.expression import operation, tree_of
from reproduce.tracing import Op, Word
from reproduce.tracing.operations import COMMUTATIVE, MASK, MEANINGS, evaluate

_IGNORE_ZERO = {"add", "sub", "or", "xor", "shl", "shr", "sar", "rotl", "rotr", "lea"}  # on their right
SWAPPABLE = COMMUTATIVE | {"addc", "carry"}  # the operations whose first two operands commute


class LookUp(NamedTuple):
    """A term's value for each value of an index. A load from a constant table has one."""

    at: "Term"  # the index
    values: tuple[int, ...]


@dataclass(eq=False, slots=True)
class Term:
    """An operation on terms and constants, at the loop depth where it is computed."""

    name: str  # see `expression.sized`
    args: tuple["Term | int", ...] = ()
    origin: Op | None = None
    depth: int = 0
    ones: int = MASK  # known bits: those that can be 1; the others are known to be 0
    access: Access | None = None
    bits: int = 32  # the width of its value
    look_up: LookUp | None = None
    kind: str = ""  # what it does, whatever its width
    uses: int = 0  # 0 for a term that a rule made
    last_user: int = 0  # that term's id, if it has the same depth; a reference would make cycles of garbage

    def value(self, counters: tuple[int, ...], reach: int = 8) -> int | None:
        """The term's value when the loops have these counters, if at most `reach` operations lead to it."""
        if self.kind not in MEANINGS or not reach:
            return counters[self.depth - 1] if self.name == "counter" else None
        args: list[Any] = [a if isinstance(a, int) else a.value(counters, reach - 1) for a in self.args]
        return None if None in args else evaluate(self.kind, *args, bits=self.bits)


Expr = Term | int


@dataclass(eq=False)
class LoopVariable:
    """A loop's phi among the terms; see `ir.Phi`. Its kind is `data`, `counter` or `pointer`."""

    kind: str
    first: Expr
    inside: Term
    result: Term
    next: Expr = 0


@dataclass(eq=False)
class Scope:
    """A loop or the whole routine, with its terms and inner loops in order."""

    iterations: Expr = 1
    items: list["Term | Scope"] = field(default_factory=list)
    variables: list[LoopVariable] = field(default_factory=list)

    def terms(self) -> list[Term]:
        """All its terms, those of inner loops too."""
        return [item for scope in self.scopes() for item in scope.items if isinstance(item, Term)]

    def scopes(self) -> Iterator["Scope"]:
        """Itself and all the loops inside."""
        yield self
        for item in self.items:
            if isinstance(item, Scope):
                yield from item.scopes()


def unknown(name: str, bits: int = 32, depth: int = 0) -> Term:
    """A value that no operation computes, such as an argument or a loop's variable."""
    return Term(name, depth=depth, ones=(1 << bits) - 1, bits=bits)


def possible_ones(expr: Expr | Word) -> int:
    """The bits that can be 1 in a constant, a term, or the symbol that a rule gets for a term."""
    if isinstance(expr, Word):
        tree = tree_of(expr)
        return (1 << expr.bits) - 1 if isinstance(tree, tuple) else possible_ones(tree)
    return expr if isinstance(expr, int) else expr.ones


def signed(value: int, bits: int = 32) -> int:
    """A constant as a signed number."""
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def with_constant(expr: Expr, *kinds: str) -> tuple[Expr, int] | None:
    """The two operands, if the term is of one of these kinds and the second is a constant."""
    if isinstance(expr, Term) and expr.kind in kinds and isinstance(expr.args[1], int):
        return expr.args[0], expr.args[1]
    return None


def _up_to(most: int) -> int:
    return (1 << most.bit_length()) - 1


def _ones(kind: str, bits: int, args: tuple[Expr, ...]) -> int:
    """The possible ones of an operation's result, before it is cut to its width."""
    a, b = args[0], args[-1]
    a, b = a if isinstance(a, int) else a.ones, b if isinstance(b, int) else b.ones
    match kind:
        case "and":
            return a & b
        case "or" | "xor" | "zext" | "trunc":
            return a | b
        case "add":
            return _up_to(a + b) & -((a | b) & -(a | b))
        case "mul":
            return _up_to(a * b) & -((a & -a) * (b & -b))
        case "shl" | "shr" | "sar" | "rotl" | "rotr" if isinstance(args[1], int):
            return evaluate(kind, a, b, bits=bits)
        case "shr":
            return _up_to(a)
        case "select":
            return possible_ones(args[1]) | b
        case "addc" | "carry":
            most = a + possible_ones(args[1]) + b
            return _up_to(most) if kind == "addc" else min(most >> bits, 1)
        case "mulhi" | "clmul" | "clmulh":
            return _up_to(a * b) >> bits * (kind != "clmul")
        case "less" | "equal" | "borrow":
            return 1
    return 0xFFFF if kind == "mulmod" else -1


def folded(name: str, args: tuple[Expr, ...], origin: Op | None) -> Expr:
    """A new term, unless constants or an identity make it needless."""
    kind, bits = operation(name)
    mask, depth = (1 << bits) - 1, -1
    for arg in args:
        if isinstance(arg, Term):
            depth = arg.depth if arg.depth > depth else depth
        elif not 0 <= arg <= mask and kind in MEANINGS:
            return folded(name, tuple(a & mask if isinstance(a, int) else a for a in args), origin)
    if kind in MEANINGS and depth < 0:
        return evaluate(kind, *args, bits=bits)  # type: ignore[arg-type]
    if isinstance(args[0], int):
        if kind == "select":
            return args[1 if args[0] else 2]
        args = (args[1], args[0], *args[2:]) if kind in SWAPPABLE and type(args[1]) is Term else args
    if isinstance(constant := args[-1], int):
        keeps_all = kind == "and" and not possible_ones(args[0]) & ~constant
        if keeps_all or (constant == 0 and kind in _IGNORE_ZERO):
            return args[0]
    if args[0] == 0 and kind in ("shl", "shr", "sar", "rotl", "rotr"):
        return 0
    ones = _ones(kind, bits, args) & mask
    return Term(name, args, origin, max(depth, 0), ones, None, bits, None, kind) if ones else 0


def count_uses(top: Scope) -> None:
    """Count each term's users, and drop the terms and variables that no store depends upon."""
    phis: dict[Term, LoopVariable] = {}
    pending: list[Expr] = []
    for item in top.terms():
        item.uses = item.last_user = 0
        if item.kind == "store":
            pending.append(item)
    for scope in top.scopes():
        pending.append(scope.iterations)
        for variable in scope.variables:
            variable.inside.uses = variable.result.uses = 0
            phis[variable.inside] = phis[variable.result] = variable
    while pending:
        if isinstance(term := pending.pop(), Term):
            term.uses += 1
            if term.uses == 1:
                pending += term.args
                if phi := phis.get(term):
                    pending += [phi.first] if term is phi.inside else []
                    pending += [phi.next] if phi.inside.uses + phi.result.uses == 1 else []
    for scope in top.scopes():
        scope.items = [item for item in scope.items if isinstance(item, Scope) or item.uses]
        scope.variables = [v for v in scope.variables if v.inside.uses or v.result.uses]
    for operand, user in _users(top):
        if isinstance(operand, Term):
            operand.last_user = id(user) if user and user.depth == operand.depth else 0


def _users(scope: Scope) -> Iterator[tuple[Expr, Term | None]]:
    """Every use of an operand in order, with the term that uses it, or None for a loop's variable."""
    for item in scope.items:
        if isinstance(item, Scope):
            yield from ((variable.first, None) for variable in item.variables)
            yield from _users(item)
        else:
            for arg in item.args:
                yield arg, item
    yield from ((variable.next, None) for variable in scope.variables)
