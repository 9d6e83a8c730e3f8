"""The findings that the paper states in words, judged on the regenerated figures."""

from collections.abc import Iterable, Mapping

from ..results import Claim, Table
from .mix import CATEGORIES
from .prediction import DATA
from .sessions import CIPHERS
from .timings import FIGURE_5

Numbers = dict[str, float]  # by cipher

T3_MBIT, MEGAHERTZ = 44.736, 600
AES_CANDIDATES = "MARS", "RC6", "Rijndael", "Twofish"
OUTLIERS = {"RC4", "Rijndael"}


def _column(table: Table, heading: str, over: str = "") -> Numbers:
    return {line["cipher"]: line[heading] / (line[over] if over else 1) for line in table}


def _percent(ratios: Numbers, sign: int = 1) -> Numbers:
    return {name: sign * 100 * (ratio - 1) for name, ratio in ratios.items()}


def _ranked(numbers: Numbers) -> list[str]:
    """Largest first."""
    return sorted(numbers, key=lambda name: -numbers[name])


def _listed(numbers: Numbers, names: Iterable[str] = (), unit: str = "%") -> str:
    return ", ".join(f"{name} {numbers[name]:z.1f}{unit}" for name in names or _ranked(numbers))


def _throughput(figure: Table, directions: Table) -> dict[str, Claim]:
    rates, headroom = _column(figure, "4W"), _percent(_column(figure, "DF", "4W"))
    order, spread = _ranked(rates), rates["RC4"] / rates["3DES"]
    leader = next(name for name in order if name in AES_CANDIDATES)
    mbit = rates["3DES"] * 8 * MEGAHERTZ / 1000
    ecb, cbc = (_percent(_column(directions, f"{m} decrypt", f"{m} encrypt")) for m in ("ECB", "CBC"))
    ranked = (order[0], leader, order[-1]) == ("RC4", "Rijndael", "3DES") and spread > 10
    speeds = f"bytes per 1000 cycles: {_listed(rates, unit='')}; RC4 is {spread:.1f} times as fast as 3DES"
    gains = f"decryption's gain in CBC mode: {_listed(cbc)}; in ECB mode: {_listed(ecb)}"
    return {
        "rank": Claim(ranked, speeds),
        "t3-line": Claim(mbit < T3_MBIT, f"{mbit:.1f} Mbit/s at {MEGAHERTZ} MHz"),
        "decrypt-alike": Claim(all(abs(gain) <= 15 for gain in cbc.values()), gains),
        "df-outliers": Claim(set(_ranked(headroom)[:2]) == OUTLIERS, f"headroom: {_listed(headroom)}"),
    }


def _bottlenecks(figure: Table) -> dict[str, Claim]:
    five = [line for line in figure if line["cipher"] in map(CIPHERS.get, FIGURE_5)]
    cost = {bar: _percent(_column(five, bar), -1) for bar in five[0] if bar != "cipher"}

    def evidence(*bars: str) -> str:
        return "; ".join(f"{bar} costs {_listed(cost[bar])}" for bar in bars)

    order = {bar: _ranked(costs) for bar, costs in cost.items()}
    harmless = max(*cost["Branch"].values(), *cost["Mem"].values()) < 5
    only_rc4 = all(order[bar][0] == "RC4" and cost[bar][order[bar][1]] <= 1 for bar in ("Window", "Alias"))
    common = all(set(order[bar][:2]) == OUTLIERS for bar in ("Issue", "Res"))
    return {
        "branch-mem-harmless": Claim(harmless, evidence("Branch", "Mem", "Mem from cold")),
        "window-alias-rc4": Claim(only_rc4, evidence("Window", "Alias")),
        "issue-res-common": Claim(common, evidence("Issue", "Res")),
    }


def _setup(figure: Table) -> dict[str, Claim]:
    def at(size: int) -> Numbers:
        return _column([line for line in figure if line["bytes"] == size], "percent")

    moderate = "MARS", "RC4", "RC6", "Rijndael", "Twofish"
    early, late = at(1 << 16)["Blowfish"], at(1 << 17)["Blowfish"]
    shares = [line["percent"] for line in figure if line["cipher"] in moderate and line["bytes"] >= 4096]
    worked = f"a set-up of 521 blocks of 8 bytes is a tenth of a session of {9 * 521 * 8 / 1024:.0f} KB"
    blowfish = f"{early:.1f}% at 64 KB and {late:.1f}% at 128 KB; {worked}"
    return {
        "setup.small": Claim(None, f"at 16 bytes: {_listed(at(16))}"),
        "setup.moderate": Claim(max(shares) < 10, f"at 4 KB: {_listed(at(4096), moderate)}"),
        "setup.blowfish": Claim(early > 10 > late, blowfish),
    }


def _character(mix: Table, prediction: Table) -> dict[str, Claim]:
    multiplies, substitutions = _column(mix, "Multiplies"), _column(mix, "Substitutions")
    largest = {line["cipher"]: max(CATEGORIES, key=line.__getitem__) for line in mix}
    computing, looking_up = ("IDEA", "RC6"), ("Blowfish", "3DES", "Rijndael", "Twofish")
    best, any_data = _column(prediction, DATA), _column(prediction, "data")
    holds = all(multiplies[name] > 5 for name in computing)
    holds &= all(largest[name] == "Substitutions" for name in looking_up)
    shown = f"multiplies: {_listed(multiplies, computing)}; "
    shown += f"substitutions: {_listed(substitutions, looking_up)}"
    rates = f"best source value: {_listed(best)}; with temporaries: {_listed(any_data)}"
    return {"mix": Claim(holds, shown), "no-value-speculation": Claim(max(best.values()) < 10, rates)}


def _extensions(figure: Table) -> dict[str, Claim]:
    gain, ipc = _percent(_column(figure, "Opt/4W")), _column(figure, "IPC of Opt/4W")
    slowdown = _percent({name: 1 / speed for name, speed in _column(figure, "Orig/4W").items()})
    more = _percent(_column(figure, "Opt/4W+", "Opt/4W"))
    short = _percent(_column(figure, "Opt/8W+", "Opt/DF"), -1)
    wider, hungry = _percent(_column(figure, "Opt/8W+", "Opt/4W")), ("RC4", "Rijndael", "Twofish")
    order, saturated = _ranked(gain), ("Rijndael", "Twofish")
    full = "; ".join(f"{name}: IPC {ipc[name]:.2f}, gains {more[name]:z.1f}%" for name in saturated)
    only_rc4 = all((lost > 10) == (name == "RC4") for name, lost in short.items())
    return {
        "idea-best-rc6-least": Claim((order[0], order[-1]) == ("IDEA", "RC6"), f"speed-ups: {_listed(gain)}"),
        "rotates": Claim(set(_ranked(slowdown)[:2]) == {"MARS", "RC6"}, f"slow-downs: {_listed(slowdown)}"),
        "4wplus-saturated": Claim(all(ipc[name] > 3.4 and more[name] < 5 for name in saturated), full),
        "resources-help": Claim(all(wider[n] > 5 for n in hungry), f"8W+ over 4W: {_listed(wider, hungry)}"),
        "8wplus-dataflow": Claim(only_rc4, f"below DF's speed by: {_listed(short)}"),
    }


def claims(tables: Mapping[str, Table]) -> dict[str, Claim]:
    """Every claim, from the tables behind the figures."""
    judged = _throughput(tables["figure4"], tables["directions"]) | _bottlenecks(tables["figure5"])
    judged |= _setup(tables["figure6"]) | _character(tables["figure7"], tables["prediction"])
    return judged | _extensions(tables["figure10"])
