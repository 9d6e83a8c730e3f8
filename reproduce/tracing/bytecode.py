"""Rewrite a function's bytecode so that its subscripts, and its calls of some globals, go through hooks.

A list refuses any index but an integer, and int() any result but one, so a word cannot take part in either
by itself. Bytecode is rewritten, and not source, because a function from `exec` or a pickle has no source.
"""

import dis
import sys
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from types import CodeType


def _encoded(name: str, argument: int = 0) -> bytes:
    """An instruction, after the EXTENDED_ARG prefixes that its argument needs."""
    prefixes = _encoded("EXTENDED_ARG", argument >> 8) if argument > 255 else b""
    return prefixes + bytes([dis.opmap[name], argument & 255])


def _line_table(first: int, lines: list[int | None], chunks: list[bytes]) -> Iterator[int]:
    """co_linetable, with lines but no columns. CPython's InternalDocs/code_objects.md has the format."""
    previous = first
    for line, chunk in zip(lines, chunks):
        for _ in range(len(chunk) // 2):
            step, previous = (line or previous) - previous, line or previous
            number = -step << 1 | 1 if step < 0 else step << 1
            yield 0x80 | 13 << 3
            while number > 63:
                yield 64 | number & 63
                number >>= 6
            yield number


def _exception_table(code: CodeType, moved: Mapping[int, int]) -> Iterator[int]:
    """co_exceptiontable for the new offsets. InternalDocs/exception_handling.md has the format."""
    for entry in dis.Bytecode(code).exception_entries:  # type: ignore[attr-defined]
        start, end, target = (moved[offset] // 2 for offset in (entry.start, entry.end, entry.target))
        for j, number in enumerate((start, end - start, target, entry.depth << 1 | entry.lasti)):
            yield from (number >> 18 | 64 | (128 if j == 0 else 0), number >> 12 & 63 | 64)
            yield from (number >> 6 & 63 | 64, number & 63)


def rewritten(code: CodeType, subscripts: object, stand_ins: Mapping[str | bytes, object]) -> CodeType:
    """The code with `subscripts[a, i]` for each `a[i]`, and likewise for the functions defined inside it.

    `stand_ins` gives the object to use for a global's name or a bytes constant, where that is called or has
    an attribute read. Elsewhere, as in `type(x) is int`, the original stays.
    """
    constants = list(code.co_consts)
    for j, inner in enumerate(constants):
        if isinstance(inner, CodeType):  # a comprehension or lambda is reported as the function around it
            name = inner.co_name if inner.co_name.isidentifier() else code.co_name
            constants[j] = rewritten(inner.replace(co_name=name), subscripts, stand_ins)

    def load(value: object) -> bytes:
        constants.append(value)
        return _encoded("LOAD_CONST", len(constants) - 1)

    old, raw, hook = list(dis.get_instructions(code)), code.co_code, load(subscripts)
    offsets = [instruction.offset for instruction in old] + [len(raw)]
    caches = [raw[start + 2 : stop] for start, stop in pairwise(offsets)]
    chunks = []
    for j, (instruction, cache) in enumerate(zip(old, caches)):
        name, argument, value = instruction.opname, instruction.arg or 0, instruction.argval
        chunk = b"" if name == "EXTENDED_ARG" else _encoded(name, argument) + cache
        if name in ("BINARY_SUBSCR", "STORE_SUBSCR") or (name, instruction.argrepr) == ("BINARY_OP", "[]"):
            chunk = _encoded("BUILD_TUPLE", 2) + hook + _encoded("SWAP", 2) + chunk
        elif (
            name == "LOAD_GLOBAL" or (name == "LOAD_CONST" and type(value) is bytes)
        ) and value in stand_ins:
            following = next(other.opname for other in old[j + 1 :] if other.opname != "EXTENDED_ARG")
            if name == "LOAD_GLOBAL" and argument & 1:  # it is called, so a NULL goes on the stack beside it
                parts = [load(stand_ins[value]), _encoded("PUSH_NULL")]
                chunk = b"".join(parts if sys.version_info >= (3, 13) else parts[::-1])
            elif following in ("LOAD_ATTR", "LOAD_METHOD"):
                chunk = load(stand_ins[value])
        chunks.append(chunk)
    settled = False
    while not settled:  # a longer jump may need a prefix, which lengthens other jumps
        moved, settled = dict(zip(offsets, accumulate(map(len, chunks), initial=0))), True
        for j, instruction in enumerate(old):
            if instruction.opcode in dis.hasjrel:
                distance = abs(moved[instruction.argval] - moved[offsets[j + 1]]) // 2
                jump = _encoded(instruction.opname, distance) + caches[j]
                settled, chunks[j] = settled and len(jump) == len(chunks[j]), jump
    lines = [instruction.positions and instruction.positions.lineno for instruction in old]
    return code.replace(
        co_code=b"".join(chunks),
        co_consts=tuple(constants),
        co_stacksize=code.co_stacksize + 2,
        co_linetable=bytes(_line_table(code.co_firstlineno, lines, chunks)),
        co_exceptiontable=bytes(_exception_table(code, moved)),
    )
