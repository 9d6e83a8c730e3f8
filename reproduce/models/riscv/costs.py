"""The timing of Ibex and the CV32E40P: one instruction at a time, with memory that answers in a cycle."""

from collections.abc import Sequence

from reproduce.isa import Code, Extent, Line
from reproduce.simulator.costs import Costs, Parameters, Timing, Unit
from reproduce.simulator.timing.in_order import Cost, InOrderTiming

# The cycles of a division, by how many leading bits of the divisor are not significant. 32 means it is 0.
DIVIDERS = {"fixed": [37] * 32 + [2], "early-out": [3 + n for n in range(33)]}
LEAST_DIVISION = 2


class RiscVCosts(Costs):
    """The latencies of a single-issue core. A slow instruction stalls the pipeline, but a load need not."""

    def configure(self, p: Parameters) -> None:
        cycles = dict.fromkeys(("alu", "shift", "branch", "jump", "fence"), 1) | {"divide": LEAST_DIVISION}
        cycles |= {"load": p["access_cycles"], "store": p["access_cycles"]}
        cycles |= {unit: p[f"{unit}_cycles"] for unit in ("multiply", "rotate", "crypto")}
        cycles["multiply high"] = p["multiply_high_cycles"]
        late = {"load": p["load_use_stall"]}
        self.units = {unit: Unit(n + late.get(unit, 0)) for unit, n in cycles.items()}
        self.occupancies = cycles

    def line_cost(self, line: Line) -> Cost:
        """The timing of one line, with a division at its fastest."""
        instruction, p = line.instruction, self.parameters
        early = instruction.unit == "jump" and p["jumps_from_decode"]
        return Cost(
            self.occupancy(instruction),
            [self.latency(instruction)],
            "load use" if instruction.loads else "interlock",
            taken=p[f"{instruction.unit}_cycles"] - 1 if instruction.jumps else 0,
            untaken=p["fence_cycles"] - 1 if instruction.unit == "fence" else 0,
            lag=1,  # the decode stage has no bypass, so a jump from there waits a cycle longer
            lagged=early,
            early=early,
            waits_to_write=p["overwrite_stall"] and not instruction.loads,
            varies=instruction.unit == "divide",
        )

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        further = [cycles - LEAST_DIVISION for cycles in DIVIDERS[self.parameters["divider"]]]
        return InOrderTiming(code, self.line_cost, by_note=further)

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """The driver's cycles: a JAL for a call, a move for an argument, and the branches."""
        p = self.parameters
        return int(calls * p["jump_cycles"] + arguments + taken * p["branch_cycles"] + untaken)
