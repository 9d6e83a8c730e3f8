"""Instruction-level energy, in units of one ALU instruction.

An instruction costs the weight of its kind and, by Bassalee and Kaeli's rule, a bundle the average of
its members; NOPs that pad it are no members. Every cycle in which nothing issues costs a stall's weight.
"""

from fractions import Fraction

from reproduce.compiler import Run
from reproduce.isa import Instruction, Packet, Parameters


def _percent(instruction: Instruction, parameters: Parameters) -> int:
    if instruction.width:
        return int(parameters["memory_energy"])
    return int(parameters["multiply_energy"]) if instruction.unit.endswith("multiply") else 100


def packet_energy(packet: Packet, parameters: Parameters) -> Fraction:
    """The energy of one instruction or bundle."""
    members = [_percent(x.instruction, parameters) for x in packet if x.instruction.kind != "padding"]
    return Fraction(sum(members) or parameters["stall_energy"], 100 * max(1, len(members)))


def energy(run: Run) -> float:
    """The energy of a whole run on a Blackfin."""
    code, parameters = run.program.code, run.program.machine.parameters
    packets = zip(run.counts[code.opens].tolist(), code.packets(), strict=True)
    issued = [(n, packet) for n, packet in packets if packet[0].instruction.size]
    stalls = run.cycles - sum(n for n, _ in issued)
    total = sum(n * packet_energy(packet, parameters) for n, packet in issued)
    return float(total + Fraction(stalls * parameters["stall_energy"], 100))
