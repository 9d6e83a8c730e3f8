"""Burke et al.: Tables 1 and 2, Figures 1 to 10, and the tables that explain them."""

import inspect
from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import reproduce
from reproduce.ciphers import twofish
from reproduce.papers.burke.mix import CATEGORIES
from reproduce.papers.burke.sessions import BOTTLENECKS, CIPHERS, TABLE_2
from reproduce.papers.burke.timings import FIGURE_4, FIGURE_5, SESSIONS
from reproduce.report import tables
from reproduce.report.comparison import Paper
from reproduce.report.style import mark
from reproduce.simulator.timing.out_of_order import UNLIMITED
from reproduce.tools import diagrams, style
from reproduce.tools.diagrams import Box

PARAMETERS = {
    "fetch_blocks": "Blocks fetched a cycle",
    "window": "Window",
    "load_store_queue": "Load/store queue",
    "issue_width": "Issue width",
    "alu_units": "ALUs",
    "multiply_units": "32-bit multipliers",
    "multiply_latency": "Cycles for a multiply",
    "cache_ports": "Data cache ports",
    "load_latency": "Cycles for a load, with its address",
    "sbox_caches": "S-box caches",
    "sbox_ports": "Ports of each",
    "rotate_units": "Rotate and XBOX units",
}
BARS = "Orig/4W", *(f"Opt/{name.upper()}" for name in TABLE_2)
QUOTED_SESSION = 1 << 15


def exhibits(paper: Paper) -> dict[str, Any]:
    shown: dict[str, Any] = {name: pd.DataFrame(table) for name, table in paper.results.tables.items()}
    by_cipher = {name: frame.set_index("cipher") for name, frame in shown.items() if "cipher" in frame}
    return shown | {
        "table2": _machines(),
        "figure1": _figure1(),
        "figure2": _figure2(paper, shown["figure6"], by_cipher["figure10"]),
        "figure3": _listing(),
        "figure4.svg": _figure4(paper, by_cipher["figure4"]),
        "real-21264": _hardware(paper, by_cipher["figure4"]),
        "figure5.svg": _figure5(by_cipher["figure5"]),
        "figure6.svg": _figure6(shown["figure6"]),
        "figure7.svg": _figure7(by_cipher["figure7"]),
        "figure9": _figure9(),
        "figure10.svg": _figure10(paper, by_cipher["figure10"]),
    }


def _machines() -> pd.DataFrame:
    def cell(name: str, key: str) -> str:
        p = reproduce.machine(name).parameters
        unused = {"rotate_units": not p["extensions"], "sbox_ports": not p["sbox_caches"]}.get(key)
        return "none" if unused or not p[key] else "unlimited" if p[key] == UNLIMITED else str(p[key])

    names = "4w-base", *TABLE_2
    return pd.DataFrame(
        {"parameter": title} | {name: cell(name, key) for name in names} for key, title in PARAMETERS.items()
    )


def _listing() -> pd.DataFrame:
    lines = "\n".join(inspect.getsource(step) for step in (twofish.g, twofish.F, twofish.encrypt))
    return pd.DataFrame({"source": lines.splitlines()})


def _hardware(paper: Paper, rates: pd.DataFrame) -> pd.DataFrame:
    def line(name: str) -> dict[str, object]:
        key, ours = f"burke.f4.{name}.model-over-21264", rates["4W"][CIPHERS[name]]
        return {
            "cipher": CIPHERS[name],
            "the paper's model over a real 21264, percent": key,
            "our 4W, bytes/1000 cycles": ours,
            "a 21264, if that ratio held for our code": ours / (1 + paper[key].published / 100),
        }

    return tables.grid(paper, map(line, ("mars", "twofish")))


