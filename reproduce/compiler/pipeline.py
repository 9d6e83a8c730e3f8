"""The compiler's passes, in order, for one routine."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from reproduce.tracing import Array
from reproduce.tracing.routine import Copier, Loop, Routine, operations, size

from .code import Frame, Line, Packet, Section
from .function import Function, Value
from .layout import straddle
from .matching import applies
from .order import order
from .regroup import regroup
from .schedule import Schedule, schedule
from .selection import SESSION, Selector
from .spilling import demote, spill
from .target import Margin, Options, Target
from .terms import Simplifier, count_uses
from .webs import coalesce, colour

MAX_OPERATIONS = 50_000  # in a routine's code, after unrolling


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
    function = Selector(terms, name, options.idiom).function
    function.idioms = tuple(name for name, rules in target.idioms.items() if applies(rules, terms.top))
    target.combine(function)
    if options.straddle:
        straddle(function, tables, routine.arguments)
    return function


@dataclass(frozen=True)
class Compiled:
    """A routine as scheduled, with a packet for each cycle, and as finished code."""

    scheduled: list[Section]
    finished: list[Section]
    frame: Frame
    cycles: float  # of the schedule, for one trip of the loop over blocks if there is one
    boundary: tuple[Array, int] | None  # the byte that should be the first of the upper memory


@dataclass(frozen=True)
class _Allocation:
    function: Function
    timed: Schedule
    registers: dict[Value, str]
    frame: Frame

    @property
    def cost(self) -> float:
        """Cycles, with one for each register that must be saved."""
        return sum(block.weight * length for block, length in self.timed.lengths.items()) + len(
            self.frame.saved
        )


def _allocate(function: Function, target: Target, margin: Margin, options: Options) -> _Allocation:
    """Spill, schedule and colour. If colouring fails, plan for a register less, or for shorter webs."""
    limits = {file: len(registers) for file, registers in target.files.items()}
    cautious = False
    while True:
        fitted = spill(function, target, limits, margin)
        webs = coalesce(fitted, target, cautious)
        timed = schedule(fitted, target, webs, limits, options)
        registers = colour(fitted, target, webs, timed.cycles)
        if not isinstance(registers, str):
            break
        if cautious or limits[registers] == len(target.files[registers]) > 2:
            limits[registers] -= 1
        else:
            cautious = True
        if limits[registers] < 1:
            raise ValueError(f"this code does not fit in {len(target.files[registers])} registers")
    registers[fitted.stack] = target.stack_pointer
    written = {registers[value] for node in fitted.body.nodes() for value in node.results}
    saved = (r for file in target.files.values() for r in file if r in written and r in target.preserved)
    return _Allocation(fitted, timed, registers, Frame(fitted.frame, tuple(saved)))


def _sections(allocation: _Allocation, target: Target, looped: bool) -> list[Section]:
    timed, sections = allocation.timed, []
    for block, length in timed.lengths.items():
        packets: list[Packet] = [[] for _ in range(length)]
        for node in block.nodes:
            operands = {
                n: allocation.registers[v] if isinstance(v, Value) else v for n, v in node.operands.items()
            }
            if node.access and node.access.region == "incoming":
                operands["n"] = node.access.offset + target.frame_bytes(allocation.frame)
            if timed.cycles[node] == len(packets):  # a hardware loop's end takes no cycle
                packets.append([])
            packets[timed.cycles[node]].append(
                Line(node.instruction, operands, node.origin, timed.resources[node])
            )
        sections.append(Section(block.label, packets, block.weight / (SESSION if looped else 1)))
    return sections


def compile_function(function: Function, target: Target, options: Options, looped: bool) -> Compiled:
    """Everything after selection."""
    target.passes(function, options)
    order(function, target)
    loops = [loop for _, loop, _ in function.body.loops()]
    in_memory = [
        v
        for loop in loops
        for v in loop.variables
        if not target.optimise or (v.data and options.state_in_memory)
    ]
    demote(function, target, in_memory)
    margins = dict.fromkeys(m if loops else Margin(m.everywhere) for m in target.margins)
    tried = {margin: _allocate(function, target, margin, replace(options, steps=0)) for margin in margins}
    margin, best = min(tried.items(), key=lambda entry: entry[1].cost)
    if options.steps:
        best = min(best, _allocate(function, target, margin, options), key=lambda a: a.cost)
    scheduled = _sections(best, target, looped)
    lengths = zip(scheduled, best.timed.lengths.values(), strict=True)
    cycles = sum(section.weight * length for section, length in lengths if section.weight >= 1)
    return Compiled(
        scheduled,
        target.finish(_sections(best, target, looped), best.frame),
        best.frame,
        cycles,
        function.boundary,
    )
