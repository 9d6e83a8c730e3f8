"""Translates machine code into the executor's micro-operations. Constants and temporaries get registers."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from reproduce.dataflow.arrays import ints
from reproduce.isa import Instruction
from reproduce.isa.code import CODE_AT, Code
from reproduce.isa.expression import TABLES_AT, Table, Tree, operation, sized
from reproduce.tracing.operations import MASK, MEANINGS, evaluate

from .costs import Costs
from .executor import CODES, HEAD, PC, SINK, STEP, ZERO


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
    """The micro-operations of one instruction, before a line's operands are filled in.

    Its results are posted if they have a `delay`. `places` has the d, a, b and c of each step, each an
    operand's name, a register, or a tree that is constant once the immediates are known.
    """

    def __init__(self, instruction: Instruction, address_bits: int, delay: int | None) -> None:
        self.address_bits = address_bits
        self.probe = defaultdict[str, Any](str, dict.fromkeys(instruction.immediates, 1))
        self.codes: list[int] = []  # the code, the bits and the mask's bits of each step in turn
        self.places: list[Hashable] = []
        self.constants: list[Tree] = []
        self.made: dict[Tree, Hashable] = {}
        writes = list[tuple[Hashable, Hashable]]()
        for name, tree in instruction.effects.items() if instruction.kind != "data" else ():
            source = self._value(tree)
            if name[0] != "_" or tree[0] == "jump":
                writes.append(("pc" if name[0] == "_" else name, source))
        if delay is None and len(writes) == 1 and self.codes and self.places[-4] == writes[0][1]:
            self.result = self.places[-4] = writes[0][0]
            return
        if delay is None and len(writes) > 1:  # one write must not change what another is about to copy
            writes = [(d, self._step("move", 64, ("saved", d), source)) for d, source in writes]
        for d, source in writes:
            self._step("move" if delay is None else "post", 64, d, source, delay or 0)
        self.result = writes[0][1] if writes else None

    def _step(self, kind: str, bits: int, d: Hashable, *operands: Hashable) -> Hashable:
        self.codes += CODES[kind], bits, self.address_bits if kind in ("load", "store", "jump") else bits
        self.places += (d, *operands, 0, 0, 0)[:4]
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
            kind, bits = ("add", self.address_bits) if name == "lea" else operation(name)
            if kind in ("load", "store"):  # an access adds its address by itself
                summed = isinstance(args[0], tuple) and args[0][0] in ("lea", sized("add", self.address_bits))
                args[:1] = args[0][1:] if summed else (args[0], 0)
            bits = 32 if kind == "zext" else bits
            if kind == "entry":
                args.insert(1, len(args[1].values))
            operands = [self._value(arg) for arg in args]
            self.made[tree] = self._step(kind, bits, ("temporary", len(self.made)), *operands)
        return self.made[tree]


_template = lru_cache(4096)(_Template)


class Executable:
    """Code in the form that the executor runs: arrays of `STEP` and `HEAD` records."""

    def __init__(self, code: Code, costs: Costs) -> None:
        self.code, self.bits, lines = code, 8 * costs.isa.register_bytes, code.lines
        # The number of a register, given its name, or of the one that holds a constant or temporary.
        self.index = defaultdict[Hashable, int](count(SINK + 1).__next__, {"pc": PC, 0: ZERO, None: SINK})
        convention = costs.isa.convention
        for names in (*costs.isa.files.values(), [convention.stack_pointer, convention.link_register]):
            for name in names:
                self.index[name]  # noqa: B018 (a caller may set registers that the code never names)
        self.counted = np.array([x.instruction.size > 0 and x.instruction.kind != "padding" for x in lines])
        self.delays: set[int | None] = set()
        self.literals: dict[int, int] = {}  # words among the code, by address
        # The line that a jump to each halfword of the code goes to.
        self.line_at = np.full((code.end - CODE_AT) // 2, len(lines), dtype=np.uint32)
        self.line_at[(ints(code.entries) - CODE_AT) // 2] = ints(code.entries.values())
        heads, codes, places, cycles = list[int](), list[int](), list[Hashable](), 1
        for line, opens, last in zip(lines, code.opens, [*code.opens[1:], True], strict=True):
            instruction, own = line.instruction, dict[Any, Hashable](line.operands)
            delay = costs.latency(instruction) if costs.isa.exposed else None if opens and last else 1
            template = _template(instruction, self.bits, delay)
            for tree in template.constants:
                own[tree] = constant(tree, line.operands, line.address)
            if "target" in own:
                own["target"] = code.addresses[line.operands["target"]]
            if instruction.kind == "data":
                self.literals[line.address] = (constant(instruction.effects["d"], line.operands) or 0) & MASK
            heads += len(places) // 4, self.index[own.get(template.result, template.result)], opens
            codes += template.codes
            places += map(own.get, template.places, template.places)
            self.delays.add(delay)
            cycles = max(1 if opens else cycles, instruction.occupancy) if costs.isa.exposed else 1
            if last and delay is not None:
                codes += CODES["tick"], 32, 32
                places += None, cycles, 0, 0
        self.heads = np.array([*heads, len(places) // 4, SINK, 1], dtype=np.uint32).view(HEAD)
        self.steps = steps = np.empty(len(places) // 4, dtype=STEP)
        steps["code"], steps["bits"], kept = ints(codes).reshape(-1, 3).T
        registers = ints(map(self.index.__getitem__, places))
        values = [self._initial(key, number) for key, number in self.index.items()]
        for key, number in self.index.items():
            if isinstance(key, Table):  # its entries are in registers after all the others
                registers[registers == number] = len(values)
                values += key.values
        self.registers = np.array(values, dtype=np.uint64)  # as a run finds them
        steps["d"], steps["a"], steps["b"], steps["c"] = registers.reshape(-1, 4).T
        steps["mask"] = np.where(kept == 64, ~np.uint64(0), np.uint64(MASK))

    def _initial(self, key: Hashable, number: int) -> int:
        """A constant's value. A register of the machine starts with rubbish, so that relying on it shows."""
        if isinstance(key, str):
            return number * 0x9E3779B97F4A7C15 % (1 << self.bits)
        return key % (1 << 64) if isinstance(key, int) else 0
