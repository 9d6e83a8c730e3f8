"""The Alpha for the compiler: its three styles, its units, and the calling convention of Tru64 and Linux."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from reproduce.compiler.code import Code, Extent, Frame, Line, Section
from reproduce.compiler.function import Function, Node
from reproduce.compiler.instruction import Instruction
from reproduce.compiler.target import Form, Options, Target, Timing, Unit, one_by_one

from .. import hierarchy
from .. import out_of_order as core
from ..out_of_order import UNLIMITED, OutOfOrderTiming, Work
from . import extensions, instructions
from .instructions import DISPLACE, RELOAD, RETURN, SPILL

STYLES = "original", "rotates", "optimised"
RESERVED = 3  # the global pointer, the stack pointer and zero
PRESERVED = *range(9, 16), 26
# Registers in order of use. A smaller machine lacks the last ones, and a larger has more temporaries.
TEMPORARIES = *range(1, 9), 0, *range(22, 26), 27, 28
ARGUMENTS = range(16, 22)
MAX_FRAME = (1 << 15) - 16

_COUNTS = "issue_width", "fetch_blocks", "window", "load_store_queue", "alu_units", "multiply_units"
_SWITCHES = (
    "extensions",
    "split_accesses",
    "prefetch",
    "perfect_disambiguation",
    "perfect_prediction",
    "perfect_memory",
)
_LATENCIES = "alu", "shift", "multiply", "rotate", "load", "sbox"


def _powers(low: int, high: int) -> tuple[int, ...]:
    return tuple(1 << n for n in range(low, high + 1))


class Alpha(Target):
    """`original` is plain Alpha code, `rotates` adds ROL and ROR, and `optimised` all the extensions."""

    schema: ClassVar[Mapping[str, Any]] = {
        "registers": range(12, 257),
        **dict.fromkeys((*_COUNTS, "rotate_units", "cache_ports", "sbox_ports"), range(1, UNLIMITED + 1)),
        "sbox_caches": range(UNLIMITED + 1),
        **dict.fromkeys(_SWITCHES, (False, True)),
        **{f"{name}_latency": range(1, 101) for name in _LATENCIES},
        "predictor_counters": _powers(0, 16),
        "predictor_history": range(17),
        "misprediction_penalty": range(2, 1001),
        "line_bytes": _powers(3, 8),
        **dict.fromkeys(("l1_bytes", "l2_bytes"), range(256, (1 << 24) + 1, 256)),
        **dict.fromkeys(("l1_ways", "l2_ways", "tlb_ways"), range(1, 65)),
        **dict.fromkeys(("l2_latency", "memory_latency", "tlb_latency"), range(1001)),
        "bus_cycles": range(1, 101),
        "tlb_entries": range(1, 4097),
        "page_bytes": _powers(10, 22),
    }
    forms = {
        "word": Form("integer"),
        "clean": Form("integer", ("word",)),
        "pointer": Form("integer", ("word",)),
        "quad": Form("integer"),
    }
    pointer = argument_form = stack_form = "pointer"
    register_bytes = 8
    arguments = tuple(f"${n}" for n in ARGUMENTS)
    stack_pointer, link_register = "$30", "$26"
    preserved = frozenset(f"${n}" for n in PRESERVED)
    reach = 1 << 15
    reorders = True
    decrement, branch = instructions.DECREMENT, instructions.BRANCH

    def __init__(self, parameters: Mapping[str, Any], style: str) -> None:
        super().__init__(parameters, style)
        p, optimised = parameters, style == "optimised"
        self.instructions = [
            *instructions.INSTRUCTIONS,
            *(extensions.ROTATES if style != "original" else ()),
            *(extensions.OPTIMISED if optimised else ()),
        ]
        self.rules = [*(extensions.OPTIMISED_RULES if optimised else ()), *instructions.RULES]
        self.indexed = optimised  # SBOX has no displacement, so each table needs a pointer of its own
        numbers = *ARGUMENTS, *TEMPORARIES, *range(32, p["registers"]), *PRESERVED
        self.files = {"integer": tuple(f"${n}" for n in numbers[: p["registers"] - RESERVED])}
        self.resources = {
            "issue": p["issue_width"],
            "ALUs": p["alu_units"],
            "multipliers": p["multiply_units"],
            "rotators": p["rotate_units"],
            "cache ports": p["cache_ports"],
        }

        def on(resource: str, latency: int) -> Unit:
            return Unit(latency, ((resource, "issue"),))

        self.units = {
            "alu": on("ALUs", p["alu_latency"]),
            "shift": on("ALUs", p["shift_latency"]),
            "multiply": on("multipliers", p["multiply_latency"]),
            "rotate": on("rotators", p["rotate_latency"]),
            "load": on("cache ports", p["load_latency"]),
            "store": on("cache ports", 1),
            "sbox": on("cache ports", max(1, p["load_latency"] - 1)),
        }
        self.units["aliased sbox"] = self.units["sbox"]
        if p["sbox_caches"]:
            self.resources["S-box caches"] = min(UNLIMITED, p["sbox_caches"] * p["sbox_ports"])
            self.units["sbox"] = on("S-box caches", p["sbox_latency"])

    @classmethod
    def styles_of(cls, parameters: Mapping[str, Any]) -> tuple[str, ...]:
        return STYLES if parameters["extensions"] else STYLES[:1]

    @classmethod
    def fault(cls, parameters: Mapping[str, Any]) -> str:
        return hierarchy.fault(parameters)

    def passes(self, function: Function, options: Options) -> None:
        """Number the S-boxes in order of first use, and set the alias bit for one that the routine writes."""
        accesses = [(node, node.access) for node in function.body.nodes() if node.access]
        written = {access.region for node, access in accesses if node.instruction.stores}
        tables: dict[tuple[object, int], int] = {}
        for node, access in accesses:
            if node.instruction in extensions.ALIASED:
                node.set(table=tables.setdefault((access.region, access.offset), len(tables)))
                if access.region in written:
                    node.become(extensions.ALIASED[node.instruction], node.operands)

    def memory_delay(self, earlier: Node, later: Node) -> int:
        return 0  # the load/store queue keeps the order, and forwards

    def move(self, to: str, source: str) -> Instruction:
        return instructions.MOVE

    def spill(self, file: str, offset: int) -> Instruction:
        return SPILL

    def reload(self, file: str, offset: int) -> Instruction:
        return RELOAD

    def frame_bytes(self, frame: Frame) -> int:
        size = frame.local_bytes + 8 * len(frame.saved)
        return size + -size % 16

    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        size, sp = self.frame_bytes(frame), self.stack_pointer
        if size > MAX_FRAME:
            raise ValueError(
                f"this code needs {size:,} bytes of stack; an Alpha frame has at most {MAX_FRAME:,}"
            )
        slots = [(name, size - 8 * (j + 1)) for j, name in enumerate(frame.saved)]
        entry = [Line(SPILL, {"a": name, "p": sp, "n": at}) for name, at in slots]
        leave = [Line(RELOAD, {"d": name, "p": sp, "n": at}) for name, at in slots]
        if size:
            entry.insert(0, Line(DISPLACE, {"d": sp, "p": sp, "n": -size}))
            leave.append(Line(DISPLACE, {"d": sp, "p": sp, "n": size}))
        stores = (
            line for s in sections for packet in s.packets for line in packet if line.instruction.stores
        )
        if self.style == "optimised" and any(
            s.origin and extensions.can_be_sbox(s.origin.array) for s in stores
        ):
            leave.insert(0, Line(extensions.SBOXSYNC))
        sections[0].packets.insert(0, entry)
        sections[-1].packets.append([*leave, Line(RETURN)])
        return one_by_one(sections)

    def _work(self, line: Line) -> Work:
        instruction = line.instruction
        match instruction.unit:
            case "sbox" if instruction.loads:  # tables beyond the caches stay with the data cache's ports
                table = int(line.operands["table"])
                return Work(
                    core.SBOX,
                    core.SBOX_CACHES + table if table < self.parameters["sbox_caches"] else core.PORT,
                )
            case "aliased sbox" if instruction.loads:
                return Work(core.ALIASED)
        if instruction.loads or instruction.stores:
            return Work(core.LOAD if instruction.loads else core.STORE)
        kind = {self.branch: core.BRANCH, RETURN: core.RETURN, extensions.SBOXSYNC: core.SYNC}.get(
            instruction, core.PLAIN
        )
        units = {
            "ALUs": core.ALU,
            "multipliers": core.MULTIPLIER,
            "rotators": core.ROTATOR,
            "cache ports": core.PORT,
        }
        return Work(
            kind,
            units.get(self.units[instruction.unit].choices[0][0], core.SBOX_CACHES),
            self.latency(instruction),
        )

    def timing(self, code: Code, memory: Sequence[Extent]) -> Timing:
        return OutOfOrderTiming(code, self.parameters, self._work)

    def driver_cycles(self, calls: int, arguments: int, taken: int, untaken: int) -> int:
        """Each call is its moves and a BSR, and each decision a test and a branch, fetched at full width.

        A decision on data is mispredicted whenever it goes the rarer way.
        """
        p = self.parameters
        missed = 0 if p["perfect_prediction"] else min(taken, untaken)
        fetching = -(-(calls + arguments + 2 * (taken + untaken)) // p["issue_width"])
        return int(
            max(fetching, -(-(calls + taken) // p["fetch_blocks"])) + missed * p["misprediction_penalty"]
        )
