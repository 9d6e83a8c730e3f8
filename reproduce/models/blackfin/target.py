"""The Blackfin as the compiler sees it, at each of Bassalee and Kaeli's three levels."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from reproduce.compiler.code import Code, Extent, Frame, Line, Packet, Section
from reproduce.compiler.function import Block, Function, Node, Region, Value, Variable
from reproduce.compiler.instruction import Instruction, holding
from reproduce.compiler.selection import Selector
from reproduce.compiler.target import Form, Margin, Options, Resources, Target, Timing, Unit

from ..in_order import Cost, InOrderTiming
from . import instructions as isa
from . import legality, look_ups
from .frame import finish
from .streams import post_increment

_FORMS = {"D": "word", "P": "pointer"}
_ALONE = (("head", "slot 1", "slot 2"),)
# `anomaly` keeps the shifter apart from the store of a pointer, which some parts get wrong.
_IN_BUNDLES = {
    "alu": (("head",),),
    "shift": (("head", "anomaly"),),
    "multiply": (("head",),),
    "load": (("slot 1",),),
    "store": (("slot 1", "store"),),
    "pointer store": (("slot 1", "store", "anomaly"),),
    "index load": (("slot 2",), ("slot 1",)),
    "index store": (("slot 2", "store"), ("slot 1", "store")),
}
SUB_BANK = ~0xFFF | 4  # the address bits that two accesses must share to collide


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
    pointers: dict[Value, Value] = {}
    names = {}
    for node in function.body.nodes():
        if node.instruction is isa.TO_POINTER and (
            node.value("a") in function.arguments or node.value("a").home
        ):
            names[node.value("d")] = pointers.setdefault(node.value("a"), Value("pointer", "P"))
    for block in function.body.blocks():
        block.nodes = [node for node in block.nodes if node.operands.get("d") not in names]
    function.rename(names)
    function.body.block(0).nodes[:0] = [Node(isa.TO_POINTER, {"a": a, "d": d}) for a, d in pointers.items()]


def _keep_constants(function: Function, bundles: bool) -> None:
    """Where registers run out, let a loop load a constant instead of making it again, if that is quicker.

    It is for one of 32 bits, which takes two instructions, and for any when the load can join a bundle,
    as in the paper's sequence 3. The spiller would make it again, so the loop gets a copy.
    """
    looped = {
        value for _, loop, _ in function.body.loops() for node in loop.nodes() for value in node.sources
    }
    for block in function.body.blocks():
        for node in list(block.nodes):
            slow = node.instruction in isa.CONSTANTS["word"] and (bundles or node.instruction.hold > 1)
            if slow and (value := node.value("d")).invariant and value in looped:
                node.set(d=(made := Value("word", "D", invariant=True)))
                copy = Node(isa.MOVES["word", "word"], {"a": made, "d": value})
                block.nodes.insert(block.nodes.index(node) + 1, copy)


class Blackfin(Target):
    """Eight data and six pointer registers are allocated; index registers and accumulators are named."""

    schema: ClassVar[Mapping[str, Any]] = {
        **dict.fromkeys(("multi_issue", "bank_conflicts"), (False, True)),
        "hardware_loops": range(3),
        **dict.fromkeys(("load_latency", "pointer_latency", "pointer_load_latency"), range(1, 101)),
        **dict.fromkeys(("multiply_latency", "jump_cycles", "mispredict_cycles"), range(1, 101)),
        "multiplier_stall": range(101),
        **dict.fromkeys(("memory_energy", "multiply_energy", "stall_energy"), range(1, 10_001)),
    }
    codings: ClassVar[Mapping[str, Coding]] = {
        "base": Coding(optimise=False),
        "optim": Coding(),
        "exten": Coding(bundles=True, extract=True, look_up=6),
    }

    files = {"D": tuple(f"R{n}" for n in range(8)), "P": tuple(f"P{n}" for n in range(6)), "CC": ("CC",)}
    flags = frozenset({"CC"})
    forms = {
        "word": Form("D"),
        "pointer": Form("P"),
        "flag": Form("CC"),
        "even": Form("D", only=("R4",)),
        "odd": Form("D", only=("R5",)),
    }
    resources = dict.fromkeys(("head", "slot 1", "slot 2", "store", "anomaly"), 1)
    pointer = stack_form = "pointer"
    arguments = "R0", "R1", "R2"
    stack_arguments_at = 12
    stack_pointer, link_register = "SP", "RETS"
    preserved = frozenset({"R4", "R5", "R6", "R7", "P3", "P4", "P5"})
    indexed = False
    reach = 1 << 15
    margins = (Margin(invariants=1, passing=1),)

    def __init__(self, parameters: Mapping[str, Any], style: str) -> None:
        super().__init__(parameters, style)
        self.coding = coding = self.codings[style]
        self.optimise, self.bundles = coding.optimise, coding.bundles and parameters["multi_issue"]
        self.units = {name: Unit(1, ways if self.bundles else _ALONE) for name, ways in _IN_BUNDLES.items()}
        self.units |= {
            "plain": Unit(1, _ALONE),
            "long multiply": Unit(parameters["multiply_latency"], _ALONE),
            "branch": Unit(1, _ALONE),
            "loop": Unit(0, ((),)),
        }
        self.instructions = [*isa.SELECTABLE, holding(isa.MULTIPLY, parameters["multiply_latency"])]
        self.instructions += isa.DISJOINT * coding.bundles + [isa.EXTRACT] * coding.extract
        self.rules = isa.RULES + isa.FIELD_RULES * coding.extract

    @classmethod
    def styles_of(cls, parameters: Mapping[str, Any]) -> tuple[str, ...]:
        return tuple(cls.codings)

    def selects_by(self) -> Hashable:
        return super().selects_by(), self.parameters["hardware_loops"]

    # Costs

    def latency(self, instruction: Instruction) -> int:
        if instruction is isa.TO_POINTER:
            return int(self.parameters["pointer_latency"])
        if instruction.loads:
            into_pointer = instruction.forms.get("d") == "pointer"
            return int(self.parameters["pointer_load_latency" if into_pointer else "load_latency"])
        return 1 if instruction.unit == "nop" else super().latency(instruction)

    def issues(self, node: Node) -> tuple[Resources, ...]:
        """A long offset keeps an access out of bundles. A block's graph disregards that, as a loop's
        pointers move on and so need shorter offsets than its unrolled copies."""
        return _ALONE if node.instruction.width and node.instruction.size == 4 else super().issues(node)

    def unit_in_graph(self, node: Node) -> str:
        """In a loop, any access to an array's words may get an index register."""
        unit, access = node.instruction.unit, node.access
        streams = access and access.region != "frame" and access.width == 4
        return f"index {unit}" if streams and unit in ("load", "store") else unit

    def cost(self, instruction: Instruction) -> float:
        """Where there are bundles, what can join one is a little cheaper."""
        return super().cost(instruction) - 0.2 * (self.coding.bundles and instruction.unit in _IN_BUNDLES)

    def _lag(self, instruction: Instruction) -> int:
        """How much later a result reaches the multipliers."""
        computed = not instruction.width and not instruction.unit.endswith("multiply")
        return int(self.parameters["multiplier_stall"]) * computed

    def delay(self, producer: Node, value: Value, consumer: Node | None) -> int:
        if producer.instruction.width and value is producer.operands.get("e"):  # a pointer that has moved on
            return 1
        lagged = consumer is not None and consumer.instruction.unit.endswith("multiply")
        return self.latency(producer.instruction) + self._lag(producer.instruction) * lagged

    def memory_delay(self, earlier: Node, later: Node) -> int:
        return 1

    def reads_late(self, node: Node) -> bool:
        return self.bundles and node.instruction.stores > 0

    def _line_cost(self, line: Line) -> Cost:
        instruction, p = line.instruction, self.parameters
        if instruction.unit == "branch":
            hit, miss = p["jump_cycles"] - 1, p["mispredict_cycles"] - 1
            return Cost(taken=miss) if instruction is isa.LEAVE else Cost(taken=hit, untaken=miss)
        return Cost(
            cycles=p["multiply_latency"] if instruction.unit == "long multiply" else 1,
            latencies=[self.latency(instruction)] * ("d" in instruction.results),
            cause="pointer latency" if line.writes and line.writes[0][0] == "P" else "interlock",
            lag=self._lag(instruction),
            lagged=instruction.unit.endswith("multiply"),
        )

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        return InOrderTiming(code, self._line_cost, bank_mask=SUB_BANK * self.parameters["bank_conflicts"])

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """A test is a load and a compare, and its jump is predicted not to be taken."""
        p = self.parameters
        return int(calls * p["jump_cycles"] + arguments + taken * (2 + p["mispredict_cycles"]) + untaken * 3)

    # Code

    def move(self, to: str, source: str) -> Instruction:
        return isa.MOVES[_FORMS[to], _FORMS[source]]

    def spill(self, file: str, offset: int) -> Instruction:
        return isa.access(True, 4, offset, _FORMS[file])

    def reload(self, file: str, offset: int) -> Instruction:
        return isa.access(False, 4, offset, _FORMS[file])

    def close_loop(self, selector: Selector, before: Block, loop: Region, trips: Any) -> None:
        """The two innermost levels are hardware loops; any other counts down in a data register."""
        label, end = loop.block(0).label, loop.block(-1).nodes
        if self.optimise and (height := _height(loop)) < self.parameters["hardware_loops"]:
            setup, repeat = isa.HARDWARE_LOOPS[height]
            count = selector.value(trips, "pointer")
            before.nodes.append(
                Node(setup, {"p": count, "first": label, "last": f"{label}_last"}, closes=True)
            )
            end.append(Node(repeat, {"target": label}, closes=True))
            return
        inside, left, result, flag = map(selector.new_value, ("word", "word", "word", "flag"))
        loop.variables.append(Variable(selector.initial(trips, "word"), inside, left, result))
        end += [
            Node(isa.DECREMENT, {"a": inside, "d": left}),
            Node(isa.TEST, {"a": left, "d": flag}),
            Node(isa.BRANCH, {"a": flag, "target": label}, closes=True),
        ]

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

    def text(self, packet: Packet) -> list[tuple[str, Line]]:
        shown = next((line for line in packet if line.origin), packet[0])
        return [(" || ".join(map(str, packet)) + ";" * (shown.instruction.size > 0), shown)]

    def check(self, code: Code) -> None:
        own = [instruction.name for instruction in self.extra]
        for packet in code.packets():
            if len(packet) > 1 and (fault := legality.fault(text := self.text(packet)[0][0], own)):
                raise ValueError(f"illegal bundle `{text}`: {fault}")
