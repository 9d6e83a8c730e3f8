"""The passes that follow instruction selection, in order, for one routine."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter

from reproduce.isa import Line, Packet, Section

from .allocate.allocation import Allocation, Attempts, allocations
from .allocate.spilling import demote
from .ir import Function, Node, Value
from .schedule.pipelining import Kernel, Pipeliner, Plan
from .schedule.pools import choose_units
from .schedule.pressure_order import order
from .select.emit import SESSION
from .target import Options, Target

SEEDS = 3  # that `_no_slower` tries
COST = attrgetter("cost")


@dataclass(frozen=True)
class Compiled:
    """A routine's allocation and its finished code."""

    allocation: Allocation
    finished: list[Section]
    scheduled: Callable[[], list[Section]]  # gives it as it was scheduled, with a packet for each cycle
    cycles: float  # of the schedule, for one iteration of the loop over blocks if there is one
    kernels: list[Kernel]  # its innermost loops, if pipelining was asked for


def _line(node: Node, allocation: Allocation, target: Target) -> Line:
    operands = {n: allocation.registers[v] if type(v) is Value else v for n, v in node.operands.items()}
    if node.access and node.access.region == "incoming":
        operands["n"] = node.access.offset + target.frame_bytes(allocation.frame)
    return Line(node.instruction, operands, node.origin)


def _sections(allocation: Allocation, target: Target) -> list[Section]:
    """The scheduled blocks with real registers and units, and without moves of a register to itself."""
    timed, looped, sections = allocation.timed, allocation.draft.function.looped, []
    for block, length in timed.lengths.items():
        # A hardware loop's end takes no cycle, and so lies just past its block.
        issued: list[list[Node]] = [[] for _ in range(length + 1)]
        for node in timed.order.get(block, ()):
            if not _moves_nothing(node, allocation.registers, target):
                issued[timed.cycles[node]].append(node)
        packets: list[Packet] = []
        for nodes in issued if issued[-1] else issued[:-1]:
            packets.append([_line(node, allocation, target) for node in nodes])
            units = choose_units([*map(target.issues, nodes)], target.costs.resources)
            for line, resources in zip(packets[-1], units, strict=True):
                line.resources = resources
        sections.append(Section(block.label, packets, block.weight / (SESSION if looped else 1)))
    return sections


def _moves_nothing(node: Node, registers: Mapping[Value, str], target: Target) -> bool:
    """Whether the node is a move of a register to itself that can be left out."""
    if len(node.sources) != 1 or [registers[node.sources[0]]] != [*map(registers.get, node.results)]:
        return False
    if target.isa.exposed and target.costs.latency(node.instruction) > 1:
        return False  # the register may hold something else until the move lands
    return node.instruction is target.move(node.sources[0].file, node.sources[0].file)


def _prepared(function: Function, target: Target, options: Options) -> Function:
    """A copy that is ready for allocation: each value has its register file, and each block its order."""
    function = function.copy()
    if not (options.pipeline and target.optimise):  # pipelining has needed them earlier
        target.passes(function, options)
    target.assign_files(function, options)
    order(function, target)
    phis = function.body.all_phis()
    in_memory = [v for v in phis if not target.optimise or (v.data and options.state_in_memory)]
    demote(function, target, in_memory)
    return function


