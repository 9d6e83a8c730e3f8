"""Fit a function to the registers: spill, schedule and colour, trying several numbers of spare registers."""

from collections.abc import Hashable
from dataclasses import dataclass

from reproduce.errors import InputError
from reproduce.isa import Frame

from ..ir import Function, Placement, Value
from ..liveness import Limits
from ..schedule.blocks import Schedule, Scheduler
from ..target import Headroom, Options, Target
from .coalescing import Webs, coalesce
from .colouring import colour
from .spilling import spill

WORTH = 0.005  # the share of the cycles that further registers must promise, for more headroom to be tried


@dataclass(frozen=True)
class Allocation:
    """A scheduled function's registers, and what it needs of the stack."""

    draft: "Draft"
    timed: Schedule
    registers: dict[Value, str]
    frame: Frame
    placements: tuple[Placement, ...]
    save_cycles: int  # for all the registers that must be saved

    @property
    def cost(self) -> float:
        """The cycles of the schedule, plus those for saving and restoring registers."""
        return self.timed.cost + self.save_cycles


Attempt = Allocation | str  # the name of a file that could not be coloured
Attempts = dict[Hashable, tuple["Draft", Attempt]]


class Draft:
    """A function that is spilled and coalesced. It can be finished for any latencies and units."""

    def __init__(self, fitted: Function, webs: Webs, target: Target, limits: Limits, how: Options) -> None:
        self.function, self.webs, self.options = fitted, webs, how
        self.unused = {file: len(target.isa.files[file]) - limit for file, limit in limits.items()}
        self.scheduler = Scheduler(fitted, webs, limits)

    def schedule(self, target: Target) -> Schedule:
        """The schedule on a machine that has at least as many registers."""
        limits = {file: len(target.isa.files[file]) - unused for file, unused in self.unused.items()}
        return self.scheduler.schedule(target, limits, self.options)

    def allocate(self, target: Target) -> Attempt:
        """Schedule and colour. The draft stays as it is."""
        function, timed = self.function, self.schedule(target)
        if isinstance(registers := colour(function, target, self.webs, timed), str):
            return registers
        registers[function.stack] = target.isa.convention.stack_pointer
        written = {registers[value] for node in function.body.nodes() for value in node.results}
        written &= target.isa.convention.preserved
        saved = tuple(r for file in target.isa.files.values() for r in file if r in written)
        frame, save_cycles = Frame(function.frame, saved), len(saved) * target.save_cycles
        return Allocation(self, timed, registers, frame, function.placements, save_cycles)


def _with_headroom(
    function: Function, target: Target, headroom: Headroom, options: Options, attempts: Attempts
) -> Allocation | None:
    """Spill, schedule and colour. If colouring fails, try again with a register less or shorter webs."""
    limits = {file: len(registers) - headroom.unused for file, registers in target.isa.files.items()}
    cautious = False
    while True:
        fitted = spill(function, target, limits, headroom)
        key = fitted.outline(), cautious, *limits.values()  # headrooms often spill alike
        if key not in attempts:
            draft = Draft(fitted, coalesce(fitted, target, cautious), target, limits, options)
            attempts[key] = draft, draft.allocate(target)
        if isinstance(outcome := attempts[key][1], Allocation):
            return outcome
        if headroom.unused < 0:  # the gamble is lost
            return None
        if cautious or limits[outcome] == len(target.isa.files[outcome]) - headroom.unused > 2:
            limits[outcome] -= 1
        else:
            cautious = True
        if limits[outcome] < 1:
            raise InputError(f"this code does not fit in {len(target.isa.files[outcome])} registers")


def allocations(
    function: Function, target: Target, options: Options, attempts: Attempts | None = None
) -> list[Allocation]:
    """The candidate allocations, which leave different numbers of registers free for the scheduler.

    `attempts` collects every draft with its outcome.
    """
    looped, tried, made = any(function.body.loops()), list[Allocation](), {} if attempts is None else attempts

    def fit(*headrooms: Headroom) -> None:
        for headroom in headrooms:
            own = function.copy() if headroom.unused else function
            tried.extend(filter(None, [_with_headroom(own, target, headroom, options, made)]))

    least, *wider = dict.fromkeys(m if looped else Headroom(m.everywhere) for m in target.headrooms)
    fit(least)
    first = tried[0]
    if wider and first.timed.held_back(options.seed) > WORTH * first.cost:
        fit(*wider, *(target.searched_headrooms if options.steps or options.pipeline else ()))
    for unused in target.unused_registers if first.save_cycles > WORTH * first.cost else ():
        fit(Headroom(unused=unused))
        if tried[-1].frame.local_bytes <= first.frame.local_bytes:  # more registers save no spill
            break
    return tried
