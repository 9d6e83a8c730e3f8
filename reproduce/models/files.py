"""Machine files: TOML, one parameter a key, either a plain value or `{ value = ..., source = "..." }`.

A file starts from a `family` and gives all of its parameters, or `extends` another machine and gives
what differs. The built-in machines are such files.
"""

import difflib
import os
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.compiler import Machine, Target
from reproduce.errors import InputError
from reproduce.isa import Instruction, Parameters

FORMAT = 1
MAX_FILE_BYTES = 1 << 16
MAX_INSTRUCTIONS = 32
FAMILIES = {"ideal": "Ideal", "c6x": "C6x", "arm": "Arm", "blackfin": "Blackfin", "alpha": "Alpha"}
FAMILIES |= {"riscv": "RiscV"}  # each folder, and the class in its target.py
_FOLDERS = {"clapp": "ideal", "c6201": "c6x", "c64x": "c6x", "sa1110": "arm", "blackfin": "blackfin"}
_FOLDERS |= dict.fromkeys(("4w-base", "4w", "4w+", "8w+", "df"), "alpha")
_FOLDERS |= dict.fromkeys(("ibex", "ibex-fast", "cv32e40p"), "riscv")
MACHINES = tuple(_FOLDERS)
_NAMES = ", ".join(MACHINES)
_HEADER = "format", "family", "extends", "description"

Described = tuple[type[Target], dict[str, Any], dict[str, str]]  # family, parameters, sources


def nearest(key: str, keys: Iterable[str]) -> str:
    """The sentence for an unknown key."""
    (close,) = difflib.get_close_matches(key[:100].lower(), list(keys), 1, 0)
    return f"unknown key {key!r}; the nearest valid one is {close!r}"


def _changed(where: str, base: Described, changes: Parameters, source: str, keys: Sequence[str]) -> Described:
    family, parameters, sources = base[0], dict(base[1]), dict(base[2])
    schema = family.architecture.schema
    for key, parameter in schema.items():
        if key not in parameters and parameter.default is not None:
            parameters[key], sources[key] = parameter.default, parameter.source
    for key, value in changes.items():
        if key not in schema:
            raise InputError(f"{where}: {nearest(key, [*schema, *keys])}")
        if isinstance(value, dict) or value is not True or parameters.get(key) is not True:
            sources[key] = source  # a switch that is on already keeps its source
        if isinstance(value, dict):
            if "value" not in value or set(value) - {"value", "source"}:
                raise InputError(f'{where}: {key} must be a plain value or {{ value = ..., source = "..." }}')
            value, sources[key] = value["value"], str(value.get("source", source))
        value = value.item() if isinstance(value, np.generic) else value  # as from a DataFrame
        if wanted := schema[key].expected(value):
            raise InputError(f"{where}: {key} must be {wanted}, not {value!r}")
        parameters[key] = value
    if missing := [key for key in schema if key not in parameters]:
        raise InputError(f"{where}: {missing[0]} is missing; give every parameter, or use extends")
    if fault := family.architecture.fault(parameters):
        raise InputError(f"{where}: {fault}")
    return family, parameters, sources


def _path(name: str, folder: Path, where: str) -> Path:
    if name in _FOLDERS:
        return Path(__file__).parent / _FOLDERS[name] / f"{name}.toml"
    if not (path := folder / os.path.expanduser(name)).is_file():
        raise InputError(f"{where}unknown machine {name!r}; give a machine file or one of {_NAMES}")
    return path


def _read(path: Path, chain: tuple[Path, ...] = ()) -> Described:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path}: a machine file has at most {MAX_FILE_BYTES} bytes")
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not TOML in UTF-8: {error}") from None
    version, family, extends, _ = (table.pop(key, None) for key in _HEADER)
    if version is not None and (type(version), version) != (int, FORMAT):
        wanted = f"this release reads format = {FORMAT}, a number"
        raise InputError(f"{path}: {wanted}, and not format {version!r}")
    if isinstance(extends, str) and family is None:
        chain, parent = (*chain, path.resolve()), _path(extends, path.parent, f"{path}: extends an ")
        if parent.resolve() in chain or len(chain) > 32:
            raise InputError(f"{path}: extends leads in a cycle, or through over 32 files, at {extends!r}")
        base = _read(parent, chain)
    elif isinstance(family, str) and family in FAMILIES and extends is None:
        base = getattr(import_module(f"{__package__}.{family}.target"), FAMILIES[family]), {}, {}
    else:
        for key in table:
            if difflib.get_close_matches(key[:100].lower(), ("extends", "family")):
                raise InputError(f"{path}: {nearest(key, _HEADER)}")
        families = ", ".join(FAMILIES)
        raise InputError(f'{path}: needs either extends = "a machine", or family = one of {families}')
    return _changed(str(path), base, table, "assumed", _HEADER)


@cache
def _built_in(name: str) -> Machine:
    return Machine(name, *_read(_path(name, Path(), "")))


def _varied(name: str, described: Described, instructions: Sequence[Instruction] = ()) -> Machine:
    """The machine, with a baseline if some of its numbers beat those of the most similar built-in one."""
    family, own, sources = described
    kin = (_built_in(n).parameters for n in MACHINES if f".{_FOLDERS[n]}." in family.architecture.__module__)
    real = max(kin, key=lambda other: len(other.items() & own.items()), default=own)
    lesser = own | {
        key: (min if p.better == "more" else max)(own[key], real[key])
        for key, p in family.architecture.schema.items()
        if p.changes == "code" and p.better and type(own[key]) is int
    }
    improves = lesser != own and not family.architecture.fault(lesser)
    baseline = Machine(name, family, lesser, sources) if improves else None
    return Machine(name, *described, instructions, baseline)


def machine(
    name: str | os.PathLike[str] | Machine, /, *, instructions: Sequence[Instruction] = (), **changes: Any
) -> Machine:
    """A built-in machine, a machine file's or a given one, with parameters changed and instructions added.

    Raises ValueError, naming the file and key, for what is unknown or out of range.

    >>> machine("c6201", load_latency=3).parameters["load_latency"]
    3
    """
    if not isinstance(name, str | os.PathLike | Machine):
        raise InputError(f"a machine is a name or a file's path, not {name!r}; choose from {_NAMES}")
    listed = isinstance(instructions, list | tuple)
    if not listed or not all(isinstance(i, Instruction) for i in instructions):
        raise InputError("instructions must be a list of what reproduce.instruction() gives")
    if isinstance(name, Machine):
        base = name
    elif name in MACHINES:
        base = _built_in(str(name))
    else:
        path = _path(os.fspath(name), Path(), "")
        base = _varied(path.stem, _read(path))
    if not changes and not instructions:
        return base
    if len(instructions := list(dict.fromkeys([*base.instructions, *instructions]))) > MAX_INSTRUCTIONS:
        raise InputError(f"a machine takes at most {MAX_INSTRUCTIONS} instructions of your own")
    described = base.family, dict(base.parameters), dict(base.sources)
    described = _changed(base.name, described, changes, "assumed", ["instructions"])
    varied = _varied(base.name, described, instructions)
    varied.target().own_instructions  # noqa: B018 (one that does not suit the machine is refused now)
    return varied
