"""The Alpha under the calling convention of Tru64 and Linux, and the parameters of its core."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from reproduce.isa.architecture import (
    CYCLES,
    LATENCY,
    SWITCH,
    Architecture,
    Convention,
    Parameter,
    RegisterClass,
    Toolchain,
    defined_in,
    powers_of_two,
)
from reproduce.isa.expression import jump, op64
from reproduce.isa.instruction import Instruction
from reproduce.simulator.timing import cache
from reproduce.simulator.timing.out_of_order import UNLIMITED

from . import extensions, instructions

RESERVED = 3  # the global pointer, the stack pointer and zero
PRESERVED = *range(9, 16), 26
# Registers in order of use. A smaller machine lacks the last ones, and a larger has more temporaries.
TEMPORARIES = *range(1, 9), 0, *range(22, 26), 27, 28
ARGUMENTS = range(16, 22)

BY_HAND = (  # what the compiler never needs, but a programmer does
    Instruction("br {target}", lambda target: jump(target)),
    Instruction("beq {a}, {target}", lambda a, target: jump(target, op64("equal", a, 0))),
)

ORDERS = "sim-outorder", "oldest"
_UNITS = Parameter(range(1, UNLIMITED + 1))
_ENTRIES = Parameter(range(1, UNLIMITED + 1), changes="timing")
_FEATURE = Parameter(SWITCH, changes="timing")
_CACHE_BYTES = Parameter(range(256, (1 << 24) + 1, 256), changes="timing")
_WAYS = Parameter(range(1, 65), changes="timing")
_MISS = Parameter(range(1001), "less", "timing")


class AlphaArchitecture(Architecture):
    """The integer instructions, and with `extensions` those that Burke et al. propose."""

    schema = {
        "registers": Parameter(range(12, 257)),
        "issue_width": _UNITS,
        "issue_order": Parameter(ORDERS, None, "timing", ORDERS[0], "sim-outorder's ready queue"),
        **dict.fromkeys(("fetch_blocks", "window", "load_store_queue"), _ENTRIES),
        **dict.fromkeys(("alu_units", "multiply_units", "rotate_units", "cache_ports", "sbox_ports"), _UNITS),
        "sbox_caches": Parameter(range(UNLIMITED + 1)),
        "extensions": Parameter(SWITCH, changes="instructions"),
        "split_accesses": Parameter(SWITCH, "less", "timing"),
        **dict.fromkeys(("prefetch", "perfect_disambiguation"), _FEATURE),
        **dict.fromkeys(("perfect_prediction", "perfect_memory"), _FEATURE),
        **{f"{name}_latency": LATENCY for name in ("alu", "shift", "multiply", "rotate", "load", "sbox")},
        "long_multiply_latency": replace(LATENCY, default=7, source="Burke Table 2: for 64-bit multiplies"),
        "predictor_counters": Parameter(powers_of_two(0, 16), changes="timing"),
        "predictor_history": Parameter(range(17), changes="timing"),
        "misprediction_penalty": Parameter(range(2, 1001), "less", "timing"),
        "line_bytes": Parameter(powers_of_two(3, 8), changes="timing"),
        **dict.fromkeys(("l1_bytes", "l2_bytes"), _CACHE_BYTES),
        **dict.fromkeys(("l1_ways", "l2_ways", "tlb_ways"), _WAYS),
        **dict.fromkeys(("l2_latency", "memory_latency", "tlb_latency"), _MISS),
        "bus_cycles": Parameter(CYCLES, "less", "timing"),
        "tlb_entries": Parameter(range(1, 4097), changes="timing"),
        "page_bytes": Parameter(powers_of_two(10, 22), changes="timing"),
    }
    classes = {
        "word": RegisterClass("integer"),
        "clean": RegisterClass("integer", ("word", "quad")),
        "pointer": RegisterClass("integer", ("word",)),
        "quad": RegisterClass("integer", ("word",)),
    }
    pointer = "pointer"
    register_bytes = 8
    convention = Convention(
        arguments=tuple(f"${n}" for n in ARGUMENTS),
        stack_pointer="$30",
        link_register="$26",
        preserved=frozenset(f"${n}" for n in PRESERVED),
        argument_class="pointer",
        stack_class="pointer",
        result="$0",
    )
    toolchain = Toolchain.beside(__file__)
    zero = "$31", "$r31"

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        super().__init__(parameters)
        proposed = [*extensions.ROTATES, *extensions.OPTIMISED] if parameters["extensions"] else []
        self.instructions = [*instructions.INSTRUCTIONS, *proposed]
        numbers = *ARGUMENTS, *TEMPORARIES, *range(32, parameters["registers"]), *PRESERVED
        self.files = {"integer": tuple(f"${n}" for n in numbers[: parameters["registers"] - RESERVED])}

    @classmethod
    def fault(cls, parameters: Mapping[str, Any]) -> str:
        line = parameters["line_bytes"]
        caches = ("l1_bytes", "l1_ways", line), ("l2_bytes", "l2_ways", line), ("tlb_entries", "tlb_ways", 1)
        for size, ways, entry in caches:
            if not cache.fits(parameters[size], parameters[ways], entry):
                return f"{size} and {ways} must give a number of sets that is a power of two"
        return ""

    def readable(self) -> Iterable[Instruction]:
        return *self.instructions, *defined_in(instructions), *BY_HAND

    def registers(self, regclass: str) -> Collection[str]:
        return *super().registers(regclass), "$29"
