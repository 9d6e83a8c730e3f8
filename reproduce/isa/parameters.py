"""The description of one parameter of a machine family."""

from dataclasses import dataclass
from typing import Any, Literal

SWITCH = False, True
CYCLES = range(1, 101)  # the usual range of a latency


@dataclass(frozen=True)
class Parameter:
    """A value that a machine file gives, with what the tools need to know to vary it.

    values: the valid values, in rising order.
    better: whether `more` or `less` makes programs faster. None if neither does, as for a clock rate.
    changes: what a new value alters. With `timing` the compiler would make the same code, so the
        program need only run again. With `instructions` the machine gains or loses a feature, which
        only a program compiled anew can use. With `code` the old program may gain too.
    default: the value for a machine file that leaves the parameter out. None if it must be given.
    source: where the default comes from. A machine file gives the source of each value of its own.
    """

    values: range | tuple[Any, ...]
    better: Literal["more", "less"] | None = "more"
    changes: Literal["timing", "code", "instructions"] = "code"
    default: Any = None
    source: str = "assumed"

    def expected(self, value: Any) -> str:
        """Empty if the value is valid; otherwise the valid values, in words."""
        values = self.values
        if isinstance(values, range):
            steps = "" if values.step == 1 else f" in steps of {values.step}"
            valid = type(value) is int and value in values
            return "" if valid else f"a whole number from {values[0]} to {values[-1]}{steps}"
        shown = ", ".join(str(v).lower() if isinstance(v, bool) else repr(v) for v in values)
        return "" if any(type(value) is type(v) and value == v for v in values) else f"one of {shown}"

    def improved(self, value: Any) -> Any:
        """The value doubled or halved in the helpful direction, as far as the range allows."""
        if self.better == "less":
            return type(value)(max(self.values[0], (value + 1) // 2 if value > 1 else 0))
        if self.better == "more":
            return type(value)(min(self.values[-1], 2 * value or 1))
        return value


LATENCY = Parameter(CYCLES, "less")


def powers_of_two(low: int, high: int) -> tuple[int, ...]:
    """From 2**low to 2**high."""
    return tuple(1 << n for n in range(low, high + 1))
