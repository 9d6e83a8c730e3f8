"""The findings that the paper states in words, as tests on our rows."""

from ..results import Claim, Rows
from .rows import SIZED, TABLE_6
from .runs import DIRECTIONS, KEY_BITS, Case, Reading, warm


def _crossover(rows: Rows, table: str) -> Claim:
    leads = [rows[f"{table}.v2.{n}"] - rows[f"{table}.bc.{n}"] for n in range(1, 5)]
    shown = ", ".join(f"{lead:+.0f}" for lead in leads)
    return Claim(min(leads[:2]) > 0 > max(leads[2:]), f"V2 less BC after 1 to 4 blocks: {shown} cycles")


def _memory_order(rows: Rows) -> Claim:
    total, code = ([rows[f"t5.{version}.{part}"] for version in SIZED] for part in ("total", "code"))
    shown = ["; ".join(f"{size:.0f}" for size in sizes) for sizes in (total, code)]
    holds = total[0] < total[1] < total[2] and code[2] < min(code[:2])
    return Claim(holds, f"bytes of V1, V1T and V2: in all {shown[0]}, of code {shown[1]}")


def claims(rows: Rows, reading: Reading) -> dict[str, Claim]:
    """Every claim, by its id without the paper's name."""
    v1, v1t, proposed = (rows[f"t3.{version}.enc"] for version in ("v1", "v1t", "proposed"))
    v1_dec, v1t_dec = rows["t3.v1.dec"], rows["t3.v1t.dec"]
    one, four = rows["t4.v2.128.enc"], warm(Case("four-tables", "enc"), reading)
    ratios = [rows[f"t4.v2.{n}.{d}"] / rows[f"t4.bc.{n}.{d}"] for n in KEY_BITS for d in DIRECTIONS]
    savings = [100 - 100 * rows[f"t6.{v}.{d}.minicache"] / rows[f"t6.{v}.{d}.plain"] for v, d in TABLE_6]
    least, most, saved = min(ratios), max(ratios), ", ".join(f"{saving:.1f}%" for saving in savings)
    return {
        "proposed-fastest": Claim(proposed < min(v1, v1t), f"proposed {proposed}, V1 {v1}, V1T {v1t} cycles"),
        "v1t-enc-slower": Claim(v1 < v1t <= 1.05 * v1, f"V1T takes {100 * (v1t / v1 - 1):+.1f}% against V1"),
        "v1t-dec-fastest": Claim(v1t_dec < v1_dec, f"V1T {v1t_dec}, V1 {v1_dec} cycles"),
        "prerotated-no-gain": Claim(four > 0.98 * one, f"one table {one}, four tables {four} cycles"),
        "v2-fastest-warm": Claim(most < 1, f"V2 takes {least:.0%} to {most:.0%} of BC's cycles"),
        "memory-order": _memory_order(rows),
        "minicache-gain": Claim(None, f"savings in the order of Table 6: {saved}"),
        "crossover.enc": _crossover(rows, "t7"),
        "crossover.dec": _crossover(rows, "t8"),
    }
