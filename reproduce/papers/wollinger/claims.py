"""The paper's findings in words, as tests of our rows."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product

from ..results import Claim
from .cases import CIPHERS, DIRECTIONS, MODES, NAMES

Values = Mapping[str, float]


def _lines(*names: str) -> list[str]:
    return [f"{name}.{direction}" for name in names or NAMES for direction in DIRECTIONS]


def _listed(values: Values, form: str) -> str:
    def title(key: str) -> str:
        return " ".join(NAMES.get(part, part) for part in key.split("."))

    return ", ".join(f"{title(key)} {value:{form}}" for key, value in values.items())


def _ranking(v: Values, mode: str, order: Sequence[str], tolerance: float) -> Claim:
    mean = {name: v[f"mean.{name}.{mode}"] for name in order}
    swapped = [(b, a) for a, b in combinations(order, 2) if mean[b] > mean[a] * (1 + tolerance)]
    ranked = dict(sorted(mean.items(), key=lambda item: -item[1]))
    remarks = "".join(f"; {NAMES[b]} is {mean[b] / mean[a] - 1:.0%} ahead of {NAMES[a]}" for b, a in swapped)
    return Claim(not swapped, f"Mbit/s: {_listed(ranked, '.1f')}{remarks}")


def _path_ranking(v: Values) -> Claim:
    path = {key.removeprefix("path."): value for key, value in v.items() if key.startswith("path.")}
    middle = [path[key] for key in ("twofish", "rc6.enc", "rc6.dec", "mars")]
    factor = path["serpent.enc"] / max(middle)
    holds = path["rijndael"] < min(middle) and path["serpent.dec"] > max(middle) and factor >= 2
    remark = f"Serpent enc is {factor:.2f} times the middle's longest"
    return Claim(holds, f"cycles: {_listed(path, '.0f')}; {remark}")


def _against_pentium(v: Values) -> dict[str, Claim]:
    multi = {line: v[f"t1.{line}.ratio"] for line in _lines() if line != "serpent.dec"}
    single = {line: v[f"t1.{line}.single.rate"] / v[f"t1.{line}.pentium.rate"] for line in _lines()}
    ahead = "rijndael.enc", "rijndael.dec", "serpent.enc"
    wrong = {k: ratio for k, ratio in single.items() if not (ratio > 1 if k in ahead else ratio < 1.05)}
    remark = f"; against the claim: {_listed(wrong, '.2f')}" if wrong else ""
    return {
        "beats-pentium": Claim(min(multi.values()) > 1, f"ratios: {_listed(multi, '.2f')}"),
        "single-vs-pentium": Claim(not wrong, f"ratios: {_listed(single, '.2f')}{remark}"),
    }


def _gains(v: Values, interleaved: Values) -> dict[str, Claim]:
    gain = {line: v[f"t1.{line}.single.cycles"] / interleaved[line] - 1 for line in _lines()}
    rijndael = {line: gain[line] for line in _lines("rijndael")}
    others = {line: gain[line] for line in _lines("twofish", "rc6", "mars")}
    shown = f"the two-block program's gain: {_listed(rijndael, '+.1%')}"
    return {
        "rijndael-no-gain": Claim(max(rijndael.values()) < 0.05, shown),
        "others-gain": Claim(min(others.values()) > 0.15, f"speed-up: {_listed(others, '.0%')}"),
    }


def _c64x_faster(v: Values) -> Claim:
    kinds = product(DIRECTIONS, MODES)
    pairs = {f"{d} {mode}": [v[f"{t}.rc6.{d}.{mode}.cycles"] for t in ("t3", "t1")] for d, mode in kinds}
    listed = ", ".join(f"{name} {new:.0f} against {old:.0f}" for name, (new, old) in pairs.items())
    return Claim(all(new < old for new, old in pairs.values()), f"cycles: {listed}")


def _serpent_slower(v: Values) -> Claim:
    pairs = {f"{mode}-block": [v[f"t1.serpent.{way}.{mode}.cycles"] for way in DIRECTIONS] for mode in MODES}
    slower = all(dec > enc for enc, dec in pairs.values())
    pairs["critical path"] = enc, dec = [v[f"path.serpent.{way}"] for way in DIRECTIONS]
    listed = ", ".join(f"{name} {dec:.0f} against {enc:.0f}" for name, (enc, dec) in pairs.items())
    return Claim(slower and dec < enc, f"cycles, decryption against encryption: {listed}")


def _program_size(v: Values) -> Claim:
    holds, remarks = True, []
    for kind in (f"{direction}.{mode}" for direction in DIRECTIONS for mode in MODES):
        size = {name: v[f"t2.{name}.{kind}.program"] for name in CIPHERS}
        least, *_, most = sorted(size, key=size.__getitem__)
        holds &= (least, most) == ("rc6", "serpent")
        ends = f"from {NAMES[least]} {size[least]} to {NAMES[most]} {size[most]}"
        remarks.append(f"{kind.replace('.', ' ')} {ends}")
    return Claim(holds, f"bytes: {', '.join(remarks)}")


def claims(values: Values, interleaved: Values) -> dict[str, Claim]:
    """Judge the rows, quoted ones included. `interleaved` has the real multi-block cycles, by line."""
    v = {key.removeprefix("wollinger."): value for key, value in values.items()}
    return {
        "rank.multi": _ranking(v, "multi", ("twofish", "rc6", "rijndael", "mars", "serpent"), 0.03),
        "rank.single": _ranking(v, "single", ("rijndael", "rc6", "twofish", "mars", "serpent"), 0.05),
        "rank.path": _path_ranking(v),
        **_against_pentium(v),
        **_gains(v, interleaved),
        "serpent-dec-slower": _serpent_slower(v),
        "c64x-faster": _c64x_faster(v),
        "program-size": _program_size(v),
    }
