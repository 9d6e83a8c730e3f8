"""The compiler's back end for the StrongARM."""

from reproduce.compiler import Block, Function, Phi
from reproduce.compiler.target import Headroom, Options, Target, enclose, one_by_one
from reproduce.isa import Frame, Section
from reproduce.tracing import MASK

from .architecture import ArmArchitecture
from .costs import ArmCosts
from .frame import local_bytes, prologue_and_epilogue, with_pools
from .instructions import ADD, AND, BIC, BNE, CONSTANT, LDR, MOV, POST_INDEXED, RULES, STR, SUB, SUBS


def _post_index(block: Block, phi: Phi) -> None:
    """Fold a pointer's increment into a post-indexed access. Later accesses use the new value."""
    steps = [n for n in block.nodes if n.instruction in (ADD, SUB) and n.results == [phi.next]]
    users = [node for node in block.nodes if phi.inside in node.sources and node not in steps]
    if not steps or steps[0].sources != [phi.inside] or phi.data:
        return
    if not all(n.instruction in POST_INDEXED and n.sources.index(phi.inside) == 0 for n in users):
        return
    offsets = [node.operands["n"] for node in users]
    stride = steps[0].operands["n"] * (1 if steps[0].instruction is ADD else -1)
    if 0 not in offsets or max(map(abs, offsets)) + abs(stride) > 255:
        return
    first = offsets.index(0)
    stepping = users[first]
    stepping.become(POST_INDEXED[stepping.instruction], {**stepping.operands, "e": phi.next, "n": stride})
    for node, offset in zip(users[first + 1 :], offsets[first + 1 :], strict=True):
        node.set(p=phi.next, n=offset - stride)
    block.nodes.remove(steps[0])


def _share_masks(function: Function) -> None:
    """AND with a literal is BIC with its complement: where both are wanted, one register serves."""
    entry = function.body.block(0).nodes
    entry.sort(key=lambda node: node.instruction is not CONSTANT)  # before either mask's readers
    loads = [node for node in entry if node.instruction is CONSTANT]
    holders = {node.operands["n"]: node.value("d") for node in loads}
    paired = (n for n in holders if n >> 31 == 0 and ~n & MASK in holders)
    instead = {holders[n]: holders[~n & MASK] for n in paired}
    for node in function.body.nodes():
        if node.instruction is AND and node.value("b") in instead:
            node.become(BIC, {**node.operands, "b": instead[node.value("b")]})
    function.remove_dead()


class Arm(Target):
    """Compiles for ARMv4, with post-indexed accesses and literal pools."""

    architecture, cost_model = ArmArchitecture, ArmCosts
    rules = RULES
    headrooms = Headroom(), Headroom(passing=1)
    decrement, branch = SUBS, BNE
    moves, spills, reloads = MOV, STR, LDR

    def passes(self, function: Function, options: Options) -> None:
        _share_masks(function)
        for _, loop, _ in function.body.loops():
            for phi in loop.phis if len(loop.parts) == 1 else ():
                _post_index(loop.block(0), phi)

    def frame_bytes(self, frame: Frame) -> int:
        return local_bytes(frame) + 4 * len(frame.saved)

    def finish(self, sections: list[Section], frame: Frame) -> list[Section]:
        enclose(sections, *prologue_and_epilogue(frame))
        return with_pools(one_by_one(sections))
