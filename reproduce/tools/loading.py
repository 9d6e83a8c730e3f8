"""Ciphers, machines and instructions as users name them, for `explain`, `export` and `sweep`."""

import argparse
import os
import re
import sys
import tomllib
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from reproduce import ciphers, models
from reproduce.ciphers.kinds import Algorithm
from reproduce.compiler import Machine, Program
from reproduce.errors import InputError
from reproduce.isa import Instruction
from reproduce.tracing import CipherError, Source, Trace

TRACE_OPTIONS = "key_bits", "mode", "decrypt", "interleave", "setup"
COMPILE_OPTIONS = "unroll", "style", "effort", "pipeline"
CIPHER_HELP = "a name, NAME:VARIANT, FILE.py, or FILE.py:NAME for one of several"
MACHINE_HELP = "a name or FILE.toml"


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a file import its neighbours, and keep no copy of them that could hide a later edit."""
    known, setting = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = setting
        sys.path.remove(str(folder))
        for name in set(sys.modules) - known:
            top = name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if top not in known and (file == folder / f"{top}.py" or file.is_relative_to(folder / top)):
                del sys.modules[name]


def _defined_in(name: str) -> dict[str, Any]:
    """Run a Python file, and give its globals. Whatever goes wrong is one line with the place."""
    path = Path(os.path.expanduser(name)).resolve()
    if not path.is_file():
        raise InputError(f"there is no file {name}")
    module = ModuleType(f"<{path.stem}>")
    module.__file__ = str(path)
    try:
        with _importing_from(path.parent):
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    except CipherError:
        raise
    except SyntaxError as error:
        raise CipherError(Source(error.filename or name, error.lineno or 1, ""), f"{error.msg}.") from None
    except (Exception, SystemExit) as error:
        lines = [f.lineno or 1 for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
        raise CipherError(Source(str(path), lines[-1] if lines else 1, ""), f"{kind}{error}.") from error
    return vars(module)


def cipher(given: Any) -> Any:
    """A cipher as it is, or from what CIPHER_HELP describes."""
    if not isinstance(given, str | os.PathLike):
        if not isinstance(given, Algorithm):
            raise InputError(f"a cipher is a name, a .py file or a cipher object, not {given!r}")
        return given
    if not (match := re.fullmatch(r"(.*\.py)(?::(.*))?", text := os.fspath(given), re.IGNORECASE)):
        name, colon, variant = text.partition(":")
        return ciphers.cipher(name, variant if colon else None)
    file, wanted = match.groups()
    found = {value.name: value for value in _defined_in(file).values() if isinstance(value, Algorithm)}
    if not found:
        raise InputError(f"{file} must assign a BlockCipher, or a cipher of another kind, to a variable")
    if wanted is None and len(found) == 1:
        (wanted,) = found
    if wanted not in found:
        raise InputError(f"choose a cipher of {file}: {', '.join(f'{file}:{name}' for name in found)}")
    return found[wanted]


def instructions(files: Iterable[str]) -> list[Instruction]:
    """Every instruction that these Python files assign to a variable."""
    found: list[Instruction] = []
    for file in files:
        if not (own := [value for value in _defined_in(file).values() if isinstance(value, Instruction)]):
            raise InputError(f"{file} must assign an instruction() to a variable")
        found += dict.fromkeys(own)
    return found


def value(text: str) -> Any:
    """A word of the command line: a number, true or false as in a machine file, or else text."""
    try:
        parsed = tomllib.loads(f"value = {text.lower()}")["value"]
    except (ValueError, RecursionError):
        return text
    return parsed if isinstance(parsed, int | float) else text


def assignments(option: str, words: Sequence[str]) -> dict[str, str]:
    """KEY=TEXT words as a dictionary."""
    found: dict[str, str] = {}
    for word in words:
        key, equals, text = (part.strip() for part in word.partition("="))
        if not (key and equals and text):
            raise InputError(f"{option} takes KEY=VALUE, not {word!r}")
        if (key := key.replace("-", "_")) in found:
            raise InputError(f"{option} gives {key} twice")
        found[key] = text
    return found


def trace(algorithm: Any, options: Mapping[str, Any]) -> Trace:
    """The trace for those TRACE_OPTIONS that are given and not None."""
    return algorithm.trace(**{key: options[key] for key in TRACE_OPTIONS if options.get(key) is not None})


def compiled(traced: Trace, machine: Machine, options: Mapping[str, Any]) -> Program:
    """The program for those COMPILE_OPTIONS that are given and not None."""
    given = {key: options[key] for key in COMPILE_OPTIONS if options.get(key) is not None}
    return machine.compile(traced, **given)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """CIPHER, MACHINE and the options that choose one program."""
    add = parser.add_argument
    add("cipher", metavar="CIPHER", help=CIPHER_HELP)
    add_machine(parser)
    add("--decrypt", action="store_true", default=None, help="decrypt instead of encrypting")
    add("--key-bits", type=int, metavar="N", help="default: 128, or else the smallest size")
    add("--mode", help="ecb (the default), cbc or ctr; for block ciphers")
    add("--interleave", type=int, metavar="N", help="blocks at a time (default: 1)")
    add("--setup", action="store_true", default=None, help="include the key set-up")
    add("--unroll", type=value, nargs="?", const=True, metavar="N", help="by N, or without N completely")
    add("--pipeline", action="store_true", default=None, help="overlap the iterations of inner loops")
    add("--style", help="the machine's way of coding (default: its last)")
    add("--effort", help="list (the default), or best to search for a faster program")


def add_machine(parser: argparse.ArgumentParser) -> None:
    """MACHINE and the options that change it."""
    add = parser.add_argument
    add("machine", metavar="MACHINE", help=MACHINE_HELP)
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="change a parameter of the machine")
    add("--instructions", action="append", default=[], metavar="FILE.py", help="add the file's instructions")


def machine(args: argparse.Namespace) -> Machine:
    """The machine that `add_machine` has parsed."""
    changes = {key: value(text) for key, text in assignments("--set", args.set).items()}
    if "instructions" in changes:
        raise InputError("--set cannot add instructions; use --instructions FILE.py")
    return models.machine(args.machine, instructions=instructions(args.instructions), **changes)


def program(args: argparse.Namespace) -> Program:
    """The program that `add_arguments` has parsed."""
    target = machine(args)
    return compiled(trace(cipher(args.cipher), vars(args)), target, vars(args))
