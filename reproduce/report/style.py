"""The look of the exhibits: that of every picture, the marks for published values, and the ends of arrows."""

from matplotlib.axes import Axes

from reproduce.report.evidence import Row
from reproduce.tools.diagrams import Box
from reproduce.tools.style import INK, figure

__all__ = ["figure", "mark", "point"]  # the tutorial draws with `figure`


def mark(ax: Axes, row: Row, at: float, *, value: float | None = None, horizontal: bool = False) -> None:
    """Mark a published value, at position `at` of the other axis.

    A value is a diamond, hollow if it was given loosely; a bound is a triangle that points to the side it
    allows. `value` replaces the number where the axis has another unit. `horizontal` is for values along x.
    """
    value = row.compared(row.published) if value is None else value
    kind = {"=": "published", "~": "published, loosely", "<=": "published limit", ">=": "published minimum"}
    label = kind[row.relation]
    if label in ax.get_legend_handles_labels()[1]:
        label = "_repeated"
    marker = {"<=": "<" if horizontal else "v", ">=": ">" if horizontal else "^"}.get(row.relation, "D")
    face = "white" if row.relation == "~" else INK
    x, y = (value, at) if horizontal else (at, value)
    ax.plot(x, y, marker, color=INK, markerfacecolor=face, markersize=5, label=label, zorder=5)


def point(x: float, y: float) -> Box:
    """A box too small to see. Put on a wide box's edge, it lets an arrow run straight to that edge."""
    return Box("", x, y, 0.001, 0.001)
