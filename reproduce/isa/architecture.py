"""What a programmer sees of a machine: its instructions, its registers and its calling convention."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from .code import Code, Line, Packet, Section
from .instruction import Instruction
from .parameters import Parameter

if TYPE_CHECKING:
    from .parser import Parser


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
    """What GNU as must be told for a real processor, and how far a model may differ from that processor."""

    machine: str  # the built-in machine that is the real processor
    directives: tuple[str, ...]
    caution: str  # what a caller must know
    at_most: tuple[str, ...] = ("registers",)  # parameters that count what code may use
    exactly: tuple[str, ...] = ()  # parameters that a correct result depends on
    style: str | None = None  # the only style that it can run, if the others need new instructions
    prefix: str = ""  # of C names in assembly
    remark: str = "/* {} */"  # the form of a comment after an instruction
    comment: str = "#"  # a regular expression for what starts a comment that ends with its line
    separator: str = ";"  # of statements on one line
    widest: int = 1  # how many instructions `||` may join
    word_bytes: int = 4  # the size of `.word`
    aligns_in_bytes: bool = False  # whether `.align` counts bytes, and not low bits of the address


STACK_NOT_EXECUTABLE = '.section .note.GNU-stack, "", %progbits'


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
    attributes below, from `parameters` where they vary."""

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
    exposed = False  # whether a result lands after its latency with no interlock to wait for it

    # What the assembler must know besides the instructions' syntax.
    zero: tuple[str, ...] = ()  # the zero register's name as a source, and another one for it as a result
    aliases: Mapping[str, str] = {}  # other names of registers, in lower case
    operators: Mapping[str, Callable[[int], int]] = {}  # for expressions, such as `%hi`
    # A syntax that is tried if no instruction fits -> the real instructions that it stands for, parted
    # by semicolons, or a function of its operands that gives them.
    pseudo: Mapping[str, str | Callable[..., str]] = {}

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        self.parameters = parameters

    @classmethod
    def fault(cls, parameters: Mapping[str, Any]) -> str:
        """A sentence that names the keys, if parameters that are each valid do not go together."""
        return ""

    def serves(self, have: str, want: str) -> bool:
        """Whether a value of one register class will do for an operand of another."""
        return have == want or want in self.classes[have].counts_as

    def check(self, code: Code, latency: Callable[[Instruction], int]) -> None:
        """Raise ValueError if the code breaks a rule of the manual. Shares nothing with the scheduler."""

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
        return f"this model has no instruction `{mnemonic}`"

    def directive(self, name: str, arguments: list[str], parser: "Parser") -> bool:
        """Take a directive of the family's own, and say whether this was one."""
        return False

    def read(self, text: str, parser: "Parser") -> list[Line]:
        """The lines that the text of one instruction stands for. The inverse of `text`."""
        return parser.lines(text)

    def link(self, sections: list[Section]) -> None:
        """Add to assembled code what the text leaves implicit."""
