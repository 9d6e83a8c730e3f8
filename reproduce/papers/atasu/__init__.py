"""Atasu, Breveglieri and Macchetti, "Efficient AES Implementations for ARM Based Platforms" (SAC 2004).

The conventions that the paper states:

- The machine is `sa1110`, and the state stays in registers.
- Tables 3 and 4 have warm caches and no key schedule.
- Tables 6 to 8 start with empty instruction and data caches, and run one key schedule and then the
  blocks. S-boxes that are mapped to the mini-cache are already there.

One that we chose from its results:

- The paper unrolls its loop over rounds "by one", which can mean one round an iteration or two. We took
  two, because that fits the cycles that a round adds in Table 4. The other is shown as a sensitivity.

Ours, where it is silent. The second reading changes the first two, and xtime:

- A block is one call in ECB mode. The function's prologue and epilogue count, and the caller does not.
- Blocks and keys are read and written as aligned little-endian words.
- Programs are list-scheduled, with no search.
- A cold figure is the mean over four seeded keys and messages, as the lines touched depend on them.
- Code size is one function a direction, a key schedule for each key size, and V2's InvMixColumn pass
  once; literals count as code. The zeroed data is the longest expanded key.
- MixColumn's share is of the cycles inside V1's encryption. The misses saved are BC's.

The one fitted parameter is `miss_cycles`: the cycles that Table 6 saves, over the lines that it saves.
Every cell of Tables 6 to 8 depends on it.
"""

from collections.abc import Mapping
from dataclasses import replace

from ..results import Results, prefixed
from . import claims, rows, tables
from .reading import FIRST, SECOND, STEPS

SOURCES = {
    "t3.proposed.dec": ["t3.v1.dec"],
    "t4.bc.128.enc": ["t3.proposed.enc"],
    "t4.bc.128.dec": ["t3.v1t.dec"],
    **{f"t5.{v}.total": [f"t5.{v}.{part}" for part in ("code", "ro", "zi")] for v in rows.SIZED},
    "t7.bc.1": ["t6.v1.enc.minicache"],
    "t7.v2.1": ["t6.v2.enc.minicache"],
    "t8.bc.1": ["t6.v1t.dec.minicache"],
    "t8.v2.1": ["t6.v2.dec.minicache"],
}


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim, under both readings. The paper quotes nothing."""
    first = rows.rows(FIRST)
    found = Results(
        first,
        claims.claims(first, FIRST),
        {"one round an iteration": rows.rows(replace(FIRST, rounds_an_iteration=1))},
        {key: "miss cost" for key in first if key.startswith(("t6.", "t7.", "t8."))},
        tables.tables(),
        {choice: rows.rows(reading) for choice, reading in STEPS.items()},
        claims.claims(rows.rows(SECOND), SECOND),
        {key: tuple(sources) for key, sources in SOURCES.items()},
    )
    return prefixed("atasu", found)
