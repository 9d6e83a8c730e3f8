"""The fastest program that we find for each cycle count of Wollinger's Tables 1 and 3 and Atasu's Table 4.

It is timed as the paper's own is: a call for each block or group, entry and exit included.
"""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

from reproduce.ciphers import cipher, variants
from reproduce.compiler import Program, Run
from reproduce.models import machine

from ..atasu import runs as atasu
from ..results import Table
from ..wollinger.cases import BLOCKS, Case, cases, measure, searched

DIRECTIONS = {"enc": "encrypt", "dec": "decrypt"}


def _line(key: str, run: Run, blocks: int, bounded: Program) -> dict[str, Any]:
    """A best program's run beside the lower bound of `bounded`. The `above` parts add up to their gap."""
    program = run.program
    best = run.cycles / blocks
    stalls = run.causes.get("bank conflict", 0) / blocks
    return {
        "id": key,
        "machine": program.machine.name,
        "best": best,
        "lower_bound": bounded.lower_bound,
        "bound_by": bounded.bound_by,
        "code_bytes": program.code_bytes,
        "blocks_at_a_time": program.trace.interleave,
        "unrolled": program.options.unroll is True,
        "regrouped": program.options.reassociate,
        "idiom": program.options.idiom or "none",
        "above_by_schedule": program.list_cycles - bounded.lower_bound,
        "above_by_bank_stalls": stalls,
        "above_by_entry_and_exit": best - stalls - program.list_cycles,
    }


def _dsp(pair: list[Case]) -> Table:
    lines, best = [], {case: searched(case) for case in pair}
    for case in pair:
        plain, tried = measure(case), (best[case], best[case.single])
        bounded = min((measured.program for measured in tried), key=lambda program: program.lower_bound)
        line = _line(case.id, min(tried, key=lambda measured: measured.cycles).run, BLOCKS, bounded)
        line |= {"cipher": case.cipher, "variant": variants(case.cipher)[0], "key_bits": 128}
        line |= {"reproduced": plain.cycles, "reproduced_code_bytes": plain.program.code_bytes}
        lines.append(line | {"direction": DIRECTIONS[case.direction], "interleave": case.blocks})
    return lines


def _arm(variant: str) -> Table:
    lines = []
    for key_bits, (short, direction) in product(atasu.KEY_BITS, DIRECTIONS.items()):
        trace = cipher("rijndael", variant).trace(key_bits=key_bits, decrypt=short == "dec")
        program = machine("sa1110").compile(trace, per_call=True, effort="best")
        case, run = atasu.Case(variant, short, key_bits), program.run(**atasu.inputs(key_bits, 1))
        line = _line(f"atasu.t4.{variant}.{key_bits}.{short}", run, 1, program)
        line |= {"cipher": "rijndael", "variant": variant, "key_bits": key_bits, "interleave": 1}
        line |= {"reproduced": atasu.warm(case), "direction": direction}
        lines.append(line | {"reproduced_code_bytes": atasu.program(case).code.sizes["blocks"]})
    return lines


def jobs() -> list[Callable[[], Table]]:
    """A multi-block case shares a job with its single-block one, because it reports the faster program."""
    pairs: dict[Case, list[Case]] = {}
    for case in cases():
        pairs.setdefault(case.single, []).append(case)
    return [*(partial(_dsp, pair) for pair in pairs.values()), partial(_arm, "bc"), partial(_arm, "v2")]
