"""Kernels: one function over named arrays, such as a permutation, a field product or an NTT."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from reproduce.errors import InputError
from reproduce.tracing import Host

from . import checks
from .algorithm import Algorithm, Options, Plan
from .arguments import Argument, Arguments, declared, routine
from .modes import Function


class Kernel(Algorithm):
    """A function whose parameters are the named `arrays`. It stores its results, and returns nothing.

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
            arrays = {
                a.name: host.array(np.array(given.get(a.name, [0] * a.length), f"<u{a.width}"))
                for a in shapes
            }
            host.call("run", *arrays.values())
            return {name: array.tolist() for name, array in arrays.items() if self._arrays[name].use != "in"}

        routines, size = {"run": (self._function, shapes)}, self.block_bytes
        return Plan(
            self.name, routines, driver, self._sample, size, messages=(), message_bytes=lambda _: size
        )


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
