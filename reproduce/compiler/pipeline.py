"""The compiler's passes, in order, for one routine."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from reproduce.tracing import Array
from reproduce.tracing.routine import Copier, Loop, Routine, operations, size

from .code import Frame, Line, Packet, Section
from .function import Function, Node, Value
from .order import order
from .regroup import regroup
from .schedule import Schedule, schedule
from .selection import SESSION, Selector
from .spilling import demote, spill
from .target import Options, Target
from .terms import Simplifier, count_uses
from .webs import coalesce, colour

MAX_OPERATIONS = 50_000  # in a routine's code, after unrolling


def lay_out_tables(routines: Iterable[Routine]) -> dict[Array, int]:
    """Each table's offset: large ones first, each aligned to its size or to 1 KB."""
    used = (op.array for routine in routines for op in operations(routine.body) if op.name == "load")
    offsets, end = {}, 0
    for table in sorted(dict.fromkeys(a for a in used if a and a.kind == "table"), key=lambda a: -a.size):
        offsets[table] = end = end + -end % min(1024, max(4, 1 << table.size.bit_length() - 1))
        end += table.size
    return offsets


def unroll(routine: Routine, factor: bool | int) -> Routine:
    """Unroll every counted loop if the factor is True, or else the innermost ones by the factor."""

    def times(loop: Loop) -> int:
        innermost = not any(isinstance(item, Loop) for item in loop.body)
        return 1 << 30 if factor is True else factor if innermost else 1

    grown = size(routine.body) if factor is True else min(size(routine.body), factor * _count(routine))
    if max(grown, _count(routine)) > MAX_OPERATIONS:
        raise ValueError(
            f"{routine.name} would have over {MAX_OPERATIONS:,} operations of code; keep more loops"
        )
    return replace(routine, body=Copier(times).copy(routine.body)) if factor else routine


def _count(routine: Routine) -> int:
    return sum(1 for _ in operations(routine.body))


def select(
    name: str, routine: Routine, target: Target, tables: Mapping[Array, int], options: Options
) -> Function:
    """The routine in the target's instructions."""
    terms = Simplifier(routine, target, tables)
    count_uses(terms.top)
    if target.optimise and (options.regroup or target.regroup or target.extra):
        regroup(terms.top, target, target.extra, options.regroup or target.regroup)
    return Selector(terms, name, options.idiom).function


@dataclass(frozen=True)
class Compiled:
    """A routine as scheduled, with a packet for each cycle, and as finished code."""

    scheduled: list[Section]
    finished: list[Section]
    frame: Frame
    cycles: float  # of the schedule, for one trip of the loop over blocks if there is one


def _allocate(
    function: Function, target: Target, options: Options
) -> tuple[Function, Schedule, dict[Value, str]]:
    """Spill, schedule and colour. If colouring fails, be more careful, and then plan for a register less."""
    limits = {file: len(registers) for file, registers in target.files.items()}
    cautious = False
    while True:
        fitted = spill(function, target, limits)
        webs = coalesce(fitted, target, cautious)
        timed = schedule(fitted, target, webs, limits, options.seed, options.steps)
        registers = colour(fitted, target, webs, timed.cycles)
        if not isinstance(registers, str):
            return fitted, timed, registers
        restricted = any(web.only for web in webs.values())
        if cautious or not restricted or limits[registers] == len(target.files[registers]):
            limits[registers] -= 1
        else:
            cautious = True
        if limits[registers] < 1:
            raise ValueError(f"this code does not fit in {len(target.files[registers])} registers")


def compile_function(function: Function, target: Target, options: Options, looped: bool) -> Compiled:
    """Everything after selection."""
    target.passes(function, options)
    order(function, target)
    variables = [v for _, loop, _ in function.body.loops() for v in loop.variables]
    demote(
        function,
        target,
        [v for v in variables if not target.optimise or (v.data and options.state_in_memory)],
    )
    function, timed, registers = _allocate(function, target, options)
    registers[function.stack] = target.stack_pointer
    written = {registers[value] for node in function.body.nodes() for value in node.results}
    saved = (r for file in target.files.values() for r in file if r in written and r in target.preserved)
    frame = Frame(function.frame, tuple(saved))

    def line(node: Node) -> Line:
        operands = {name: registers[v] if isinstance(v, Value) else v for name, v in node.operands.items()}
        if node.access and node.access.region == "incoming":
            operands["n"] = node.access.offset + target.frame_bytes(frame)
        return Line(node.instruction, operands, node.origin, timed.resources[node])

    def sections() -> list[Section]:
        made = []
        for block in function.body.blocks():
            packets: list[Packet] = [[] for _ in range(timed.lengths[block])]
            for node in block.nodes:
                if timed.cycles[node] == len(packets):  # a hardware loop's end takes no cycle
                    packets.append([])
                packets[timed.cycles[node]].append(line(node))
            made.append(Section(block.label, packets, block.weight / (SESSION if looped else 1)))
        return made

    scheduled = sections()
    lengths = zip(scheduled, timed.lengths.values(), strict=True)
    cycles = sum(section.weight * length for section, length in lengths if section.weight >= 1)
    return Compiled(scheduled, target.finish(sections(), frame), frame, cycles)
