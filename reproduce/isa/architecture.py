"""What a programmer sees of a machine: its parameters, instructions, registers and calling convention."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from .code import Code, Line, Packet, Section
from .instruction import Instruction

if TYPE_CHECKING:
    from .parser import Parser

SWITCH = False, True
Latency = Callable[[Instruction], int]
Parameters = Mapping[str, Any]  # one machine's values, by name


@dataclass(frozen=True)
class Parameter:
    """A value that a machine file gives, with what the tools need to know to vary it.

    values: the valid values, in rising order.
    better: whether `more` or `less` makes programs faster. None if neither does, as for a clock rate.
    changes: what a new value alters. With `timing` the compiler would make the same code, so the
        program need only run again. With `instructions` the machine gains or loses a feature, which
        only a program compiled anew can use. With `code` the old program may gain too.
    default: the value for a machine file that leaves the parameter out. None if it must be given.
    source: where the default comes from. A machine file gives the source of each value of its own.
    moot_with: a switch that removes all the cost that this parameter bears on, as a perfect memory does.
    """

    values: range | tuple[Any, ...]
    better: Literal["more", "less"] | None = "more"
    changes: Literal["timing", "code", "instructions"] = "code"
    default: Any = None
    source: str = "assumed"
    moot_with: str = ""

    def expected(self, value: Any) -> str:
        """Empty if the value is valid; otherwise the valid values, in words."""
        values = self.values
        if isinstance(values, range):
            steps = "" if values.step == 1 else f" in steps of {values.step}"
            valid = type(value) is int and value in values
            return "" if valid else f"a whole number from {values[0]} to {values[-1]}{steps}"
        shown = ", ".join(str(v).lower() if isinstance(v, bool) else repr(v) for v in values)
        return "" if any(type(value) is type(v) and value == v for v in values) else f"one of {shown}"

    def improved(self, value: Any) -> Any:
        """The value doubled or halved in the helpful direction, as far as the range allows."""
        if self.better == "less":
            return type(value)(max(self.values[0], (value + 1) // 2 if value > 1 else 0))
        if self.better == "more":
            return type(value)(min(self.values[-1], 2 * value or 1))
        return value


def data_beside(module: str, name: str) -> dict[str, Any]:
    """The contents of a TOML file in the folder of a module's file."""
    return tomllib.loads(Path(module).with_name(name).read_text(encoding="utf-8"))


