"""One block of every cipher on every machine: what its graph allows, and what its program takes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

import reproduce
from reproduce.ciphers import CIPHERS, Hash
from reproduce.tools import style

COLUMNS = (
    "cipher",
    "machine",
    "instructions",
    "critical_path",
    "ilp",
    "lower_bound",
    "list_cycles",
    "cycles",
)

# The ciphers and machines whose rows a run of one paper refreshes.
_SUBJECTS = {
    "wollinger": ("rijndael twofish rc6 mars mars-original serpent", "clapp c6201 c64x"),
    "burke": ("3des blowfish idea mars rc4 rc6 rijndael twofish", "4w-base 4w 4w+ 8w+ df"),
    "atasu": ("rijndael", "sa1110"),
    "bassalee": ("rijndael des 3des sha1", "blackfin"),
}
_NO_BLOCK = ("ecdsa-k163",)  # its control depends on its data, so no one graph describes it

Line = Mapping[str, Any]


def _everything() -> tuple[list[str], list[str]]:
    from reproduce.models import MACHINES

    return [name for name in CIPHERS if name not in _NO_BLOCK], list(MACHINES)


def _measure(name: str, machines: Sequence[str]) -> list[Line]:
    """Encrypt one block with the default key size, in CBC mode if the cipher has modes."""
    cipher = reproduce.cipher(name)
    trace = cipher.trace(mode="cbc") if cipher.modes else cipher.trace()
    inputs = trace.sample(
        0 if isinstance(cipher, Hash) else cipher.block_bytes
    )  # padding fills a hash's block
    lines: list[Line] = []
    for machine in machines:
        program = reproduce.machine(machine).compile(trace)
        path, ilp = program.critical_path, program.ilp
        selected = round(ilp * path)  # the graph's instructions, without those for loops and the call
        cycles = program.lower_bound, program.list_cycles, program.run(**inputs).cycles
        lines.append(dict(zip(COLUMNS, (name, machine, selected, path, ilp, *cycles))))
    return lines


def jobs(paper: str | None = None) -> list[Callable[[], list[Line]]]:
    """One for each cipher: on every machine, or only as far as one paper goes."""
    ciphers, machines = _everything()
    if paper:
        own_ciphers, own_machines = (names.split() for names in _SUBJECTS.get(paper, ("", "")))
        ciphers = [name for name in ciphers if name in own_ciphers]
        machines = [name for name in machines if name in own_machines]
    return [partial(_measure, name, machines) for name in ciphers]


def exhibits(outcomes: Iterable[Iterable[Line]]) -> dict[str, Any]:
    """The table and its figure. Of two lines for one cipher and machine, the later stands."""
    lines = {(line["cipher"], line["machine"]): line for outcome in outcomes for line in outcome}
    ciphers, machines = _everything()
    ordered = [lines[c, m] for c in ciphers for m in machines if (c, m) in lines]
    table = pd.DataFrame(ordered, columns=list(COLUMNS)).astype(dict.fromkeys(COLUMNS[2:], float))
    table = table.astype({column: int for column in COLUMNS[2:] if column != "ilp"}).round({"ilp": 3})
    return {"dataflow": table, "dataflow.svg": _picture(table)}


def _picture(table: pd.DataFrame) -> Figure:
    ciphers = list(table["cipher"].unique())
    machines = [name for name in _everything()[1] if name in set(table["machine"])]
    across = min(len(machines), 5) or 1
    down = -(-len(machines) // across) or 1
    size = max(2.2 * across + 1, 7), down * (0.19 * len(ciphers) + 0.6) + 0.7
    fig, axes = style.figure(*size, down, across, sharex=True, sharey=True, squeeze=False)
    marks = {
        "critical_path": ("critical path", "|", 9, style.ACCENT),
        "lower_bound": ("lower bound", ">", 4, style.COLOURS[1]),
        "list_cycles": ("list schedule", "x", 5, style.COLOURS[2]),
        "cycles": ("executed", "o", 3, style.COLOURS[0]),
    }
    for ax, machine in zip(axes.flat, machines):
        own = table[table["machine"] == machine]
        places = [ciphers.index(name) for name in own["cipher"]]
        ax.hlines(places, own["critical_path"], own["cycles"], color=style.FAINT)
        for column, (label, marker, points, colour) in marks.items():
            ax.plot(own[column], places, marker, markersize=points, color=colour, label=label)
        beside = {"transform": ax.get_yaxis_transform(), "va": "center", "fontsize": 7, "color": "#666666"}
        for place, ilp in zip(places, own["ilp"]):
            ax.text(1.01, place, f"{ilp:.1f}", **beside)
        ax.text(1.01, -1, "ILP", **beside)
        ax.set(title=machine, xscale="log", ylim=(len(ciphers) - 0.5, -0.5))
        ax.set_yticks(range(len(ciphers)), ciphers)
        ax.xaxis.set(major_formatter="{x:g}", major_locator=LogLocator(), minor_formatter=NullFormatter())
        ax.grid(axis="x")
    for ax in axes.flat[len(machines) :]:
        ax.set_visible(False)
    for ax in axes.flat[max(len(machines) - across, 0) : len(machines)]:
        ax.set_xlabel("cycles for one block")
        ax.tick_params(labelbottom=True)
    fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=len(marks))
    return fig
