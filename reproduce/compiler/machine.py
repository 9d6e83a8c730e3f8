"""A machine: a family's target, with one set of parameters and any instructions that the user adds."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from reproduce.errors import InputError
from reproduce.isa import Instruction, Parameters
from reproduce.simulator.assembled import Assembled
from reproduce.tracing import Trace

from .best import best
from .program import Program
from .target import Options, Target

MAX_UNROLL = 1024
EFFORTS = "list", "best"


class Machine:
    """A processor model. `parameters` are its numbers, and `sources` says where each comes from.

    If it improves on a built-in machine, `baseline` is the machine without those improvements. The compiler
    compares with the code for that one, so that a better machine does not get slower code.
    """

    def __init__(
        self,
        name: str,
        family: type[Target],
        parameters: Parameters,
        sources: Mapping[str, str],
        instructions: Sequence[Instruction] = (),
        baseline: "Machine | None" = None,
    ) -> None:
        self.name, self.family, self.instructions = name, family, tuple(instructions)
        self.parameters, self.sources = MappingProxyType(dict(parameters)), MappingProxyType(dict(sources))
        self.styles, self.baseline = family.styles_of(self.parameters), baseline
        self._targets: dict[str, Target] = {}

    def __repr__(self) -> str:
        return f"<Machine {self.label}>"

    def __getstate__(self) -> dict[str, Any]:
        """A pickle leaves out the targets, which are large and quickly made again."""
        return vars(self) | {"_targets": {}}

    @property
    def assumed(self) -> list[str]:
        """The instruction set extensions that are switched on with no source for their timing."""
        features = (key for key, p in self.family.architecture.schema.items() if p.changes == "instructions")
        return [k for k in features if self.parameters[k] is True and self.sources[k].startswith("assumed")]

    @property
    def label(self) -> str:
        """The name to show beside a cycle count."""
        return self.name + f" (assumed timing for {', '.join(self.assumed)})" * bool(self.assumed)

    def target(self, style: str | None = None) -> Target:
        """The machine as the compiler sees it, in one style."""
        style = self.styles[-1] if style is None else style
        if style not in self.styles:
            raise InputError(f"{self.name} has no style {style!r}; choose from {', '.join(self.styles)}")
        if style not in self._targets:
            self._targets[style] = self.family(self.parameters, style, self.instructions)
        return self._targets[style]

    def assemble(self, text: str) -> Assembled:
        """Read GNU assembly, as `export` writes it. Raises ValueError, naming the line, for a mistake."""
        target = self.target()
        return Assembled(text, self.label, target.costs, target.own_instructions)

    def compile(
        self,
        trace: Trace,
        *,
        unroll: bool | int = False,
        style: str | None = None,
        effort: str = "list",
        regroup: bool = False,
        per_call: bool = False,
        state_in_memory: bool = False,
        seed: int = 0,
        pipeline: bool = False,
    ) -> Program:
        """Select, list-schedule and allocate the trace, keeping its marked loops.

        unroll: True for every loop of a block, or a factor for the innermost ones.
        style: one of `styles`; the last by default.
        effort: "best" searches over unrolling, pipelining, idioms, regrouping, sides and order.
        regroup: rebalance chains of XORs and additions by when their terms arrive.
        per_call: a function for one block (or one interleaved group), instead of a loop over blocks.
        state_in_memory: keep what loops carry in memory instead of registers.
        seed: if not 0, break the scheduler's ties by lot.
        pipeline: overlap the iterations of innermost loops, wherever that is faster.

        Raises ValueError for a bad option.
        """
        if not isinstance(trace, Trace):
            raise InputError(f"compile() needs a trace, as from cipher.trace(), not {type(trace).__name__}")
        if not isinstance(unroll, int) or not (unroll is False or 1 <= unroll <= MAX_UNROLL):
            raise InputError(f"unroll must be False, True or a factor from 1 to {MAX_UNROLL}, not {unroll!r}")
        if effort not in EFFORTS:
            raise InputError(f"unknown effort {effort!r}; choose from {', '.join(EFFORTS)}")
        if type(seed) is not int or not 0 <= seed < 1 << 32:
            raise InputError(f"seed must be an integer from 0 to 2**32 - 1, not {seed!r}")
        options = Options(unroll, bool(regroup), bool(per_call), bool(state_in_memory), seed, bool(pipeline))
        program = Program(trace, self, self.target(style), options)
        if effort == "best":
            program = best(program)
        program.code  # noqa: B018 (what cannot be compiled is refused here, not at the first run)
        return program