def _figure1() -> Figure:
    shapes: dict[str, Box] = {}
    arrows: list[tuple[str, str]] = []
    for y, keys in (
        (0.7, ("shared secret key",) * 2),
        (2.3, ("receiver's public key", "receiver's private key")),
    ):
        steps = "plaintext", "encrypt", "ciphertext", "decrypt", "plaintext"
        shapes |= {f"{y} {j}": Box(text, 1.7 * j, y, group="step" * (j % 2)) for j, text in enumerate(steps)}
        shapes |= {
            f"{y} key {j}": Box(text, 1.7 * j, y - 0.7, 1.7, group="key")
            for j, text in zip((1, 3), keys, strict=True)
        }
        arrows += [(f"{y} {j}", f"{y} {j + 1}") for j in range(4)] + [
            (f"{y} key {j}", f"{y} {j}") for j in (1, 3)
        ]
    return diagrams.boxes(shapes, arrows, "Figure 1. A symmetric cipher (above) and a public-key one (below)")


def _figure9() -> Figure:
    shapes = {
        "table": Box("table register", 0.6, 0, 1.8, group="operand"),
        "index": Box("index register", 2.7, 0, 1.8, group="operand"),
        "byte": Box("byte number", 4.7, 0, 1.3, group="opcode"),
        "number": Box("table number", 6.2, 0, 1.3, group="opcode"),
        "pick": Box("pick a byte", 2.7, 0.75),
        "high": Box("bits 63 to 10", 0.6, 1.5, 2.8, group="address"),
        "middle": Box("bits 9 to 2", 2.7, 1.5, 1.4, group="address"),
        "low": Box("00", 3.65, 1.5, 0.5, group="address"),
        "cache": Box("that table's S-box cache,\nor a data cache port", 2.7, 2.35, 2.2, 0.5),
        "result": Box("32-bit result", 2.7, 3.15, group="operand"),
    }
    arrows = [
        *(("table", "high"), ("index", "pick"), ("pick", "middle"), ("middle", "cache"), ("cache", "result")),
        *(("byte", (4.7, 0.75), "pick"), ("number", (6.2, 2.35), "cache")),
    ]
    return diagrams.boxes(shapes, arrows, "Figure 9. SBOX joins its address together, with no addition")


def _bars(ax: Axes, frame: pd.DataFrame, columns: Sequence[str]) -> dict[tuple[str, str], float]:
    """A group of bars for each line. Gives the place of each (line, column)."""
    width, places = 0.84 / len(columns), dict[tuple[str, str], float]()
    for j, column in enumerate(columns):
        at = [group + (j - (len(columns) - 1) / 2) * width for group in range(len(frame))]
        ax.bar(at, frame[column], width, label=column if len(columns) > 1 else None)
        places |= {(str(name), column): x for name, x in zip(frame.index, at, strict=True)}
    ax.set_xticks(range(len(frame)), frame.index)
    ax.grid(axis="y")
    return places


def _session_axis(ax: Axes) -> None:
    ax.set_xscale("log", base=2)
    ax.set_xticks(SESSIONS, [f"{n >> 10}K" if n >> 10 else str(n) for n in SESSIONS])
    ax.set(xlabel="bytes in the session", ylim=(0, 100))
    ax.grid(axis="y")


def _figure2(paper: Paper, sessions: pd.DataFrame, speeds: Any) -> Figure:
    """The quoted share, and how it would move if the rest of a server's work were the same for any length."""
    fig, ax = style.figure(8, 3.4)
    row = paper["f2.private-key-share.32k"]
    for name, colour in zip(("3des", "rc4"), style.COLOURS, strict=False):
        own = sessions[sessions["cipher"] == CIPHERS[name]].set_index("bytes")
        setup, kernel = own["set-up cycles"], own["cycles"] - own["set-up cycles"]
        at_quote = setup[1 << 14] + kernel[1 << 14] * QUOTED_SESSION / (1 << 14)
        rest = at_quote * (100 / row.published - 1)
        faster = 1 / speeds.loc[CIPHERS[name], "Opt/4W"] * speeds.loc[CIPHERS[name], "Orig/4W"]
        for label, dashes, ratio in ("", "-", 1), (", optimised on 4W", ":", faster):
            cipher = setup + kernel * ratio
            ax.plot(100 * cipher / (cipher + rest), dashes, color=colour, label=CIPHERS[name] + label)
    mark(ax, row, at=QUOTED_SESSION)
    _session_axis(ax)
    ax.set(ylabel="percent of a server's time")
    ax.set_title("Figure 2. The symmetric cipher's share: our cycles, anchored to the quoted point")
    ax.legend(frameon=True)
    return fig


