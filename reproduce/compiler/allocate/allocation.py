"""Fit a function to the registers: spill, schedule and colour, trying several numbers of spare registers."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from reproduce.errors import InputError
from reproduce.isa import Frame

from ..ir import Function, Placement, Value
from ..liveness import Limits
from ..schedule.blocks import Schedule, Scheduler
from ..target import Headroom, Options, Target
from .coalescing import coalesce
from .colouring import colour
from .spilling import spill

WORTH = 0.005  # the share of the cycles that further registers must promise, for more headroom to be tried


@dataclass(frozen=True)
class Allocation:
    """A scheduled function's registers, and what it needs of the stack."""

    timed: Schedule
    registers: dict[Value, str]
    frame: Frame
    placements: tuple[Placement, ...]
    save_cycles: int  # for all the registers that must be saved
    gain_on: Callable[[Target], float]  # the share of cycles saved by scheduling again for a better machine

    @property
    def cost(self) -> float:
        """The cycles of the schedule, plus those for saving and restoring registers."""
        return self.timed.cost + self.save_cycles


Attempt = Allocation | str  # the name of a file that could not be coloured
Attempts = dict[Hashable, Attempt]


def _attempt(fitted: Function, target: Target, limits: Limits, cautious: bool, options: Options) -> Attempt:
    webs = coalesce(fitted, target, cautious)
    scheduler = Scheduler(fitted, webs, limits)
    timed = scheduler.schedule(target, limits, options)
    for block, nodes in timed.order.items():
        block.nodes = nodes
    registers = colour(fitted, target, webs, timed.cycles)
    if isinstance(registers, str):
        return registers
    registers[fitted.stack] = target.isa.convention.stack_pointer
    written = {registers[value] for node in fitted.body.nodes() for value in node.results}
    written &= target.isa.convention.preserved
    saved = tuple(r for file in target.isa.files.values() for r in file if r in written)
    frame, save_cycles = Frame(fitted.frame, saved), len(saved) * target.save_cycles

    def gain_on(other: Target) -> float:
        more = {f: n + len(other.isa.files[f]) - len(target.isa.files[f]) for f, n in limits.items()}
        return 1 - scheduler.schedule(other, more, options).cost / max(1, timed.cost)

    return Allocation(timed, registers, frame, fitted.placements, save_cycles, gain_on)


def _with_headroom(
    function: Function, target: Target, headroom: Headroom, options: Options, attempts: Attempts
) -> Allocation | None:
    """Spill, schedule and colour. If colouring fails, try again with a register less or shorter webs."""
    limits = {file: len(registers) - headroom.unused for file, registers in target.isa.files.items()}
    cautious = False
    while True:
        fitted = spill(function, target, limits, headroom)
        key = fitted.outline(), cautious, *limits.values()  # headrooms often spill alike
        outcome = attempts.get(key) or _attempt(fitted, target, limits, cautious, options)
        attempts[key] = outcome
        if isinstance(outcome, Allocation):
            return outcome
        if headroom.unused < 0:  # the gamble is lost
            return None
        if cautious or limits[outcome] == len(target.isa.files[outcome]) - headroom.unused > 2:
            limits[outcome] -= 1
        else:
            cautious = True
        if limits[outcome] < 1:
            raise InputError(f"this code does not fit in {len(target.isa.files[outcome])} registers")


def allocations(function: Function, target: Target, options: Options) -> list[Allocation]:
    """The candidate allocations, which leave different numbers of registers free for the scheduler."""
    looped, attempts, tried = any(function.body.loops()), Attempts(), list[Allocation]()

    def fit(*headrooms: Headroom) -> None:
        for headroom in headrooms:
            own = function.copy() if headroom.unused else function
            tried.extend(filter(None, [_with_headroom(own, target, headroom, options, attempts)]))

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
