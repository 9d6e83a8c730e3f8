"""The C6x's lower bound against an exhaustive search over units, sides and cycles."""

import random
from collections import Counter
from itertools import count

import pytest

import reproduce
from reproduce import dataflow
from reproduce.compiler.ir import Node, Value
from reproduce.compiler.schedule.block_graph import block_graph
from reproduce.models.c6x import issue

SYNTAXES = "add {a}, {b}", "sub {a}, {b}", "xor {a}, {b}", "shl {a}, {n}", "extu", "mpyu", "ldw *+{p}[{b}]"


def node(target, syntax, *sources):
    instruction = next(i for i in target.instructions if i.syntax.startswith(syntax))
    return Node(
        instruction, dict(zip(instruction.sources, sources, strict=False)) | {"d": Value("word", "A")}
    )


def random_block(target, draw):
    values, nodes = [Value("word", "A")], []
    for _ in range(5):
        nodes.append(node(target, draw.choice(SYNTAXES), *draw.choices(values[-3:], k=2)))
        values += nodes[-1].results
    return nodes


def tail(first, nodes, target):
    """The longest path from a node's issue to the end."""
    readers = [other for other in nodes if first.value("d") in other.sources]
    return target.costs.latency(first.instruction) + max((tail(n, nodes, target) for n in readers), default=0)


def fits(nodes, target, length, made, taken):
    """Whether the nodes can be done by that cycle. Inputs are on both sides, and a move needs no unit."""
    if not nodes:
        return True
    first, latency = nodes[0], target.costs.latency(nodes[0].instruction)
    for way in issue.ways(first.instruction, target.c64x):
        if way.crossed and first.value(way.crossed) not in made:
            continue
        ready = 0
        for name in first.instruction.sources:
            if first.value(name) in made:
                at, side, loaded = made[first.value(name)]
                stall = target.parameters["cross_path_stall"] and way.crossed == name and not loaded
                ready = max(ready, at + (side != way.sides[name]) + stall)
        for cycle in range(ready, length - tail(first, nodes, target) + 1):
            now = taken + Counter((cycle, resource) for resource in way.resources)
            if all(now[cycle, resource] <= target.costs.resources[resource] for resource in way.resources):
                result = {first.value("d"): (cycle + latency, way.sides["d"], first.instruction.loads)}
                if fits(nodes[1:], target, length, made | result, now):
                    return True
    return False


@pytest.mark.parametrize("name", ["c6201", "c64x"])
def test_the_bound_is_the_optimum_of_small_blocks(name):
    target, draw, raised = reproduce.machine(name).target(), random.Random(1), 0
    for _ in range(30):
        nodes = random_block(target, draw)
        graph = block_graph(nodes, target)
        shortest = next(
            n for n in count(dataflow.critical_path(graph)) if fits(nodes, target, n, {}, Counter())
        )
        assert dataflow.lower_bound(graph).cycles == shortest
        graph.graph["clusters"] = None
        raised += dataflow.lower_bound(graph).cycles < shortest
    assert raised


@pytest.mark.parametrize(
    "name, syntax, cycles", [("c6201", "extu", 3), ("c6201", "shl", 2), ("c64x", "shl", 3)]
)
def test_two_shifts_of_one_new_value(name, syntax, cycles):
    # The second shift needs the other side's .S. EXTU has no cross path, and the C64x stalls on one.
    target = reproduce.machine(name).target()
    made = node(target, "add {a}, {b}", Value("word", "A"), Value("word", "A"))
    shifts = [node(target, syntax, made.value("d")) for _ in range(2)]
    assert dataflow.lower_bound(block_graph([made, *shifts], target)).cycles == cycles
