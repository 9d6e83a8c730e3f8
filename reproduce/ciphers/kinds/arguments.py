"""Functions over named arrays: how a user declares the arrays, and how a driver or a Kernel runs them."""

import inspect
import random
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from reproduce.errors import InputError
from reproduce.tracing import Array, CipherError, Host, NativeHost
from reproduce.tracing.reach import defined_at, is_users

from . import checks
from .algorithm import Algorithm, Options, Plan, Routines, Words, lend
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
    names, source = [], defined_at(function)
    for name, parameter in inspect.signature(function).parameters.items():
        if name not in arrays and parameter.default is not parameter.empty:
            break
        if name not in arrays:
            valid = checks.listed([*arrays] or ["none"])
            raise CipherError(source, f"the parameter {name} must be one of the arrays, {valid}.")
        names.append(name)
    streamed = {arrays[name].use for name in names if arrays[name].stream}
    if not names or streamed == {"out"}:
        raise CipherError(source, "this must take an array, and read a stream if it writes one.")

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
            unlisted = getattr(function, "__name__", function)
            raise InputError(f"{unlisted} is run, so list it among the routines")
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


class Kernel(Algorithm):
    """One function, such as a permutation, a field product or an NTT, whose parameters are the named
    `arrays`. It stores its results, and returns nothing.

    >>> def add(c, a, b):
    ...     c[0] = a[0] + b[0]
    >>> operand = Argument(1, use="in")
    >>> Kernel("add", add, {"c": Argument(1, use="out"), "a": operand, "b": operand}).run(a=[2], b=[3])
    {'c': [5]}
    """

    _nature = "is a kernel"

    def __init__(self, name: str, function: Function, arrays: Arguments) -> None:
        super().__init__(name)
        self._arrays = declared(arrays)
        self._function = checks.function("function", function, *self._arrays)
        for reserved in {"self", "cold", "observer"} & {*arrays}:
            raise InputError(f"{reserved} is a keyword of run(), so give that array another name")
        if any(array.stream for array in arrays.values()) or all(a.use == "in" for a in arrays.values()):
            raise InputError('a kernel needs an array whose use is "out" or "inout", and takes no streams')
        self._inputs = {name: array for name, array in arrays.items() if array.use != "out"}
        self.block_bytes = sum(a.length * a.bits // 8 for a in (self._inputs or arrays).values())

    def run(self, **inputs: Sequence[int]) -> dict[str, list[int]]:
        """Run natively, on a sequence of integers for each input. Gives each array that is written."""
        return self._plan(Options()).native(**inputs)

    def _sample(self, size: int) -> dict[str, list[int]]:
        generator = random.Random(0)
        return {
            name: [generator.randrange(array.below or 1 << array.bits) for _ in range(array.length)]
            for name, array in self._inputs.items()
        }

    def _plan(self, options: Options) -> Plan:
        _, shapes = routine(self._function, self._arrays)

        def driver(host: Host, /, **inputs: Any) -> dict[str, list[int]]:
            checks.only(self.name, inputs, [*self._inputs] or ["an empty call"])
            given = {name: _entries(name, inputs.get(name), array) for name, array in self._inputs.items()}
            contents = {a.name: np.array(given.get(a.name, [0] * a.length), f"<u{a.width}") for a in shapes}
            arrays = {name: host.array(array) for name, array in contents.items()}
            host.call("run", *arrays.values())
            return {name: array.tolist() for name, array in arrays.items() if self._arrays[name].use != "in"}

        run, size = {"run": (self._function, shapes)}, self.block_bytes
        return Plan(self.name, run, driver, self._sample, size, messages=(), message_bytes=lambda _: size)


def _entries(name: str, given: Any, array: Argument) -> list[int]:
    limit = array.below or 1 << array.bits
    wanted = f"{name} must be {array.length} integers from 0 to {limit - 1}"
    if not isinstance(given, Sequence) and np.ndim(given) != 1:
        raise InputError(f"{wanted}, in a list, not {type(given).__name__}")
    if len(given) != array.length:
        raise InputError(f"{wanted}, not {len(given)}")
    for entry in given:
        if not isinstance(entry, int | np.integer) or not 0 <= int(entry) < limit:
            raise InputError(f"{wanted}, but one is {entry!r}")
    return [*map(int, given)]
