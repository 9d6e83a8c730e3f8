"""The tables of FIPS 46-3 that are used. Bits count from 1 at the left."""

import tomllib
from pathlib import Path

_TABLES = tomllib.loads(Path(__file__).with_name("fips.toml").read_text("ascii"))
IP, P, PC2, SHIFTS, SBOXES = (_TABLES[name] for name in ("IP", "P", "PC2", "SHIFTS", "SBOXES"))


def outputs(box: int) -> list[int]:
    """An S-box's four bits for each input of six. The outer two of those choose the row."""
    return [int(SBOXES[box].split()[x >> 4 & 2 | x & 1][x >> 1 & 15], 16) for x in range(64)]
