"""Wollinger, Wang, Guajardo and Paar, "How Well Are High-End DSPs Suited for the AES Algorithms?" (2000).

The first reading's conventions, the same for every cipher:

- Keys have 128 bits and the mode is ECB. Rijndael has four tables a direction, Twofish full keying,
  MARS its original key schedule, and Serpent Boolean circuits. Key set-up is not timed.
- A program is a function for one block, or for one group of interleaved blocks: three for RC6
  encryption and otherwise two. The paper gives no group for the C64x, which gets the C6201's.
- It is compiled with `per_call=True` and no other option: the marked loops stay, multiplications and
  rotations follow the generic recipes, and nothing is regrouped.
- A cycle count is the mean over 96 seeded random blocks, with the function's entry, its return and
  the stalls of the memory banks. Every output is checked against the native cipher.
- A multi-block count is the lower of the interleaved and the single-block program's, as the paper
  reports whichever was faster. A multi-block size is always the interleaved program's.
- A program's size is that of its function, with NOPs and padding. A cipher's ROM is the constant
  tables that its encryption and decryption read, each counted once.
- The estimate for hand-written assembly is compared with `effort="best"`: the mean of the two
  directions, as the paper gives one figure for both.
- A critical path is that of the `clapp` machine; where the paper names no direction, encryption's.
"""

from collections.abc import Mapping

from ..results import Claim, Results
from .cases import cases, compiled
from .claims import claims
from .details import details
from .experiments import experiments
from .reading import FIRST, SECOND, STEPS, Reading
from .rows import PATHS, derived, measured, with_derived


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim, under both readings. `quoted` holds the Pentium Pro's rates."""
    rows = {reading: with_derived(measured(reading), quoted) for reading in (FIRST, *STEPS.values())}

    def judged(reading: Reading) -> dict[str, Claim]:
        multi = (case for case in cases() if (case.table, case.mode) == ("t1", "multi"))
        interleaved = {f"{case.name}.{case.direction}": compiled(case, reading).cycles for case in multi}
        return claims({**rows[reading], **quoted}, interleaved)

    return Results(
        rows[FIRST],
        judged(FIRST),
        experiments(),
        # Serpent's path has no load and no multiplication.
        {key: "load and multiply latency" for key, case in PATHS.items() if case.name != "serpent"},
        details(),
        {choice: rows[reading] for choice, reading in STEPS.items()},
        judged(SECOND),
        {key: sources for key, _, sources in derived(rows[FIRST], quoted)},
    )
