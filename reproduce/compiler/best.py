"""The search for the fastest program: idioms and regrouping, then unrolling and pipelining.

Candidates are judged by running them, so stalls that no schedule shows count too. Effort is counted in steps,
so the result is always the same.
"""

from dataclasses import replace
from itertools import product

from reproduce.tracing.routine import size

from .program import Program

STEPS = 2_000_000  # instructions placed in each phase of the search for sides
MAX_UNROLLED = 3_000  # operations; a longer block keeps its loops
MAX_PIPELINED = 1_000  # a longer block is pipelined only if it keeps its loops
NEAR = 1.1  # and so is one that unrolling has brought this close to its bound
SHORT = 700
GROUPS = 24  # of blocks, that a candidate is timed on


def _cycles(program: Program) -> float:
    trace = program.trace
    if not any(array.kind == "stream" for array in trace.routines[trace.main].arguments):
        return program.list_cycles
    return program.run(**trace.sample(GROUPS * trace.interleave * trace.block_bytes)).cycles


def best(start: Program) -> Program:
    """The fastest program found, never slower than `start`. Its lower bound is the least of the idioms'."""
    options, target, trace = start.options, start.target, start.trace
    if not target.optimise:
        return start
    # Choices that select the same instructions are one choice.
    plain = start.selected(trace.main)
    choices = {plain.outline(): start}
    for idiom, reassociate in product(("", *plain.idioms), dict.fromkeys((options.reassociate, True))):
        program = start.with_options(replace(options, idiom=idiom, reassociate=reassociate))
        choices.setdefault(program.selected(trace.main).outline(), program)
    timed = {program: _cycles(program) for program in choices.values()}
    operations = size(trace.routines[trace.main].body) * trace.interleave
    factor = options.unroll or (True if operations <= MAX_UNROLLED else 2)
    # Choices that tie in a loop can differ once it is unrolled, so a short block tries the runner-up too.
    ranked = [replace(p.options, place_data=True) for p in sorted(timed, key=timed.__getitem__)]
    for rolled in ranked[: 1 + (operations <= SHORT)]:
        program = start.with_options(replace(rolled, unroll=factor, steps=STEPS))
        timed[program] = _cycles(program)
    short = operations <= MAX_PIPELINED
    if factor is not True or (short and program.list_cycles > NEAR * program.lower_bound):
        program = start.with_options(replace(ranked[0], pipeline=True))
        timed[program] = _cycles(program)
    fastest = min(timed, key=timed.__getitem__)  # ties go to the earlier, which is the smaller
    winner = fastest.timed_on(start.machine)
    own = winner.options.idiom, winner.options.reassociate
    winner.rivals = [p for p in choices.values() if (p.options.idiom, p.options.reassociate) != own]
    return winner
