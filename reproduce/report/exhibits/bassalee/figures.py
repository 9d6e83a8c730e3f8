"""Figures 1 to 6, drawn from the ciphers' own tables. The AES state is that of FIPS 197, appendix B."""

from functools import reduce
from operator import xor

from matplotlib.figure import Figure

from reproduce.ciphers.des.fips import outputs
from reproduce.ciphers.field import multiply
from reproduce.ciphers.rijndael.bytes import shifted
from reproduce.ciphers.rijndael.shared import MIX, S_VALUES
from reproduce.report.style import point
from reproduce.tools.diagrams import Box, boxes

CELL = 0.36
STATE = list(bytes.fromhex("193de3bea0f4e22b9ac68d2ae9f84808"))
SUBSTITUTED = [S_VALUES[b] for b in STATE]
SHIFTED = [SUBSTITUTED[shifted(r, c, 1)] for c in range(4) for r in range(4)]
MATRIX = [MIX[(r - c) % 4] for c in range(4) for r in range(4)]
COLUMNS, ROWS = [SHIFTED[4 * c : 4 * c + 4] for c in range(4)], [MATRIX[r::4] for r in range(4)]
MIXED = [reduce(xor, map(multiply, column, row)) for column in COLUMNS for row in ROWS]


def _grid(name: str, values: list[int], x: float, marked: list[int], group: str = "marked") -> dict[str, Box]:
    """Sixteen bytes, column by column."""
    return {
        f"{name}{j}": Box(f"{value:02x}", x + j // 4 * CELL, j % 4 * CELL, CELL, CELL, group * (j in marked))
        for j, value in enumerate(values)
    }


def sub_bytes() -> Figure:
    shapes = _grid("in", STATE, 0, [13]) | _grid("out", SUBSTITUTED, 4, [13])
    shapes["box"] = Box(f"S-box\n{len(S_VALUES)} bytes", 2.55, CELL, group="table")
    arrows = [("in13", "box"), ("box", (2.55, -0.45), (5.6, -0.45), (5.6, CELL), "out13")]
    return boxes(shapes, arrows, "Figure 1. SubBytes replaces each byte of the state")


def shift_rows() -> Figure:
    moved = [4 * c + r for c in range(4) for r in range(4) if shifted(r, c, 1) < 4]
    shapes = _grid("in", SUBSTITUTED, 0, [0, 1, 2, 3]) | _grid("out", SHIFTED, 4, moved)
    shapes |= {f"by{r}": Box(f"rotate left by {r}", 2.55, r * CELL, 1.4, 0.26) for r in range(4)}
    arrows = [arrow for r in range(4) for arrow in ((f"in{12 + r}", f"by{r}"), (f"by{r}", f"out{r}"))]
    return boxes(shapes, arrows, "Figure 2. ShiftRows rotates each row")


def mix_columns() -> Figure:
    shapes = _grid("matrix", MATRIX, 0, list(range(16)), "table")
    shapes |= _grid("in", SHIFTED, 2.2, [0, 1, 2, 3]) | _grid("out", MIXED, 4.4, [0, 1, 2, 3])
    shapes |= {sign: Box(sign, x, 1.5 * CELL, 0.3, 0.3) for sign, x in (("×", 1.64), ("=", 3.84))}
    return boxes(shapes, [], "Figure 3. MixColumns multiplies each column by a matrix over GF(256)")


def one_table() -> Figure:
    table = f"one table T: {len(S_VALUES)} words, S-box and matrix column in one"
    shapes = {
        "table": Box(table, 2.25, 0.8, 5.7, 0.4, "table"),
        "xor": Box("XOR", 2.25, 2.5, 5.7, 0.3),
        "key": Box("round key,\ncolumn c", 6, 2.5, 1),
        "out": Box("new column c", 2.25, 3.15, 1.4, 0.3, "marked"),
    }
    arrows: list[tuple[str, ...]] = [("key", "xor"), ("xor", "out")]
    for r in range(4):
        x = 1.5 * r
        shapes[f"byte{r}"] = Box(f"row {r} of\ncolumn c + {r}", x, 0, group="marked")
        shapes[f"entry{r}"] = Box("T[byte]", x, 1.15, 1.2, 0.3, "table")
        shapes[f"turn{r}"] = Box(f"rotate by {8 * r}", x, 1.8, 1.2, 0.3)
        shapes[f"above{r}"], shapes[f"into{r}"] = point(x, 0.6), point(x, 2.35)
        arrows += [(f"byte{r}", f"above{r}"), (f"entry{r}", f"turn{r}"), (f"turn{r}", f"into{r}")]
    return boxes(shapes, arrows, "Figure 5. A column of an AES round from one table")


def des_function(combined: bool) -> Figure:
    """Figure 4 or, with P folded into the S-boxes, Figure 6."""
    middle, width = 2.975, 6.7
    join = "7 additions" if combined else "concatenate, 32 bits"
    shapes = {
        "R": Box("R, 32 bits", middle, 0, height=0.3, group="marked"),
        "E": Box("expansion E", middle, 0.55, height=0.3),
        "K": Box("K, 48 bits", middle + 2, 0.55, height=0.3, group="marked"),
        "xor": Box("XOR, cut into eight fields of 6 bits", middle, 1.15, width, 0.3),
        "key": point(middle + 2, 1),
        "join": Box(join, middle, 2.55, width, 0.3),
        "f": Box("f(R, K), 32 bits", middle, 3.1 if combined else 3.65, 1.4, 0.3, "marked"),
    }
    arrows = [("R", "E"), ("E", "xor"), ("K", "key")]
    for n in range(8):
        x, entries = 0.85 * n, len(outputs(n))
        text = f"P(S{n + 1})\n{entries} x 32 bits" if combined else f"S{n + 1}\n{entries} x 4 bits"
        shapes[f"S{n}"] = Box(text, x, 1.85, 0.8, 0.45, "table")
        shapes[f"from{n}"], shapes[f"to{n}"] = point(x, 1.3), point(x, 2.4)
        arrows += [(f"from{n}", f"S{n}"), (f"S{n}", f"to{n}")]
    if combined:
        title = "Figure 6. The DES function with P folded into the S-boxes"
        return boxes(shapes, [*arrows, ("join", "f")], title)
    shapes["P"] = Box("permutation P", middle, 3.1, 1.4, 0.3)
    return boxes(shapes, [*arrows, ("join", "P"), ("P", "f")], "Figure 4. The DES cipher function f")
