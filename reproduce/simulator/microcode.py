"""Finished code as the executor's micro-operations. Constants and temporaries are registers too."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from reproduce.dataflow.arrays import ints
from reproduce.isa.code import Code
from reproduce.isa.expression import TABLES_AT, Tree
from reproduce.isa.instruction import Instruction
from reproduce.tracing.operations import MASK, MEANINGS, evaluate

from .costs import Costs
from .executor import CODES, MOVE, PC, POST, SINK, TICK, ZERO


def constant(tree: Tree, operands: Mapping[str, Any], here: int = 0) -> int | None:
    """The value of a tree that reads no register or memory."""
    if not isinstance(tree, tuple):
        value = operands[tree] if isinstance(tree, str) else tree
        return value if isinstance(value, int) else None
    name = "add" if tree[0] == "lea" else tree[0]
    if name == "here":
        return here
    if name not in MEANINGS and name != "address":
        return None
    args = [value & MASK for arg in tree[1:] if (value := constant(arg, operands, here)) is not None]
    if len(args) < len(tree) - 1:
        return None
    return TABLES_AT + args[0] & MASK if name == "address" else evaluate(name, *args)


class _Template:
    """The steps of any line of one instruction. Its results are posted if they have a `delay`.

    A step's four places, the result's first, are operands' names, trees that are constant, or registers.
    """

    def __init__(self, instruction: Instruction, wide: bool, delay: int | None) -> None:
        self.add = "add64" if wide else "add"
        self.probe = defaultdict[str, Any](str, dict.fromkeys(instruction.immediates, 1))
        self.codes: list[int] = []
        self.places: list[Hashable] = []
        self.constants: list[Tree] = []
        self.made: dict[Tree, Hashable] = {}
        writes = list[tuple[Hashable, Hashable]]()
        for name, tree in instruction.effects.items() if instruction.unit != "data" else ():
            source = self._value(tree)
            if name[0] != "_" or tree[0] == "jump":
                writes.append(("pc" if name[0] == "_" else name, source))
        if delay is None and len(writes) == 1 and self.codes and self.places[-4] == writes[0][1]:
            self.result = self.places[-4] = writes[0][0]
            return
        if delay is None and len(writes) > 1:  # one write must not change what another is about to copy
            writes = [(d, self._step(MOVE, ("saved", d), source)) for d, source in writes]
        for d, source in writes:
            self._step(MOVE if delay is None else POST, d, source, delay or 0)
        self.result = writes[0][1] if writes else None

    def _step(self, code: int, d: Hashable, a: Hashable = 0, b: Hashable = 0, c: Hashable = 0) -> Hashable:
        self.codes.append(code)
        self.places += d, a, b, c
        return d

    def _value(self, tree: Tree) -> Any:
        if not isinstance(tree, tuple):
            return tree
        name, *args = tree
        if name == "register":
            return args[0]
        if constant(tree, self.probe) is not None:
            self.constants.append(tree)
            return tree
        if tree not in self.made:
            if name.startswith(("load", "store")):  # an access adds its address by itself
                summed = isinstance(args[0], tuple) and args[0][0] in ("lea", self.add)
                args[:1] = args[0][1:] if summed else (args[0], 0)
            operands = [self._value(arg) for arg in args]
            code = CODES[self.add if name == "lea" else name]
            self.made[tree] = self._step(code, ("temporary", len(self.made)), *operands)
        return self.made[tree]


_template = lru_cache(4096)(_Template)


class Executable:
    """`table` has a row for each step: its code, four registers, and whether addresses are wide.
    `heads` has one for each line: its first step, its result's register, and whether it opens a packet."""

    def __init__(self, code: Code, costs: Costs) -> None:
        self.code, self.wide = code, costs.isa.register_bytes == 8
        # The number of a register, given its name, or of the one that holds a constant or temporary.
        self.index = defaultdict[Hashable, int](count(SINK + 1).__next__, {"pc": PC, 0: ZERO, None: SINK})
        convention = costs.isa.convention
        for names in (*costs.isa.files.values(), [convention.stack_pointer, convention.link_register]):
            for name in names:
                self.index[name]  # noqa: B018 (a caller may set registers that the code never names)
        self.delays: set[int | None] = set()
        self.literals: dict[int, int] = {}  # words among the code, by address
        heads, codes, places, cycles = list[int](), list[int](), list[Hashable](), 1
        for line, opens, last in zip(code.lines, code.opens, [*code.opens[1:], True], strict=True):
            instruction, own = line.instruction, dict[Any, Hashable](line.operands)
            delay = costs.latency(instruction) if costs.isa.exposed else None if opens and last else 1
            template = _template(instruction, self.wide, delay)
            for tree in template.constants:
                own[tree] = constant(tree, line.operands, line.address)
            if "target" in own:
                own["target"] = code.labels[line.operands["target"]] + 1
            if instruction.unit == "data":
                self.literals[line.address] = (constant(instruction.effects["d"], line.operands) or 0) & MASK
            heads += len(codes), self.index[own.get(template.result, template.result)], opens
            codes += template.codes
            places += map(own.get, template.places, template.places)
            self.delays.add(delay)
            cycles = max(1 if opens else cycles, instruction.occupancy) if costs.isa.exposed else 1
            if last and delay is not None:
                codes.append(TICK)
                places += None, cycles, 0, 0
        self.heads = np.array([*heads, len(codes), SINK, 1], dtype=np.uint32).reshape(-1, 3)
        self.table = np.full((len(codes), 6), self.wide, dtype=np.uint32)
        self.table[:, 0], self.table[:, 1:5] = codes, ints(map(self.index.__getitem__, places)).reshape(-1, 4)
