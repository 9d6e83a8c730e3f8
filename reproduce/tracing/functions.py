"""Check, trace or natively run a function whose arguments are arrays of words.

Numba compiles the package's own functions, both to run and to trace themselves. A function that reaches any
user's code is traced as Python, and its native code is compiled from the trace.
"""

import operator
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from . import lowering
from .codegen import machine_code
from .compilation import compiled, once
from .fold import Rows, fold
from .memory import Memory
from .python import call
from .ranges import check_indices
from .reach import Reach, defined_at
from .routine import Body, Routine
from .tape import COLUMNS, PLACE, Array, CipherError, source_of
from .words import RECORDING, Recording

Function = Callable[..., Any]
Native = Callable[..., None]  # takes one NumPy array for each argument

_ONE_TAPE = threading.Lock()
_WRAPS = (
    "a word wraps here, where Python's integers would keep more bits. Mask it before this line if that is"
    " meant, or else compute it with word64()."
)
_VARIES = (
    "this line does something else on a second run, so no one trace would serve every input; keep what"
    " changes in the function's arrays, and make no number out of a word's text or value."
)


def _run(function: Function, shapes: Sequence[Array], recording: Recording, arrays: Any = None) -> Recording:
    arrays, recording.blank = arrays or _zeros(shapes), {j + 1 for j, a in enumerate(shapes) if a.blank}
    token = RECORDING.set(recording)
    try:
        call(function, *[Memory(a.data.cast("B"), a.itemsize, j + 1) for j, a in enumerate(arrays)])
    finally:
        RECORDING.reset(token)
    return recording


def _zeros(arguments: Sequence[Array]) -> list[NDArray[Any]]:
    return [np.zeros(a.length, f"<u{a.width}") for a in arguments]


def _random(arguments: Sequence[Array]) -> list[NDArray[Any]]:
    generator = np.random.default_rng(0)
    return [generator.integers(256, size=a.size, dtype=np.uint8).view(f"<u{a.width}") for a in arguments]


def _tape(recording: Recording) -> Rows:
    rows, recording.rows, recording.made = recording.rows, None, {}  # a kept word must not hold on to them
    return np.array(rows, dtype=np.int64).reshape(-1, COLUMNS)


def tracer(function: Function, arguments: Sequence[Array]) -> Callable[[], Rows]:
    """Compile the function to record itself. Each call gives a view of the one shared tape."""
    entry = compiled(function, tuple(Array("", 0, a.width) for a in arguments), tracing=True)
    rows = np.array([(1, 0), *((0, a.length) for a in arguments)], dtype=np.int64)

    def record() -> Rows:
        lowering.TAPE[0, 0] = 0
        entry(rows)
        return lowering.TAPE[1 : lowering.TAPE[0, 0] + 1]

    return record


@dataclass
class _Compiled:
    """One of the package's own functions, on arrays of given shapes."""

    function: Function
    arguments: tuple[Array, ...]
    key: str

    def check(self) -> None:
        once(self._checked, self.key, self.arguments)

    def _checked(self) -> bool:
        """False if the function changes what it reaches: other functions may depend on its having run."""
        self._folded(_run(self.function, self.arguments, Recording([])))
        return Reach(self.function).key == self.key

    def _folded(self, recording: Recording) -> tuple[Rows, Body, bool]:
        """The tape, its checked body, and whether the function had to be traced again, as `coarse`."""
        try:
            made, rows = recording.made, _tape(recording)
            body = fold(rows, self.arguments, made)
        except CipherError:  # a dividend that grows may have had other operations in each iteration
            if recording.coarse:
                raise
            again = Recording([], recording.exact, coarse=True)
            return self._folded(_run(self.function, self.arguments, again))
        check_indices(body)
        return rows, body, recording.coarse

    @cached_property
    def routine(self) -> Routine:
        self.check()
        record = tracer(self.function, self.arguments)
        with _ONE_TAPE:
            return Routine(self.function.__name__, self.arguments, fold(record(), self.arguments))

    @cached_property
    def native(self) -> Native:
        self.check()
        # Other lengths are left to run time, so that one compilation serves all key sizes.
        shapes = (Array("", a.length * (a.kind != "argument"), a.width, a.kind) for a in self.arguments)
        return _on_arrays(compiled(self.function, tuple(shapes), tracing=False), self.arguments)


