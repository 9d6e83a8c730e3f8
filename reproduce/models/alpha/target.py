"""The compiler's back end for the Alpha, in Burke's three styles."""

from collections.abc import Sequence

from reproduce.compiler import Function
from reproduce.compiler.target import Options, Target, enclose, one_by_one
from reproduce.errors import InputError
from reproduce.isa import Frame, Instruction, Line, Packet, Parameters, Section

from . import extensions, instructions
from .architecture import AlphaArchitecture
from .costs import AlphaCosts
from .instructions import DECREMENT, DISPLACE, RELOAD, RETURN, SPILL

STYLES = "original", "rotates", "optimised"
MAX_FRAME = (1 << 15) - 16


def _hoist_decrement(packets: list[Packet]) -> None:
    """Move a loop's decrement up as far as its registers allow, among packets of one line.

    Older instructions issue first, so a late one would keep a mispredicted exit waiting for the whole body.
    """
    for j in reversed(range(1, len(packets))):
        [above], [line] = packets[j - 1 : j + 1]
        if line.instruction is DECREMENT and not {*line.reads, *line.writes} & {*above.reads, *above.writes}:
            packets[j - 1 : j + 1] = [line], [above]


class Alpha(Target):
    """The Alpha's back end. Style `original` is plain, `rotates` adds ROL and ROR, `optimised` the rest."""

    architecture, cost_model = AlphaArchitecture, AlphaCosts
    reach = 1 << 15
    reorders = True
    decrement, branch = instructions.DECREMENT, instructions.BRANCH
    moves, spills, reloads = instructions.MOVE, SPILL, RELOAD

    def __init__(self, parameters: Parameters, style: str, own: Sequence[Instruction] = ()) -> None:
        super().__init__(parameters, style, own)
        optimised = style == "optimised"
        self.rules = [*(extensions.OPTIMISED_RULES if optimised else ()), *instructions.RULES]
        self.indexed = optimised  # SBOX has no displacement, so each table needs a pointer of its own

    def built_in(self) -> Sequence[Instruction]:
        added = {"original": [], "rotates": extensions.ROTATES}.get(self.style)
        return self.isa.instructions if added is None else [*instructions.INSTRUCTIONS, *added]

    @classmethod
    def styles_of(cls, parameters: Parameters) -> tuple[str, ...]:
        return STYLES if parameters["extensions"] else STYLES[:1]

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

    def frame_bytes(self, frame: Frame) -> int:
        size = frame.local_bytes + 8 * len(frame.saved)
        return size + -size % 16

    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        size, sp = self.frame_bytes(frame), self.isa.convention.stack_pointer
        if size > MAX_FRAME:
            needs = f"this code needs {size:,} bytes of stack"
            raise InputError(f"{needs}; an Alpha frame has at most {MAX_FRAME:,}")
        slots = [(name, size - 8 * (j + 1)) for j, name in enumerate(frame.saved)]
        prologue = [Line(SPILL, {"a": name, "p": sp, "n": at}) for name, at in slots]
        epilogue = [Line(RELOAD, {"d": name, "p": sp, "n": at}) for name, at in slots]
        if size:
            prologue.insert(0, Line(DISPLACE, {"d": sp, "p": sp, "n": -size}))
            epilogue.append(Line(DISPLACE, {"d": sp, "p": sp, "n": size}))
        stores = [x.origin for s in sections for packet in s.packets for x in packet if x.instruction.stores]
        if self.style == "optimised" and any(op and extensions.can_be_sbox(op.array) for op in stores):
            epilogue.insert(0, Line(extensions.SBOXSYNC))
        enclose(sections, prologue, [*epilogue, Line(RETURN)])
        for section in (finished := one_by_one(sections)):
            _hoist_decrement(section.packets)
        return finished
