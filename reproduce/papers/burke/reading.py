"""The two readings of Burke et al. The package's docstring has the first one's conventions.

The second codes a cipher otherwise only where the source that the paper prints or names shows it. So
RC4's indices, and the halves of DES and Blowfish, stay in registers, as they do in Eric Young's code.
Left out: unrolling and a call for each block, which differ among those sources, and any narrowing of
the value predictor, which section 4.3 applies to all instructions.
"""

from dataclasses import dataclass

from ..results import Choice, steps


@dataclass(frozen=True)
class Reading:
    """How the ciphers are coded, and what Figure 10 and section 5 compare. "Original" includes "rotates"."""

    figure_3: bool = False
    in_memory: tuple[str, ...] = ()  # the ciphers whose original code keeps its state there
    key_first: bool = False
    tuned: bool = False
    baseline: str = "4w"  # the machine for Figure 10's original code
    one_permutation: bool = False


CHOICES = (
    Choice(
        "Figure 3's Twofish",
        "The original Twofish runs one round an iteration, on a state in an array.",
        "Figure 3 lists it so. Against it, section 4.2 says that the kernels touch memory only for the "
        "chaining value and the input.",
        {"figure_3": True},
    ),
    Choice(
        "Rijndael's state in memory",
        "The original Rijndael stores its state after each round, and loads it again.",
        "Table 1 names Rijmen's code, which passes the state through arrays of bytes in each round. It loads "
        "single bytes, where we load words. The same sentence of section 4.2 is against it.",
        {"in_memory": ("rijndael",)},
    ),
    Choice(
        "DES adds its key first",
        "A round of the original 3DES rotates after it adds the key, and not before.",
        "Section 3.1 names Eric Young's code, whose round does so.",
        {"key_first": True},
    ),
    Choice(
        "tuned kernels",
        "The optimised kernels regroup their chains of XORs and additions by when the terms arrive.",
        "Sections 3.2 and 6: they were coded by hand, with a viewer that shows stalls. The evidence is weak, "
        "as the paper does not say what was changed.",
        {"tuned": True},
    ),
    Choice(
        "section 3.2's baseline",
        "Figure 10's original code runs on section 3.2's machine: a 7-cycle multiplier, a larger window.",
        "Section 6 normalises to the baseline, which is section 3.2's word, and credits IDEA and RC6 with "
        "faster multiplies. Against it, the first bar is labelled 4W, and RC6 is said to gain only slightly.",
        {"baseline": "4w-base"},
    ),
    Choice(
        "one permutation",
        "DES's whole initial permutation is counted both in plain code and with XBOX.",
        "Section 5 gives its two counts for the same permutation, and section 7 says that only the initial "
        "and final ones are in the code. Against it, section 5 speaks of 32 bits, and these have 64.",
        {"one_permutation": True},
    ),
)
FIRST = Reading()
STEPS = steps(FIRST, CHOICES)
*_, SECOND = STEPS.values()
