"""Instruction selection for a whole routine: its steps in order, the layout of tables, and a cache."""

from collections.abc import Container, Hashable, Iterable
from dataclasses import replace
from weakref import WeakKeyDictionary

from reproduce.errors import InputError
from reproduce.tracing import Array, Trace
from reproduce.tracing.multiblock import multiblock
from reproduce.tracing.routine import Copier, Loop, Routine, operations, size

from ..ir import Function
from ..target import Options, Target
from .catalogue import catalogue_of
from .emit import Selector
from .matching import applies
from .reassociate import ARRIVALS, reassociate
from .simplify import Simplifier
from .terms import count_uses

MAX_OPERATIONS = 50_000  # in a routine's code, after unrolling
MAX_SELECTED = 64  # selections kept for one trace

_SELECTED: WeakKeyDictionary[Trace, dict[Hashable, Function]] = WeakKeyDictionary()
_LAYOUTS: WeakKeyDictionary[Trace, dict[Hashable, dict[Array, int]]] = WeakKeyDictionary()


def unroll(routine: Routine, factor: bool | int) -> Routine:
    """Unroll every counted loop if the factor is True, or else the innermost ones by the factor."""

    def times(loop: Loop) -> int:
        innermost = not any(isinstance(item, Loop) for item in loop.body)
        return 1 << 30 if factor is True else factor if innermost else 1

    written = sum(1 for _ in operations(routine.body))
    grown = size(routine.body) if factor is True else min(size(routine.body), factor * written)
    if max(grown, written) > MAX_OPERATIONS:
        raise InputError(f"{routine.name} would have over {MAX_OPERATIONS:,} operations; keep more loops")
    return replace(routine, body=Copier(times).copy(routine.body)) if factor else routine


def select(trace: Trace, name: str, target: Target, options: Options, looped: bool) -> Function:
    """A routine in the target's instructions. Machines that select alike share it, so change only a copy.

    The key of that cache has every option but those named here, so a new option is safe by default.
    """
    options = replace(options, seed=0, steps=0, in_order=False, place_data=False, pipeline=False)
    options = replace(options, per_call=not looped, unroll=options.unroll if name == trace.main else False)
    reassociates = options.reassociate or target.reassociate or catalogue_of(target).reassociates
    latencies = tuple(target.costs.units[unit].latency for unit in ARRIVALS if reassociates)
    key = name, repr(options), latencies, target.selects_by  # repr, as unroll=True equals unroll=1
    kept = _SELECTED.setdefault(trace, {})
    if key not in kept:
        if len(kept) >= MAX_SELECTED:
            kept.clear()
        kept[key] = _select(trace, name, target, options, tables_of(trace, target))
    return kept[key]


def tables_of(trace: Trace, target: Target) -> dict[Array, int]:
    """Each table's offset. Those that the machine's instructions can stand in for come last, so that a
    program which never loads from them can leave them out."""
    routines, kept = trace.routines.values(), _LAYOUTS.setdefault(trace, {})
    if len(tables := lay_out_tables(routines)) < 2 or not catalogue_of(target).has_tables:
        return tables
    if target.selects_by not in kept:
        trials = (_select(trace, name, target, Options(per_call=True), tables) for name in trace.routines)
        kept[target.selects_by] = lay_out_tables(routines, tables.keys() - accessed(trials))
    return kept[target.selects_by]


def accessed(functions: Iterable[Function]) -> set[object]:
    """The arrays that some load or store of the functions goes to."""
    return {node.access.region for function in functions for node in function.body.nodes() if node.access}


def _select(trace: Trace, name: str, target: Target, options: Options, tables: dict[Array, int]) -> Function:
    blocks = trace.interleave if name == trace.main else 1
    routine = multiblock(trace.routines[name], blocks, not options.per_call, not options.state_in_memory)
    terms = Simplifier(unroll(routine, options.unroll), target, tables)
    count_uses(terms.top)
    everywhere = options.reassociate or target.reassociate
    if target.optimise and (everywhere or catalogue_of(target).reassociates):
        reassociate(terms.top, target, everywhere)
    function = Selector(terms, name.replace("-", "_"), options.idiom).function
    function.idioms = tuple(name for name, rules in target.idioms.items() if applies(rules, terms.top))
    function.arrays, function.looped = (*tables, *routine.arguments), not options.per_call
    target.combine(function)
    return function


def lay_out_tables(routines: Iterable[Routine], last: Container[Array] = ()) -> dict[Array, int]:
    """Each table's offset: large ones first, each aligned to its size or to 1 KB."""
    used = (op.array for routine in routines for op in operations(routine.body) if op.name == "load")
    offsets, end = {}, 0
    tables = dict.fromkeys(array for array in used if array and array.kind == "table")
    for table in sorted(tables, key=lambda table: (table in last, -table.size)):
        offsets[table] = end = end + -end % min(1024, max(4, 1 << table.size.bit_length() - 1))
        end += table.size
    return offsets
