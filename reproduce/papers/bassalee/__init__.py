"""Bassalee and Kaeli: AES, 3DES, SHA-1 and ECDSA on the Blackfin, in time and energy.

The first reading's conventions, where the paper is silent:

- The workloads are key set-up and one block for AES-128 and 3DES, one compression for SHA-1, and one
  signature on K-163 for ECDSA. Each routine is a whole function, and does one block a call.
- The levels are the machine's styles. Base sends every result through the stack frame and branches round
  its loops. Optim. has registers, list scheduling, post-increment and hardware loops. Exten. adds
  bundles, index registers, EXTRACT, and table addresses formed in the MACs. No level unrolls a loop.
- All three levels use the table forms of section 4.3. Following section 5, AES works on bytes at Base
  and Optim., and on words at Exten.
- ECDSA doubles and adds in Lopez-Dahab coordinates, with no precomputed points. The code that calls its
  routines is charged for its calls, arguments and branches, and is not compiled.
- The field multiplication's share and the algorithm-level gains are taken at Optim., on these workloads.
- Energy weights are those of the machine file. One factor is fitted to Table 2.
"""

from collections.abc import Mapping

from ..results import Results, prefixed
from . import claims, rows, tables
from .reading import FIRST, SECOND, STEPS

SOURCES: dict[str, tuple[str, ...]] = {
    "headline.speedup": ("t1.aes.optim", "t1.aes.exten"),
    "headline.energy-saved": ("t2.aes.optim", "t2.aes.exten"),
}


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim, under both readings. The paper quotes nothing."""
    first = rows.rows(FIRST)
    found = Results(
        first,
        claims.claims(FIRST),
        fitted={key: "energy scale" for key in first if key.startswith("t2.")},
        tables=tables.tables(),
        steps={choice: rows.rows(reading) for choice, reading in STEPS.items()},
        second_claims=claims.claims(SECOND),
        sources=SOURCES,
    )
    return prefixed("bassalee", found)
