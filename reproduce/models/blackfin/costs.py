"""The Blackfin's timing: one instruction or bundle a cycle, with interlocks, from L1 memory."""

from collections.abc import Sequence

from reproduce.isa import Code, Extent, Instruction, Line
from reproduce.simulator.costs import Costs, Parameters, Timing, Unit
from reproduce.simulator.timing.in_order import Cost, InOrderTiming

from .instructions import LEAVE, TO_POINTER

MULTIPLIES = "multiply", "long multiply"
ALONE = (("head", "slot 1", "slot 2"),)
# `anomaly` keeps the shifter apart from the store of a pointer, which some parts get wrong.
IN_BUNDLES = {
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


class BlackfinCosts(Costs):
    """The Blackfin's units: a bundle has a slot for a 32-bit instruction, and two for 16-bit accesses."""

    resources = dict.fromkeys(("head", "slot 1", "slot 2", "store", "anomaly"), 1)

    def configure(self, p: Parameters) -> None:
        bundles, multiply = p["multi_issue"], p["multiply_latency"]
        self.units = {name: Unit(1, ways if bundles else ALONE) for name, ways in IN_BUNDLES.items()}
        self.units |= dict.fromkeys(("plain", "branch"), Unit(1, ALONE))
        self.units |= {"long multiply": Unit(multiply, ALONE), "loop": Unit(0, ((),))}
        self.occupancies = {"long multiply": multiply}

    def delay(self, producer: Instruction, result: str, consumer: Instruction | None) -> int:
        lagged = consumer is not None and consumer.unit in MULTIPLIES
        return self.latency(producer, result) + self._lag(producer) * lagged

    def memory_delay(self, earlier: Instruction, later: Instruction) -> int:
        return 1

    def latency(self, instruction: Instruction, result: str = "d") -> int:
        if instruction.width and result != "d":  # a pointer that has moved on
            return 1
        if instruction is TO_POINTER:
            return int(self.parameters["pointer_latency"])
        if instruction.loads:
            into_pointer = instruction.classes.get("d") == "pointer"
            return int(self.parameters["pointer_load_latency" if into_pointer else "load_latency"])
        return 1 if instruction.kind == "padding" else super().latency(instruction)

    def _lag(self, instruction: Instruction) -> int:
        """How much later a result reaches the multipliers."""
        computed = not instruction.width and instruction.unit not in MULTIPLIES
        return int(self.parameters["multiplier_stall"]) * computed

    def _line_cost(self, line: Line) -> Cost:
        instruction, p = line.instruction, self.parameters
        if instruction.unit == "branch":
            hit, miss = p["jump_cycles"] - 1, p["mispredict_cycles"] - 1
            return Cost(taken=miss) if instruction is LEAVE else Cost(taken=hit, untaken=miss)
        return Cost(
            cycles=self.occupancy(instruction),
            latencies=[self.latency(instruction, result) for result in instruction.written],
            cause="pointer latency" if line.writes and line.writes[0] in self.isa.files["P"] else "interlock",
            lag=self._lag(instruction),
            lagged=instruction.unit in MULTIPLIES,
        )

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        return InOrderTiming(code, self._line_cost, bank_mask=SUB_BANK * self.parameters["bank_conflicts"])

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """The driver's cycles. A test is a load and a compare, and its jump is predicted not taken."""
        p = self.parameters
        return int(calls * p["jump_cycles"] + arguments + taken * (2 + p["mispredict_cycles"]) + untaken * 3)
