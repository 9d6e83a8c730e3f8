"""Check, trace or natively run a function whose arguments are arrays of words."""

import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from . import lowering
from .compilation import compiled, defined_at, fingerprint, once
from .fold import Rows, fold
from .operations import ARITY, MEANINGS, NAMES, evaluate
from .ranges import check_indices
from .routine import Body, Routine
from .tape import COLUMNS, Array, CipherError, Source, source_of
from .words import TAPE, Memory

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
        source = Source(ours[-1].filename, ours[-1].lineno or 0, "") if ours else defined_at(function)
        raise CipherError(source, f"{type(error).__name__}: {error}.") from error


def interpreted_tape(function: Function, arguments: Sequence[Array]) -> Rows:
    """The tape that the function leaves when it runs as plain Python."""
    tape: list[tuple[int, ...]] = []
    token = TAPE.set(tape)
    try:
        _interpret(function, [np.zeros(a.length, f"<u{a.width}") for a in arguments])
    finally:
        TAPE.reset(token)
    return np.array(tape, dtype=np.int64).reshape(-1, COLUMNS)


def tracer(function: Function, arguments: Sequence[Array]) -> Callable[[], Rows]:
    """Compile the function to record itself. Each call gives a view of the one shared tape."""
    entry = compiled(function, "traced", tuple(a.width for a in arguments))
    rows = np.array([(j + 1, a.length) for j, a in enumerate(arguments)], dtype=np.int64)

    def record() -> Rows:
        lowering.TAPE[0, 0] = 0
        entry(rows)
        return lowering.TAPE[1 : lowering.TAPE[0, 0] + 1]

    return record


def _proved(function: Function, arguments: Sequence[Array]) -> Body:
    check_indices(body := fold(interpreted_tape(function, arguments), arguments))
    return body


def _computed(rows: Rows) -> Iterator[tuple[object, int]]:
    """What each row does, and its place, once operations on constants have become constants."""
    values: list[int] = []  # as operands, counting only the rows that remain
    count = 0
    for code, *operands, _, offset, width, _, place in rows.tolist():
        name, operands = NAMES[code], [values[o] if o >= 0 else o for o in operands]
        if name in MEANINGS and max(operands) < 0:
            values.append(-1 - evaluate(name, *(-1 - o for o in operands[: ARITY[name]])))
        else:
            values.append(count := count + 1)
            yield (name, operands, offset, width), place


def _agree(python: Rows, numba: Rows) -> None:
    """Python's integers have no limit. Numba's have 64 bits, or 32 in a variable that ever holds a word."""
    for (ours, here), (theirs, there) in zip_longest(_computed(python), _computed(numba), fillvalue=(0, 0)):
        if ours != theirs:
            raise CipherError(
                source_of(here or there),
                "a plain integer used here has another value once compiled, where it has 64 bits, or 32 if"
                " its variable ever holds a word; make it a word from the start, as in n = word(0).",
            )


def check(function: Function, arguments: Sequence[Array]) -> None:
    """Raise CipherError for a mistake in the function. Native code checks no index, so this comes first."""
    once(lambda: _proved(function, arguments), "check", fingerprint(function), tuple(arguments))


def _compiled_body(function: Function, arguments: Sequence[Array]) -> Body:
    check(function, arguments)
    record = tracer(function, arguments)
    with _ONE_TAPE:
        rows = record().copy()
    facts = "agree", fingerprint(function), tuple(arguments)
    once(lambda: _agree(interpreted_tape(function, arguments), rows), *facts)
    return fold(rows, arguments)


def trace(function: Function, arguments: Sequence[Array]) -> Routine:
    """The folded trace of a function called with arrays of these shapes."""
    key = fingerprint(function), tuple(arguments), bool(numba.config.DISABLE_JIT)
    if key not in _ROUTINES:
        body = (_proved if numba.config.DISABLE_JIT else _compiled_body)(function, arguments)
        _ROUTINES[key] = Routine(function.__name__, tuple(arguments), body)
    return _ROUTINES[key]


def native(function: Function, widths: Sequence[int]) -> Native:
    """The function at full speed, on contiguous NumPy arrays whose shapes have passed `check`."""
    if numba.config.DISABLE_JIT:
        return lambda *arrays: _interpret(function, arrays)
    entry = compiled(function, "native", tuple(widths))
    return lambda *arrays: entry(np.array([(a.ctypes.data, len(a)) for a in arrays], dtype=np.int64))
