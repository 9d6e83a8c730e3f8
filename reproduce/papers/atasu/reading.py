"""The two readings of the paper: the conventions of the first, and the choices that lead to the second."""

from dataclasses import dataclass

from ..results import Choice, steps


@dataclass(frozen=True)
class Reading:
    """The conventions for all of the paper's programs. The defaults are the first reading."""

    calling_loop: bool = False  # whether the caller's code is timed too
    by_bytes: bool = False  # whether blocks and keys are loaded and stored a byte at a time
    xtime_multiplies: bool = False
    rounds_an_iteration: int = 2


CHOICES = (
    Choice(
        "the calling loop",
        "Each call is also charged its arguments, its BL and the caller's loop, as ECDSA's driver is.",
        "Section 4.1 reads a timer around many consecutive calls and takes the average, and does not say "
        "that an empty loop was subtracted.",
        {"calling_loop": True},
    ),
    Choice(
        "bytes in and out",
        "Blocks and keys are loaded and stored a byte at a time.",
        "Weak. The steps of section 3.1 rotate left, so row 0 is a word's highest byte, which is not how a "
        "little-endian ARM loads it; and Gladman's C, which the paper builds on, takes arrays of bytes. "
        "Against it, the paper never says how bytes become words, Gladman's C can load whole words, and "
        "section 4.1 charges V1T for transposing, which moving bytes could have done for nothing.",
        {"by_bytes": True},
    ),
    Choice(
        "xtime multiplies",
        "Xtime multiplies the bytes' high bits by 0x1B, which takes one instruction more than masking.",
        "Section 2.2 cites Gladman's forms of xtime and does not choose. This is the one that his C of 2002 "
        "uses; the first reading's is one of two that it offers in a comment. Against it, the comment "
        "suggests those where multiplying is slow, and section 4.1 says that the code was tuned.",
        {"xtime_multiplies": True},
    ),
)

FIRST = Reading()
STEPS = steps(FIRST, CHOICES)
*_, SECOND = STEPS.values()
READINGS = {"first": FIRST, "second": SECOND}
