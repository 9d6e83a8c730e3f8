"""Reads one instruction of assembly, by matching it against the syntax that instructions are printed in."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from string import Formatter
from typing import Any, NamedTuple

from .architecture import Architecture
from .code import CODE_AT, Code, Line
from .expression import TABLES_AT
from .instruction import ANY, Instruction
from .tokens import NAME, Mismatch, expression, number, tokenise

PSEUDO_REGISTERS = "abcdepq"  # the fields of a pseudo-instruction that are registers


class Field(NamedTuple):
    """An operand in a syntax. Its kind is `register`, `constant`, `label`, or `address` for `tables+{n}`."""

    name: str
    kind: str


class Form:
    """A syntax as a sequence of fields, numbers and lower-case words."""

    def __init__(self, syntax: str, registers: Collection[str], labels: Callable[[str], bool]) -> None:
        self.items: list[Field | int | str] = []
        for text, name, _, _ in Formatter().parse(syntax):
            words = tokenise(text.lower().removesuffix("tables+"))
            self.items += [word if number(word) is None else int(word, 0) for word in words]
            if name:
                kind = "register" if name in registers else "label" if labels(name) else "constant"
                self.items.append(Field(name, "address" if text.endswith("tables+") else kind))
        self.words = frozenset(item for item in self.items if isinstance(item, str))
        self.kinds = {item.name: item.kind for item in self.items if isinstance(item, Field)}


def _form(instruction: Instruction) -> Form:
    registers = instruction.sources + instruction.results
    return Form(instruction.syntax, registers, lambda name: name not in instruction.immediates)


class Parser:
    """Turns the text of instructions into lines of code for one machine.

    `symbols` has the values of the symbols, with `.` for the current address. `targets` collects the
    address of each label operand, and `used` the names of the symbols that were looked up.
    """

    def __init__(self, isa: Architecture, own: Sequence[Instruction] = ()) -> None:
        assert isa.toolchain
        self.toolchain, pseudo = isa.toolchain, {**isa.pseudo, **isa.toolchain.pseudo}
        self.isa, self.symbols, self.targets, self.used = isa, dict[str, int](), dict[str, int](), set[str]()
        self.previous: Code | None = None  # the code of the assembler's last pass
        self.options: list[str] = []  # what a family's own directives have set in this pass
        self.classes = {regclass: frozenset(isa.registers(regclass)) for regclass in isa.classes}
        self.names = {name.lower(): name for names in self.classes.values() for name in names}
        self.forms = [(_form(i), i) for i in dict.fromkeys([*isa.readable(), *own]) if i.size]
        self.forms.sort(key=lambda pair: (pair[1].size, "address" not in pair[0].kinds.values()))
        self.pseudo = [(Form(s, PSEUDO_REGISTERS, "target".__eq__), into) for s, into in pseudo.items()]
        self.starts = {form.items[0] for form, _ in (*self.forms, *self.pseudo)}
        self.algebraic = any(isinstance(start, Field) for start in self.starts)  # as in `R0 = R1 + R2`

    def word(self, token: str) -> str:
        """A token in lower case, and a register by its usual name."""
        return self.toolchain.aliases.get(token.lower(), token).lower()

    def _symbol(self, name: str) -> int:
        self.used.add(name)
        if name in self.symbols:
            return self.symbols[name]
        if self.word(name) in self.names:
            raise Mismatch(f"{name} is a register, and not a number")
        raise ValueError(f"`{name}` is not defined in this text, and is no register")

    def value(self, text: str) -> int:
        """The value of an expression."""
        tokens = [*tokenise(text), ""]
        value, end = expression(tokens, 0, self._symbol, self.isa.operators)
        if tokens[end]:
            raise ValueError(f"`{tokens[end]}` cannot follow an expression")
        return value

    def _match(self, form: Form, tokens: list[str], words: list[str]) -> dict[str, Any]:
        """The operands that the tokens give the form's fields."""
        operands, at = dict[str, Any](), 0
        for item in form.items:
            start, at = at, at + 1
            if not tokens[start]:
                raise Mismatch
            if not isinstance(item, Field):
                if item != (words[start] if isinstance(item, str) else number(tokens[start])):
                    raise Mismatch
            elif item.kind == "register":
                register = self.names.get(words[start])
                if not register or operands.setdefault(item.name, register) != register:
                    raise Mismatch
            else:
                value, at = expression(tokens, start, self._symbol, self.isa.operators)
                if item.kind == "address" and (value < CODE_AT or not any(map(NAME.match, tokens[start:at]))):
                    raise Mismatch
                operands[item.name] = value - TABLES_AT if item.kind == "address" else value
                if item.kind == "label":
                    named = at == start + 1 and tokens[start] != "."
                    operands[item.name] = label = tokens[start] if named else hex(value)
                    self.targets[label] = value
        if tokens[at]:
            raise Mismatch
        return operands

    def _completed(self, instruction: Instruction, operands: dict[str, Any]) -> Line:
        """The line, with the operands that the syntax leaves out. Raises ValueError if one is not valid."""
        for name, values in instruction.immediates.items():
            given = operands[name] if name in operands else next(iter(values))  # type: ignore[call-overload]
            wraps = self.isa.register_bytes == 4 and given in ANY  # -1 and 0xffffffff are the same word
            spellings = [given, given - (1 << 32), given + (1 << 32)] if wraps else [given]
            if not (valid := [n for n in spellings if n in values]):
                raise ValueError(f"{given} is not a value that this operand can take")
            operands[name] = valid[0]
        for result, source in instruction.tied.items():
            operands[result] = operands[source] = operands.get(result) or operands[source]
        for name in instruction.sources + instruction.results:
            allowed = self.classes[instruction.classes.get(name, self.isa.word)]
            if operands.setdefault(name, min(allowed)) not in allowed:  # flags are the only ones left out
                raise ValueError(f"{operands[name]} cannot be this operand")
        if instruction.distinct and operands[instruction.distinct] == operands["d"]:
            raise ValueError(f"{operands['d']} cannot be both the result and that source")
        for name in instruction.results:
            if self.isa.zero and operands[name] == self.isa.zero[0]:
                operands[name] = self.isa.zero[1]
        return Line(instruction, operands)

    def _matches(self, forms: list[Any], text: str, faults: list[ValueError]) -> Iterator[tuple[Any, Any]]:
        """What each fitting form stands for, with its operands."""
        tokens = [*tokenise(text), ""]
        present = frozenset(words := [*map(self.word, tokens)])
        for form, meaning in forms:
            if form.words <= present:
                try:
                    yield meaning, self._match(form, tokens, words)
                except Mismatch:
                    pass
                except ValueError as fault:
                    faults.append(fault)

    def lines(
        self, text: str, place: Callable[[Line], None] = lambda line: None, real: bool = False
    ) -> list[Line]:
        """The instruction that the text is or, unless `real`, those that a pseudo-instruction stands for.

        `place` may complete a line, or refuse it with ValueError so that the next form is tried.
        """
        for pattern, replacement in () if real else self.toolchain.respellings.items():
            text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
        unmatched, invalid = list[ValueError](), list[ValueError]()
        for instruction, operands in self._matches(self.forms, text, unmatched):
            try:
                place(line := self._completed(instruction, operands))
                return [line]
            except ValueError as fault:
                invalid.append(fault)
        for into, operands in self._matches([] if real else self.pseudo, text, unmatched):
            try:
                expansion = into.format(**operands) if isinstance(into, str) else into(**operands)
                return [line for part in expansion.split(";") for line in self.lines(part, place, real=True)]
            except ValueError as fault:
                invalid.append(fault)
        first = self.word((tokenise(text) or [""])[0])
        if invalid or unmatched:
            raise (invalid or unmatched)[0]
        if first in self.starts or first in self.names:
            raise ValueError("no instruction of this model takes these operands")
        raise ValueError(self.isa.unknown(first))
