"""One block's selected instructions, unrolled, as a dataflow graph with the machine's resources."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import networkx as nx

from reproduce.isa.instruction import Instruction

from ..ir import Node
from ..target import Target
from . import dependences


def _classes(target: Target) -> dict[str, frozenset[str]]:
    """The sets of resources that some instructions cannot do without, each under a name."""
    classes: dict[frozenset[str], str] = {}
    for name, unit in target.costs.units.items():
        if all(unit.choices):
            shared = [r for r in unit.choices[0] if all(r in choice for choice in unit.choices)]
            for resource in shared:
                classes.setdefault(frozenset([resource]), resource)
            classes.setdefault(frozenset(choice[0] for choice in unit.choices), f"{name} units")
    return {name: members for members, name in classes.items()}


def block_graph(nodes: Sequence[Node], target: Target) -> "nx.DiGraph[int]":
    """The graph of the nodes, each with its mnemonic `op`, `unit`, `latency`, `uses` and traced `origin`."""
    nodes = [node for node in nodes if target.counted(node)]
    if target.reorders:
        nodes = [replace(node, access=None) if node.access else node for node in nodes]
    graph, classes = dependences.graph(nodes, target), _classes(target)
    graph.graph["capacity"] = {
        name: sum(target.costs.resources[r] for r in group) for name, group in classes.items()
    }
    needs = {
        unit: [name for name, group in classes.items() if all(group.intersection(c) for c in choices)]
        for unit, (_, choices) in target.costs.units.items()
    }

    @cache
    def facts(instruction: Instruction, unit: str) -> dict[str, Any]:
        return {
            "op": instruction.name,
            "unit": instruction.unit,
            "latency": max(
                instruction.occupancy, target.costs.latency(instruction) if instruction.results else 1
            ),
            "uses": dict.fromkeys(needs[unit], instruction.occupancy),
        }

    for node, own in zip(nodes, graph.nodes.values(), strict=True):
        own.update(facts(node.instruction, target.unit_in_graph(node)), origin=node.origin)
    return graph
