"""Atasu, Breveglieri and Macchetti, "Efficient AES Implementations for ARM Based Platforms" (SAC 2004).

Conventions that the paper states:

- The machine is `sa1110`. The state stays in registers.
- The loop over rounds is unrolled "by one", which we read as two rounds an iteration.
- Tables 3 and 4 have warm caches and no key schedule.
- Tables 6 to 8 start with empty instruction and data caches, and run one key schedule and then the
  blocks. S-boxes that are mapped to the mini-cache are already there.

Ours, where it is silent:

- A block is one call in ECB mode. The function's prologue and epilogue count, and the caller's code does not.
- Blocks and keys are read and written as aligned little-endian words.
- Programs are list-scheduled, with no search.
- A cold figure is the mean over four seeded keys and messages, as the lines touched depend on them.
- Code size is one function a direction, a key schedule for each key size, and V2's InvMixColumn pass
  once; literals count as code. The zeroed data is the longest expanded key.
- MixColumn's share is of V1's encryption. The misses saved are BC's.

The one fitted parameter is `miss_cycles`: the cycles that Table 6 saves, over the lines that it saves.
"""

from collections.abc import Mapping

from ..results import Results
from . import tables
from .claims import claims
from .rows import cold_rows, fixed_rows, memory_rows, warm_rows
from .runs import FIRST, Reading

EXPERIMENTS = {
    "moving blocks a byte at a time": Reading(by_bytes=True),
    "an xtime that multiplies": Reading(xtime_multiplies=True),
}


def _measured(reading: Reading) -> dict[str, float]:
    return warm_rows(reading) | cold_rows(reading) | memory_rows(reading)


def _full(rows: Mapping[str, float]) -> dict[str, float]:
    return {f"atasu.{key}": value for key, value in rows.items()}


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim. The paper quotes nothing."""
    rows = fixed_rows() | _measured(FIRST)
    repeats = [f"t{table}.{version}.1" for table in (7, 8) for version in ("bc", "v2")]
    fitted = [key for key in rows if key.startswith("t6.") or key in repeats]
    return Results(
        _full(rows),
        {f"atasu.{key}": claim for key, claim in claims(rows).items()},
        {name: _full(_measured(reading)) for name, reading in EXPERIMENTS.items()},
        {f"atasu.{key}": "miss cost" for key in fitted},
        tables.tables(),
    )
