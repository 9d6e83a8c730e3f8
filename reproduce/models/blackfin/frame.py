"""From a schedule to Blackfin code: prologue and epilogue, shortest encodings, bundles and loops."""

from dataclasses import replace

from reproduce.isa import Frame, Instruction, Line, Packet, Section

from . import instructions as isa

LOOP_REACH = 2046  # bytes from LSETUP to a loop's last instruction
BRANCH_REACH = 1024  # and from a conditional jump back to its target


def class_of(register: object) -> str:
    """The register class that a register belongs to."""
    return "word" if str(register)[0] == "R" else "pointer"


def _alone(line: Line) -> list[Line]:
    """A line that issues by itself, in its shortest form."""
    instruction, operands = line.instruction, line.operands
    if instruction.size == 8:  # a constant or an address, which is set in two halves
        n = operands["n"]
        halves = (isa.LOW_HALF, n & 0xFFFF), (isa.HIGH_HALF, n >> 16 & 0xFFFF)
        parts = zip(isa.ADDRESS_HALVES, (n, n)) if instruction in (isa.ADDRESS, isa.DATA_ADDRESS) else halves
        return [replace(line, instruction=half, operands={"a": operands["d"], "n": n}) for half, n in parts]
    if instruction.loads and operands.get("p") == "SP" and instruction.width == 4:  # a stack argument
        instruction = isa.access(False, 4, int(operands["n"]), class_of(operands["d"]))
    narrow = isa.NARROW.get(instruction)
    if narrow and (not narrow.tied or operands["d"] == operands["a"]):
        instruction = narrow
    return [replace(line, instruction=instruction)]


def _bundle(packet: Packet) -> Packet:
    """Head, then the two slots, with the access through a pointer register first."""
    head = [line for line in packet if line.instruction.size == 4] or [Line(isa.MNOP)]
    slots = sorted((x for x in packet if x.instruction.size == 2), key=lambda x: "p" not in x.operands)
    return [*head, *slots, Line(isa.NOP)][:3]


def _move_stack(n: int) -> list[Packet]:
    """Add n to the stack pointer. P1 is free in the prologue and the epilogue."""
    if n in isa.IMMEDIATE7:
        return [[Line(isa.STEP, {"d": "SP", "p": "SP", "n": n})]] if n else []
    distance = Line(isa.constant("pointer", n), {"d": "P1", "n": n})
    return [[distance], [Line(isa.SCALED[0], {"d": "SP", "p": "SP", "q": "P1"})]]


def _go(instruction: Instruction, target: str) -> Packet:
    return [Line(instruction, {"a": "CC", "target": target})]


def _close(sections: list[Section], end: Line) -> None:
    """Complete the loop that `end` closes, at the end of the last section."""
    label, last = str(end.operands["target"]), sections[-1]
    first = next(j for j, section in enumerate(sections) if section.label == label)
    after = f"{label}_after"
    size = sum(line.instruction.size for section in sections[first:] for p in section.packets for line in p)
    if end.instruction is isa.BRANCH:
        if size <= BRANCH_REACH:
            last.packets.append([end])
        else:
            last.packets += [_go(isa.LEAVE, after), _go(isa.JUMP, label)]
            sections.append(Section(after, [], sections[first - 1].weight))
        return
    setup = sections[first - 1].packets[-1][0]
    bottom = str(setup.operands["last"])
    final = last.packets.pop() if last.packets else [Line(isa.NOP)]
    if size + setup.instruction.size <= LOOP_REACH:
        sections.append(Section(bottom, [final, [end]], last.weight))
        return
    # Too long for LSETUP to reach: the loop proper is a jump to the body, which jumps back.
    setup.operands["first"] = end.operands["target"] = top = f"{label}_top"
    last.packets += [final, _go(isa.JUMP, bottom)]
    outside = sections[first - 1].weight
    sections[first:first] = [
        Section(top, [_go(isa.JUMP, label)], last.weight),
        Section(bottom, [[Line(isa.NOP)], [end], _go(isa.JUMP, after)], last.weight),
    ]
    sections.append(Section(after, [], outside))


def finish(scheduled: list[Section], frame: Frame) -> list[Section]:
    """A whole function. The hardware waits by itself, so empty cycles are left out."""
    local = frame.local_bytes + -frame.local_bytes % 4
    scheduled[0].packets[:0] = [*([Line(isa.PUSH, {"a": r})] for r in frame.saved), *_move_stack(-local)]
    pops = ([Line(isa.POP[class_of(r)], {"d": r})] for r in reversed(frame.saved))
    scheduled[-1].packets += [*_move_stack(local), *pops, [Line(isa.RETURN)]]
    sections = []
    for section in scheduled:
        packets = []
        for packet in filter(None, section.packets):
            packets += [_bundle(packet)] if len(packet) > 1 else [[line] for line in _alone(packet[0])]
        sections.append(replace(section, packets=packets))
        if packets and "target" in packets[-1][0].operands:
            _close(sections, packets.pop()[0])
    return sections
