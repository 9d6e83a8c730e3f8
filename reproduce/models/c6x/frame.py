"""From a schedule to C6x code: the prologue and epilogue in free slots, NOPs, and fetch-packet padding."""

from collections import Counter
from copy import copy
from itertools import count, groupby

from reproduce.compiler import Target
from reproduce.errors import InputError
from reproduce.isa import Frame, Line, Packet, Section

from .instructions import ADD_CONSTANT, ADD_WORDS, BRANCH, RELOAD, RETURN, SPILL, SUBTRACT_WORDS, nop

FETCH_PACKET = 8  # words
SP = "B15"


def _place(packets: list[Packet], line: Line, earliest: int, target: Target) -> int:
    """Put a line in the first cycle that has room for it, adding cycles as needed."""
    for cycle in count(max(earliest, 0)):
        packets += [[] for _ in range(cycle + 1 - len(packets))]
        taken = Counter(name for other in packets[cycle] for name in other.resources)
        reads = Counter(register for other in (*packets[cycle], line) for register in other.reads)
        free = all(taken[name] < target.costs.resources[name] for name in line.resources)
        if free and all(reads[register] <= target.reads_per_register for register in line.reads):
            break
    packets[cycle].append(line)
    return cycle


def _move_stack(by: int) -> Line:
    if abs(by) < 128:
        instruction = ADD_WORDS if by > 0 else SUBTRACT_WORDS
        return Line(instruction, {"a": SP, "n": abs(by) // 4, "d": SP}, resources=("D2", "issue"))
    return Line(ADD_CONSTANT, {"a": SP, "n": by, "d": SP}, resources=("S2", "issue"))


def _transfer(register: str, offset: int, saving: bool) -> Line:
    operands = {"p": SP, "n": offset, "a" if saving else "d": register}
    path = "T1" if "A" in register else "T2"
    return Line(SPILL if saving else RELOAD, operands, resources=("D2", "issue", path))


def _times(packets: list[Packet], target: Target) -> dict[str, list[int]]:
    """For each register, the cycles in which it is read or at whose end a result lands in it."""
    times: dict[str, list[int]] = {}
    for cycle, packet in enumerate(packets):
        for line in packet:
            landing = cycle + target.costs.latency(line.instruction) - 1
            for register, time in [(r, cycle) for r in line.reads] + [(r, landing) for r in line.writes]:
                times.setdefault(register, []).append(time)
    return times


def _prologue(section: Section, size: int, slots: dict[str, int], target: Target) -> None:
    """Open the frame and save registers before they are overwritten, in as few added cycles as will do."""
    times = _times(section.packets, target)
    due = {register: min(times.get(register, [1 << 30])) for register in (*slots, SP)}
    order = sorted(slots, key=due.__getitem__)
    branches = any(line.instruction.jumps for packet in section.packets for line in packet)
    for added in count():
        packets = [list(packet) for packet in [Packet()] * added + section.packets]
        opened = _place(packets, _move_stack(-size), 0, target)
        saves = [(r, _place(packets, _transfer(r, slots[r], True), opened + 1, target)) for r in order]
        # A branch at the section's end has a fixed number of cycles after it.
        if branches and len(packets) > added + len(section.packets):
            continue
        if opened < due[SP] + added and all(cycle <= due[register] + added for register, cycle in saves):
            section.packets = packets
            return


def _epilogue(section: Section, size: int, slots: dict[str, int], target: Target) -> None:
    packets, times, delay = section.packets, _times(section.packets, target), target.costs.latency(RELOAD)
    saved = {x.operands["a"]: cycle for cycle, p in enumerate(packets) for x in p if x.instruction is SPILL}
    end, last, returnable = len(packets), max(times.get(SP, [0])), 0
    for register in sorted(slots, key=lambda r: (r != "B3", max(times.get(r, [0])))):
        # The old value may be on its way while the register is still in use.
        earliest = max(max(times.get(register, [0])) + 2 - delay, saved.get(register, -1) + 1)
        cycle = _place(packets, _transfer(register, slots[register], False), earliest, target)
        end, last = max(end, cycle + delay), max(last, cycle)
        returnable = cycle + delay if register == "B3" else returnable
    if size:
        end = max(end, _place(packets, _move_stack(size), last, target) + 1)
    delay, leave = target.costs.latency(RETURN), Line(RETURN, resources=("S2", "issue"))
    end = _place(packets, leave, max(end - delay, returnable), target) + delay
    packets += [[] for _ in range(end - len(packets))]


def _rotate(before: Section, loop: Section, after: Section, target: Target) -> None:
    """If a loop's branch issues too soon, move the cycles past its delay slots to the top of the loop.

    The rest of the first iteration is peeled off, so the packets run in the order of the schedule.
    """
    issued = [cycle for cycle, p in enumerate(loop.packets) for line in p if line.instruction is BRANCH]
    if issued and (end := issued[0] + target.costs.latency(BRANCH)) < len(loop.packets):
        head, tail = loop.packets[:end], loop.packets[end:]
        before.packets += [[copy(line) for line in p if line.instruction is not BRANCH] for p in head]
        loop.packets, after.packets[:0] = tail + head, [[*map(copy, p)] for p in tail]


def with_nops(section: Section) -> Section:
    """The section with multi-cycle NOPs in place of its empty cycles."""
    packets: list[Packet] = []
    for busy, run in groupby(section.packets, key=bool):
        cycles = list(run)
        nops = ([Line(nop(min(9, left)))] for left in range(len(cycles), 0, -9))
        packets += cycles if busy else nops
    return Section(section.label, packets, section.weight)


def finish(sections: list[Section], frame: Frame, target: Target, padded: bool) -> list[Section]:
    """A whole function. If `padded`, no execute packet crosses from one fetch packet into the next.

    Saved registers lie at the top of the frame, from the word that the caller leaves free.
    """
    size = target.frame_bytes(frame)
    slots = {register: size - 4 * j for j, register in enumerate(frame.saved)}
    if size >= 32768:
        raise InputError(f"a frame of {size} bytes is more than the C6x's 32767")
    for packet in sections[-1].packets:
        packet[:] = [line for line in packet if line.instruction is not RETURN]
    if size:
        _prologue(sections[0], size, slots, target)
    _epilogue(sections[-1], size, slots, target)
    for neighbours in zip(sections, sections[1:], sections[2:]):
        _rotate(*neighbours, target)
    sections = [with_nops(section) for section in sections]
    if padded:
        pad(sections)
    return sections


def pad(sections: list[Section]) -> None:
    """Add parallel NOPs, so that no execute packet crosses from one fetch packet into the next."""
    previous: Packet = []
    words = 0
    for packet in (packet for section in sections for packet in section.packets):
        if words + len(packet) > FETCH_PACKET:
            previous += [Line(nop(1)) for _ in range(FETCH_PACKET - words)]
            words = 0
        previous, words = packet, (words + len(packet)) % FETCH_PACKET
