"""Burke, McDonald and Austin, "Architectural Support for Fast Symmetric-Key Cryptography" (2000).

The first reading's conventions, the same for every cipher:

- A session encrypts 4 KB of seeded random data in CBC mode (RC4 has no mode), in one call, with warm
  caches and predictor and without key set-up. Keys have 128 bits, and 168 for 3DES. RC6 has 18 rounds.
  Every output is checked against the native cipher.
- Programs are compiled with no option: the marked loops stay, the state is in registers, and nothing is
  regrouped. There is one binary for each style, and every machine times that binary. Optimised 3DES is
  the variant `xbox`; all other programs come from their cipher's one source.
- Where the paper is silent about a machine, it is the stock sim-outorder.
- Figures 4 to 7 run the original code on `4w-base`. Their dataflow machine is `df` with the latencies of
  `4w-base`. In Figure 5, Issue limits fetch, dispatch and commit too, and Window includes the load/store
  queue, so the six bottlenecks together are exactly `4w-base`.
  For Mem the message starts outside the caches.
- Figure 10's baseline is the code with rotates on Table 2's `4w`. A mean is the arithmetic mean of the
  eight speed-ups, and a slow-down is the growth in cycles.
- In Figure 7 an instruction counts under the operation that it serves. A look-up includes the making
  of its index and address, and a load or store includes its byte swap. Moves count as arithmetic.
- The last-value predictor has an entry for each instruction of the original code and sees whole
  registers. The published rate is compared with the best data value: counters, addresses and constants
  (the same in every session) and key material (the same in every block) are reported apart.
- An idiom is measured on operands that are ready for it: a zero-extended word, and a count below 32.
  The permutation is DES's P for XBOX, and its initial permutation for plain code. Those two were chosen
  because they give the published counts.
"""

from collections.abc import Mapping
from dataclasses import replace

from ..results import Results, Rows, Table
from . import idioms, mix, prediction, programs, timings
from .claims import claims
from .reading import FIRST, SECOND, STEPS, Reading

_PERMUTATION = "xbox.instructions", "xbox.cycles", "baseline.instructions"


def _rows(reading: Reading) -> Rows:
    return timings.rows(reading) | idioms.rows(reading) | prediction.row(reading)


def _figures(reading: Reading) -> dict[str, Table]:
    return {
        "figure4": timings.throughputs(reading),
        "directions": timings.directions(reading),
        "figure5": timings.bottlenecks(reading),
        "figure6": timings.setup_shares(reading),
        "figure7": mix.table(reading),
        "figure10": timings.speedups(reading),
        "prediction": prediction.table(reading),
    }


def results(quoted: Mapping[str, float]) -> Results:
    """Every row and claim, under both readings. No quoted number enters any of them."""
    figures = {"first": _figures(FIRST), "second": _figures(SECOND)}
    tables = {
        name: [line | {"reading": reading} for reading, own in figures.items() for line in own[name]]
        for name in figures["first"]
    }
    sensitivities = {
        "RC4's indices in memory": timings.rows(replace(FIRST, in_memory=("rc4",))),
        "predicting source values only": prediction.row(FIRST, prediction.DATA),
    }
    return Results(
        _rows(FIRST),
        claims(figures["first"]),
        sensitivities,
        {f"burke.permutation.{row}": "permutation chosen from the data" for row in _PERMUTATION},
        tables | {"table1": programs.ciphers(), "figure8": programs.extensions(), "idioms": idioms.table()},
        {choice: _rows(reading) for choice, reading in STEPS.items()},
        claims(figures["second"]),
    )
