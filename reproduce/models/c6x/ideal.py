"""The idealised machine behind Clapp's critical paths: any word operation is one instruction.

Clapp counts neither the fetching of keys and plaintext nor the storing of ciphertext, so a block's
graph leaves those out. The program that runs does them, in one cycle each.
"""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from reproduce.compiler.code import Code, Extent, Frame, Line, Section
from reproduce.compiler.expression import address, jump, lea, load, op, register, store
from reproduce.compiler.function import Node
from reproduce.compiler.instruction import ANY, Instruction
from reproduce.compiler.rules import POINTERS_ARE_WORDS
from reproduce.compiler.target import Form, Target, Timing, Unit
from reproduce.compiler.terms import Term
from reproduce.tracing import Word, bswap, select

from ..exposed import ExposedTiming
from .frame import with_nops

N = {"n": ANY}


def _known_address(term: Term) -> bool:
    """Whether an access could have been made at leisure: its address does not depend on data."""
    return term.access is not None and not term.access.looks_up


def _operations() -> list[Instruction]:
    made = []
    for name in "add", "sub", "mul", "and", "or", "xor", "shl", "shr", "rotl", "rotr", "less", "equal":
        unit = "multiply" if name == "mul" else "shift" if name[:2] in ("sh", "ro") else "alu"
        made += [
            Instruction(f"{name} {{d}}, {{a}}, {{n}}", lambda a, n, o=name: op(o, a, n), unit, N),
            Instruction(f"{name} {{d}}, {{a}}, {{b}}", lambda a, b, o=name: op(o, a, b), unit),
        ]
    return made


def _accesses(bits: int) -> list[Instruction]:
    def indexed(p: Word, b: Word) -> Word:
        return lea(p, b << bits // 16 if bits > 8 else b)

    return [
        Instruction(
            f"fetch{bits} {{d}}, {{n}}({{p}})",
            lambda p, n: load(lea(p, n), bits),
            "fetch",
            N,
            when=_known_address,
        ),
        Instruction(
            f"store{bits} {{a}}, {{n}}({{p}})", lambda p, n, a: store(lea(p, n), a, bits), "fetch", N
        ),
        Instruction(f"load{bits} {{d}}, {{p}}[{{b}}]", lambda p, b: load(indexed(p, b), bits), "load"),
        Instruction(f"load{bits} {{d}}, {{n}}({{p}})", lambda p, n: load(lea(p, n), bits), "load", N),
        Instruction(
            f"store{bits} {{a}}, {{p}}[{{b}}]", lambda p, b, a: store(indexed(p, b), a, bits), "fetch"
        ),
    ]


RELOAD, SPILL, *_WORDS = _accesses(32)
MOVE = Instruction("move {d}, {a}", lambda a: a)
ADD = Instruction("add {d}, {a}, {n}", lambda a, n: a + n, limits=N)
RETURN = Instruction("return", lambda: jump(register("link")))


class Ideal(Target):
    """As wide as `issue_width`, with chains of XORs and additions regrouped."""

    schema: ClassVar[Mapping[str, Any]] = {
        "issue_width": range(1, 65),
        "registers": range(8, 1025),
        **dict.fromkeys(("load_latency", "multiply_latency", "shift_latency", "alu_latency"), range(1, 101)),
    }
    instructions = [
        *_operations(),
        Instruction("sub {d}, {n}, {a}", lambda a, n: n - a, limits=N),
        Instruction("not {d}, {a}", lambda a: ~a),
        Instruction("extract {d}, {a}, {n}, {m}", lambda a, n, m: a >> n & m, "shift", {"n": ANY, "m": ANY}),
        Instruction("bswap {d}, {a}", lambda a: bswap(a), "shift"),
        Instruction("select {d}, {a}, {b}, {c}", lambda a, b, c: select(a, b, c)),
        Instruction("move {d}, {n}", lambda n: n, limits=N),
        Instruction("move {d}, tables+{n}", lambda n: address(n), limits=N),
        RELOAD,
        SPILL,
        *_WORDS,
        *_accesses(16),
        *_accesses(8),
    ]
    rules = POINTERS_ARE_WORDS
    forms = {"word": Form("r")}
    arguments = tuple(f"r{n}" for n in range(6))
    stack_pointer, link_register, preserved = "sp", "link", frozenset[str]()
    exposed = regroup = True
    reach = 1 << 30
    decrement = Instruction("sub {d}, {a}, 1", lambda a: a - 1)
    branch = Instruction("branch {a}, {target}", lambda a, target: jump(target, a), latency=1)

    def __init__(self, parameters: Mapping[str, Any], style: str) -> None:
        super().__init__(parameters, style)
        self.files = {"r": tuple(f"r{n}" for n in range(parameters["registers"]))}
        self.resources = {"issue": parameters["issue_width"]}
        names = "alu", "shift", "multiply", "load", "fetch", "nop"
        self.units = {name: Unit(parameters.get(f"{name}_latency", 1), (("issue",),)) for name in names}

    def counted(self, node: Node) -> bool:
        kind = node.access.kind if node.access and node.instruction.unit == "fetch" else ""
        free = kind in ("stream", "table") or (kind == "argument" and node.instruction.loads)
        return super().counted(node) and not free

    def move(self, to: str, source: str) -> Instruction:
        return MOVE

    def spill(self, file: str, offset: int) -> Instruction:
        return SPILL

    def reload(self, file: str, offset: int) -> Instruction:
        return RELOAD

    def frame_bytes(self, frame: Frame) -> int:
        return frame.local_bytes

    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        if frame.local_bytes:
            sections[0].packets.insert(0, [Line(ADD, {"d": "sp", "a": "sp", "n": -frame.local_bytes})])
            sections[-1].packets.append([Line(ADD, {"d": "sp", "a": "sp", "n": frame.local_bytes})])
        sections[-1].packets += [[Line(RETURN)]] + [[] for _ in range(self.latency(RETURN) - 1)]
        return [with_nops(section) for section in sections]

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        return ExposedTiming(code, self.latency)

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        return calls + taken + untaken