class _Interpreted(_Compiled):
    """A function that is traced as Python: on zeros, and again on random data, to the same tape."""

    shows = exact = coarse = False  # see Recording
    results: list[NDArray[Any]] | None = None  # of the second run, unless an earlier process has made it

    @cached_property
    def routine(self) -> Routine:
        recording = _run(self.function, self.arguments, Recording([]))
        self.exact = recording.grows
        if recording.grows and recording.wraps_at:  # it is written for Python's integers, so follow them
            recording = _run(self.function, self.arguments, Recording([], True))
        rows, body, self.coarse = self._folded(recording)
        once(lambda: self._repeats(rows), "repeats", self.key, self.arguments)
        if recording.masks and recording.wraps_at:
            source = source_of(recording.wraps_at)
            warnings.warn_explicit(f"{source.place}: {_WRAPS}", RuntimeWarning, source.file, source.line)
        self.shows = recording.shows
        return Routine(defined_at(self.function).function, self.arguments, body)

    def _repeats(self, rows: Rows) -> bool:
        self.results, recording = _random(self.arguments), Recording([], self.exact, self.coarse)
        again = _tape(_run(self.function, self.arguments, recording, self.results))
        if not np.array_equal(rows, again):
            row = next(a or b for a, b in zip_longest(rows.tolist(), again.tolist()) if a != b)
            raise CipherError(source_of(row[PLACE]), _VARIES)
        return True

    @cached_property
    def native(self) -> Native:
        routine = self.routine
        if self.shows or numba.config.DISABLE_JIT:
            return self._interpret
        native = _on_arrays(machine_code(routine), self.arguments)
        native(*(results := _random(self.arguments)))
        if self.results and not all(map(np.array_equal, results, self.results)):
            raise CipherError(defined_at(self.function), "this function and its trace disagree.")
        return native

    def _interpret(self, *arrays: NDArray[Any]) -> None:
        pairs = list(zip(self.arguments, arrays, strict=True))
        for j in range(_blocks(self.arguments, arrays)):
            block = [x[j * a.length :][: a.length] if a.kind == "stream" else x for a, x in pairs]
            _run(self.function, self.arguments, Recording(None, self.exact), block)


def _blocks(arguments: Sequence[Array], arrays: Sequence[NDArray[Any]]) -> int:
    return min((len(x) // a.length for a, x in zip(arguments, arrays) if a.kind == "stream"), default=1)


def _on_arrays(entry: Callable[[Any], None], arguments: Sequence[Array]) -> Native:
    """Native code takes rows: (number of blocks, 0), and then (address, length) for each array."""

    def native(*arrays: NDArray[Any]) -> None:
        if blocks := _blocks(arguments, arrays):
            entry(np.array([(blocks, 0), *((x.ctypes.data, len(x)) for x in arrays)], dtype=np.int64))

    return native


_KNOWN: dict[tuple[object, ...], _Compiled] = {}


def _known(function: Function, arguments: Sequence[Array]) -> _Compiled:
    reach = Reach(function)
    kind = _Interpreted if reach.users or numba.config.DISABLE_JIT else _Compiled
    known = _KNOWN.setdefault((kind, reach.key, *arguments), kind(function, tuple(arguments), reach.key))
    known.function = function  # an earlier one with this key may have been edited since
    return known


def check(function: Function, arguments: Sequence[Array]) -> None:
    """Raise CipherError for a mistake in the function, such as an index that can leave its array."""
    _known(function, arguments).check()


def trace(function: Function, arguments: Sequence[Array]) -> Routine:
    """The function as a routine on arrays of these shapes."""
    return _known(function, arguments).routine


def on_integers(setup: Any, arguments: Sequence[Array], refusal: CipherError) -> Native:
    """A key schedule that cannot be traced, run on lists of plain integers. If that fails too, so does this.

    Such a schedule may branch on the key and use integers of any size, but must change nothing besides K.
    """

    def fill(key: NDArray[Any], K: NDArray[Any]) -> None:
        schedule, before = K.tolist(), Reach(setup).key
        with suppress(CipherError, OverflowError, TypeError):
            returned = call(setup, key.tolist(), schedule)
            if returned is None and len(schedule) == len(K) and Reach(setup).key == before:
                K[:] = [operator.index(entry) for entry in schedule]
                return
        raise refusal

    fill(*_zeros(arguments))
    return fill


def native(function: Function, arguments: Sequence[Array]) -> Native:
    """The checked function at full speed, on contiguous NumPy arrays of these shapes.

    A stream may hold any number of blocks, and the function runs once for each.
    """
    return _known(function, arguments).native
