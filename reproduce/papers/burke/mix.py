"""Figure 7: the executed instructions, by the kind of operation that they serve."""

from collections import Counter

from reproduce.compiler import Run
from reproduce.isa import Line
from reproduce.tracing.routine import Body, Loop, Op, operations

from ..results import Table
from .sessions import CIPHERS, Reading, session

CATEGORIES = "Arithmetic Logic Rotates Multiplies Substitutions Permutes Loads/Stores Control".split()
_PERMUTATIONS = "initial_permutation", "final_permutation", "_swap"  # DES's functions
_BY_NAME = dict.fromkeys(("and", "or", "xor", "not", "shl", "shr", "byte"), "Logic")
_BY_NAME |= dict.fromkeys(("rotl", "rotr"), "Rotates")
_BY_NAME |= {"mulmod": "Multiplies", "permute": "Permutes", "bswap": "Loads/Stores"}


def _from_data(x: Op | int) -> bool:
    """Whether anything but constants and loop counters goes into it."""
    return isinstance(x, Op) and (x.name in ("load", "phi", "result") or any(map(_from_data, x.args)))


def _carried(body: Body) -> set[Op | int]:
    loops = [item for item in body if isinstance(item, Loop)]
    own = {end for loop in loops for phi in loop.phis for end in (phi.first, phi.next)}
    return own.union(*(_carried(loop.body) for loop in loops))


def _substitutions(body: Body) -> set[Op]:
    """The look-ups by data, and the shifts and masks that only make their indices."""
    found, other_uses = set(), _carried(body)
    for op in reversed(list(operations(body))):
        indexes = op.name in ("byte", "and", "shr") and op not in other_uses
        if indexes or (op.name == "load" and _from_data(op.args[0])):
            found.add(op)
        else:
            other_uses.update(op.args)
    return found


def _category(line: Line, substitutions: set[Op]) -> str:
    instruction, op = line.instruction, line.origin and (line.origin.original or line.origin)
    if instruction.jumps:
        return "Control"
    if op in substitutions:
        return "Substitutions"
    if instruction.width:
        return "Loads/Stores"
    if not op or not op.source:
        return "Arithmetic"
    if op.source.function in _PERMUTATIONS:
        return "Permutes"
    if op.name == "mul" and all(isinstance(arg, Op) for arg in op.args):
        return "Multiplies"
    return _BY_NAME.get(op.name, "Arithmetic")


def counts(run: Run) -> Counter[str]:
    """How many instructions of each category ran."""
    trace, found = run.program.trace, Counter[str]()
    substitutions = _substitutions(trace.routines[trace.main].body)
    for line, count in zip(run.program.code.lines, run.counts.tolist(), strict=True):
        found[_category(line, substitutions)] += count
    return found


def table(reading: Reading) -> Table:
    """Percentages of the original code."""
    mixes = {title: counts(session(name, reading=reading)) for name, title in CIPHERS.items()}
    return [{"cipher": t} | {c: 100 * mix[c] / mix.total() for c in CATEGORIES} for t, mix in mixes.items()]
