"""The tables and the figure that set Burke's instructions against RISC-V's."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from reproduce.papers.results import Table
from reproduce.tools import style

# Marshall et al., "The design of scalar AES Instruction Set Extensions for RISC-V":
# the instructions and cycles of an AES-128 block on their SCARV core.
MARSHALL = {"tables": (938, 1016), "Zkne": (238, 291)}


def against_none(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """One column as a multiple of its value without extensions: a row for each cipher."""
    wide = table.pivot(index="cipher", columns="added", values=column).loc[table["cipher"].unique()]
    return wide.div(wide["none"], axis="index")


def _picture(table: pd.DataFrame) -> Figure:
    speed = 1 / against_none(table, "cycles_per_byte")
    fig, ax = style.figure(9, 3.4)
    for shift, added, label in (-0.2, "Burke", "Burke's proposals"), (0.2, "ratified", "RISC-V's extensions"):
        bars = ax.bar(np.arange(len(speed)) + shift, speed[added], 0.4, label=label)
        ax.bar_label(bars, fmt="%.1f", fontsize=6.5, padding=1)
    ax.axhline(1, color=style.INK, linewidth=0.8, zorder=0)
    ax.set_xticks(range(len(speed)), speed.index, rotation=35, ha="right")
    ax.set(ylabel="speed, where RV32IM is 1", title="On the CV32E40P, with assumed timing for what is added")
    ax.legend()
    return fig


def exhibits(lines: Table) -> dict[str, Any]:
    """Every measurement, their picture, and our block of AES beside that of Marshall et al."""
    table = pd.DataFrame(line for line in lines if "added" in line)
    table["timing"] = np.where(table["added"] == "none", "confirmed", "assumed")
    aes = pd.DataFrame(line for line in lines if "aes" in line)
    aes[["Marshall et al., instructions", "Marshall et al., cycles"]] = [MARSHALL[key] for key in aes["aes"]]
    return {"extensions": table, "extensions.svg": _picture(table), "extensions-aes": aes}
