"""What a programmer sees of a machine: its instructions, its registers and its calling convention."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from .code import Code, Line, Packet
from .instruction import Instruction
from .parameters import Parameter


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


STACK_NOT_EXECUTABLE = '.section .note.GNU-stack, "", %progbits'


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
        return [(str(line), line) for line in packet]
