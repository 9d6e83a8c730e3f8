"""The `time` command, which calls a function of an assembly file and says where its cycles go."""

import argparse
import json
import random
import re
from collections import Counter
from pathlib import Path

from reproduce.isa.assembler import MAX_TEXT
from reproduce.shown import as_html
from reproduce.simulator.assembled import LIMIT, Call

from . import display, draw, explain, loading

MAX_ARRAY = 1 << 26
ARGUMENT_HELP = "a number, or an array: zeros:BYTES, random:BYTES, hex:DIGITS or file:PATH"


def _parts(call: Call) -> list[str | display.Table]:
    names = f"{call.function} on {call.program.machine}"
    headline = f"{names}: {call.cycles:,} cycles, {call.instructions:,} instructions"
    return [headline, f"It returned {call.output:#x}.", *display.spent({}, call.causes, explain.units(call))]


@as_html.register
def _call(call: Call) -> str:
    return display.html(*_parts(call))


def _read(path: str, most: int) -> bytes:
    with Path(path).expanduser().open("rb") as file:
        if len(contents := file.read(most + 1)) > most:
            raise ValueError(f"{path} has more than {most:,} bytes")
    return contents


def _argument(word: str, generator: random.Random) -> int | bytearray:
    match word.split(":", 1):
        case "zeros" | "random" as kind, size if re.fullmatch("[0-9]{1,9}", size) and int(size) <= MAX_ARRAY:
            return bytearray(generator.randbytes(int(size)) if kind == "random" else int(size))
        case "hex", digits if re.fullmatch("([0-9a-fA-F]{2})*", digits):
            return bytearray.fromhex(digits)
        case "file", path:
            return bytearray(_read(path, MAX_ARRAY))
        case [number] if type(value := loading.value(number)) is int:
            return value
    raise ValueError(f"an argument is {ARGUMENT_HELP}, of at most {MAX_ARRAY:,} bytes; not {word[:40]!r}")


def arguments(words: list[str]) -> list[int | bytearray]:
    """What the command's words stand for. Random bytes are the same at every run."""
    generator = random.Random(0)
    return [_argument(word, generator) for word in words]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE.s", help="GNU assembly, as `export` writes it")
    loading.add_machine(parser)
    add("function", metavar="FUNCTION", help="its name in C")
    add("arguments", nargs="*", metavar="ARGUMENT", help=ARGUMENT_HELP)
    add("--cold", action="store_true", help="start with empty caches and predictors")
    add("--limit", type=int, default=LIMIT, metavar="N", help="of instructions (default: %(default)s)")
    add("--timeline", metavar="FILE", help="also draw the first instructions, as .svg, .png or .pdf")
    add("--json", action="store_true", help="print JSON, with what the arrays hold afterwards")


def main(args: argparse.Namespace) -> int:
    given = arguments(args.arguments)
    code = loading.machine(args).assemble(_read(args.file, MAX_TEXT).decode(errors="replace"))
    call = code.call(args.function, *given, cold=args.cold, limit=args.limit)
    if args.timeline:
        draw.save(call, args.timeline)
    facts = {
        "format": 1,
        "machine": call.program.machine,
        "function": call.function,
        "output": call.output,
        "cycles": call.cycles,
        "instructions": call.instructions,
        "causes": dict(Counter(call.causes).most_common()),
        "units": explain.units(call),
        "arguments": [a if isinstance(a, int) else a.hex() for a in given],
    }
    print(json.dumps(facts, indent=2) if args.json else display.text(*_parts(call)))
    return 0
