"""Wollinger, Wang, Guajardo and Paar, "How Well Are High-End DSPs Suited for the AES Algorithms?" (2000).

Conventions, the same for every cipher:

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
from statistics import fmean

from ..results import Results
from .cases import cases, compiled, measure
from .claims import claims
from .details import details
from .experiments import experiments
from .rows import HAND, PATHS, critical_path, of_programs, with_derived


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim. `quoted` holds the Pentium Pro's rates."""
    values = with_derived(of_programs({case: compiled(case) for case in cases()}), quoted)
    values |= {key: critical_path(case.trace) for key, case in PATHS.items()}
    on_c64x = [case for case in cases() if (case.machine, case.blocks) == ("c64x", 1)]
    values[HAND] = fmean(measure(case, effort="best").cycles for case in on_c64x)
    return Results(
        values,
        claims({**values, **quoted}),
        {name: with_derived(rows, quoted) for name, rows in experiments().items()},
        {key: "load and multiply latency" for key, c in PATHS.items() if c.name not in ("mars", "serpent")},
        details(),
    )