def _fit(function: Function, target: Target, options: Options) -> Allocation:
    """The cheapest allocation. A long search has its luck and foresees no spills, so short ones follow."""
    tried = allocations(_prepared(function, target, options), target, options)
    if not (options.steps and target.searched_headrooms):
        return min(tried, key=COST)
    short = replace(options, cramped=len(tried) > 1, steps=options.steps // 4)
    for again in short, replace(short, seed=options.seed + 1):
        tried += allocations(_prepared(function, target, again), target, again)

    def measured(allocation: Allocation) -> float:
        """An allocation's cycles, including those of its finished prologue and epilogue."""
        finished = target.finish(_sections(allocation, target), allocation.frame)
        cycles = sum(packet[0].instruction.occupancy for section in finished for packet in section.packets)
        return allocation.timed.cost + cycles - sum(allocation.timed.lengths.values())

    return min(tried, key=measured)


def _branching_early(function: Function, cycles: int) -> Function:
    """A copy with `Block.early` set in each innermost loop that is sure to run at least twice."""
    for before, loop, _ in (function := function.copy()).body.loops():
        counted = before.weight > 1 or not function.looped  # the loop over blocks may run only once
        if len(loop.parts) == 1 and counted and loop.block(0).weight > before.weight:
            loop.block(0).early = cycles
    return function


def _no_slower(function: Function, target: Target, options: Options, baseline: Target) -> Allocation:
    """`_fit`, but the luck of a heuristic may not make the code slower than that for a lesser machine."""
    schema = baseline.isa.schema
    key = options, *(value for name, value in baseline.parameters.items() if schema[name].changes != "timing")
    if not (kept := function.memo.get(key)):
        if len(function.memo) > 1:  # the first stays, as it is the one that other machines vary
            function.memo.popitem()
        prepared, attempts = _prepared(function, baseline, options), Attempts()
        old = min(allocations(prepared, baseline, options, attempts), key=COST)
        function.memo[key] = kept = prepared, old, [draft for draft, _ in attempts.values()]
    prepared, old, drafts = kept
    if baseline is target:
        return old
    tried = [each for draft in drafts if isinstance(each := draft.allocate(target), Allocation)]
    wider = target.isa.exposed and target.costs.resources != baseline.costs.resources
    if not tried or wider or target.isa.files != baseline.isa.files:  # other spills or sides may suit it
        tried.insert(0, _fit(function, target, options))
    best = min(tried, key=COST)
    if not target.isa.exposed or target.costs.units == baseline.costs.units:
        return best if target.reorders else min(best, old, key=COST)
    # Without interlocks, shorter latencies break the old code.
    for n in range(SEEDS):
        if best.cost > old.cost:
            best = min(best, _fit(function, target, replace(options, seed=options.seed + n)), key=COST)
    early = baseline.costs.latency(target.branch) - target.costs.latency(target.branch)
    if best.cost > old.cost and early > 0:  # a later branch may take a unit from the critical path
        best = min(best, *allocations(_branching_early(prepared, early), target, options), key=COST)
    return best


def _fit_pipelined(function: Function, target: Target, options: Options) -> tuple[Allocation, list[Kernel]]:
    """Try all the loops without pipelining and at each planned interval, and then each at its best."""
    target.passes(function := function.copy(), options)
    pipeliner, tried = Pipeliner(function, target), dict[tuple[Plan | None, ...], Allocation]()

    def fit(plans: tuple[Plan | None, ...]) -> None:
        if plans not in tried:
            tried[plans] = _fit(pipeliner.rewritten(plans), target, options)

    def cycles(plans: tuple[Plan | None, ...], around: Kernel | None = None) -> float:
        blocks = [*tried[plans].timed.costs.items()]
        if around:
            index = [block.label for block, _ in blocks].index(around.label)
            blocks = blocks[index - 1 : index + 2]
        return sum(block.weight * cost for block, cost in blocks if block.weight > 1 or not function.looped)

    for plans in (None,) * len(pipeliner.plans), *zip(*pipeliner.plans, strict=True):
        fit(plans)
    fit(tuple(min(tried, key=partial(cycles, around=k))[j] for j, k in enumerate(pipeliner.kernels)))
    plans = min(tried, key=lambda each: cycles(each) + len(tried[each].frame.saved) * (not function.looped))
    lengths = {block.label: length for block, length in tried[plans].timed.lengths.items()}
    kernels = [
        kernel._replace(stages=1 + max(plan.stage) if plan else 1, interval=lengths[kernel.label])
        for kernel, plan in zip(pipeliner.kernels, plans, strict=True)
    ]
    return tried[plans], kernels


def compile_function(function: Function, target: Target, options: Options, baseline: Target) -> Compiled:
    """Run every pass after selection. For `baseline`, see `Machine`."""
    if options.pipeline and target.optimise:
        best, kernels = _fit_pipelined(function, target, options)
    elif options.steps:
        best, kernels = _fit(function, target, options), []
    else:
        best, kernels = _no_slower(function, target, options, baseline), []
    scheduled = partial(_sections, best, target)
    lengths = zip(sections := scheduled(), best.timed.lengths.values(), strict=True)
    cycles = sum(section.weight * length for section, length in lengths if section.weight >= 1)
    return Compiled(best, target.finish(sections, best.frame), scheduled, cycles, kernels)
