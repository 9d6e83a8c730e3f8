"""Instructions that a user adds to a machine: how they are defined, and where they were selected."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from inspect import Parameter, Signature, unwrap
from itertools import islice, product
from math import prod
from typing import TYPE_CHECKING, Any

from reproduce.errors import InputError
from reproduce.isa.expression import Symbol, Tree, operation, parameters, subtrees, tree_of
from reproduce.isa.instruction import ANY, QUAD, Instruction
from reproduce.tracing import Word, word, word64
from reproduce.tracing.python import call

from .algebra import canonical
from .matching import binds

if TYPE_CHECKING:
    from reproduce.compiler.program import Program
    from reproduce.compiler.target import Target

MAX_OPERATIONS = 64
MAX_LATENCY = 100
MAX_FORMS = 256  # of one instruction, each with its own values of the immediates
UNITS = "alu", "shift", "multiply", "rotate"  # the other classes access memory or branch
SOURCES, IMMEDIATES = "abc", "nmk"
# An immediate that is only ever the second operand of these matches any constant there.
TAKE_CONSTANTS = {"add", "and", "or", "xor", "mul", "shl", "shr", "sar", "rotl", "rotr"}


def _defined(name: str, results: list[Word], operands: str) -> dict[str, Any]:
    """The syntax and the meaning of an instruction that computes these results from these operands."""

    def meaning(*_: Word) -> list[Word]:
        return results

    meaning.__signature__ = Signature([Parameter(n, Parameter.POSITIONAL_ONLY) for n in operands])  # type: ignore[attr-defined]
    fields = (f"{{{operand}}}" for operand in "de"[: len(results)] + operands)
    return {"syntax": f"{name} {', '.join(fields)}", "meaning": meaning}


def _check(name: Any, latency: Any, bits: Any, immediates: Any, given: tuple[str, ...]) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_][\w.]{0,31}", name, re.ASCII):
        raise InputError(f"an instruction's name is up to 32 letters, digits, _ and ., not {name!r}")
    if type(latency) is not int or not 1 <= latency <= MAX_LATENCY:
        raise InputError(f"the latency of {name} must be 1 to {MAX_LATENCY} cycles, not {latency!r}")
    if bits not in (32, 64):
        raise InputError(f"the sources of {name} have 32 or 64 bits, not {bits!r}")
    if not isinstance(immediates, Mapping) or len(immediates) > 3 or not set(immediates) <= set(given):
        raise InputError(f"the immediates of {name} are up to three of its parameters, each with a range")
    for key, values in immediates.items():
        if not isinstance(values, range) or not values or values[0] not in ANY or values[-1] not in ANY:
            raise InputError(f"the immediate {key} of {name} needs a range of 32-bit numbers, not {values!r}")


def instruction(
    meaning: Callable[..., Word | tuple[Word, Word]],
    *,
    unit: str = "alu",
    latency: int = 1,
    name: str = "",
    immediates: Mapping[str, range] = {},
    bits: int = 32,
) -> Instruction:
    """An instruction to add to a machine: `machine("4w", instructions=[xor3])`.

    meaning: a word function of one to three words and any immediates, which returns one word or two.
        It may index constant tables.
    unit: `alu`, `shift`, `multiply` or, where the machine has one, `rotate`.
    immediates: the parameters that are constants in the instruction, each with its range.
    bits: the width of the words that it takes, 32 or 64.

    Raises ValueError if the meaning is no such function.

    >>> instruction(lambda a, b, c: a ^ b ^ c, name="xor3")
    <Instruction xor3 {d}, {a}, {b}, {c}>
    >>> instruction(lambda x, count: (x << count, x >> count), immediates={"count": range(32)}, name="both")
    <Instruction both {d}, {e}, {a}, {n}>
    """
    name = name or getattr(meaning, "__name__", "lambda").strip("<>")
    _check(name, latency, bits, immediates, given := parameters(meaning) if callable(meaning) else ())
    words = [key for key in given if key not in immediates]
    if not 1 <= len(words) <= len(SOURCES):
        raise InputError("an instruction's meaning must be a function of one to three words")
    renamed = dict(zip(words, SOURCES)) | dict(zip((key for key in given if key in immediates), IMMEDIATES))
    # Real words find the mistakes that they would find in a cipher.
    call(meaning, *(Word(immediates[key][0] if key in immediates else 0, bits) for key in given))
    result = call(meaning, *(Symbol(renamed[key], bits) for key in given))
    results = list(result) if isinstance(result, tuple | list) else [result]
    trees = [tree_of(each) if isinstance(each, Word) else 0 for each in results]
    sizes = [sum(1 for _ in islice(subtrees(tree), MAX_OPERATIONS + 1)) for tree in trees]
    if not 1 <= len(results) <= 2 or not all(1 <= size <= MAX_OPERATIONS for size in sizes):
        raise InputError(f"{name} must compute one word or two, each in 1 to {MAX_OPERATIONS} operations")
    widths = dict.fromkeys(SOURCES[: len(words)], bits) | {n: each.bits for n, each in zip("de", results)}
    made = Instruction(
        **_defined(name, results, "".join(renamed.values())),
        unit=unit,
        immediates={renamed[key]: values for key, values in immediates.items()},
        classes={operand: QUAD for operand, width in widths.items() if width == 64},
        latency=latency,
        reassociate=True,
        own=True,
    )
    if not any(binds(tree, made) for tree in made.trees.values()):
        raise InputError(f"{name} does not use all of its operands" + " in one result" * (len(results) - 1))
    return made


def _substituted(tree: Tree, leaves: Mapping[str, Tree]) -> Tree:
    if isinstance(tree, tuple):
        return tree[0], *(_substituted(part, leaves) for part in tree[1:])
    return leaves.get(tree, tree) if isinstance(tree, str) else tree


def _on_pairs(own: Instruction) -> Instruction:
    """The instruction for 32-bit registers, where each 64-bit operand takes two, the low half first."""
    pairs = dict(zip(own.sources, ("ab", "cp"))) if "a" in own.classes else {}
    leaves = {n: tree_of(word64(Symbol(two[1])) << 32 | Symbol(two[0])) for n, two in pairs.items()}
    results: list[Word] = []
    for name, tree in own.effects.items():
        result = Symbol(_substituted(tree, leaves), 64 if name in own.classes else 32)
        results += [word(result), word(result >> 32)] if result.bits == 64 else [result]
    if len(results) > 2 or (pairs and len(own.sources) > 2):
        raise InputError(f"{own.name}: with 32-bit registers, at most two 64-bit words go in and one out")
    paired = _defined(own.name, results, "".join([*(pairs.values() or own.sources), *own.immediates]))
    paired["meaning"].__wrapped__ = own.meaning
    return replace(own, **paired, classes={})


def selectable(own: Instruction, target: "Target") -> list[Instruction]:
    """The forms in which selection can use a user's instruction on a machine, each with canonical patterns.

    An immediate that the meaning computes with gives a form for each of its values.
    """
    if own.unit not in (units := [name for name in UNITS if name in target.costs.units]):
        raise InputError(f"{own.name}: this machine has no unit {own.unit!r}; choose from {', '.join(units)}")
    bits = 8 * target.isa.register_bytes
    own = _on_pairs(own) if own.classes and bits == 32 else own
    computed: dict[str, Any] = {}
    for name, first, *rest in (part for tree in own.trees.values() for part in subtrees(tree)):
        direct = operation(name).kind in TAKE_CONSTANTS and operation(name).bits <= bits
        used = [first, *rest * (not direct or isinstance(first, int))]
        computed |= {n: values for n, values in own.immediates.items() if n in used}
    if prod(map(len, computed.values())) > MAX_FORMS:
        raise InputError(f"{own.name} computes with immediates that have over {MAX_FORMS} values in all")
    try:
        forms = [canonical(own, bits, **dict(zip(computed, each))) for each in product(*computed.values())]
    except ValueError as error:
        raise InputError(f"{own.name}: {error}") from error
    if not (forms := [form for form in forms if any(binds(tree, form) for tree in form.trees.values())]):
        raise InputError(f"no result of {own.name} depends on all of its source registers")
    return forms


def applications(program: "Program") -> list[tuple[Instruction, list[int]]]:
    """Each of the user's instructions, and the lines of the code that are it: none if it never applied."""
    meanings = [line.instruction.own and unwrap(line.instruction.meaning) for line in program.code.lines]
    owns = program.machine.instructions
    return [(own, [j for j, meaning in enumerate(meanings) if meaning is own.meaning]) for own in owns]
