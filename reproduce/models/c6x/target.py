"""The compiler's back end for the C62x and C64x."""

from collections.abc import Hashable, Sequence

from reproduce.compiler import Access, Function, Headroom, Node, Options, Target, Value
from reproduce.dataflow.clusters import Clusters
from reproduce.isa import Frame, Instruction, Parameters, Section
from reproduce.simulator.costs import Resources

from . import instructions, issue, ram
from .architecture import C6xArchitecture
from .costs import C6xCosts
from .frame import finish
from .sides import assign_sides, clusters


class C6x(Target):
    """Puts each value on a side, and packs instructions into execute packets."""

    architecture, cost_model = C6xArchitecture, C6xCosts
    reach, reads_per_register = 128, 4
    headrooms = Headroom(0, 0, 2), Headroom(0, 3, 6), Headroom(4, 0, 4)
    searched_headrooms = Headroom(6, unused=-4), Headroom(4, unused=-2), Headroom(3, unused=-1)
    decrement, branch, skip = instructions.DECREMENT, instructions.BRANCH, instructions.SKIP
    moves, spills, reloads = instructions.MOVE, instructions.SPILL, instructions.RELOAD
    rules, idioms = instructions.RULES, instructions.IDIOMS

    def __init__(self, parameters: Parameters, style: str, own: Sequence[Instruction] = ()) -> None:
        super().__init__(parameters, style, own)
        self.c64x, self.stalls = parameters["generation"] == "c64x", parameters["cross_path_stall"]

    def cost(self, instruction: Instruction) -> float:
        """An instruction's cost in selection. Only .S units shift, so they run out first and cost more."""
        return super().cost(instruction) + {"shift": 0.25, "logic": 0.02}.get(instruction.unit, 0)

    def passes(self, function: Function, options: Options) -> None:
        if options.place_data and self.parameters["bank_conflicts"] and not self.c64x:
            ram.split_across_blocks(function)

    def assign_files(self, function: Function, options: Options) -> None:
        # The return is scheduled with the body, to keep its slot free. `finish` then moves it as needed.
        function.body.block(-1).nodes.append(Node(instructions.RETURN, {}, terminator=True))
        assign_sides(function, self, options)

    def clusters(self, nodes: Sequence[Node]) -> Clusters:
        return clusters([nodes], self)

    def bank(self, access: Access, function: Function) -> Hashable:
        return ram.bank(access, function, self.parameters) if self.parameters["bank_conflicts"] else None

    def stall(self, bank: ram.Bank, other: ram.Bank) -> float:
        return ram.stall(bank, other, self.parameters)

    def issues(self, node: Node) -> tuple[Resources, ...]:
        return issue.open_to(node.instruction, self.c64x, *[v.file for v in node.sources + node.results])

    def delay(self, producer: Node, value: Value, consumer: Node | None) -> int:
        if self.stalls and consumer and consumer.results and not (consumer.access or producer.access):
            return self.costs.latency(producer.instruction) + (consumer.results[0].file != value.file)
        return self.costs.latency(producer.instruction)

    def frame_bytes(self, frame: Frame) -> int:
        """The frame's size, a multiple of 8. It uses the word that the caller left free, and leaves one."""
        return (frame.local_bytes - self.isa.convention.frame_start + 4 * len(frame.saved) + 7) // 8 * 8

    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        return finish(sections, frame, self, padded=not self.c64x)
