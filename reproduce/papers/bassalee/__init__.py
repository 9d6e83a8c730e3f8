"""Bassalee and Kaeli: AES, 3DES, SHA-1 and ECDSA on the Blackfin, in time and energy.

The conventions, where the paper is silent:

- Workloads: key set-up and one block for AES-128 and 3DES, one compression for SHA-1, and one signature
  on K-163 for ECDSA. Each routine is a whole function, and does one block a call.
- Levels are the machine's styles. Base sends every result through the stack frame and branches round
  its loops. Optim. has registers, list scheduling, post-increment and hardware loops. Exten. adds
  bundles, index registers, EXTRACT, and table addresses formed in the MACs. No level unrolls a loop.
- All three levels use the table forms of section 4.3. Following section 5, AES works on bytes at Base
  and Optim., and on words at Exten.
- The field multiplication's share and the algorithm-level gains are taken at Optim., on these workloads.
- A listing that forms an address is judged together with the load that uses the address.
- Energy weights are those of the machine file. One factor, `rows.ENERGY_SCALE`, is fitted to Table 2.
"""

from collections.abc import Mapping

from ..results import Results
from . import claims, experiments, rows, tables


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim. The paper quotes nothing."""
    values = rows.rows()
    fitted = {key: "energy scale" for key in values if key.startswith("bassalee.t2.")}
    return Results(values, claims.claims(), experiments.experiments(), fitted, tables.tables())
