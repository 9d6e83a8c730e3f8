"""Drawings: boxes and arrows, a dataflow graph, and a schedule. Their text is never read as mathtext."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch, Rectangle

from reproduce.tools import style

Point = tuple[float, float]
Slot = tuple[int, str, str, str]  # cycle, unit, text, group

CHARACTER = 0.062  # inches that a character of 7-point text takes, at most


class Box(NamedTuple):
    """Text in a rectangle centred on (x, y), in inches with y downwards. Boxes of a group share a colour."""

    text: str
    x: float
    y: float
    width: float = 1.2
    height: float = 0.4
    group: str = ""

    def edge(self, towards: Point) -> Point:
        """Where the line from the centre to a point leaves the box."""
        dx, dy = towards[0] - self.x, towards[1] - self.y
        scale = min(size / 2 / abs(d) if d else math.inf for size, d in ((self.width, dx), (self.height, dy)))
        return self.x + scale * dx, self.y + scale * dy


def _shades(groups: Iterable[str]) -> dict[str, str]:
    names = [name for name in dict.fromkeys(groups) if name]
    colours = style.COLOURS
    return {"": "#f4f4f4"} | {name: style.tint(colours[i % len(colours)]) for i, name in enumerate(names)}


def _write(ax: Axes, x: float, y: float, text: str, size: float, **options: Any) -> None:
    ax.text(x, y, text, **{"ha": "center", "va": "center", **options}, fontsize=size, parse_math=False)


def _box(ax: Axes, box: Box, size: float, **options: Any) -> None:
    corner = box.x - box.width / 2, box.y - box.height / 2
    ax.add_patch(Rectangle(corner, box.width, box.height, **options))
    _write(ax, box.x, box.y, box.text, size)


def _arrow(ax: Axes, start: Point, end: Point, colour: str, width: float, **options: Any) -> None:
    look: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 8, "shrinkA": 0, "shrinkB": 0, **options}
    ax.add_patch(FancyArrowPatch(start, end, color=colour, linewidth=width, **look))


def _canvas(shapes: Iterable[Box], title: str, least_width: float = 0) -> tuple[Figure, Axes]:
    """Axes in inches that just hold the shapes."""
    corners = [(b.x + s * b.width / 2, b.y + s * b.height / 2) for b in shapes for s in (-1, 1)]
    (left, right), (top, bottom) = ((min(side) - 0.1, max(side) + 0.1) for side in zip(*corners))
    spare = max(0, max(least_width, 0.08 * len(title)) - (right - left)) / 2
    fig, ax = style.figure(right - left + 2 * spare + 0.1, bottom - top + (0.4 if title else 0.1))
    ax.set(xlim=(left - spare, right + spare), ylim=(bottom, top), title=title)
    ax.set_axis_off()
    return fig, ax


@style.styled()
def boxes(shapes: Mapping[str, Box], arrows: Iterable[Sequence[Any]] = (), title: str = "") -> Figure:
    """A block diagram, later boxes on top of earlier ones.

    An arrow is (from, to) or (from, to, label), with any (x, y) corners between from and to.
    """
    routes = [list(arrow) for arrow in arrows]
    bends = [Box("", p[0], p[1], 0, 0) for route in routes for p in route if not isinstance(p, str)]
    fig, ax = _canvas([*shapes.values(), *bends], title)
    shades = _shades(box.group for box in shapes.values())
    for box in shapes.values():
        _box(ax, box, 8, facecolor=shades[box.group], edgecolor=style.INK, linewidth=0.7)
    for first, *rest in routes:
        corners = [stop for stop in rest if not isinstance(stop, str)]
        last, *label = rest[len(corners) :]
        source, target = shapes[first], shapes[last]
        centres = [(source.x, source.y), *corners, (target.x, target.y)]
        points = [source.edge(centres[1]), *corners, target.edge(centres[-2])]
        ax.plot(*zip(*points[:-1]), color=style.INK, linewidth=0.8)
        _arrow(ax, points[-2], points[-1], style.INK, 0.8)
        if label:
            (x0, y0), (x1, y1) = max(pairwise(points), key=lambda ends: math.dist(*ends))
            x, y = (x0 + x1) / 2, (y0 + y1) / 2
            if abs(x1 - x0) > abs(y1 - y0):
                _write(ax, x, y - 0.03, label[0], 7, va="bottom")
            else:
                _write(ax, x + 0.06, y, label[0], 7, ha="left")
    return fig


def _layers(graph: nx.DiGraph) -> list[list[Hashable]]:
    """Nodes by depth, each input just above its first use, ordered within a layer to shorten the edges."""
    depth = {node: i for i, layer in enumerate(nx.topological_generations(graph)) for node in layer}
    for node in graph:
        if not graph.pred[node] and graph.succ[node]:
            depth[node] = min(depth[user] for user in graph.succ[node]) - 1
    layers = [[node for node in graph if depth[node] == i] for i in range(max(depth.values()) + 1)]
    x = {node: i - len(layer) / 2 for layer in layers for i, node in enumerate(layer)}
    for sweep in range(8):
        neighbours = graph.pred if sweep % 2 else graph.succ
        for layer in layers if sweep % 2 else reversed(layers):
            layer.sort(key=lambda node: fmean([x[other] for other in neighbours[node]] or [x[node]]))
            x.update({node: i - len(layer) / 2 for i, node in enumerate(layer)})
    return layers


@style.styled()
def dag(graph: nx.DiGraph, title: str = "") -> Figure:
    """A dataflow graph from top to bottom, its longest path by the edges' `latency` marked.

    Nodes show their `op`, and those on the path their latency in brackets, unless it is 1.
    """
    if not graph:
        raise ValueError("the graph has no nodes to draw")
    path = nx.dag_longest_path(graph, weight="latency")
    critical = {edge: graph.edges[edge].get("latency", 1) for edge in pairwise(path)}
    waits = {node: f" ({latency})" for (node, _), latency in critical.items() if latency != 1}
    texts = {node: f"{data.get('op', node)}{waits.get(node, '')}" for node, data in graph.nodes(data=True)}
    width = CHARACTER * max(map(len, texts.values())) + 0.1
    shapes = {
        node: Box(texts[node], (i - len(layer) / 2) * (width + 0.12), 0.42 * depth, width, 0.2)
        for depth, layer in enumerate(_layers(graph))
        for i, node in enumerate(layer)
    }
    fig, ax = _canvas(shapes.values(), title, least_width=3)
    for edge in graph.edges:
        a, b = shapes[edge[0]], shapes[edge[1]]
        start, end = (a.x, a.y + a.height / 2), (b.x, b.y - b.height / 2)
        # An edge that skips layers bows, so as not to hide behind the nodes between its ends.
        bow = min(0.5, 1.4 * width / math.dist(start, end)) if b.y - a.y > 0.5 else 0
        colour, weight, order = (style.ACCENT, 1.5, 0.6) if edge in critical else ("#999999", 0.6, 0.5)
        _arrow(ax, start, end, colour, weight, zorder=order, connectionstyle=f"arc3,rad={bow}")
    for node, box in shapes.items():
        face, line = (style.tint(style.ACCENT), style.ACCENT) if node in path else ("#f4f4f4", "#999999")
        _box(ax, box, 7, facecolor=face, edgecolor=line, linewidth=0.7)
    key = Line2D([], [], color=style.ACCENT, label=f"critical path: {sum(critical.values())} cycles")
    fig.legend(handles=[key], loc="outside lower center")
    fig.set_figheight(fig.get_figheight() + 0.3)
    return fig


@style.styled()
def schedule(panels: Mapping[str, Iterable[Slot]], units: Sequence[str]) -> Figure:
    """Schedules side by side under their titles: a column for each unit, and a line for each cycle.

    Time runs downwards, on one scale for all panels. Slots of a group share a colour.
    """
    slots = {title: list(panel) for title, panel in panels.items()}
    every = [slot for panel in slots.values() for slot in panel]
    if not every:
        raise ValueError("the schedule has no instructions to draw")
    for _, unit, _, _ in every:
        if unit not in units:
            raise ValueError(f"unknown unit {unit!r}; choose from {', '.join(units)}")
    first, last = min(slot[0] for slot in every), max(slot[0] for slot in every)
    width = CHARACTER * max(len(text) for text in (*units, *(slot[2] for slot in every))) + 0.08
    size = max((width * len(units) + 0.2) * len(slots) + 0.5, 4), 0.17 * (last - first + 1) + 1
    fig, axes = style.figure(*size, columns=len(slots), sharey=True, squeeze=False)
    shades = _shades(sorted(slot[3] for slot in every))
    for ax, (title, panel) in zip(axes[0], slots.items()):
        cells: dict[tuple[int, int], list[tuple[str, str]]] = {}
        for cycle, unit, text, group in panel:
            cells.setdefault((units.index(unit), cycle), []).append((text, group))
        for (column, cycle), sharers in cells.items():
            part = 1 / len(sharers)  # instructions that share a slot stand side by side, so none is hidden
            for i, (text, group) in enumerate(sharers):
                box = Box(text, column - 0.5 + (i + 0.5) * part, cycle, part, 1)
                _box(ax, box, 7, facecolor=shades[group], edgecolor="white")
        ax.set(xlim=(-0.5, len(units) - 0.5), ylim=(last + 0.5, first - 0.5), title=title)
        ax.set_xticks(range(len(units)), units)
        ax.set_yticks(range(first, last + 1, 1 if last - first < 16 else 5))
        ax.tick_params(length=0, labeltop=True, labelbottom=False, labelsize=8)
        ax.spines[:].set(visible=True, color=style.FAINT)
    axes[0, 0].set_ylabel("cycle")
    if keys := [Patch(color=shade, label=group) for group, shade in shades.items() if group]:
        fig.legend(handles=keys, loc="outside lower center", ncols=min(len(keys), int(size[0] / 1.3)))
    return fig
