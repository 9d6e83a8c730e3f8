"""The Blackfin under the calling convention of its C compilers, and its parameters."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import product

from reproduce.isa import Code, Illegal, Instruction, Line, Packet, Section
from reproduce.isa.architecture import Architecture, Convention, Latency, RegisterClass, defined_in

from . import instructions as isa
from . import legality


class BlackfinArchitecture(Architecture, beside=__file__):
    """Eight data and six pointer registers are allocated. Index registers and accumulators are named."""

    instructions = isa.INSTRUCTIONS
    files = {"D": tuple(f"R{n}" for n in range(8)), "P": tuple(f"P{n}" for n in range(6)), "CC": ("CC",)}
    flags = frozenset({"CC"})
    classes = {
        "word": RegisterClass("D"),
        "pointer": RegisterClass("P"),
        "flag": RegisterClass("CC"),
        "even": RegisterClass("D", only=("R4",)),
        "odd": RegisterClass("D", only=("R5",)),
    }
    pointer = "pointer"
    convention = Convention(
        arguments=("R0", "R1", "R2"),
        stack_pointer="SP",
        link_register="RETS",
        preserved=frozenset({"R4", "R5", "R6", "R7", "P3", "P4", "P5"}),
        stack_arguments_at=12,
        stack_class="pointer",
    )

    def text(self, packet: Packet) -> list[tuple[str, Line]]:
        shown = next((line for line in packet if line.origin), packet[0])
        return [(" || ".join(map(str, packet)) + ";" * (shown.instruction.size > 0), shown)]

    def check(self, code: Code, latency: Latency) -> None:
        for packet in code.packets():
            own = [line.instruction.name for line in packet if line.instruction.own]
            if len(packet) > 1 and (fault := legality.fault(text := self.text(packet)[0][0], own)):
                raise Illegal(f"illegal bundle `{text}`: {fault}", packet[0])

    def readable(self) -> Iterable[Instruction]:
        """The instructions that assembly may use. Loading a 32-bit constant takes two of them."""
        halves = [replace(half, immediates={"n": range(1 << 16)}) for half in (isa.LOW_HALF, isa.HIGH_HALF)]
        yield from (i for i in defined_in(isa) if i.size < 8 and i not in (isa.LOW_HALF, isa.HIGH_HALF))
        yield from halves
        yield from (replace(i, classes={"a": "pointer"}) for i in (*halves, *isa.ADDRESS_HALVES, isa.PUSH))
        for storing, direction in product((False, True), (1, -1)):
            yield from isa.displaced(storing, 4, "pointer")
            yield from (isa.stepping(storing, width, direction) for width in (1, 2, 4))
        for index in "I0", "I1", "I2", "I3":
            yield isa.set_index(index)
            yield from (isa.streaming(s, index, way) for s, way in product((False, True), (1, 0, -1)))

    def registers(self, regclass: str) -> Collection[str]:
        file, _, only = self.classes[regclass]
        return only or (*self.files[file], *("SP", "FP") * (file == "P"))

    def link(self, sections: list[Section]) -> None:
        """Put each hardware loop's end, which has no text, after its last instruction."""
        lines = [line for section in sections for packet in section.packets for line in packet]
        places = {section.label: j for j, section in enumerate(sections)}
        for setup, end in reversed(isa.HARDWARE_LOOPS):  # of two that end together, the inner one is first
            for line in (line for line in lines if line.instruction is setup):
                later = sections[places.get(line.operands["last"], len(sections)) :]
                if not (packets := next((section.packets for section in later if section.packets), None)):
                    raise Illegal("a loop must end at the label of an instruction", line)
                closing = Line(end, {"target": line.operands["first"]})
                if not any(packet[0].instruction is end for packet in packets[1:3]):
                    packets.insert(1, [closing])
