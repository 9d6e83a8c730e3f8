"""The lexical rules of GNU as: comments, statements, macros, labels, tokens and expressions."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from reproduce.errors import InputError

STRING = r'"(?:\\.|[^"\\\n])*"?'
CHARACTER = r"'\\?.'?"
NAME = re.compile(r"[A-Za-z_.$][\w.$]*", re.ASCII)
tokenise = re.compile(rf"{STRING}|{CHARACTER}|[\w.$]+|<<|>>|\S", re.ASCII).findall
_LABEL = re.compile(rf"\s*({NAME.pattern}|[0-9]+)\s*:")
_LOCAL_REFERENCE = re.compile(rf"{STRING}|(?<![\w.$])([0-9]+)([bf])(?![\w.$])")
MAX_STATEMENTS, MAX_LENGTH, MAX_DEPTH = 1 << 18, 4096, 50  # of all that is expanded, and of one statement
Operators = Mapping[str, Callable[[int], int]]
ENDS = {".macro": ".endm", ".rept": ".endr", ".irp": ".endr"}

# The binary operators and their precedence, which is not C's: shifts bind tightest, and `+` loosest.
_BINARY: dict[str, tuple[int, Callable[[int, int], int]]] = {"+": (1, operator.add), "-": (1, operator.sub)}
_BINARY |= {"|": (2, operator.or_), "&": (2, operator.and_), "^": (2, operator.xor)}
_BINARY |= {
    "*": (3, operator.mul),
    "/": (3, lambda a, b: abs(a) // abs(b) * (-1 if a ^ b < 0 else 1)),
    "%": (3, lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1)),
    "<<": (3, lambda a, b: a << b if 0 <= b < 64 else 0),
    ">>": (3, lambda a, b: a % (1 << 64) >> b if 0 <= b < 64 else 0),
}
_UNARY: dict[str, Callable[[int], int]] = {"-": operator.neg, "+": operator.pos, "~": operator.invert}


class Mismatch(ValueError):
    """Tokens do not have the form that was tried."""


class Statement(NamedTuple):
    """An instruction, a directive, or a label with its colon."""

    line: int
    text: str

    def error(self, fault: object) -> ValueError:
        """An error that names the statement."""
        text = " ".join(self.text.split())
        return InputError(f"line {self.line}, `{text[:57] + '...' if text[60:] else text}`: {fault!s:.200}")


def statements(text: str, comment: str, separator: str) -> list[Statement]:
    """The statements of a file. `comment` is a pattern for what starts a comment to the end of the line."""
    return [*_with_unique_labels(_expanded(_written(text, comment, separator)))]


def _written(text: str, comment: str, separator: str) -> Iterator[Statement]:
    pieces = rf"/\*(?s:.*?)(?:\*/|\Z)|(?P<comment>^[ \t]*#|{comment}).*|{STRING}|{CHARACTER}|\w+|\|\|\s*|.|\n"
    line, parts = 1, list[str]()
    for found in re.finditer(pieces, text.removeprefix("\ufeff") + "\n" + separator, re.MULTILINE):
        if (piece := found[0]).startswith("/*"):
            parts.append(" ")
        elif piece in (separator, "\n"):
            whole, at, parts = "".join(parts), 0, []
            while label := _LABEL.match(whole, at):
                at = label.end()
                yield Statement(line, f"{label[1]}:")
            if rest := whole[at:].strip():
                yield Statement(line, rest)
        elif not found["comment"]:
            parts.append(piece)
        line += piece.count("\n")


def _words(statement: Statement) -> list[str]:
    """A statement's name and its arguments, which commas or spaces part. An operator joins its operands."""
    name, rest = [*statement.text.split(maxsplit=1), ""][:2]
    return [name.lower(), *re.findall(r"(?:\s*[-+*/&|^<>=]\s*|[^\s,])+", rest.rstrip(",").replace(", ", ","))]


def _body(opening: Statement, end: str, following: Iterator[Statement]) -> list[Statement]:
    """Take the statements of a block, up to its own end."""
    body, depth = list[Statement](), 1
    for statement in following:
        name = _words(statement)[0]
        if not (depth := depth + (ENDS.get(name) == end) - (name == end)):
            return body
        body.append(statement)
    raise opening.error(f"its {end} is missing")