def _figure4(paper: Paper, rates: pd.DataFrame) -> Figure:
    fig, (ax, below) = style.figure(8, 6.2, rows=2, height_ratios=(3, 2))
    places = _bars(ax, rates, ("1 CPI", "4W", "DF"))
    for name in FIGURE_4:
        mark(ax, paper[f"f4.{name}.4w"], at=places[CIPHERS[name], "4W"])
    ax.set(yscale="log", ylim=(1, None), ylabel="bytes in 1000 cycles")
    ax.set_title("Figure 4. Encryption speed of the original code")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.legend(ncols=2, loc="upper left", frameon=True)
    headroom = pd.DataFrame({"headroom": 100 * (rates["DF"] / rates["4W"] - 1)})
    places = _bars(below, headroom, ["headroom"])
    for name, title in CIPHERS.items():
        if row := paper.rows.get(f"burke.f4.{name}.df-headroom"):
            mark(below, row, at=places[title, "headroom"])
        if (value := headroom["headroom"][title]) > 50:
            below.text(places[title, "headroom"], 45, f"{value:.0f} ↑", ha="center", color="white")
    below.set(ylim=(0, 50), ylabel="percent", title="How much faster DF is than 4W")
    below.legend(loc="upper left", frameon=True)
    return fig


def _figure5(speeds: pd.DataFrame) -> Figure:
    fig, ax = style.figure(8, 3.6)
    _bars(ax, speeds.loc[[CIPHERS[name] for name in FIGURE_5]], (*BOTTLENECKS, "All"))
    ax.set(ylabel="speed relative to DF", title="Figure 5. The dataflow machine with one bottleneck put back")
    fig.legend(ncols=7, loc="outside lower center")
    return fig


def _figure6(sessions: pd.DataFrame) -> Figure:
    fig, ax = style.figure(8, 3.8)
    for (title, own), marker in zip(sessions.groupby("cipher"), "os^vDxP*", strict=True):
        ax.plot(own["bytes"], own["percent"], marker=marker, markersize=4, label=title)
    ax.axhline(10, color=style.INK, linestyle="--", linewidth=1, label="the text's 10%")
    _session_axis(ax)
    ax.set(ylabel="percent of the session's cycles", title="Figure 6. Key set-up on 4W")
    fig.legend(loc="outside right center")
    return fig


def _figure7(mix: pd.DataFrame) -> Figure:
    fig, ax = style.figure(8, 3.8)
    for j, category in enumerate(CATEGORIES):
        ax.bar(mix.index, mix[category], 0.7, bottom=mix[list(CATEGORIES[:j])].sum(axis=1), label=category)
    ax.set(ylim=(0, 100), ylabel="percent of instructions")
    ax.set_title("Figure 7. What the original code's instructions serve")
    fig.legend(loc="outside right center", reverse=True)
    return fig


def _figure10(paper: Paper, speeds: pd.DataFrame) -> Figure:
    fig, ax = style.figure(9, 4.2)
    speeds = pd.concat([speeds, speeds.mean().to_frame("Mean").T])
    places = _bars(ax, speeds, BARS)
    for name, title in (CIPHERS | {"mean": "Mean"}).items():
        if row := paper.rows.get(f"burke.f10.{name}.speedup"):
            mark(ax, row, at=places[title, "Opt/4W"], value=1 + row.published / 100)
        if row := paper.rows.get(f"burke.f10.{name}.no-rotate-slowdown"):
            mark(ax, row, at=places[title, "Orig/4W"], value=1 / (1 + row.published / 100))
    ax.axhline(1, color=style.INK, linewidth=0.8)
    ax.set(
        ylabel="speed relative to the code with rotates on 4W", title="Figure 10. What the extensions give"
    )
    fig.legend(ncols=7, loc="outside lower center")
    return fig
