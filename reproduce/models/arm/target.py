"""The StrongARM: ARMv4 on a single-issue pipeline with interlocks, two caches and a mini-cache."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from reproduce.compiler.code import Code, Extent, Frame, Line, Section
from reproduce.compiler.function import Block, Function, Node, Value, Variable
from reproduce.compiler.instruction import Instruction, holding
from reproduce.compiler.target import Form, Margin, Options, Target, Timing, Unit, one_by_one
from reproduce.tracing.operations import MASK

from .. import cache
from ..in_order import Caches, Cost, InOrderTiming
from .frame import enclose, local_bytes, with_pools
from .instructions import (
    ADD,
    AND,
    BIC,
    BNE,
    CONSTANT,
    INSTRUCTIONS,
    LDR,
    MOV,
    POST_INDEXED,
    RULES,
    STR,
    SUB,
    SUBS,
)

CACHES = {"icache": "round-robin", "dcache": "round-robin", "minicache": "lru"}
SBOX_BYTES = 256
WAITS = {"load": "load use", "multiple": "load use", "multiply": "multiply use"}


def _post_index(block: Block, variable: Variable) -> None:
    """Let the access at a stepping pointer step it; the accesses after that start from the new value."""
    steps = [n for n in block.nodes if n.instruction in (ADD, SUB) and n.results == [variable.next]]
    users = [node for node in block.nodes if variable.inside in node.sources and node not in steps]
    if not steps or steps[0].sources != [variable.inside] or variable.data:
        return
    if not all(n.instruction in POST_INDEXED and n.sources.index(variable.inside) == 0 for n in users):
        return
    offsets = [node.operands["n"] for node in users]
    stride = steps[0].operands["n"] * (1 if steps[0].instruction is ADD else -1)
    if 0 not in offsets or max(map(abs, offsets)) + abs(stride) > 255:
        return
    first = offsets.index(0)
    stepping = users[first]
    stepping.become(
        POST_INDEXED[stepping.instruction], {**stepping.operands, "e": variable.next, "n": stride}
    )
    for node, offset in zip(users[first + 1 :], offsets[first + 1 :], strict=True):
        node.set(p=variable.next, n=offset - stride)
    block.nodes.remove(steps[0])


def _share_masks(function: Function) -> None:
    """AND with a literal is BIC with its complement: where both are wanted, one register serves."""
    entry = function.body.block(0).nodes
    entry.sort(key=lambda node: node.instruction is not CONSTANT)  # before either mask's readers
    loads = [node for node in entry if node.instruction is CONSTANT]
    holders = {node.operands["n"]: node.value("d") for node in loads}
    instead = {
        value: holders[~n & MASK] for n, value in holders.items() if n >> 31 == 0 and ~n & MASK in holders
    }
    for node in function.body.nodes():
        if node.instruction is AND and node.value("b") in instead:
            node.become(BIC, {**node.operands, "b": instead[node.value("b")]})
    function.remove_dead()


class Arm(Target):
    """The real machine has 14 registers to allocate; any beyond those are named from r16 on."""

    schema: ClassVar[Mapping[str, Any]] = {
        "registers": range(6, 33),
        **dict.fromkeys(("load_latency", "multiply_latency"), range(1, 101)),
        **dict.fromkeys(("register_shift_cycles", "branch_cycles"), range(1, 101)),
        "miss_cycles": range(10_001),
        "line_bytes": (4, 8, 16, 32, 64, 128, 256),
        **{f"{name}_bytes": range(4, (1 << 20) + 1, 4) for name in CACHES},
        **{f"{name}_ways": range(1, 257) for name in CACHES},
        "sboxes_in_minicache": (False, True),
    }
    rules = RULES
    forms = {"word": Form("r"), "flags": Form("flags")}
    flags = frozenset({"flags"})
    resources = {"issue": 1}
    arguments = "r0", "r1", "r2", "r3"
    stack_pointer, link_register = "sp", "lr"
    margins = Margin(), Margin(passing=1)
    decrement, branch = SUBS, BNE

    def __init__(self, parameters: Mapping[str, Any], style: str) -> None:
        super().__init__(parameters, style)
        saved = [*(f"r{n}" for n in (*range(4, 12), *range(16, parameters["registers"] + 2))), "lr"]
        self.files = {"r": (*self.arguments, "r12", *saved)[: parameters["registers"]], "flags": ("cpsr",)}
        self.preserved = frozenset(saved)
        multiply, shift = parameters["multiply_latency"], parameters["register_shift_cycles"]
        latencies = dict.fromkeys(("alu", "shift", "store", "branch"), 1)
        latencies |= {"load": parameters["load_latency"], "multiply": multiply, "register shift": shift}
        self.units = {name: Unit(latency, (("issue",),)) for name, latency in latencies.items()}
        self.holds = holds = {"multiply": max(1, multiply - 1), "register shift": shift}
        self.instructions = [holding(i, holds[i.unit]) if i.unit in holds else i for i in INSTRUCTIONS]

    @classmethod
    def fault(cls, parameters: Mapping[str, Any]) -> str:
        for name in CACHES:
            if not cache.fits(
                parameters[f"{name}_bytes"], parameters[f"{name}_ways"], parameters["line_bytes"]
            ):
                return f"{name}_bytes must be {name}_ways times line_bytes times a power of two"
        return ""

    def move(self, to: str, source: str) -> Instruction:
        return MOV

    def spill(self, file: str, offset: int) -> Instruction:
        return STR

    def reload(self, file: str, offset: int) -> Instruction:
        return LDR

    def delay(self, producer: Node, value: Value, consumer: Node | None) -> int:
        return 1 if value is producer.operands.get("e") else self.latency(producer.instruction)

    def passes(self, function: Function, options: Options) -> None:
        _share_masks(function)
        for _, loop, _ in function.body.loops():
            for variable in loop.variables if len(loop.parts) == 1 else ():
                _post_index(loop.block(0), variable)

    def frame_bytes(self, frame: Frame) -> int:
        return local_bytes(frame) + 4 * len(frame.saved)

    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        sections = one_by_one(sections)
        enclose(sections, frame)
        return with_pools(sections)

    def check(self, code: Code) -> None:
        for line in code.lines:
            if any(line.operands[name] not in values for name, values in line.instruction.limits.items()):
                raise ValueError(f"`{line}` is out of an ARM instruction's reach; a frame holds at most 4 KB")

    def line_cost(self, line: Line) -> Cost:
        """Its cycles with every cache hitting."""
        instruction, parameters = line.instruction, self.parameters
        cause, wasted = WAITS.get(instruction.unit, "interlock"), parameters["branch_cycles"] - 1
        if instruction.unit == "multiple":  # a register a cycle; a loaded PC goes through two more stages
            count, latency = instruction.loads + instruction.stores, parameters["load_latency"]
            latencies = [k + latency for k in range(len(line.writes) - 1)]
            return Cost(max(2, count), latencies, cause, (wasted + 2) * instruction.jumps)
        if instruction.unit == "data" or instruction.stores:
            return Cost()
        cycles = self.holds.get(instruction.unit, 1) if instruction.latency is None else instruction.hold
        return Cost(cycles, [self.latency(instruction)], cause, wasted * instruction.jumps)

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        """Nothing else is mapped to the mini-cache, so S-boxes there stay even through a cold start."""
        p = self.parameters
        icache, dcache, minicache = (
            cache.empty(p[f"{name}_bytes"], p[f"{name}_ways"], p["line_bytes"], policy)
            for name, policy in CACHES.items()
        )
        sboxes = [e for e in memory if (e.kind, e.size, e.width) == ("table", SBOX_BYTES, 1)]
        mapped = sboxes if p["sboxes_in_minicache"] else []
        for extent in mapped:
            for at in range(extent.address, extent.address + extent.size, p["line_bytes"]):
                cache.hits(minicache, at, True)
        return InOrderTiming(
            code, self.line_cost, Caches(p["miss_cycles"], icache, dcache, minicache, mapped)
        )

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """A BL for a call, a move for an argument, and a compare before each branch."""
        branch: int = self.parameters["branch_cycles"]
        return calls * branch + arguments + taken * (1 + branch) + untaken * 2
