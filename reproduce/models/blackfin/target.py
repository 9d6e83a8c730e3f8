"""The compiler's back end for the Blackfin, at each of Bassalee and Kaeli's three levels."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from reproduce.compiler import Block, Function, Headroom, Node, Options, Phi, Region, Target, Value
from reproduce.compiler.select.emit import Selector
from reproduce.isa import Frame, Instruction, Parameters, Section
from reproduce.simulator.costs import Resources

from . import instructions as isa
from . import look_ups
from .architecture import BlackfinArchitecture
from .costs import ALONE, IN_BUNDLES, BlackfinCosts
from .frame import finish
from .streams import post_increment

_CLASSES = {"D": "word", "P": "pointer"}


class Coding(NamedTuple):
    """The techniques that a style uses."""

    optimise: bool = True  # registers, scheduling, post-increment and hardware loops
    bundles: bool = False  # with index registers, and additions in place of ORs, to fill them
    extract: bool = False
    look_up: int = 5  # the paper's sequence for a table's addresses: 4, 5 or 6


def _height(loop: Region) -> int:
    """How many levels of loops lie inside."""
    return max((1 + _height(part) for part in loop.parts if isinstance(part, Region)), default=0)


def _keep_arguments_as_pointers(function: Function) -> None:
    """Unoptimised code moves each argument over once, and then loads it straight into a pointer register."""
    pointers, names = dict[Value, Value](), dict[Value, Value]()
    for node in function.body.nodes():
        if node.instruction is isa.TO_POINTER and ((a := node.value("a")) in function.arguments or a.home):
            names[node.value("d")] = pointers.setdefault(a, Value("pointer", "P"))
    for block in function.body.blocks():
        block.nodes = [node for node in block.nodes if node.operands.get("d") not in names]
    function.rename(names)
    function.body.block(0).nodes[:0] = [Node(isa.TO_POINTER, {"a": a, "d": d}) for a, d in pointers.items()]


def _keep_constants(function: Function, bundles: bool) -> None:
    """Where registers run out, let a loop load a constant instead of making it again, if that is quicker.

    It is for one of 32 bits, which takes two instructions, and for any when the load can join a bundle,
    as in the paper's sequence 3. The spiller would make it again, so the loop gets a copy.
    """
    looped = {v for _, loop, _ in function.body.loops() for node in loop.nodes() for v in node.sources}
    for block in function.body.blocks():
        nodes, block.nodes = block.nodes, []
        for node in nodes:
            block.nodes.append(node)
            slow = node.instruction in isa.CONSTANTS["word"] and (bundles or node.instruction.occupancy > 1)
            if slow and (value := node.value("d")).invariant and value in looped:
                node.set(d=(made := Value("word", "D", invariant=True)))
                block.nodes.append(Node(isa.MOVES["word", "word"], {"a": made, "d": value}))


class Blackfin(Target):
    """The Blackfin's back end. Each style is one of the paper's levels; `codings` has its techniques."""

    architecture, cost_model = BlackfinArchitecture, BlackfinCosts
    codings: ClassVar[Mapping[str, Coding]] = {
        "base": Coding(optimise=False),
        "optim": Coding(),
        "exten": Coding(bundles=True, extract=True, look_up=6),
    }

    indexed = False
    reach = 1 << 15
    headrooms = (Headroom(invariants=1, passing=1),)

    def __init__(self, parameters: Parameters, style: str, own: Sequence[Instruction] = ()) -> None:
        self.coding = coding = self.codings[style]
        self.optimise, self.bundles = coding.optimise, coding.bundles and parameters["multi_issue"]
        super().__init__({**parameters, "multi_issue": self.bundles}, style, own)
        self.rules = isa.RULES + isa.FIELD_RULES * coding.extract

    def built_in(self) -> Sequence[Instruction]:
        unused = isa.DISJOINT * (not self.coding.bundles) + [isa.EXTRACT] * (not self.coding.extract)
        return [i for i in self.isa.instructions if i not in unused]

    @classmethod
    def styles_of(cls, parameters: Parameters) -> tuple[str, ...]:
        return tuple(cls.codings)

    def choices(self, node: Node) -> tuple[Resources, ...]:
        """A long offset keeps an access out of bundles. A block's graph disregards that, as a loop's
        pointers move on and so need shorter offsets than its unrolled copies."""
        return ALONE if node.instruction.width and node.instruction.size == 4 else super().choices(node)

    def unit_in_graph(self, node: Node) -> str:
        """The unit that the lower bound assumes. In a loop, any word access may get an index register."""
        unit, access = node.instruction.unit, node.access
        streams = access and access.region != "frame" and access.width == 4
        return f"index {unit}" if streams and unit in ("load", "store") else unit

    def cost(self, instruction: Instruction) -> float:
        """An instruction's cost in selection, which is a little lower if it can join a bundle."""
        return super().cost(instruction) - 0.2 * (self.coding.bundles and instruction.unit in IN_BUNDLES)

    def reads_late(self, node: Node) -> bool:
        return self.bundles and node.instruction.stores > 0

    def move(self, to: str, source: str) -> Instruction:
        return isa.MOVES[_CLASSES[to], _CLASSES[source]]

    def spill(self, file: str, offset: int) -> Instruction:
        return isa.access(True, 4, offset, _CLASSES[file])

    def reload(self, file: str, offset: int) -> Instruction:
        return isa.access(False, 4, offset, _CLASSES[file])

    def close_loop(self, selector: Selector, before: Block, loop: Region, iterations: Any) -> None:
        """The two innermost levels are hardware loops; any other counts down in a data register."""
        label, end = loop.block(0).label, loop.block(-1).nodes
        if self.optimise and (height := _height(loop)) < self.parameters["hardware_loops"]:
            setup, repeat = isa.HARDWARE_LOOPS[height]
            count = selector.value(iterations, "pointer")
            operands = {"p": count, "first": label, "last": f"{label}_last"}
            before.nodes.append(Node(setup, operands, terminator=True))
            end.append(Node(repeat, {"target": label}, terminator=True))
            return
        inside, left, result, flag = map(selector.new_value, ("word", "word", "word", "flag"))
        loop.phis.append(Phi(selector.initial(iterations, "word"), inside, left, result))
        end += [
            Node(isa.DECREMENT, {"a": inside, "d": left}),
            Node(isa.TEST, {"a": left, "d": flag}),
            Node(isa.BRANCH, {"a": flag, "target": label}, terminator=True),
        ]

    def shorten_loop(self, before: Block, by: int) -> None:
        if before.nodes and (setup := before.nodes[-1]).terminator:
            count = Value("pointer", "P")
            before.add(Node(isa.STEP, {"p": setup.value("p"), "n": -by, "d": count}))
            setup.set(p=count)

    def combine(self, function: Function) -> None:
        if self.coding.look_up == 4:
            look_ups.add_in_data_registers(function)
        if self.coding.look_up == 6:
            look_ups.add_in_accumulators(function)

    def passes(self, function: Function, options: Options) -> None:
        if self.optimise:
            _keep_constants(function, self.bundles)
            post_increment(function, indexing=self.coding.bundles)
        else:
            _keep_arguments_as_pointers(function)

    def frame_bytes(self, frame: Frame) -> int:
        return frame.local_bytes + -frame.local_bytes % 4 + 4 * len(frame.saved)

    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        return finish(sections, frame)
