"""Section 4.3: how often each instruction repeats its last result."""

import random
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproduce.compiler.program import Program

from ..results import Table
from .sessions import CIPHERS, SESSION_BYTES, program

DATA, KEY, FIXED = "data", "key material", "counters, addresses and constants"


class Edge(NamedTuple):
    """The results of one instruction."""

    kind: str
    percent: float  # predicted
    values: int  # how many different ones
    instruction: str


def _results(compiled: Program, inputs: dict[str, Any]) -> list[NDArray[np.uint64]]:
    """Each line's results, in order."""
    chunks: list[tuple[NDArray[Any], NDArray[Any]]] = []
    run = compiled.run(
        cold=True, observer=lambda lines, _, results: chunks.append((lines.copy(), results.copy())), **inputs
    )
    lines, results = map(np.concatenate, zip(*chunks, strict=True))
    return np.split(results[np.argsort(lines.astype(np.int16), kind="stable")], np.cumsum(run.counts)[:-1])


@cache
def edges(compiled: Program) -> list[Edge]:
    """Every instruction that gives a result in each block. A session on other inputs tells the kinds."""
    inputs, generator = compiled.trace.sample(SESSION_BYTES), random.Random(1)
    others = {name: generator.randbytes(len(value)) for name, value in inputs.items()}
    blocks, found = SESSION_BYTES // compiled.trace.block_bytes, []
    for line, ours, theirs in zip(
        compiled.code.lines, _results(compiled, inputs), _results(compiled, others), strict=True
    ):
        if line.instruction.results and len(ours) >= blocks:
            by_block = ours.reshape(blocks, -1)
            kind = FIXED if (ours == theirs).all() else KEY if (by_block == by_block[0]).all() else DATA
            found.append(
                Edge(kind, 100 * float(np.mean(ours[1:] == ours[:-1])), len(np.unique(ours)), str(line))
            )
    return found


def _best(name: str, kind: str = DATA, least_values: int = 1) -> Edge:
    candidates = (e for e in edges(program(name)) if e.kind == kind and e.values >= least_values)
    return max(candidates, key=lambda edge: edge.percent, default=Edge(kind, 0, 0, ""))


def row(least_values: int = 1) -> dict[str, float]:
    """The best rate on data in any kernel, among instructions with so many different results."""
    return {"burke.value-prediction.best": max(_best(name, DATA, least_values).percent for name in CIPHERS)}


def table() -> Table:
    """The best rate of each kind, in percent."""
    return [
        {
            "cipher": title,
            DATA: _best(name).percent,
            "its instruction": _best(name).instruction,
            "its different results": _best(name).values,
            "data wider than a bit": _best(name, DATA, 3).percent,
            KEY: _best(name, KEY).percent,
            FIXED: _best(name, FIXED).percent,
        }
        for name, title in CIPHERS.items()
    ]
