"""A cipher's function of arrays, run natively or traced."""

import threading
import traceback
from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from . import jit, lowering
from .fold import Rows, fold
from .ranges import check_indices
from .routine import Routine
from .tape import COLUMNS, MAX_ROWS, Array, CipherError, Source
from .twin import TAPE, Memory

Function = Callable[..., Any]
Native = Callable[..., None]  # takes one NumPy array for each argument

_ROUTINES: dict[tuple[str, tuple[Array, ...], bool], Routine] = {}
_ONE_TAPE = threading.Lock()


def _interpret(function: Function, arrays: Sequence[NDArray[Any]]) -> None:
    views = [Memory(a.data.cast("B"), a.itemsize, j + 1) for j, a in enumerate(arrays)]
    try:
        function(*views)
    except CipherError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        ours = [f for f in frames if f.filename != Memory.__len__.__code__.co_filename]
        source = Source(ours[-1].filename, ours[-1].lineno or 0, "") if ours else jit.defined_at(function)
        raise CipherError(source, f"{type(error).__name__}: {error}.") from error


def interpreted_tape(function: Function, arguments: Sequence[Array]) -> Rows:
    """The tape as the Python twin records it."""
    tape: list[tuple[int, ...]] = []
    token = TAPE.set(tape)
    try:
        _interpret(function, [np.zeros(a.length, f"<u{a.width}") for a in arguments])
    finally:
        TAPE.reset(token)
    return np.array(tape, dtype=np.int64).reshape(-1, COLUMNS)


def tracer(function: Function, arguments: Sequence[Array]) -> Callable[[], Rows]:
    """Compile the function to record itself. Each call gives a view of the one shared tape."""
    entry = jit.compiled(function, "traced", tuple(a.width for a in arguments))
    rows = np.array([(j + 1, a.length) for j, a in enumerate(arguments)], dtype=np.int64)

    def record() -> Rows:
        lowering.TAPE[0, 0] = 0
        entry(rows)
        if (count := lowering.TAPE[0, 0]) > MAX_ROWS:
            raise CipherError(jit.defined_at(function), f"its trace passes {MAX_ROWS:,} operations.")
        return lowering.TAPE[1 : count + 1]

    return record


def _routine(function: Function, arguments: Sequence[Array], interpreted: bool) -> Routine:
    key = jit.fingerprint(function), tuple(arguments), interpreted
    if key not in _ROUTINES:
        if interpreted:
            body = fold(interpreted_tape(function, arguments), arguments)
        else:
            try:
                record = tracer(function, arguments)
                with _ONE_TAPE:
                    body = fold(record(), arguments)
            except Exception:
                check(function, arguments)  # the twin says it better, if it sees the mistake too
                raise
        check_indices(body)
        _ROUTINES[key] = Routine(function.__name__, tuple(arguments), body)
    return _ROUTINES[key]


def check(function: Function, arguments: Sequence[Array]) -> None:
    """Raise CipherError for a mistake in the function. Native code checks no index, so this comes first."""
    _routine(function, arguments, True)


def trace(function: Function, arguments: Sequence[Array]) -> Routine:
    """The folded trace of a function called with arrays of these shapes."""
    return _routine(function, arguments, bool(numba.config.DISABLE_JIT))


def native(function: Function, widths: Sequence[int]) -> Native:
    """The function at full speed, on contiguous NumPy arrays whose shapes have passed `check`."""
    if numba.config.DISABLE_JIT:
        return lambda *arrays: _interpret(function, arrays)
    entry = jit.compiled(function, "native", tuple(widths))
    return lambda *arrays: entry(np.array([(a.ctypes.data, len(a)) for a in arrays], dtype=np.int64))
