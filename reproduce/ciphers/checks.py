"""Checks of what users pass in. Each failure is one line that names the cause and the valid choices."""

from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any

from reproduce.tracing import Array, CipherError, Memory, Word, kernel, read
from reproduce.tracing.jit import defined_at


def listed(choices: Sequence[Any]) -> str:
    """'a, b or c', or a long regular series by its ends."""
    if len(choices) > 4 and isinstance(choices[0], int):
        first, second, *_, last = ordered = sorted(choices)
        if ordered == list(range(first, last + 1, second - first)):
            return f"{first} to {last}" + (f" in steps of {second - first}" if second - first > 1 else "")
    *others, final = map(str, choices)
    return f"{', '.join(others)} or {final}" if others else final


def choice(what: str, value: Any, choices: Sequence[Any]) -> Any:
    """The value, if it is one of the choices and of their type."""
    if type(value) is not type(choices[0]) or value not in choices:
        raise ValueError(f"{what} must be {listed(choices)}, not {value!r}")
    return value


def octets(what: str, value: Any, sizes: Sequence[int] = ()) -> bytes:
    """The value as bytes, of one of the sizes if any are given."""
    wanted = f"{listed(sizes)} bytes" if sizes else "bytes"
    if value is None:
        raise ValueError(f"{what} is missing; it must be {wanted}")
    if not isinstance(value, bytes | bytearray | memoryview):
        raise ValueError(f"{what} must be {wanted}, not {type(value).__name__}")
    value = bytes(value)
    if sizes and len(value) not in sizes:
        raise ValueError(f"{what} must be {wanted}, not {len(value)}")
    return value


def only(name: str, given: Mapping[str, Any], valid: Sequence[str]) -> None:
    """Refuse keywords that do not apply. None stands for a keyword left out."""
    for keyword, value in given.items():
        if keyword not in valid and value is not None:
            raise ValueError(f"{name} takes no {keyword}, only {listed(valid).replace(' or ', ' and ')}")


def function(what: str, value: Any, *parameters: str) -> Any:
    """The value, if it is a plain function that can be called with these parameters."""
    value = getattr(value, "py_func", value)  # a user may have decorated it for Numba
    if not isinstance(value, FunctionType):
        raise ValueError(f"{what} must be a function of ({', '.join(parameters)}), not {value!r}")
    count = value.__code__.co_argcount
    if not count - len(value.__defaults__ or ()) <= len(parameters) <= count:
        raise CipherError(defined_at(value), f"{what} must take the arguments ({', '.join(parameters)}).")
    return value


def returns(function: Callable[..., Any], count: int, first: Array | int, second: Array | int) -> None:
    """Check that a function gives `count` words; it takes two arrays, or tuples of so many words."""
    source, sentence = defined_at(function), f"{function.__name__}() must return a tuple of {count} words"
    sizes = [given if isinstance(given, int) else 0 for given in (first, second)]

    def probe(a: Memory, b: Memory) -> None:
        out = function(*[read(array, size) if size else array for array, size in zip((a, b), sizes)])
        if not isinstance(out, tuple):
            raise CipherError(place, f"{sentence}, not {type(out).__name__}.")
        if len(out) != count:
            raise CipherError(place, f"{sentence}, not of {len(out)}.")
        for item in out:
            if not isinstance(item, Word | int):
                raise CipherError(place, f"{sentence}, but one is a {type(item).__name__}.")

    place = str(CipherError(source))
    kernel.check(
        probe, [Array("words", given) if isinstance(given, int) else given for given in (first, second)]
    )