def _parameter(least: int = 0, most: int = 0, step: int = 1, **given: Any) -> Parameter:
    """An entry of `parameters.toml`. Unless it lists its `values`, they go from the least to the most."""
    powers = [least << n for n in range((most // least).bit_length())] if given.pop("doubling", 0) else []
    given["values"] = tuple(given.get("values", powers)) or range(least, most + 1, step)
    if given.get("better") == "neither":
        given["better"] = None
    return Parameter(**given)


class RegisterClass(NamedTuple):
    """The registers that an operand may use, and what their upper bits are known to hold.

    Selection converts between classes with the instructions whose pattern is `lambda a: a`.
    """

    file: str
    counts_as: tuple[str, ...] = ()  # the classes that it may stand for without conversion
    only: tuple[str, ...] = ()  # if not empty, the only registers of the file that it includes


class Convention(NamedTuple):
    """A calling convention: how a function gets its arguments, and what it must leave unchanged."""

    arguments: tuple[str, ...]  # the registers that bring the first arguments
    stack_pointer: str
    link_register: str
    preserved: frozenset[str]  # the callee-saved registers
    stack_arguments_at: int = 0  # the offset of the other arguments from the caller's stack pointer
    frame_start: int = 0  # bytes at the stack pointer that belong to the next function called
    argument_class: str = "word"
    stack_class: str = "word"
    result: str = ""  # the register of a function's result, if not that of its first argument


class Toolchain(NamedTuple):
    """GNU assembly for a real processor, and how far a model may differ from that processor."""

    machine: str  # the built-in machine that is the real processor
    caution: str  # what a caller must know
    directives: Sequence[str] = ()  # what GNU as must be told
    at_most: Sequence[str] = ("registers",)  # parameters that count what code may use
    exactly: Sequence[str] = ()  # parameters that a correct result depends on
    style: str | None = None  # the only style that it can run, if the others need new instructions
    prefix: str = ""  # of C names in assembly
    remark: str = "/* {} */"  # the form of a comment after an instruction
    comment: str = "#"  # a regular expression for what starts a comment that ends with its line
    separator: str = ";"  # of statements on one line
    widest: int = 1  # how many instructions `||` may join
    word_bytes: int = 4  # the size of `.word`
    aligns_in_bytes: bool = False  # whether `.align` counts bytes, and not low bits of the address
    ignored: Sequence[str] = ()  # directives that mean nothing to a model
    aliases: Mapping[str, str] = {}  # other names of registers, in lower case
    respellings: Mapping[str, str] = {}  # regular expression -> how the instructions' syntax has that
    # A syntax that is tried if no instruction fits -> the real instructions for it, parted by semicolons.
    pseudo: Mapping[str, str] = {}
    remedies: Mapping[str, str] = {}  # how an unknown mnemonic starts, as a regular expression -> advice


def defined_in(*modules: ModuleType) -> Iterator[Instruction]:
    """Every instruction that the modules hold in a global variable, alone or in a collection."""

    def within(value: object) -> Iterator[Instruction]:
        if isinstance(value, Instruction):
            yield value
        elif isinstance(value, list | tuple | dict):
            for item in value.values() if isinstance(value, dict) else value:
                yield from within(item)

    return within([value for module in modules for name, value in vars(module).items() if name[:2] != "__"])


class Architecture:
    """The instruction set architecture of one machine. Each family has a subclass, which sets the
    attributes below, from `parameters` where they vary.

    A subclass that is declared `beside` a module takes its `schema` from `parameters.toml` in that module's
    folder, and its `toolchain` from `assembly.toml` if there is one.
    """

    schema: ClassVar[Mapping[str, Parameter]]

    instructions: Sequence[Instruction]  # those that selection may use; ties go to the earlier
    files: dict[str, tuple[str, ...]]  # each register file's allocatable registers, the cheapest first
    flags: frozenset[str] = frozenset()  # files of one register that can be neither copied nor spilled
    classes: dict[str, RegisterClass]
    word = "word"  # the class of an operand that names none, and of a loop's data
    pointer = "word"  # the class of a loop's pointers
    register_bytes = 4
    convention: Convention
    toolchain: Toolchain | None = None  # None if no real processor runs the code
    limits = ""  # what to add to the message for a constant that an instruction cannot hold
    exposed = False  # whether a result lands after its latency with no interlock to wait for it

    # What the assembler must know besides the instructions' syntax.
    zero: tuple[str, ...] = ()  # the zero register's name as a source, and another one for it as a result
    operators: Mapping[str, Callable[[int], int]] = {}  # for expressions, such as `%hi`
    pseudo: Mapping[str, str | Callable[..., str]] = {}  # besides the toolchain's; or functions of operands

    def __init_subclass__(cls, beside: str = "") -> None:
        if beside:
            cls.schema = {key: _parameter(**p) for key, p in data_beside(beside, "parameters.toml").items()}
        if beside and Path(beside).with_name("assembly.toml").exists():
            cls.toolchain = Toolchain(**data_beside(beside, "assembly.toml"))

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        self.parameters = parameters

    @classmethod
    def fault(cls, parameters: Mapping[str, Any]) -> str:
        """A sentence that names the keys, if parameters that are each valid do not go together."""
        return ""

    def serves(self, have: str, want: str) -> bool:
        """Whether a value of one register class will do for an operand of another."""
        return have == want or want in self.classes[have].counts_as

    def check(self, code: Code, latency: Latency) -> None:
        """Raise ValueError if the code breaks a rule of the manual. Shares nothing with the scheduler."""
        for line in code.lines:
            if any(line.operands[name] not in values for name, values in line.instruction.immediates.items()):
                raise ValueError(f"the constant of `{line}` is out of the instruction's reach{self.limits}")

    def text(self, packet: Packet) -> list[tuple[str, Line]]:
        """A packet as rows of assembly, each with the line that it shows."""
        return [("|| " * (j > 0) + str(line), line) for j, line in enumerate(packet)]

    def listing(self, sections: Iterable[Section]) -> Iterator[str]:
        """Code as rows of assembly, each with the line of the cipher that it serves."""
        remark = self.toolchain.remark if self.toolchain else "/* {} */"
        for section in sections:
            yield f"{section.label}:"
            for text, line in (row for packet in section.packets for row in self.text(packet)):
                yield f"\t{text:39} {remark.format(comment)}" if (comment := line.comment) else f"\t{text}"

    def readable(self) -> Iterable[Instruction]:
        """The instructions that assembly may use. A text is the smallest, then the first, that fits it."""
        return self.instructions

    def registers(self, regclass: str) -> Collection[str]:
        """The registers that assembly may name for an operand of a class."""
        file, _, only = self.classes[regclass]
        reserved = self.convention.stack_pointer, self.convention.link_register, *self.zero[:1]
        return only or (self.files[file] if file in self.flags else (*self.files[file], *reserved))

    def unknown(self, mnemonic: str) -> str:
        """The sentence for a mnemonic that no instruction has."""
        for start, advice in self.toolchain.remedies.items() if self.toolchain else ():
            if re.match(start, mnemonic):
                return f"{mnemonic} {advice}"
        return f"this model has no instruction `{mnemonic}`"

    def directive(self, name: str, arguments: list[str], parser: "Parser") -> bool:
        """Take a directive of the family's own, and say whether this was one."""
        return False

    def read(self, text: str, parser: "Parser") -> list[Line]:
        """The lines that the text of one instruction stands for. The inverse of `text`."""
        return parser.lines(text)

    def link(self, sections: list[Section]) -> None:
        """Add to assembled code what the text leaves implicit."""
