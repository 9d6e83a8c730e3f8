"""The StrongARM's timing: one instruction a cycle, with interlocks, two caches and a mini-cache."""

from collections.abc import Sequence

from reproduce.isa import Code, Extent, Instruction, Line
from reproduce.simulator.costs import Costs, Parameters, Timing, Unit
from reproduce.simulator.timing import cache
from reproduce.simulator.timing.in_order import Caches, Cost, InOrderTiming

from .architecture import CACHES

SBOX_BYTES = 256
WAITS = dict.fromkeys(("load", "multiple"), "load use")
WAITS |= dict.fromkeys(("multiply", "long multiply"), "multiply use")


class ArmCosts(Costs):
    """The latencies of the SA-1110's manual."""

    def configure(self, p: Parameters) -> None:
        multiply = p["multiply_latency"]
        self.occupancies = {"multiply": max(1, multiply - 1), "long multiply": multiply}
        self.occupancies["register shift"] = p["register_shift_cycles"]
        latencies = dict.fromkeys(("alu", "shift", "store", "branch"), 1) | self.occupancies
        latencies |= {"load": p["load_latency"], "multiply": multiply}
        latencies["long multiply"] = multiply + 1  # assumed: a cycle more for the high word
        self.units = {name: Unit(latency) for name, latency in latencies.items()}

    def latency(self, instruction: Instruction, result: str = "d") -> int:
        """A result's latency. The updated pointer of a post-indexed access is ready in the next cycle."""
        return 1 if instruction.width and result != "d" else super().latency(instruction)

    def _line_cost(self, line: Line) -> Cost:
        """What a line costs when every cache hits."""
        instruction, parameters = line.instruction, self.parameters
        cause, wasted = WAITS.get(instruction.unit, "interlock"), parameters["branch_cycles"] - 1
        if instruction.unit == "multiple":  # a register a cycle; a loaded PC goes through two more stages
            count, latency = instruction.loads + instruction.stores, parameters["load_latency"]
            latencies = [k + latency for k in range(len(line.writes) - 1)]
            return Cost(max(2, count), latencies, cause, (wasted + 2) * instruction.jumps)
        if instruction.kind == "data" or instruction.stores:
            return Cost()
        latencies = [self.latency(instruction, result) for result in instruction.written]
        return Cost(self.occupancy(instruction), latencies, cause, wasted * instruction.jumps)

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        """The timing model. Only S-boxes are mapped to the mini-cache, so they survive a cold start."""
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
        caches = Caches(p["miss_cycles"], icache, dcache, minicache, mapped)
        return InOrderTiming(code, self._line_cost, caches)

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """The driver's cycles: a BL for a call, a move for an argument, and a compare for a branch."""
        branch: int = self.parameters["branch_cycles"]
        return calls * branch + arguments + taken * (1 + branch) + untaken * 2
