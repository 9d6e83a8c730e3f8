"""The search for the fastest program: idioms and regrouping, then unrolling, then sides and order.

Unrolling is what overlaps one trip of a loop with the next. Candidates are judged by running them, so
stalls that no schedule shows count too. Effort is counted in steps, so the result is always the same.
"""

from dataclasses import replace
from itertools import product

from reproduce.tracing.routine import size

from .program import Program

STEPS = 1_000_000  # instructions placed in the last stage, for sides and again for order
MAX_UNROLLED = 3_000  # operations; a longer block keeps its loops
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
    timed: dict[Program, float] = {}

    def fastest(*programs: Program) -> Program:
        """Ties go to the earlier, which is the smaller or the plainer."""
        for program in programs:
            if program not in timed:
                timed[program] = _cycles(program)
        return min(programs, key=timed.__getitem__)

    # Choices that select the same instructions are one choice.
    choices: dict[object, Program] = {}
    for idiom, regroup in product(("", *target.idioms), dict.fromkeys((options.regroup, True))):
        program = start.with_options(replace(options, idiom=idiom, regroup=regroup))
        choices.setdefault(program.selection, program)
    rolled = fastest(*choices.values())
    operations = size(trace.routines[trace.main].body) * trace.interleave
    factor = options.unroll or (True if operations <= MAX_UNROLLED else 2)
    # Idioms that tie in a loop can part once its trips overlap, so short blocks try the runner-up too.
    finalists = sorted(choices.values(), key=timed.__getitem__)[: 2 if operations <= SHORT else 1]
    winner = fastest(
        rolled, *(p.with_options(replace(p.options, unroll=factor, steps=STEPS)) for p in finalists)
    )
    winner.rivals = [
        program
        for program in choices.values()
        if program.options.idiom != winner.options.idiom or program.options.regroup != winner.options.regroup
    ]
    return winner
