"""The timing of the C62x and C64x: a packet a cycle, but for bank conflicts and cross-path stalls."""

from collections.abc import Sequence

from reproduce.isa import Code, Extent, Line
from reproduce.simulator.costs import Costs, Parameters, Timing, Unit
from reproduce.simulator.timing.exposed import ExposedTiming

from . import issue, legality


class C6xCosts(Costs):
    """Each side's four units, its cross path X, and its path T to memory."""

    def configure(self, p: Parameters) -> None:
        c64x = p["generation"] == "c64x"
        counts = {letter: p[f"{letter.lower()}_units"] for letter in "LSMD"}
        counts |= {"X": p["cross_paths"], "T": p["d_units"]}
        self.resources = {f"{name}{side}": n for name, n in counts.items() for side in (1, 2)}
        self.resources |= {"issue": p["issue_width"]}
        self.units = {"nop": Unit(1, ((),))}
        for unit in issue.LETTERS:
            ways = [(f"{letter}{side}", "issue") for letter in issue.letters(unit, c64x) for side in (1, 2)]
            self.units[unit] = Unit(p.get(f"{unit}_latency", 1), tuple(ways))

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        p = self.parameters

        def crossed(line: Line) -> str:
            return next((line.operands[name] for name in legality.crossed(line)), "")

        boundary = next((extent.address for extent in memory if extent.kind == "boundary"), 0)
        banks = p["banks"] * p["bank_conflicts"], p["bank_bytes"], p["block_bytes"]
        return ExposedTiming(code, self.latency, banks, crossed if p["cross_path_stall"] else None, boundary)

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """The driver's cycles. Arguments are set in a call's delay slots, and a test takes one cycle."""
        delay: int = self.parameters["branch_latency"]
        return calls * delay + (taken + untaken) * (1 + delay)
