"""A function's prologue and epilogue under the ARM procedure call standard, and its literal pools."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from reproduce.isa import Frame, Line, Section
from reproduce.isa.expression import HERE, address, jump, lea, load, register, store
from reproduce.isa.instruction import ANY, Instruction, define
from reproduce.tracing import Word

from .instructions import ADD, ADDRESS, CONSTANT, SUB, encodable

REACH = 4095  # of a load, from the PC, which runs 8 bytes ahead
RETURN = define("mov pc, lr", lambda: jump(register("lr")), "branch")
B = define("b {target}", lambda target: jump(target), "branch")
LITERAL = define("ldr {d}, [pc, #{n}]", lambda n: load(HERE + 8 + n), "load", n=range(-REACH, REACH + 1))
WORDS = {
    CONSTANT: define(".word {n:#x}", lambda n: n, n=ANY, kind="data"),
    ADDRESS: define(".word tables+{n}", lambda n: address(n), n=ANY, kind="data"),
}


@cache
def push(names: Sequence[str]) -> Instruction:
    """The STM that saves these registers. The lowest goes to the lowest address."""

    def meaning() -> dict[str, Word]:
        sp, size = register("sp"), 4 * len(names)
        stores = {f"_{n}": store(lea(sp, 4 * k - size), register(n)) for k, n in enumerate(names)}
        return stores | {"sp": sp - size}

    return define("stmdb sp!, {{" + ", ".join(names) + "}}", meaning, "multiple")


@cache
def pop(names: Sequence[str]) -> Instruction:
    """The LDM that restores these registers. With `pc` last, it returns too."""

    def meaning() -> dict[str, Word]:
        sp = register("sp")
        loaded = {name: load(lea(sp, 4 * k)) for k, name in enumerate(names)}
        returns = {"_": jump(loaded.pop("pc"))} if "pc" in loaded else {}
        return loaded | returns | {"sp": sp + 4 * len(names)}

    return define("ldmia sp!, {{" + ", ".join(names) + "}}", meaning, "multiple")


def local_bytes(frame: Frame) -> int:
    """The bytes of the locals, rounded up so that one instruction moves the stack pointer."""
    size = frame.local_bytes + -frame.local_bytes % 4
    while not encodable(size):
        size += size & -size
    return size


def prologue_and_epilogue(frame: Frame) -> tuple[list[Line], list[Line]]:
    """The lines that open and close a frame. A saved link register is restored straight into the PC."""
    prologue, epilogue = list[Line](), list[Line]()
    if frame.saved:
        prologue.append(Line(push(frame.saved)))
        epilogue.append(Line(pop(tuple("pc" if name == "lr" else name for name in frame.saved))))
    if size := local_bytes(frame):
        prologue.append(Line(SUB, {"d": "sp", "a": "sp", "n": size}))
        epilogue.insert(0, Line(ADD, {"d": "sp", "a": "sp", "n": size}))
    if "lr" not in frame.saved:
        epilogue.append(Line(RETURN))
    return prologue, epilogue


def with_pools(sections: list[Section]) -> list[Section]:
    """Put the literals after the return or, where that is out of reach, in the code with a branch around."""
    made: list[Section] = []
    # Each literal that has no place yet -> its loads and their addresses.
    waiting: dict[tuple[Instruction, str | int], list[tuple[Line, int]]] = {}
    at = first = 0

    def pool() -> None:
        nonlocal at
        made.append(Section(f"{sections[0].label}_pool{len(made)}", [], 0))
        for (word, value), loads in waiting.items():
            made[-1].packets.append([Line(word, {"n": value})])
            for line, where in loads:
                line.operands["n"] = at - where - 8
            at += 4
        waiting.clear()

    for section in sections:
        made.append(replace(section, packets=[]))
        for (line,) in section.packets:
            if waiting and at - first > REACH:  # literals lie in order of use, so the first is farthest
                after = Section(f"{section.label}_on{len(made)}", [], section.weight)
                made[-1].packets.append([Line(B, {"target": after.label})])
                at += 4
                pool()
                made.append(after)
            if word := WORDS.get(line.instruction):
                first = first if waiting else at
                waiting.setdefault((word, line.operands["n"]), []).append((line, at))
                line.instruction = LITERAL
            made[-1].packets.append([line])
            at += 4
    if waiting:
        pool()
    return made
