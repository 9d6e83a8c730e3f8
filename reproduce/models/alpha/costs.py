"""The timing of Burke's out-of-order Alphas."""

from collections.abc import Sequence
from functools import cache

from reproduce.isa import Code, Extent, Instruction
from reproduce.simulator.costs import Costs, Parameters, Timing, Unit
from reproduce.simulator.timing import issue
from reproduce.simulator.timing import out_of_order as core
from reproduce.simulator.timing.out_of_order import UNLIMITED, OutOfOrderTiming, Work

from . import extensions

# Each pool of units: the parameter that counts them, and the core's number for it.
POOLS = {
    "ALUs": ("alu_units", issue.ALU),
    "multipliers": ("multiply_units", issue.MULTIPLIER),
    "rotators": ("rotate_units", issue.ROTATOR),
    "cache ports": ("cache_ports", issue.PORT),
}
SBOX_KINDS = {"sbox": core.UNORDERED_LOAD, "aliased sbox": core.DIRECT_LOAD}
STORING = Work(core.STORE, issue.NO_UNIT, 0)


class AlphaCosts(Costs):
    """Pools of units, each instruction taking one unit and one issue slot."""

    def configure(self, p: Parameters) -> None:
        self.resources = {"issue": p["issue_width"]} | {pool: p[key] for pool, (key, _) in POOLS.items()}

        def on(resource: str, latency: int) -> Unit:
            return Unit(latency, ((resource, "issue"),))

        self.units = {
            "alu": on("ALUs", p["alu_latency"]),
            "shift": on("ALUs", p["shift_latency"]),
            "multiply": on("multipliers", p["multiply_latency"]),
            "long multiply": on("multipliers", p["long_multiply_latency"]),
            "rotate": on("rotators", p["rotate_latency"]),
            "load": on("cache ports", p["load_latency"]),
            "store": on("cache ports", 1),
            "sbox": on("cache ports", max(1, p["load_latency"] - 1)),
        }
        self.units["aliased sbox"] = self.units["sbox"]
        if p["sbox_caches"]:
            self.resources["S-box caches"] = min(UNLIMITED, p["sbox_caches"] * p["sbox_ports"])
            self.units["sbox"] = on("S-box caches", p["sbox_latency"])

    def memory_delay(self, earlier: Instruction, later: Instruction) -> int:
        return 0  # the load/store queue keeps the order, and forwards

    def _work(self, instruction: Instruction, table: int) -> Work:
        p = self.parameters
        hit = p["load_latency"] - 1  # the cycles in the data cache
        if instruction.unit == "sbox" and table < p["sbox_caches"]:
            return Work(core.UNORDERED_LOAD, issue.SIDE_CACHES + table, p["sbox_latency"])
        if instruction.unit in SBOX_KINDS:  # tables beyond the S-box caches stay with the data cache's ports
            return Work(SBOX_KINDS[instruction.unit], issue.PORT, max(hit, 1))
        if instruction.width:
            return Work(core.LOAD, issue.PORT, hit) if instruction.loads else STORING
        kind = core.SYNC if instruction is extensions.SBOXSYNC else core.PLAIN
        if instruction.jumps:
            kind = core.BRANCH if instruction.sources else core.JUMP
        _, unit = POOLS[self.units[instruction.unit].choices[0][0]]
        return Work(kind, unit, self.latency(instruction))

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        p, of = self.parameters, cache(self._work)
        work = [of(line.instruction, line.operands.get("table")) for line in code.lines]
        units = [p[key] for key, _ in POOLS.values()]
        return OutOfOrderTiming(code, p, work, units, p["sbox_ports"], extensions.TABLE_BYTES)

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """The driver's cycles: moves and a BSR for a call, and a test and a branch for a decision.

        A decision on data is mispredicted whenever it goes the rarer way.
        """
        p = self.parameters
        missed = 0 if p["perfect_prediction"] else min(taken, untaken)
        fetching = -(-(calls + arguments + 2 * (taken + untaken)) // p["issue_width"])
        jumping = -(-(calls + taken) // p["fetch_blocks"])
        return int(max(fetching, jumping) + missed * p["misprediction_penalty"])
