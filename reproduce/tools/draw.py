"""`timeline`, `save` and the `draw` command, which give users pictures and dataflow graphs."""

import argparse
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import networkx as nx

from reproduce.compiler import Program, Run
from reproduce.errors import InputError
from reproduce.simulator.assembled import Call
from reproduce.simulator.timeline import Timeline
from reproduce.tools import explain, loading
from reproduce.tools.workload import Workload
from reproduce.tracing import Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PICTURES = ".svg", ".png", ".pdf"
GRAPH = ".graphml"
MOST_ROWS = 400  # of a timeline


def _graph(shown: Trace | Program) -> "nx.DiGraph[int]":
    """The dataflow graph with only what GraphML can hold: numbers and text."""
    graph = shown.graph()
    graph.graph.clear()
    for _, facts in graph.nodes(data=True):
        source = getattr(facts.get("origin"), "source", facts.get("source"))
        plain = {key: value for key, value in facts.items() if isinstance(value, str | int)}
        facts.clear()
        facts.update(plain, **(source._asdict() if source else {}))
    return graph


def _file(path: Any) -> Path:
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in (*PICTURES, GRAPH):
        raise InputError(f"the file's name must end in {', '.join(PICTURES)} or {GRAPH}, not {str(path)!r}")
    if not (file := Path(path).expanduser()).parent.is_dir():
        raise InputError(f"there is no folder {file.parent} to hold {file.name}")
    return file


class _Seen(Exception):
    """Ends a run whose timeline is complete."""


class _Window(Timeline):
    def advance(self, lines: Any, addresses: Any) -> None:
        super().advance(lines, addresses)
        if len(events := self.events()) == self.count and events[-1].stages.get("committed", 1) > 0:
            raise _Seen


def timeline(run: Run | Call, start: int = 0, count: int = 40) -> "Figure":
    """A picture of `count` executed instructions against cycles, after the first `start`, with their stalls.

    The run is one of a program, or a call of assembled code. It is repeated as far as the picture goes.
    """
    from reproduce.tools import pictures

    if not isinstance(run, Run | Call):
        raise InputError(f"timeline() takes what run() or call() gave, not {type(run).__name__}")
    if type(start) is not int or type(count) is not int or not 1 <= count <= MOST_ROWS:
        raise InputError(f"start must be a whole number, and count one from 1 to {MOST_ROWS}")
    with suppress(_Seen):
        run.again(observer=(window := _Window(start, count)))
    if not (events := window.events()):
        raise InputError(f"the run ends before instruction {start:,}")
    return pictures.timeline(events)


def save(shown: Any, path: str | os.PathLike[str]) -> None:
    """Write the picture of a trace, a program, a run or an explanation as SVG, PNG or PDF.

    A trace is drawn as a dataflow graph, a program as its schedule, and a run as a timeline. With a
    name that ends in `.graphml`, the whole `graph()` of a trace or a program is written instead.
    """
    from reproduce.tools import pictures, style

    file = _file(path)
    if file.suffix.lower() == GRAPH:
        if not isinstance(shown, Trace | Program):
            raise InputError(f"only a trace or a program has a dataflow graph, not {type(shown).__name__}")
        return nx.write_graphml(_graph(shown), file)
    match shown:
        case Trace():
            figure = pictures.dataflow(shown)
        case Program():
            figure = pictures.schedule(shown)
        case Run() | Call():
            figure = timeline(shown)
        case explain.Explanation():
            figure = pictures.explanation(shown.as_dict())
        case _:
            kind = type(shown).__name__
            raise InputError(f"save() takes a trace, a program, a run or an explanation, not {kind}")
    with style.styled():
        figure.savefig(file, dpi=200)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", choices=("trace", "schedule", "timeline", "explanation"))
    explain.add_run_arguments(parser)
    parser.add_argument("--out", required=True, metavar="FILE", help=f"{', '.join(PICTURES)} or {GRAPH}")


def main(args: argparse.Namespace) -> int:
    file = _file(args.out)
    if args.what == "explanation":
        save(explain.from_arguments(args), file)
    elif args.what == "trace":
        save(loading.trace(loading.cipher(args.cipher), vars(args)), file)
    else:
        program = loading.program(args)
        workload = Workload(program.trace, args.session, args.cold)
        save(program if args.what == "schedule" else workload.run(program), file)
    return 0
