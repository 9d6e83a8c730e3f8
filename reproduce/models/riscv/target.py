"""The compiler's back end for RISC-V."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from reproduce.compiler import Block, Function, Node, Region, Value
from reproduce.compiler.select.emit import Selector
from reproduce.compiler.target import Headroom, Options, Target, enclose, one_by_one
from reproduce.isa import Frame, Instruction, Line, Parameters, Section

from .architecture import RiscVArchitecture
from .costs import RiscVCosts
from .extensions import SM4_RULE, forms
from .instructions import BASE, BRANCH, BRANCH_REACH, DECREMENT, IMMEDIATE, MOVE, RETURN, RULES, high, low

LUI, ADDI, LW, SW = BASE["lui"], BASE["addi"], BASE["lw"], BASE["sw"]
SMALL_FRAME = 1792  # bytes of locals; a displacement reaches these, the saved registers and the arguments
FAR = 100  # instructions between two uses of a value


def _rematerialise(function: Function) -> None:
    """Load a key, or make a constant, again for a distant use. Keeping it would cost a store and a load."""
    stores = [node.access for node in function.body.nodes() if node.access and node.instruction.stores]
    makers, copies, used_at = dict[Value, tuple[Node, float]](), dict[Value, Value](), dict[Value, int]()

    def repeatable(node: Node) -> bool:
        if access := node.access:
            changed = any(store.region == access.region and store.may_overlap(access) for store in stores)
            return not changed and node.value("p") in function.arguments
        from_constants = all(v in makers and not makers[v][0].access for v in node.sources)
        return from_constants and node.instruction in (LUI, ADDI)

    def again(value: Value, block: Block) -> Value:
        node, copy = makers[value][0], Value(value.regclass, value.file, value.invariant)
        sources = {v: again(v, block) for v in node.sources if v in makers}
        block.nodes.append(node.renamed(sources | {value: copy}))
        return copy

    position = 0
    for block in function.body.blocks():
        nodes, block.nodes = block.nodes, []
        copies.clear()
        for node in nodes:
            position += 1
            for value in node.sources:
                if value in makers and block.weight <= makers[value][1] and position > used_at[value] + FAR:
                    copies[value] = again(value, block)
                used_at[value] = position
            block.nodes.append(node.renamed(copies))
            if node.results and repeatable(node):
                makers[node.results[0]], used_at[node.results[0]] = (node, block.weight), position
    function.remove_dead()


def _saved(frame: Frame) -> tuple[str, ...]:
    """The registers that a function saves. In a large frame it needs `ra` to form addresses."""
    return (*frame.saved, "ra") if frame.local_bytes > SMALL_FRAME else frame.saved


def _aligned(size: int) -> int:
    return size + -size % 16


def _move_stack(distance: int) -> list[Line]:
    return [Line(ADDI, {"d": "sp", "a": "sp", "n": distance})] if distance else []


def _within_reach(line: Line) -> Iterator[Line]:
    """The line, by way of `ra` if it goes further from the stack pointer than a displacement does."""
    base = "a" if line.instruction is ADDI else "p"
    if line.operands.get(base) == "sp" and (n := line.operands["n"]) not in IMMEDIATE:
        yield Line(LUI, {"d": "ra", "n": high(n)})
        yield Line(BASE["add"], {"d": "ra", "a": "ra", "b": "sp"})
        line = replace(line, operands={**line.operands, base: "ra", "n": low(n)})
    yield line


def _lengthen_branches(sections: list[Section]) -> None:
    """Where a loop is too long for a branch, jump back, and branch over that jump to leave."""
    starts, at = {}, 0
    for section, following in zip(sections, sections[1:]):
        starts[section.label] = at
        for (line,) in section.packets[-1:]:
            end = at + 4 * (len(section.packets) - 1)
            if line.instruction.jumps and end - starts[line.operands["target"]] > BRANCH_REACH:
                leave = Line(BASE["beq"], {"b": "zero", **line.operands, "target": following.label})
                section.packets[-1:] = [leave], [Line(BASE["jal"], {**line.operands, "d": "x0"})]
        at += 4 * len(section.packets)


class RiscV(Target):
    """Compiles for RV32IM and the extensions that are switched on."""

    architecture, cost_model = RiscVArchitecture, RiscVCosts
    indexed, reach = False, IMMEDIATE.stop
    headrooms = Headroom(), Headroom(passing=1)
    decrement, branch = DECREMENT, BRANCH
    moves, spills, reloads = MOVE, SW, LW

    def __init__(self, parameters: Parameters, style: str, own: Sequence[Instruction] = ()) -> None:
        super().__init__(parameters, style, own)
        preserved = self.isa.convention.preserved.intersection(self.isa.files["x"])
        self.unused_registers = range(len(preserved), 0, -3)
        self.rules = [*RULES, SM4_RULE] if parameters["zksed"] else RULES
        self.save_cycles = 2 * parameters["access_cycles"]

    def built_in(self) -> Sequence[Instruction]:
        return [form for instruction in self.isa.instructions for form in forms(instruction)]

    def passes(self, function: Function, options: Options) -> None:
        _rematerialise(function)

    def close_loop(self, selector: Selector, before: Block, loop: Region, iterations: Any) -> None:
        """A loop that steps a pointer needs no counter: it ends when the pointer has its last value."""
        for phi in loop.phis if isinstance(iterations, int) else ():
            step = selector.makers.get(phi.next)
            if phi.first and step and step.instruction is ADDI and step.sources == [phi.inside]:
                if (distance := iterations * step.operands["n"]) in IMMEDIATE:
                    last = selector.new_value("word")
                    before.add(Node(ADDI, {"d": last, "a": phi.first, "n": distance}))
                    operands = {"a": phi.next, "b": last, "target": loop.block(0).label}
                    return loop.block(-1).add(Node(BASE["bne"], operands, terminator=True))
        super().close_loop(selector, before, loop, iterations)

    def frame_bytes(self, frame: Frame) -> int:
        return _aligned(frame.local_bytes + 4 * len(_saved(frame)))

    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        """A large frame is made in two steps, so that the registers are saved within reach."""
        saved, size = _saved(frame), self.frame_bytes(frame)
        first = _aligned(4 * len(saved)) if "ra" in saved else size
        slots = [(name, first - 4 * (k + 1)) for k, name in enumerate(saved)]
        saves = [Line(SW, {"a": name, "p": "sp", "n": at}) for name, at in slots]
        restores = [Line(LW, {"d": name, "p": "sp", "n": at}) for name, at in slots]
        prologue = *_move_stack(-first), *saves, *_move_stack(first - size)
        epilogue = *_move_stack(size - first), *restores, *_move_stack(first), Line(RETURN)
        enclose(sections, prologue, epilogue)
        sections = one_by_one(sections)
        for section in sections:
            section.packets = [[near] for (line,) in section.packets for near in _within_reach(line)]
        _lengthen_branches(sections)
        return sections
