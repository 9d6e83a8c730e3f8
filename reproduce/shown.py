"""Lets objects of the lower layers show in Jupyter, without importing the tools that draw them."""

from functools import singledispatch


@singledispatch
def as_html(shown: object) -> str | None:
    """The object as HTML. `tools.display` registers a function for each class."""
    return None


class Shown:
    """A base class for what `as_html` can show."""

    def _repr_html_(self) -> str | None:
        return as_html(self)
