"""One look for every figure, and SVG that is the same from run to run."""

import io
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999")
INK, FAINT, ACCENT = "#222222", "#dddddd", "#d55e00"
VERDICT_COLOURS = {"match": "#009e73", "close": "#e69f00", "deviates": "#d55e00", "quoted": "#999999"}

_STYLE = {"axes.prop_cycle": cycler(color=COLOURS)}  # the rest is in style.mplstyle


class _Figure(Figure):
    """A figure that shows in a notebook without pyplot."""

    def _repr_html_(self) -> str:
        return image(self)


def styled() -> Any:
    """A context manager, or a decorator, under which matplotlib draws in our style."""
    return matplotlib.style.context([Path(__file__).with_suffix(".mplstyle"), _STYLE])


@styled()
def figure(width: float = 8, height: float = 4, rows: int = 1, columns: int = 1, **options: Any) -> Any:
    """`(figure, axes)` as from `pyplot.subplots`, in inches. Draw on it under `styled()`."""
    fig = _Figure(figsize=(width, height), layout="constrained")
    return fig, fig.subplots(rows, columns, **options)


@styled()
def svg(fig: Figure) -> str:
    """The figure with fixed element ids and no date."""
    out = io.StringIO()
    fig.savefig(out, format="svg", metadata={"Date": None, "Creator": None})
    fig.set_layout_engine("none")  # laying it out again would shift it a little each time
    return out.getvalue()


def image(fig: Figure, caption: str = "") -> str:
    """The figure as an HTML image. Unlike bare SVG, that shows in a notebook which is not yet trusted."""
    titles = [caption, fig.get_suptitle(), *(ax.get_title("left") for ax in fig.axes)]
    labels = [label for ax in fig.axes for label in (ax.get_ylabel(), ax.get_xlabel())]
    words = "; ".join(dict.fromkeys(filter(None, titles + labels))) or "A diagram"
    data = b64encode(svg(fig).encode()).decode()
    return f'<img alt="{escape(words)}" style="max-width:100%" src="data:image/svg+xml;base64,{data}">'


def tint(colour: str, strength: float = 0.3) -> str:
    """A colour mixed with white, to go behind text."""
    red, green, blue = (1 - strength * (1 - part) for part in matplotlib.colors.to_rgb(colour))
    return matplotlib.colors.to_hex((red, green, blue))
