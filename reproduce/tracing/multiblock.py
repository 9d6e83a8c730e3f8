"""Turn the routine for one block into one for many: blocks interleaved, and a loop over the message."""

from collections import deque
from dataclasses import replace

from reproduce.errors import InputError

from .routine import Body, Copier, Loop, Op, Operand, Phi, Routine, operations
from .tape import Array

Cell = tuple[Array, int, int]  # array, byte offset, width


def _cell(op: Op) -> Cell | None:
    if op.array and op.array.kind == "state" and isinstance(op.args[0], int):
        return op.array, op.offset + op.args[0] * op.width, op.width
    return None


def _state(routine: Routine) -> list[Cell]:
    """The state's words if all can stay in registers, which needs constant indices outside any loop."""
    touching = [op for op in operations(routine.body) if op.array and op.array.kind == "state"]
    top = set(routine.body)
    cells = [cell for op in touching if op in top and (cell := _cell(op)) and op.width == cell[0].width >= 4]
    return list(dict.fromkeys(cells)) if len(cells) == len(touching) else []


class _Block(Copier):
    """Copies the routine for one block of a group, with its state in registers and its streams advanced."""

    def __init__(self, state: dict[Cell, Operand], block: int, blocks: int, counter: Op | None) -> None:
        super().__init__()
        self.state, self.block, self.blocks, self.counter = state, block, blocks, counter

    def operation(self, op: Op, out: Body) -> Operand:
        if (cell := _cell(op)) is not None and cell in self.state:
            if op.name == "store":
                self.state[cell] = self.get(op.args[1])
            return self.state[cell]
        new = replace(op, args=tuple(self.get(arg) for arg in op.args), block=self.block, original=op)
        if op.array and op.array.kind == "scratch" and self.block:
            new.array = replace(op.array, name=f"{op.array.name}_{self.block}")
        if op.array and op.array.kind == "stream":
            if op.array.size % op.width:
                raise InputError(f"blocks of {op.array.size} bytes cannot be read {op.width} bytes at a time")
            new.offset += self.block * op.array.size
            if self.counter:
                stride = self.blocks * op.array.size // op.width
                out.append(done := Op("mul", (self.counter, stride), op.source))
                out.append(index := Op("add", (done, new.args[0]), op.source))
                new.args = (index, *new.args[1:])
        out.append(new)
        return new


def _interleave(runs: list[list[Op]]) -> list[Op]:
    """Take an operation from each run in turn, waiting for operands and for memory that blocks share."""
    waiting = {op for run in runs for op in run}
    stored = {op.array for op in waiting if op.name == "store" and op.array}
    shared = {array for array in stored if array.kind not in ("stream", "scratch")}
    queues, merged = [deque(run) for run in runs], []
    while queues := [queue for queue in queues if queue]:
        for queue in queues:
            if queue is queues[0] or not (queue[0].array in shared or waiting.intersection(queue[0].args)):
                merged.append(queue.popleft())
                waiting.remove(merged[-1])
    return merged


def _merge(bodies: list[Body]) -> Body:
    """Merge copies of one body, so that the copies of each loop become one loop."""
    merged: Body = []
    rests = [iter(body) for body in bodies]
    while True:
        loops: list[Loop] = []
        runs: list[list[Op]] = [[] for _ in rests]
        for rest, run in zip(rests, runs, strict=True):
            for item in rest:
                if isinstance(item, Loop):
                    loops.append(item)
                    break
                run.append(item)
        merged += _interleave(runs)
        if not loops:
            return merged
        phis, body = [phi for loop in loops for phi in loop.phis], _merge([loop.body for loop in loops])
        merged.append(replace(loops[0], phis=phis, body=body))


def _hoisted(body: Body) -> Body:
    """The body with all that needs no loop's result and no written memory first, such as a counter's step."""
    written = {op.array for op in operations(body) if op.name == "store"}
    late = set[Op | Loop]()
    for item in body:
        if isinstance(item, Loop):
            late |= {item, *(phi.result for phi in item.phis)}
        elif item.array in written or late.intersection(item.args):
            late.add(item)
    return sorted(body, key=late.__contains__)


def _in_order(body: Body, known: set[Op]) -> bool:
    """Whether every value is made before it is used."""
    for item in body:
        used = [phi.first for phi in item.phis] if isinstance(item, Loop) else item.args
        if any(isinstance(operand, Op) and operand not in known for operand in used):
            return False
        if isinstance(item, Loop):
            known |= {item.counter, *(phi.inside for phi in item.phis), *(phi.result for phi in item.phis)}
            if not _in_order(item.body, known):
                return False
        else:
            known.add(item)
    return True


def multiblock(routine: Routine, blocks: int = 1, looped: bool = False, registers: bool = True) -> Routine:
    """The routine for `blocks` blocks at a time and, if `looped`, for any number of such groups.

    The state stays in registers between blocks unless `registers` is false.
    Raises ValueError if a block needs the result of the one before it.
    """
    cells = _state(routine) if registers or blocks > 1 else []
    loads = [Op("load", (0,), None, *cell, bits=8 * cell[2]) for cell in cells]
    loop = Loop(Op("blocks"), phis=[Phi(load, bits=load.bits) for load in loads])
    firsts: list[Op] = [phi.inside for phi in loop.phis] if looped else loads
    state: dict[Cell, Operand] = dict(zip(cells, firsts, strict=True))
    counter = loop.counter if looped else None
    bodies = [_Block(state, block, blocks, counter).copy(routine.body) for block in range(blocks)]
    body = _merge(bodies)
    if blocks > 1:
        if not _in_order(body, {loop.counter, *firsts}):
            body = _merge([*map(_hoisted, bodies)])
        stored = {op.array.kind for op in operations(body) if op.name == "store" and op.array}
        rolled = any(isinstance(item, Loop) for item in body)
        if not _in_order(body, {loop.counter, *firsts}) or (rolled and stored - {"stream", "scratch"}):
            raise InputError("these blocks cannot be interleaved: each needs the result of the one before")
    lasts = list(state.values())
    if looped:
        for phi, last in zip(loop.phis, lasts, strict=True):
            phi.next = last
        loop.body, body = body, [loop]
        lasts = [phi.result for phi in loop.phis]
    stores = [
        Op("store", (0, last), None, *cell, bits=8 * cell[2])
        for cell, first, last in zip(cells, firsts, lasts, strict=True)
        if state[cell] is not first
    ]
    return replace(routine, body=[*loads, *body, *stores])
