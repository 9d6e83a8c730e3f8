"""Section 4.3: how often each instruction repeats its last result."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproduce.compiler import Program
from reproduce.isa import Line

from ..results import Rows, Table
from .sessions import CIPHERS, SESSION_BYTES, Reading, program

KEY, FIXED = "key material", "counters, addresses and constants"
DATA, TEMPORARY = "source values from data", "temporaries from data"


class Edge(NamedTuple):
    """The results of one instruction."""

    kind: str
    percent: float  # predicted
    values: int  # how many different ones
    instruction: str


def _results(compiled: Program, inputs: dict[str, Any]) -> list[NDArray[np.uint64]]:
    """Each line's results, in order."""
    chunks: list[tuple[NDArray[Any], NDArray[Any]]] = []
    run = compiled.run(cold=True, observer=lambda at, _, r: chunks.append((at.copy(), r.copy())), **inputs)
    lines, results = map(np.concatenate, zip(*chunks, strict=True))
    return np.split(results[np.argsort(lines.astype(np.int16), kind="stable")], np.cumsum(run.counts)[:-1])


def _temporary(line: Line, later: Sequence[Line]) -> bool:
    """Whether a result is read only by the instructions that make up the same operation of the source."""
    readers = []
    for other in later:
        readers += [other] * (line.writes[0] in other.reads)
        if line.writes[0] in other.writes:
            break
    return bool(line.origin and readers) and all(other.origin is line.origin for other in readers)


@cache
def edges(compiled: Program) -> list[Edge]:
    """Each instruction that gives a result in every block. A run on other inputs shows what kind it is."""
    inputs, generator = compiled.trace.sample(SESSION_BYTES), random.Random(1)
    others = {name: generator.randbytes(len(value)) for name, value in inputs.items()}
    blocks, lines, found = SESSION_BYTES // compiled.trace.block_bytes, compiled.code.lines, []
    for at, (ours, theirs) in enumerate(zip(_results(compiled, inputs), _results(compiled, others))):
        if lines[at].instruction.results and len(ours) >= blocks:
            by_block, repeats = ours.reshape(blocks, -1), 100 * float(np.mean(ours[1:] == ours[:-1]))
            kind = FIXED if (ours == theirs).all() else KEY if (by_block == by_block[0]).all() else DATA
            kind = TEMPORARY if kind == DATA and _temporary(lines[at], lines[at + 1 :]) else kind
            found.append(Edge(kind, repeats, len(np.unique(ours)), str(lines[at])))
    return found


def table(reading: Reading) -> Table:
    """The best rate of each kind, in percent. "data" is the better of source values and temporaries."""
    lines = []
    for name, title in CIPHERS.items():
        found = edges(program(name, reading=reading))
        data = [edge for edge in found if edge.kind in (DATA, TEMPORARY)]
        best = max(data, key=lambda edge: edge.percent)
        line = {"cipher": title, "data": best.percent, "its instruction": best.instruction}
        line["its different results"] = best.values
        line["data wider than a bit"] = max(edge.percent for edge in data if edge.values > 2)
        for kind in KEY, FIXED, DATA:
            line[kind] = max((edge.percent for edge in found if edge.kind == kind), default=0)
        lines.append(line)
    return lines


def row(reading: Reading, heading: str = "data") -> Rows:
    """The best rate in any kernel, in one column of the table."""
    return {"value-prediction.best": max(line[heading] for line in table(reading))}
