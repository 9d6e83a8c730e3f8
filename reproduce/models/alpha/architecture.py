"""The Alpha under the calling convention of Tru64 and Linux, and the parameters of its core."""

from collections.abc import Collection, Iterable

from reproduce.isa import Architecture, Convention, Instruction, Parameters, RegisterClass, defined_in
from reproduce.isa.expression import jump, op64
from reproduce.simulator.timing import cache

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


class AlphaArchitecture(Architecture, beside=__file__):
    """The integer instructions, and with `extensions` those that Burke et al. propose."""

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
    zero = "$31", "$r31"

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        proposed = [*extensions.ROTATES, *extensions.OPTIMISED] if parameters["extensions"] else []
        self.instructions = [*instructions.INSTRUCTIONS, *proposed]
        numbers = *ARGUMENTS, *TEMPORARIES, *range(32, parameters["registers"]), *PRESERVED
        self.files = {"integer": tuple(f"${n}" for n in numbers[: parameters["registers"] - RESERVED])}

    @classmethod
    def fault(cls, parameters: Parameters) -> str:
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
