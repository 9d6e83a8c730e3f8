"""Instructions that a user adds to a machine: how they are defined, and where they were selected."""

import re
from collections.abc import Callable
from dataclasses import replace
from inspect import Parameter, Signature
from itertools import islice
from typing import TYPE_CHECKING, Any

from reproduce.isa.expression import Symbol, Tree, called, parameters, subtrees, tree_of
from reproduce.isa.instruction import Instruction
from reproduce.tracing import CipherError, Word, word
from reproduce.tracing.routine import Routine

from .terms import Expr, Simplifier, Term

if TYPE_CHECKING:
    from reproduce.compiler.program import Program
    from reproduce.compiler.target import Target

MAX_OPERATIONS = 64
MAX_LATENCY = 100
UNITS = "alu", "shift", "multiply", "rotate"  # the other classes access memory or branch


def _function(tree: Tree, names: str) -> Callable[..., Word]:
    """A word function of these parameters that gives the tree."""

    def function(*_: Word) -> Word:
        return Symbol(tree)

    function.__signature__ = Signature([Parameter(n, Parameter.POSITIONAL_ONLY) for n in names])  # type: ignore[attr-defined]
    return function


def instruction(
    meaning: Callable[..., Word], *, unit: str = "alu", latency: int = 1, name: str = ""
) -> Instruction:
    """An instruction to add to a machine: `machine("4w", instructions=[xor3])`.

    `meaning` is a word function of one to three words. `unit` is `alu`, `shift`, `multiply` or, where
    the machine has one, `rotate`. Raises ValueError if the meaning is no such function.

    >>> instruction(lambda a, b, c: a ^ b ^ c, name="xor3")
    <Instruction xor3 {d}, {a}, {b}, {c}>
    """
    name = name or getattr(meaning, "__name__", "").strip("<>")
    if not callable(meaning) or not 1 <= len(parameters(meaning)) <= 3:
        raise ValueError("an instruction's meaning must be a function of one to three words")
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z_][\w.]{0,31}", name, re.ASCII):
        raise ValueError(f"an instruction's name is up to 32 letters, digits, _ and ., not {name!r}")
    if type(latency) is not int or not 1 <= latency <= MAX_LATENCY:
        raise ValueError(f"the latency of {name} must be 1 to {MAX_LATENCY} cycles, not {latency!r}")
    sources = "abc"[: len(parameters(meaning))]
    try:
        meaning(*(word(0) for _ in sources))  # real words find the mistakes that they find in a cipher
        result = meaning(*map(Symbol, sources))
    except CipherError:
        raise
    except Exception as error:
        raise ValueError(
            f"{name} must be word operations alone, without tables, loops or permute() ({error!r})"
        ) from error
    parts = list(islice(subtrees(tree_of(result)), MAX_OPERATIONS + 1))
    if not isinstance(result, Symbol) or not 1 <= len(parts) <= MAX_OPERATIONS:
        raise ValueError(
            f"{name} must compute one word from its sources, in 1 to {MAX_OPERATIONS} operations"
        )
    if not all(any(source in part[1:] for part in parts) for source in sources):
        raise ValueError(f"{name} does not use all of its sources")
    syntax = f"{name} " + ", ".join(f"{{{operand}}}" for operand in "d" + sources)
    return Instruction(syntax, _function(result.tree, sources), unit, latency=latency, own=True)


def selectable(custom: Instruction, target: "Target") -> Instruction:
    """The instruction with its pattern simplified the way that ciphers are, so that the two can meet."""
    if custom.unit not in (units := [name for name in UNITS if name in target.costs.units]):
        raise ValueError(
            f"{custom.name}: this machine has no unit {custom.unit!r}; choose from {', '.join(units)}"
        )
    simplifier = Simplifier(Routine("", (), []), target, {})
    sources = {name: Term(name) for name in custom.sources}

    def build(tree: Tree) -> Expr:
        if isinstance(tree, tuple):
            return simplifier.make(tree[0], *map(build, tree[1:]))
        return sources[tree] if isinstance(tree, str) else int(tree)

    def unbuild(operand: Expr) -> Any:
        if isinstance(operand, int):
            return operand
        return (operand.name, *map(unbuild, operand.args)) if operand.args else operand.name

    tree = unbuild(build(tree_of(called(custom.meaning))))
    if not all(any(source in part[1:] for part in subtrees(tree)) for source in sources):
        raise ValueError(f"the result of {custom.name} does not depend on all of its sources")
    return replace(custom, pattern=_function(tree, "".join(sources)))


def applications(program: "Program") -> list[tuple[Instruction, list[int]]]:
    """Each of the user's instructions, and the lines of the code that are it: none if it never applied."""
    meanings = [line.instruction.meaning for line in program.code.lines]
    owns = program.machine.instructions
    return [(own, [j for j, meaning in enumerate(meanings) if meaning is own.meaning]) for own in owns]
