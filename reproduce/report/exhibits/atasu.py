"""Atasu's Table 1, the mixing step's counts and listing, and the crossover from a cold start."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from reproduce.papers.atasu import runs
from reproduce.report.comparison import Paper
from reproduce.tools import style

NAMES = {"v1": "V1", "v1t": "V1T", "proposed": "Proposed", "bc": "BC", "v2": "V2"}
DIRECTIONS = {"enc": "Encryption", "dec": "Decryption"}
TABLES = {"sbox": "S-box", "invsbox": "inverse S-box", "enc": "encryption table", "dec": "decryption table"}
COLD_TABLES = {"enc": "t7", "dec": "t8"}
# The title of each of a row's three values, by the name of its field.
SIDES = {"published": "published", "reproduced": "first reading", "second": "second reading"}


def _by_version(lines: list[dict[str, Any]], suffix: str = "") -> pd.DataFrame:
    headings = {"version": "Version", "direction": "Direction"}
    headings |= {direction: name + suffix for direction, name in DIRECTIONS.items()}
    return pd.DataFrame(lines).replace({"version": NAMES}).rename(columns=headings)


def leads(paper: Paper, direction: str, side: str) -> list[float]:
    """The cycles by which version BC is ahead of V2 after 1 to 4 blocks. `side` picks published or ours."""
    pairs = ([paper[f"{COLD_TABLES[direction]}.{v}.{n}"] for v in ("v2", "bc")] for n in range(1, 5))
    return [getattr(v2, side) - getattr(bc, side) for v2, bc in pairs]


def _crossover(paper: Paper) -> Figure:
    fig, panels = style.figure(8, 3.6, columns=2, sharey=True)
    for ax, (direction, title) in zip(panels, DIRECTIONS.items(), strict=True):
        for (side, name), colour in zip(SIDES.items(), (style.INK, *style.COLOURS), strict=False):
            look = "D--" if side == "published" else "o-"
            ax.plot(range(1, 5), leads(paper, direction, side), look, color=colour, label=name)
        ax.axhline(0, color=style.INK, linewidth=0.5)
        ax.set(title=title, xlabel="blocks after the key schedule", xticks=range(1, 5))
    panels[0].set_ylabel("V2's cycles less BC's, from empty caches")
    panels[0].legend()
    return fig


def _miss_cost(paper: Paper, frame: pd.DataFrame) -> Figure:
    fig, ax = style.figure(6.5, 3.6)
    for (direction, name), colour in zip(DIRECTIONS.items(), style.COLOURS, strict=False):
        ax.plot(frame["miss_cycles"], frame[direction], "o-", color=colour, label=name)
        theirs = runs.crossing(leads(paper, direction, "published"))
        label = f"{name}, published, at the fitted cost"
        ax.plot(runs.MISS_CYCLES, theirs, "D", color=colour, mfc="white", label=label)
    ax.set(xlabel="cycles a miss costs", ylabel="blocks until V2 has caught up with BC")
    ax.legend()
    return fig


def exhibits(paper: Paper) -> dict[str, Any]:
    """The paper's tables and figures, by key."""
    lines = paper.results.tables
    used = [x | {d: " and ".join(TABLES[t] for t in x[d]) for d in DIRECTIONS} for x in lines["used"]]
    crossings = pd.DataFrame(lines["miss-cost"])
    return {
        "table1": _by_version(used),
        "mixcolumn-share": _by_version(lines["shares"], ", %"),
        "mixcolumn-listing": pd.DataFrame(lines["listing"]),
        "cold-causes": _by_version(lines["cold-causes"]).replace(DIRECTIONS).fillna(0),
        "crossover": _crossover(paper),
        "miss-cost": crossings.rename(columns={"enc": "encryption_blocks", "dec": "decryption_blocks"}),
        "miss-cost.svg": _miss_cost(paper, crossings),
    }
