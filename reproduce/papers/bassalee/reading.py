"""The two readings of the paper: the conventions of the first, and the choices that lead to the second.

One rule shapes the second reading's code. What the paper or its standard defines for each byte, bit or
step is a loop; what they print as a formula is one expression. Three more choices were weighed and left
out, as no passage supports them: timing decryption too, a message of several blocks, and a longer AES key.
"""

from dataclasses import dataclass

from ..results import Choice, steps


@dataclass(frozen=True)
class Reading:
    """The conventions for all of the paper's programs. The defaults are the first reading."""

    key_setup: bool = True  # whether the ciphers' key schedules are timed
    verifying: bool = False  # whether ECDSA verifies the signature too
    pseudocode: bool = False  # whether the C of AES and SHA-1 has the loops of sections 3.1 and 3.2
    standard_des: bool = False  # whether DES has no shortcut but that of section 4.3.2
    aes_on_halves: bool = False  # whether AES at Exten. keeps each byte of its state in 16 bits
    hot_routines_only: bool = False  # whether Exten. leaves all but the main routine at Optim.
    energy_refitted: bool = False  # whether the energy unit is fitted to the second reading's programs


CHOICES = (
    Choice(
        "no key set-up",
        "AES and 3DES encrypt one block with a key that is already expanded.",
        "The abstract aims at the time to encrypt and decrypt. Section 3.2 sets AES's key schedule aside as "
        "done once a session, and section 3.3 does not mention DES's. Against it, section 3.2 calls the "
        "key schedule a stage of the cipher.",
        {"key_setup": False},
    ),
    Choice(
        "signing and verifying",
        "ECDSA makes one signature and verifies it.",
        "Section 3.4 chooses both operations, and gives the multiplication's share of their total time; "
        "Table 1 has one figure a level. Against it, the table does not say that it adds the two.",
        {"verifying": True},
    ),
    Choice(
        "the pseudocode's loops",
        "At Base and Optim., each step of AES loops over the rows and columns of a state of bytes. SHA-1 is "
        "one loop of 80 steps, which picks its function by the step and loads its constant.",
        "Sections 3.1 and 3.2 print these loops and steps, sequence 1 loads the constant, and section 5 says "
        "that the compiled AES worked mostly on bytes. The paper does not print its C.",
        {"pseudocode": True},
    ),
    Choice(
        "the standard's DES",
        "3DES is three whole DES encryptions. Each box's six bits are shifted out of R and XORed with a byte "
        "of the round key, and IP and its inverse move one bit at a time.",
        "Section 3 describes 3DES as three DES in series, and C listing 1 shifts and masks eight times. "
        "Section 4.3 lists the algorithm-level optimisations, and for DES has only the folding of P. Against "
        "it, the paper never mentions IP, so the authors may have had a quicker one.",
        {"standard_des": True},
    ),
    Choice(
        "AES on 16-bit data",
        "At Exten., AES has the same steps and loops over columns, on a state in memory with each byte in 16 "
        "bits. The first reading keeps four words in registers.",
        "Section 5 says that instructions on 8-bit data became ones on 16-bit data, sequence 6 takes its "
        "indices from a register's halves, and section 4.5 replaces operations one by one. The "
        "layout is ours.",
        {"aes_on_halves": True},
    ),
    Choice(
        "only the hot routines",
        "At Exten., all of ECDSA but the field multiplication stays as compiled at Optim.",
        "Section 4.5 writes assembly only for the sections that profiling found hot, and section 3.4 names "
        "the field multiplication. The other algorithms are one routine each here.",
        {"hot_routines_only": True},
    ),
    Choice(
        "energy unit refitted",
        "The one factor of Table 2 is fitted again, by the same rule, to these programs.",
        "A fit, and no evidence: section 4.2 says that the unit is arbitrary. It moves no timing.",
        {"energy_refitted": True},
    ),
)

FIRST = Reading()
STEPS = steps(FIRST, CHOICES)
*_, SECOND = STEPS.values()
READINGS = {"first": FIRST, "second": SECOND}