def _expanded(written: Iterator[Statement]) -> Iterator[Statement]:
    """The statements, with each `.macro`, `.rept` and `.irp` written out. Copies keep their lines."""
    macros, uses, made = dict[str, tuple[dict[str, str], list[Statement]]](), count(), count()

    def copy(use: Statement, body: list[Statement], given: dict[str, str], depth: int) -> Iterator[Statement]:
        values = {**given, "()": ""}
        for _ in [use, *body]:
            if next(made) > MAX_STATEMENTS or depth > MAX_DEPTH:
                raise use.error(f"macros give at most {MAX_STATEMENTS:,} statements, {MAX_DEPTH} deep")
        texts = (re.sub(r"\\(\w+|@|\(\))", lambda at: values.get(at[1], at[0]), s.text) for s in body)
        return read((Statement(s.line, text) for s, text in zip(body, texts) if text), depth + 1)

    def read(found: Iterator[Statement], depth: int) -> Iterator[Statement]:
        for statement in found:
            if depth and len(statement.text) > MAX_LENGTH:
                raise statement.error(f"a macro's statement has at most {MAX_LENGTH:,} characters")
            name, *arguments = _words(statement)
            body = _body(statement, ENDS[name], found) if name in ENDS else []
            if name == ".macro" and arguments:
                macros[arguments[0].lower()] = dict(a.partition("=")[::2] for a in arguments[1:]), body
            elif name == ".rept" and len(arguments) == 1 and (times := number(arguments[0])) is not None:
                for _ in range(times):
                    yield from copy(statement, body, {}, depth)
            elif name == ".irp" and arguments:
                for value in arguments[1:]:
                    yield from copy(statement, body, {arguments[0]: value}, depth)
            elif name in macros and len(arguments) <= len(macros[name][0]):
                defaults, body = macros[name]
                values = defaults | dict(zip(defaults, arguments)) | {"@": str(next(uses))}
                yield from copy(statement, body, values, depth)
            else:
                yield statement

    return read(written, 0)


def _with_unique_labels(found: Iterable[Statement]) -> Iterator[Statement]:
    """Give each definition of a numeric label, as in `1:`, `1b` and `1f`, a name of its own."""
    defined = Counter[str]()

    def name(reference: re.Match[str]) -> str:
        label, direction = reference.groups()
        return f".L{label}${defined[label] + (direction == 'f')}" if label else reference[0]

    for line, text in found:
        if re.fullmatch("[0-9]+:", text):
            defined[text[:-1]] += 1
            text = f"{text[:-1]}b:"
        yield Statement(line, _LOCAL_REFERENCE.sub(name, text))


def unescaped(text: str) -> bytes:
    """The bytes that the inside of a string or a character constant stands for."""
    return text.encode().decode("unicode_escape").encode("latin-1")


def number(token: str) -> int | None:
    """The value of a token, if it is a number. A leading zero means octal."""
    if re.fullmatch(r"0[xX][0-9a-fA-F]+|0[bB][01]+|[1-9][0-9]{0,30}", token):
        return int(token, 0)
    if token[0] == "'" and len(character := unescaped(token[1:].removesuffix("'"))) == 1:
        return character[0]
    return int(token, 8) if re.fullmatch(r"0[0-7]*", token) else None


def _signed(value: int) -> int:
    return (value + (1 << 63)) % (1 << 64) - (1 << 63)


def expression(
    tokens: Sequence[str], at: int, symbol: Callable[[str], int], operators: Operators, precedence: int = 1
) -> tuple[int, int]:
    """The signed 64-bit value of the longest expression that starts at a token, and where it ends.

    `tokens` ends with an empty one. `operators` are a family's own, such as `%hi`.
    """
    token, tightest = tokens[at], 4
    if token == "(":
        value, at = expression(tokens, at + 1, symbol, operators)
        if tokens[at] != ")":
            raise Mismatch("a parenthesis is not closed")
        at += 1
    elif token in _UNARY:
        value, at = expression(tokens, at + 1, symbol, operators, tightest)
        value = _UNARY[token](value)
    elif token == "%" and (function := operators.get(token + tokens[at + 1])):
        value, at = expression(tokens, at + 2, symbol, operators, tightest)
        value = function(value)
    elif NAME.fullmatch(token):
        value, at = symbol(token), at + 1
    elif token and (literal := number(token)) is not None:
        value, at = literal, at + 1
    else:
        raise Mismatch("a number or a symbol is missing")
    while tokens[at] in _BINARY and _BINARY[tokens[at]][0] >= precedence:
        level, combine = _BINARY[tokens[at]]
        right, at = expression(tokens, at + 1, symbol, operators, level + 1)
        value = _signed(combine(value, right))
    return _signed(value), at
