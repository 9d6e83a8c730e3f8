"""Checks execute packets against the manual, from nothing but mnemonics, units and register names.

It shares no table with the scheduler. Latencies are not its business: the executor lets each result
land after its delay slots, so an instruction that comes too early computes the wrong thing.
"""

from collections.abc import Callable, Iterable
from functools import cache

from reproduce.isa import Code, Illegal, Instruction, Line, Packet, Parameters

C62X_UNITS = {"LSD": "add sub mv zero", "LS": "and or xor", "L": "cmpeq cmpltu cmpgtu"}
C62X_UNITS |= {"S": "shl shr shru ext extu mvk mvkl mvkh addk b", "M": "mpyu mpylhu mpyhu"}
C62X_UNITS |= {"D": "addah addaw subaw ldw ldhu ldbu stw sth stb"}
C64X_UNITS = {"LSD": "and or xor andn mvk", "LS": "swap2", "L": "swap4", "M": "rotl"}
C64X_CROSS_ON_D = "add", "sub", "and", "or", "xor", "andn", "mv"
C64X_ONLY = "andn", "swap2", "swap4", "rotl"


@cache
def mnemonic(instruction: Instruction) -> str:
    """The first word after any predicate."""
    return next(word for word in instruction.syntax.split() if word[0] != "[")


@cache
def _units(name: str, c64x: bool) -> str:
    tables = [C62X_UNITS, C64X_UNITS] if c64x else [C62X_UNITS]
    return "".join(units for table in tables for units, names in table.items() if name in names.split())


def _foreign(line: Line, names: Iterable[str]) -> list[str]:
    """Those of the operands that are in the other side's file."""
    operands, other = line.operands, "B" if line.resources[0][1] == "1" else "A"
    return [name for name in names if name in operands and operands[name][0] == other]


def crossed(line: Line) -> list[str]:
    """The sources that come over the cross path."""
    plain = line.resources and not line.instruction.width and not line.instruction.jumps
    return _foreign(line, line.instruction.sources) if plain else []


def _line_fault(line: Line, over: list[str], c64x: bool) -> str:
    name, letter = "" if line.instruction.own else mnemonic(line.instruction), line.resources[0][0]
    units = _units(name, c64x)
    if (units or name in C64X_ONLY) and letter not in units:  # a user's own instruction is in no table
        return f".{letter} cannot run it"
    width = line.instruction.width
    if _foreign(line, ("p", "b") if width else ("d",)):
        return "its result or address is not on its unit's side"
    if name == "b" and not line.instruction.sources and line.resources[0] != "S2":
        return "only .S2 jumps to a register"
    if name == "b" and any(r not in ("A1", "A2", "B0", "B1", "B2", "B3", *["A0"] * c64x) for r in line.reads):
        return "that register is no predicate"
    if width and abs(line.operands.get("n", 0)) > 31 * width and line.operands["p"] not in ("B14", "B15"):
        return "only B14 and B15 take an offset of over 31 elements"
    if len(over) > 1:
        return "two of its sources cross"
    if over and letter == "D" and not (c64x and name in C64X_CROSS_ON_D) and units:
        return "this .D operation has no cross path"
    if over and (name in ("ext", "extu") or (name in ("shl", "shr", "shru", "rotl") and over == ["b"])):
        return "a field's source and a shift's count cannot cross"
    if name == "sub" and over == ["a"] and "b" in line.operands and letter not in ("LS" if c64x else "L"):
        return "the minuend cannot cross on this unit"
    return ""


def _over(items: list[str], most: int) -> bool:
    """Whether anything occurs more often than that."""
    return len(items) > most and max(map(items.count, items)) > most


def _packet_fault(packet: Packet, parameters: Parameters) -> str:
    lines = [line for line in packet if line.instruction.kind != "padding"]
    if len(lines) > parameters["issue_width"]:
        return "too many instructions"
    crossings = []
    for line in lines:
        if fault := _line_fault(line, over := crossed(line), parameters["generation"] == "c64x"):
            return f"`{line}`: {fault}"
        crossings += [line.resources[0][1]] * len(over)
    units = [line.resources[0] for line in lines]
    if any((n := units.count(unit)) > 1 and n > parameters[f"{unit[0].lower()}_units"] for unit in units):
        return "a unit is used twice"
    if _over(crossings, parameters["cross_paths"]):
        return "a cross path is used twice"
    paths = [str(x.operands.get("d") or x.operands["a"])[0] for x in lines if x.instruction.width]
    if _over(paths, parameters["d_units"]):
        return "two accesses have their data in one file"
    if _over([register for x in lines if not x.instruction.jumps for register in x.reads], 4):
        return "a register is read more than four times"
    return ""


def check(code: Code, parameters: Parameters, latency: Callable[[Instruction], int]) -> None:
    """Raise ValueError at the first illegal packet."""
    landings: set[tuple[int, str]] = set()
    cycle = 0
    for packet in code.packets():
        fault = _packet_fault(packet, parameters)
        for line in packet:
            for register in line.writes:
                if (landing := (cycle + latency(line.instruction), register)) in landings:
                    fault = fault or f"two results land in {register} at once"
                landings.add(landing)
        straddles = packet[0].address // 32 != packet[-1].address // 32
        if straddles and parameters["generation"] == "c62x":
            fault = fault or "it straddles two fetch packets"
        if fault:
            raise Illegal(f"illegal execute packet at {packet[0].address:#x}: {fault}", packet[0])
        cycle += max(line.instruction.occupancy for line in packet)
