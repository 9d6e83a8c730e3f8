"""The idealised machine behind Clapp's critical paths: any word operation is one instruction.

Clapp counts neither the fetching of keys and plaintext nor the storing of ciphertext, so a block's
graph leaves those out. The program that runs does them, in one cycle each.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from reproduce.compiler import Node, Target
from reproduce.compiler.select.rules import POINTERS_ARE_WORDS
from reproduce.compiler.select.terms import Term
from reproduce.isa import Architecture, Code, Convention, Extent, Frame, Line, Packet, RegisterClass, Section
from reproduce.isa.expression import address, binary, jump, lea, load, register, store
from reproduce.isa.instruction import ANY, Instruction, define, loading, on_constant, on_registers, storing
from reproduce.models.c6x.frame import with_nops
from reproduce.simulator.costs import Costs, Parameters, Timing, Unit
from reproduce.simulator.timing.exposed import ExposedTiming
from reproduce.tracing import Word, bswap, equal, select

OPERATIONS = {
    "alu": ("add", "sub", "and", "or", "xor", "less", "equal"),
    "shift": ("shl", "shr", "sar", "rotl", "rotr"),
    "multiply": ("mul", "mulhi", "clmul", "clmulh"),
}


def _known_address(term: Term) -> bool:
    """Whether an access could have been made at leisure: its address does not depend on data."""
    return term.access is not None and not term.access.looks_up


def _accesses(bits: int) -> list[Instruction]:
    def indexed(p: Word, b: Word) -> Word:
        return lea(p, b << bits // 16 if bits > 8 else b)

    return [
        loading(f"fetch{bits} {{d}}, {{n}}({{p}})", bits, "fetch", n=ANY, when=_known_address),
        storing(f"store{bits} {{a}}, {{n}}({{p}})", bits, "fetch", n=ANY),
        define(f"load{bits} {{d}}, {{p}}[{{b}}]", lambda p, b: load(indexed(p, b), bits), "load"),
        loading(f"load{bits} {{d}}, {{n}}({{p}})", bits, n=ANY),
        define(f"store{bits} {{a}}, {{p}}[{{b}}]", lambda p, b, a: store(indexed(p, b), a, bits), "fetch"),
    ]


ACCESSES = [*_accesses(32), *_accesses(16), *_accesses(8)]
ADD = on_constant("add", binary("add"), ANY)
RETURN = define("return", lambda: jump(register("link")))


class IdealArchitecture(Architecture, beside=__file__):
    """One register file, and an instruction for every word operation."""

    instructions = [
        *(on_constant(name, binary(name), ANY, unit) for unit in OPERATIONS for name in OPERATIONS[unit]),
        *(on_registers(name, binary(name), unit) for unit in OPERATIONS for name in OPERATIONS[unit]),
        define("sub {d}, {n}, {a}", lambda a, n: n - a, n=ANY),
        define("not {d}, {a}", lambda a: ~a),
        define("extract {d}, {a}, {n}, {m}", lambda a, n, m: a >> n & m, "shift", n=ANY, m=ANY),
        define("bswap {d}, {a}", lambda a: bswap(a), "shift"),
        define("select {d}, {a}, {b}, {c}", lambda a, b, c: select(a, b, c)),
        define("move {d}, {n}", lambda n: n, n=ANY),
        define("move {d}, tables+{n}", lambda n: address(n), n=ANY),
        *ACCESSES,
    ]
    classes = {"word": RegisterClass("r")}
    convention = Convention(tuple(f"r{n}" for n in range(6)), "sp", "link", frozenset())
    exposed = True

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        super().__init__(parameters)
        self.files = {"r": tuple(f"r{n}" for n in range(parameters["registers"]))}


class IdealCosts(Costs):
    """Any `issue_width` instructions can issue together."""

    def configure(self, p: Parameters) -> None:
        self.resources = {"issue": p["issue_width"]}
        self.units = {name: Unit(p[f"{name}_latency"]) for name in (*OPERATIONS, "load")}
        self.units |= dict.fromkeys(("fetch", "nop"), Unit(1))

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        return ExposedTiming(code, self.latency)

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        return calls + taken + untaken


class Ideal(Target):
    """Always reassociates chains of XORs and additions, as Clapp does."""

    architecture, cost_model = IdealArchitecture, IdealCosts
    reassociate = True
    rules = POINTERS_ARE_WORDS
    reach = 1 << 30
    decrement = define("sub {d}, {a}, 1", lambda a: a - 1)
    branch = define("branch {a}, {target}", lambda a, target: jump(target, a), latency=1)
    skip = define("skip {a}, {target}", lambda a, target: jump(target, equal(a, 0)), latency=1)
    moves = define("move {d}, {a}", lambda a: a)
    reloads, spills = ACCESSES[:2]

    def counted(self, node: Node) -> bool:
        kind = node.access.kind if node.access and node.instruction.unit == "fetch" else ""
        free = kind in ("stream", "table") or (kind == "argument" and node.instruction.loads)
        return super().counted(node) and not free

    def frame_bytes(self, frame: Frame) -> int:
        return frame.local_bytes

    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        def waited_for(line: Line) -> list[Packet]:
            return [[line], *([] for _ in range(self.costs.latency(line.instruction) - 1))]

        if size := frame.local_bytes:
            sections[0].packets[:0] = waited_for(Line(ADD, {"d": "sp", "a": "sp", "n": -size}))
            sections[-1].packets += waited_for(Line(ADD, {"d": "sp", "a": "sp", "n": size}))
        sections[-1].packets += waited_for(Line(RETURN))
        return [with_nops(section) for section in sections]
