"""Functions over named arrays: how a user declares the arrays, and how a driver runs the functions."""

import inspect
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from reproduce.errors import InputError
from reproduce.tracing import Array, CipherError, Host, NativeHost
from reproduce.tracing.reach import defined_at, is_users

from . import checks
from .algorithm import Routines, Words, lend
from .modes import Function


@dataclass(frozen=True)
class Argument:
    """An array of `length` entries of 8, 16, 32 or 64 bits, which functions take by its name.

    use: "in" is given by the caller, "out" is handed back, and "inout" is read and written.
    description: what it holds, for the header of an export.
    stream: it is one block of a longer message, and the function runs once for each block.
    below: a kernel's input has only entries under this number.
    """

    length: int
    bits: int = 32
    use: str = "inout"
    description: str = ""
    _: KW_ONLY
    stream: bool = False
    below: int | None = None

    def __post_init__(self) -> None:
        checks.length("length", self.length)
        checks.choice("bits", self.bits, (8, 16, 32, 64))
        checks.choice("use", self.use, ("in", "out", "inout"))
        checks.choice("stream", self.stream, (False, True))
        if not isinstance(self.description, str):
            raise InputError(f"description must be text, not {self.description!r}")
        if self.below is not None and not (type(self.below) is int and 0 < self.below <= 1 << self.bits):
            raise InputError(f"below must be 1 to 2**{self.bits}, not {self.below!r}")


Arguments = Mapping[str, Argument]


def declared(arrays: Any) -> Arguments:
    """The value, if it maps names to Arguments."""
    if not isinstance(arrays, Mapping) or not all(isinstance(a, Argument) for a in arrays.values()):
        raise InputError(f"arrays must be a dictionary of Arguments by name, not {arrays!r}")
    return dict(arrays)


def routine(function: Function, arrays: Arguments) -> tuple[Function, list[Array]]:
    """The function with the shapes of its parameters. Those with defaults, at the end, may be no arrays."""
    names = []
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in arrays and parameter.default is not parameter.empty:
            break
        if name not in arrays:
            sentence = (
                f"the parameter {name} must be one of the arrays, {checks.listed([*arrays] or ['none'])}."
            )
            raise CipherError(defined_at(function), sentence)
        names.append(name)
    streamed = {arrays[name].use for name in names if arrays[name].stream}
    if not names or streamed == {"out"}:
        raise CipherError(
            defined_at(function), "this must take an array, and read a stream if it writes one."
        )

    def shape(name: str, given: Argument) -> Array:
        kind = "stream" if given.stream else "state" if streamed and given.use == "inout" else "argument"
        return Array(name, given.length, given.bits // 8, kind, description=given.description)

    checks.returns(function, 0, *(shapes := [shape(name, arrays[name]) for name in names]))
    return function, shapes


class Runner:
    """A driver's `run`. It keeps the arrays of one message in a host's memory; they start as zeros."""

    def __init__(self, host: Host, routines: Routines, arrays: Arguments) -> None:
        self.host, self.declared = host, arrays
        self.routines = {function: (name, shapes) for name, (function, shapes) in routines.items()}
        self.arrays: dict[str, Words] = {}

    def __call__(self, function: Function, /, **contents: bytes) -> bytes:
        """Fill the arrays that are named, run the function, and give the bytes of its outputs."""
        if function not in self.routines:
            raise InputError(
                f"{getattr(function, '__name__', function)} is run, so list it among the routines"
            )
        name, shapes = self.routines[function]
        checks.only(name, contents, [shape.name for shape in shapes])
        streams = [shape for shape in shapes if shape.kind == "stream"]
        read = [shape for shape in streams if self.declared[shape.name].use != "out"]
        blocks = 1
        if read:
            what = f"{read[0].name} of {name}"
            blocks, rest = divmod(size := len(checks.octets(what, contents.get(read[0].name))), read[0].size)
            if rest:
                raise InputError(f"{what} must be whole blocks of {read[0].size} bytes, not {size} bytes")
        # Native code reads a long input where it lies, unless a user's function might store into it.
        in_place = isinstance(self.host, NativeHost) and not is_users(getattr(function, "__globals__", {}))
        views, outputs = [], []
        for shape in shapes:
            use, given = self.declared[shape.name].use, contents.get(shape.name)
            size = shape.size * (blocks if shape in streams else 1)
            if given is not None or shape in read or (use == "in" and shape.name not in self.arrays):
                given = checks.octets(f"{shape.name} of {name}", given, [size])
            if given and use == "in" and shape in streams and in_place:
                views.append(np.frombuffer(given, f"<u{shape.width}"))
            else:
                views.append(self._array(shape, size, given))
            if use == "out" or (use == "inout" and shape in streams):
                outputs.append(views[-1])
        if blocks:
            self.host.call(name, *views)
        return b"".join(view.tobytes() for view in outputs)

    def _array(self, shape: Array, size: int, contents: bytes | None) -> Words:
        """The first `size` bytes of an array, which moves to new memory only if it has to grow."""
        length, dtype = size // shape.width, f"<u{shape.width}"
        if shape.name not in self.arrays or len(self.arrays[shape.name]) < length:
            self.arrays[shape.name] = lend(self.host, np.zeros(length, dtype))
        view = self.arrays[shape.name][:length]
        if contents is not None:
            view[:] = np.frombuffer(contents, dtype)
        return view
