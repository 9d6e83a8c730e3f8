"""Reads a file of GNU assembly: its sections, labels and directives. It is its own linker."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from reproduce.errors import InputError

from .architecture import Architecture, Latency
from .code import CODE_AT, Code, Extent, Illegal, Line, Section
from .expression import TABLES_AT
from .instruction import ANY, Instruction
from .parser import Parser
from .tokens import CHARACTER, NAME, STRING, Statement, statements, unescaped

MAX_TEXT = 1 << 23  # characters
MAX_CODE, MAX_DATA = 1 << 20, 1 << 24  # bytes
MAX_PASSES = 16
LITERAL = Instruction(".word {n:#x}", lambda n: n, immediates={"n": ANY}, kind="data")
WIDTHS = {".byte": 1, ".2byte": 2, ".half": 2, ".hword": 2, ".short": 2, ".4byte": 4, ".long": 4, ".int": 4}
WIDTHS |= {".8byte": 8, ".quad": 8, ".dword": 8}
IGNORED = ".global .globl .hidden .local .weak .type .size .file .ident .loc .end".split()
_ARGUMENT = re.compile(rf"(?:{STRING}|{CHARACTER}|[^,])+")


class Image(NamedTuple):
    """An assembled file."""

    code: Code
    data: bytes  # all the data sections, from TABLES_AT on
    tables: list[Extent]  # each run of numbers in them that starts at a label or an `.org`
    source: dict[Line, Statement]


class _Pass:
    """One reading of all the statements. What depends on later ones is taken from the `last` pass."""

    def __init__(self, parser: Parser, last: "_Pass | None") -> None:
        self.parser, self.isa, self.toolchain = parser, parser.isa, parser.toolchain
        self.bases: dict[str, int] = last.bases if last else {}  # the addresses of the data sections
        self.shifts: dict[str, int] = last.shifts if last else {}  # how far linking moves each label
        self.known: dict[str, list[Line]] = last.known if last else {}  # instructions that use no symbol
        self.widths = WIDTHS | {".word": self.toolchain.word_bytes}
        self.ignored = {*IGNORED, *self.toolchain.ignored, *(d.split()[0] for d in self.toolchain.directives)}
        self.section: str | None = None  # None for code, whose sections are taken as one
        self.code, self.code_end, self.source = [Section("", [])], CODE_AT, dict[Line, Statement]()
        self.data = defaultdict[str, bytearray](bytearray)
        self.alignments = defaultdict[str, int](lambda: 32)
        self.tables, self.in_table = list[Extent](), False
        self.symbols, self.labels = dict[str, int](), set[str]()

    def _base(self) -> int:
        return self.bases.get(self.section or "", TABLES_AT)

    def here(self) -> int:
        return self.code_end if self.section is None else self._base() + len(self.data[self.section])

    def read(self, statement: Statement) -> None:
        self.statement, text = statement, statement.text
        self.parser.symbols["."] = self.here()
        name, _, value = (part.strip() for part in text.partition("="))
        if text.endswith(":") and NAME.fullmatch(text[:-1]):
            self._label(text[:-1])
        elif value and NAME.fullmatch(name) and not self.parser.algebraic:
            self._directive(".set", [name, value])
        elif text[0] == ".":
            directive, rest = [*text.split(maxsplit=1), ""][:2]
            self._directive(directive.lower(), [part.strip() for part in _ARGUMENT.findall(rest)])
        else:
            self._instructions(text)

    def _define(self, name: str, value: int) -> None:
        if name in self.labels:
            raise ValueError(f"`{name}` is defined twice")
        self.symbols[name] = self.parser.symbols[name] = value

    def _label(self, name: str) -> None:
        self._define(name, self.here() + self.shifts.get(name, 0))
        self.labels.add(name)
        self.in_table = False
        if self.section is None:
            self.code.append(Section(name, []))

    def _instructions(self, text: str) -> None:
        """An instruction, or several that `||` joins to each other or to the statement before."""
        if self.section is not None:
            raise ValueError(f"an instruction cannot stand in {self.section}; write .text before it")
        for index, part in enumerate(text.split("||")):
            if index or part:
                self.parser.used.clear()
                lines = self.known.get(part) or self.isa.read(part.strip(), self.parser)
                if not self.parser.used:
                    self.known[part] = lines
                self._emit([*map(replace, lines)], parallel=index > 0)

    def _emit(self, lines: list[Line], parallel: bool = False) -> None:
        packets = self.code[-1].packets
        if parallel and not (packets and len(packets[-1]) < self.toolchain.widest):
            raise ValueError("this cannot issue together with what stands before it")
        if self.code_end - CODE_AT >= MAX_CODE:
            raise ValueError(f"code has at most {MAX_CODE:,} bytes")
        for line in lines:
            packets[-1].append(line) if parallel else packets.append([line])
            self.source[line] = self.statement
            self.code_end += line.instruction.size

    def _bytes(self, contents: bytes, times: int = 1) -> None:
        if self.section is None:
            raise ValueError("only 32-bit words can lie among the code; write .data before this")
        if not 0 <= times * len(contents) <= MAX_DATA - sum(map(len, self.data.values())):
            raise ValueError(f"a size cannot be negative, and all data has at most {MAX_DATA:,} bytes")
        self.data[self.section] += contents * times

    def _numbers(self, width: int, values: list[int]) -> None:
        if wide := [n for n in values if not -1 << 8 * width - 1 <= n < 1 << 8 * width]:
            raise ValueError(f"{wide[0]} does not fit in {8 * width} bits")
        if self.section is None and width == 4:
            return self._emit([Line(LITERAL, {"n": n}) for n in values])
        start = self.tables.pop().address if self.in_table else self.here()
        self._bytes(b"".join((n % (1 << 8 * width)).to_bytes(width, "little") for n in values))
        self.tables.append(Extent("table", start, self.here() - start, width))
        self.in_table = True

    def _align(self, size: int) -> None:
        if size.bit_count() != 1 or not 0 < size <= 1 << 16:
            raise ValueError("an alignment must be a power of two, of at most 65,536 bytes")
        if self.section is not None:
            self.alignments[self.section] = max(self.alignments[self.section], size)
            self._bytes(b"\0", -len(self.data[self.section]) % size)
        while self.section is None and self.code_end % size:
            self._emit(self.isa.read("nop", self.parser))

    def _directive(self, directive: str, arguments: list[str]) -> None:
        value = self.parser.value
        self.in_table &= directive in self.widths
        if self.isa.directive(directive, arguments, self.parser):
            return
        match directive, *arguments:
            case (".text" | ".data" | ".bss" as name, *_) | (".section", name, *_):
                code = name.startswith(".text") or any("x" in flags for flags in arguments[1:2])
                self.section = None if code else name
            case (".set" | ".equ" | ".equiv", name, text):
                self._define(name, value(text))
            case (".balign" | ".p2align" | ".align", text, *_):
                in_bytes = self.toolchain.aligns_in_bytes if directive == ".align" else directive == ".balign"
                self._align(max(1, value(text)) if in_bytes else 1 << min(abs(value(text)), 63))
            case (".zero" | ".space" | ".skip" | ".org", text, *fill):
                size = value(text)
                if directive == ".org":  # an address, or an offset into the section
                    size += self._base() * (size < CODE_AT) - self.here()
                self._bytes(bytes([value(fill[0]) % 256 if fill else 0]), size)
            case (".ascii" | ".asciz" | ".string", *strings):
                if not all(re.fullmatch(r'".*"', text) for text in strings):
                    raise ValueError("a string must stand in double quotes")
                self._bytes(b"".join(unescaped(s[1:-1]) + b"\0" * (directive != ".ascii") for s in strings))
            case (".comm" | ".lcomm", name, size, *alignment):
                outer, self.section = self.section, "common"
                try:
                    self._align(value(alignment[0]) if alignment else 8)
                    self._label(name)
                    self._bytes(b"\0", value(size))
                finally:
                    self.section = outer
            case _ if directive in self.widths:
                self._numbers(self.widths[directive], [*map(value, arguments)])
            case _ if directive not in self.ignored and not directive.startswith(".cfi_"):
                raise ValueError(f"the directive {directive} is not supported, or not with these arguments")

    def linked(self) -> Image:
        """Lay out the code and the data, and note where the labels of code and the data sections lie."""
        labels = [section.label for section in self.code[1:]]
        self.isa.link(self.code)
        code = Code({"": self.code})
        for name in labels:
            self.shifts[name] = self.shifts.get(name, 0) + code.addresses[name] - self.symbols[name]
            self.symbols[name] = code.addresses[name]
        data, self.bases = bytearray(), {}
        for name, contents in self.data.items():
            data += bytes(-len(data) % self.alignments[name])
            self.bases[name] = TABLES_AT + len(data)
            data += contents
        return Image(code, bytes(data), self.tables, self.source)


def _resolve(code: Code, targets: dict[str, int]) -> None:
    """Give the code the address of each target, and check that an instruction lies there."""
    for line in code.lines:
        for label in (operand for operand in line.operands.values() if operand in targets):
            if code.addresses.setdefault(label, targets[label]) not in code.entries:
                raise Illegal(f"no instruction lies at {label}", line)


def assemble(text: str, isa: Architecture, latency: Latency, own: Sequence[Instruction] = ()) -> Image:
    """Assemble a text, and check the code against the machine's rules. Raises ValueError with the line."""
    if len(text) > MAX_TEXT:
        raise InputError(f"assembly has at most {MAX_TEXT:,} characters, not {len(text):,}")
    parser, last = Parser(isa, own), None
    found = statements(text, parser.toolchain.comment, parser.toolchain.separator)
    for _ in range(MAX_PASSES):
        before, reading, fault = dict(parser.symbols), _Pass(parser, last), None
        for statement in found:
            try:
                reading.read(statement)
            except (ValueError, ZeroDivisionError, RecursionError) as error:  # perhaps only in this pass
                fault = fault or statement.error(error)
        try:
            image = reading.linked()
            if last and (reading.symbols, reading.bases) == (before, last.bases):
                if fault or not image.code.lines:
                    raise fault or InputError("the text has no instructions")
                _resolve(image.code, parser.targets)
                isa.check(image.code, latency)
                return image
        except Illegal as error:
            raise reading.source[error.line].error(error) from None
        parser.symbols, parser.previous, parser.options, last = reading.symbols, image.code, [], reading
    raise fault or InputError("the symbols of this text depend on each other, and their values never settle")
