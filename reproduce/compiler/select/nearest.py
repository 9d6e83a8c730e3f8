"""Finds the place in a cipher that comes nearest to an instruction which never applied."""

from inspect import unwrap
from typing import TYPE_CHECKING, NamedTuple

from reproduce.isa import Instruction
from reproduce.isa.expression import Tree, operation

from .matching import Binding, Immediates, matches
from .reassociate import CHAINS, chained
from .selection import lay_out_tables
from .simplify import Simplifier
from .terms import SWAPPABLE, Expr, Term, count_uses

if TYPE_CHECKING:
    from reproduce.compiler.program import Program

SIGNS = {"add": "+", "sub": "-", "mul": "*", "and": "&", "or": "|", "xor": "^", "shl": "<<", "shr": ">>"}
LONGEST = 16  # operands of a chain that are compared


class _Likeness(NamedTuple):
    """How many operations of a pattern a term has, and the first part that differs, with what is there."""

    shared: float
    binding: Binding
    difference: tuple[Tree, Expr | None] | None = None


def _shown(part: Tree | Expr, levels: int = 1) -> str:
    """A pattern or a term as Python, with `...` for what lies deeper."""
    if isinstance(part, int | str):
        return hex(part) if isinstance(part, int) and part > 64 else str(part)
    name, *args = part if isinstance(part, tuple) else (part.name, *part.args)
    if not levels or not args:
        return "..."
    if (kind := operation(name).kind) in ("entry", "load"):
        return "table[...]" if kind == "entry" or part.access.kind == "table" else "array[...]"  # type: ignore[union-attr]
    shown = [_shown(arg, levels - 1) for arg in args]
    return f" {SIGNS[kind]} ".join(shown) if kind in SIGNS else f"{kind}({', '.join(shown)})"


def _both_look_up(tree: Tree, expr: Expr | None) -> bool:
    is_entry = isinstance(tree, tuple) and operation(tree[0]).kind == "entry"
    return is_entry and isinstance(expr, Term) and expr.look_up is not None


def _operands(term: Term) -> list[Expr]:
    found = list(term.args)
    while term.name in CHAINS and len(found) < LONGEST:
        if not (links := [x for x in found if isinstance(x, Term) and (x.name, x.uses) == (term.name, 1)]):
            break
        found.remove(links[0])
        found += links[0].args
    return found


def _likeness(tree: Tree, expr: Expr, immediates: Immediates, binding: Binding) -> _Likeness:
    if not isinstance(tree, tuple) or not isinstance(expr, Term) or expr.name != tree[0]:
        for bound, _ in matches(tree, expr, immediates, (binding, ()), 64 if isinstance(tree, int) else 32):
            return _Likeness(1 if isinstance(tree, tuple) else 0.01, bound)
        return _Likeness(0.6 * _both_look_up(tree, expr), binding, (tree, expr))
    parts, left = chained(tree, tree[0]) if tree[0] in CHAINS else tree[1:], _operands(expr)
    shared, difference = min(len(parts), len(left)) - 1.0 if tree[0] in CHAINS else 1.0, None
    pending = list(parts)
    while pending and left:  # the best pair first, so that one bad part does not take another's operand
        pairs = [(j, k) for j in range(len(pending)) for k in range(len(left))]
        pairs = pairs if expr.kind in SWAPPABLE else pairs[:1]
        tried = {(j, k): _likeness(pending[j], left[k], immediates, binding) for j, k in pairs}
        (j, k), best = max(tried.items(), key=lambda item: item[1].shared)
        shared, binding, difference = shared + best.shared, best.binding, difference or best.difference
        del pending[j], left[k]
    if difference and difference[0] in tree[1:] and isinstance(difference[1], int):
        difference = tree, expr  # a constant is clearer with its operation
    return _Likeness(shared, binding, difference or ((pending[0], None) if pending else None))


def nearest_line(program: "Program", own: Instruction) -> str:
    """A sentence about the place in the program's source that is most like the instruction."""
    target, routines = program.target, program.trace.routines.values()
    forms = [form for form in target.own_instructions if unwrap(form.meaning) is own.meaning]
    patterns = [(tree, form.immediates) for form in forms for tree in form.trees.values()]
    best, place = _Likeness(0.5, {}), None
    for routine in reversed([*routines]):
        top = Simplifier(routine, target, lay_out_tables(routines)).top
        count_uses(top)
        terms = {(t.origin.source, _shown(t, 3)): t for t in top.terms() if t.origin and t.origin.source}
        for (source, _), term in terms.items():
            for tree, immediates in patterns:
                found = _likeness(tree, term, immediates, {})
                if tree[0] != term.name and {operation(tree[0]).kind, term.kind} <= SIGNS.keys():
                    below = _likeness((term.name, *tree[1:]), term, immediates, {})
                    found = _Likeness(below.shared - 1, {}, (tree, term))
                best, place = (found, source) if found.shared > best.shared else (best, place)
    if not place:
        return "No line is like it."
    if not best.difference:
        return f"It fits at {place}, but is no cheaper there, or a value inside it is needed elsewhere too."
    wanted, there = best.difference
    if _both_look_up(wanted, there):
        return f"Nearest is {place}, where the table has other entries or another index."
    has = "nothing" if there is None else f"`{_shown(there)}`"
    return f"Nearest is {place}, which has {has} where the instruction has `{_shown(wanted)}`."
