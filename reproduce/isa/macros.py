"""Expands the macros and repetitions of GNU as: `.macro`, `.rept` and `.irp`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from .tokens import Statement, number

MAX_STATEMENTS, MAX_LENGTH, MAX_DEPTH = 1 << 18, 4096, 50  # of all that is expanded, and of one statement
ENDS = {".macro": ".endm", ".rept": ".endr", ".irp": ".endr"}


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


def expanded(statements: Iterable[Statement]) -> Iterator[Statement]:
    """The statements, with each macro and repetition written out. They keep the lines of their bodies."""
    macros, uses, made = dict[str, tuple[dict[str, str], list[Statement]]](), count(), count()

    def copy(
        use: Statement, body: list[Statement], values: Mapping[str, str], depth: int
    ) -> Iterator[Statement]:
        values = {**values, "()": ""}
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

    return read(iter(statements), 0)
