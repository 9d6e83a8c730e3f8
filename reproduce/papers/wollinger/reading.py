"""The two readings of Wollinger et al. The package's docstring has the first one's conventions.

Left out of the second, because the paper supports neither way: a factor for unrolling (section 3.2 says
that some loops were unrolled and some kept), RC6's product in two multiplications, and timing without
the stalls of the memory banks.
"""

from dataclasses import dataclass

from ..results import Choice, steps


@dataclass(frozen=True)
class Reading:
    """How the ciphers are coded and compiled, and which program a cell of Table 1 reports."""

    submission_circuits: bool = False
    last_round_tables: bool = False
    single_repeated: bool = False
    pipeline: bool = False


CHOICES = (
    Choice(
        "the submission's circuits",
        "Each of Serpent's S-box circuits has the gate count and the depth of the one in its AES submission. "
        "The circuits themselves are the first that our own search finds with those figures.",
        "Section 3.1: the code began as the designers' or as Gladman's, and computes the S-boxes as the "
        "submission describes. The paper does not say whose it was; Gladman's circuits are as deep, and "
        "about two gates smaller.",
        {"submission_circuits": True},
    ),
    Choice(
        "last-round tables",
        "Rijndael has four more tables for each direction, for its last round.",
        "Section 3.1 names Gladman's code, whose Rijndael has these tables by default. We also knew that "
        "they make up the ROM of Table 2, so that row's match is no prediction.",
        {"last_round_tables": True},
    ),
    Choice(
        "single blocks in three cells",
        "The multi-block cycles of Rijndael and of Serpent decryption are those of the single-block program.",
        "Section 4.1 says of these three that one speed holds for both modes. So they do not test our "
        "two-block programs, and the claim that Rijndael gains nothing is judged on the real ones.",
        {"single_repeated": True},
    ),
    Choice(
        "software pipelining",
        "Loops are software-pipelined, except in Serpent decryption, which is only list-scheduled.",
        "Section 3.2: the C was compiled at the highest level, and the assembly optimiser worked on the "
        "loops. Section 4.1: Serpent decryption's loop was too long for that, and got a lower level. The "
        "paper does not say how much that lost, and we do not slow the program further.",
        {"pipeline": True},
    ),
)
FIRST = Reading()
STEPS = steps(FIRST, CHOICES)
*_, SECOND = STEPS.values()
