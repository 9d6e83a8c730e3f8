"""Checks of what users pass in. Each failure is one line that names the cause and the valid choices."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import NoneType
from typing import Any

import numpy as np

from reproduce.errors import InputError
from reproduce.tracing import Array, CipherError, Memory, Word, functions, read
from reproduce.tracing.reach import defined_at
from reproduce.tracing.words import MAX_ELEMENTS


def listed(choices: Sequence[Any]) -> str:
    """The choices as text: 'a, b or c', or a long regular series by its ends."""
    if len(choices) > 4 and isinstance(choices[0], int):
        ordered = choices if isinstance(choices, range) else sorted(choices)
        first, second, last = ordered[0], ordered[1], ordered[-1]
        if ordered is choices or ordered == list(range(first, last + 1, second - first)):
            return f"{first} to {last}" + (f" in steps of {second - first}" if second - first > 1 else "")
    *others, final = map(str, choices)
    return f"{', '.join(others)} or {final}" if others else final


def choice(what: str, value: Any, choices: Sequence[Any]) -> Any:
    """The value, if it is one of the choices and of their type."""
    value = value.item() if isinstance(value, np.generic) else value  # as from a DataFrame
    if type(value) is not type(choices[0]) or value not in choices:
        raise InputError(f"{what} must be {listed(choices)}, not {value!r}")
    return value


def word_bits(value: Any) -> int:
    return choice("word_bits", value, (32, 64))


def block_bits(value: Any, word: Any, what: str = "block_bits") -> int:
    return choice(what, value, range(word_bits(word), 2049, word))


def byteorder(value: Any) -> Any:
    return choice("byteorder", value, ("little", "big"))


def length(what: str, value: Any) -> int:
    return choice(what, value, range(1, MAX_ELEMENTS + 1))


def key_sizes(given: Any, step: int) -> tuple[int, ...]:
    """One size in bits or several, as a tuple that starts with the default: 128, or else the smallest."""
    given = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not (sizes := {choice("key_bits", bits, range(step, 8193, step)) for bits in given}):
        raise InputError("key_bits must hold at least one size")
    return tuple(sorted(sizes, key=lambda bits: (bits != 128, bits)))


def octets(what: str, value: Any, sizes: Sequence[int] = ()) -> bytes:
    """Any buffer of bytes as bytes, of one of the sizes if any are given."""
    wanted = f"{listed(sizes)} bytes" if sizes else "bytes"
    if value is None:
        raise InputError(f"{what} is missing; it must be {wanted}")
    try:
        view = memoryview(value)
    except (TypeError, ValueError):
        raise InputError(f"{what} must be {wanted}, not {type(value).__name__}") from None
    if (view.itemsize > 1 or not view.ndim) and not isinstance(value, memoryview):
        raise InputError(f"{what} must be {wanted}, not wider numbers; to take their memory, use .tobytes()")
    value = value if type(value) is bytes else view.tobytes()
    if sizes and len(value) not in sizes:
        raise InputError(f"{what} must be {wanted}, not {len(value)}")
    return value


def only(name: str, given: Mapping[str, Any], valid: Sequence[str]) -> None:
    """Refuse keywords that do not apply. None stands for a keyword left out."""
    for keyword, value in given.items():
        if keyword not in valid and value is not None:
            raise InputError(f"{name} takes no {keyword}, only {listed(valid).replace(' or ', ' and ')}")


def function(what: str, value: Any, *parameters: str) -> Any:
    """The value, if it is a function or method that can be called with these parameters."""
    value = getattr(value, "py_func", value)  # a user may have decorated it for Numba
    if not callable(value) or isinstance(value, type):
        raise InputError(f"{what} must be a function of ({', '.join(parameters)}), not {value!r}")
    try:
        inspect.signature(value).bind(*parameters)
    except TypeError:
        sentence = f"{what} must take the arguments ({', '.join(parameters)})."
        raise CipherError(defined_at(value), sentence) from None
    return value


def returns(function: Callable[..., Any], count: int, *arguments: Array | int, width: int = 4) -> None:
    """Run `functions.check` on a function, and see that it gives `count` words, or else nothing.

    Each argument is an array, or the length of a tuple of words. Words have `width` bytes.
    """
    wanted = f"return a tuple of {count} words" if count else "store its results, and return nothing"
    source = defined_at(function)
    sentence = str(CipherError(source, f"{source.function}() must {wanted}"))
    sizes = [given if isinstance(given, int) else 0 for given in arguments]

    def probe(*arrays: Memory) -> None:
        out = function(*[read(array, size) if size else array for array, size in zip(arrays, sizes)])
        if not isinstance(out, (tuple, list) if count else NoneType):
            raise CipherError(f"{sentence}, not {type(out).__name__}.")
        if len(out or ()) != count:
            raise CipherError(f"{sentence}, not of {len(out or ())}.")
        for item in out or ():
            if not isinstance(item, Word | int | np.integer):
                raise CipherError(f"{sentence}, but one is a {type(item).__name__}.")
            if isinstance(item, Word) and item.bits != 8 * width:
                conversion = "word64" if width > 4 else "word"
                remedy = f"convert it with {conversion}(), or give word_bits={item.bits}"
                raise CipherError(f"{sentence} of {8 * width} bits, but one has {item.bits}; {remedy}.")

    shapes = [Array("words", given, width) if isinstance(given, int) else given for given in arguments]
    functions.check(probe, shapes)
