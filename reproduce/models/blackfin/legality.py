"""Whether a bundle is legal, judged from its assembly text by the manual's rules.

Nothing here knows the scheduler's units or resources.
"""

import re
from collections.abc import Collection

_R, _P, _I = r"R[0-7]", r"(?:P[0-5]|SP|FP)", r"I[0-3]"
_PRODUCT = rf"{_R}\.[LH] \* {_R}\.[LH]"
_IMMEDIATE_SHIFT = rf"{_R} = ({_R} (<<|>>>?) \d+( \(V\))?|ROT {_R} BY -?\d+)"
_HEADS = (
    "MNOP",
    _IMMEDIATE_SHIFT,
    rf"{_R} = {_R} [-+] {_R} \(NS\)",
    rf"{_R} = (LSHIFT|ROT) {_R} BY {_R}\.L",
    rf"{_R} = (ALIGN(8|16|24)|PACK|EXTRACT|DEPOSIT) \(.*",
    rf"{_R} = {_PRODUCT}( \(\w+\))?",
    rf"A[01] = {_R}",
    rf"A1 [-+]= {_PRODUCT}, A0 [-+]= {_PRODUCT}( \(\w+\))?",
    *(rf"R{n + 1} = \(A1 \+= {_PRODUCT}\), R{n} = \(A0 \+= {_PRODUCT}\)( \(\w+\))?" for n in (0, 2, 4, 6)),
)
_PLACE = rf"(?P<size>[BW]?)\[(?P<base>{_P}|{_I})(?:(?P<step>\+\+|--)| \+ (?P<offset>-?\d+))?\]"
_DATA = rf"(?P<data>{_R}(?:\.[LH])?|{_P})"
_ACCESSES = re.compile(rf"{_DATA} = {_PLACE}(?: \([ZX]\))?"), re.compile(rf"{_PLACE} = {_DATA}")


def _is_short(access: re.Match[str]) -> bool:
    """Whether the access has a 16-bit encoding."""
    size, data, offset = access["size"], access["data"], access["offset"]
    if access["base"][0] == "I":
        return offset is None and data[0] == "R" and size == ("W" if "." in data else "")
    if size and data[0] != "R":
        return False
    return offset is None or int(offset) in {"": range(0, 64, 4), "W": range(0, 32, 2), "B": ()}[size]


def fault(bundle: str, own: Collection[str] = ()) -> str:
    """What is wrong with a bundle, or nothing. `own` has the mnemonics of a user's further heads.

    >>> fault("R0 = R1 ^ R2 || R3 = [P0++] || NOP")
    'R0 = R1 ^ R2 cannot head a bundle'
    """
    head, *slots = (part.strip() for part in bundle.rstrip("; ").split("||"))
    if len(slots) != 2:
        return "a bundle is one 32-bit and two 16-bit instructions"
    if head.split()[0] in own:
        written = [head.split()[1].rstrip(",")]
    elif any(re.fullmatch(pattern, head) for pattern in _HEADS):
        written = re.findall(rf"({_R}) =", head)
    else:
        return f"{head} cannot head a bundle"
    stored: list[str] = []
    for number, slot in enumerate(slots, 1):
        if slot == "NOP":
            continue
        loading, storing = (pattern.fullmatch(slot) for pattern in _ACCESSES)
        access = loading or storing
        if not access or not _is_short(access):
            return f"{slot} is no 16-bit load or store"
        if number == 2 and access["base"][0] != "I":
            return "the second slot must go through an index register"
        (written if loading else stored).append(access["data"].partition(".")[0])
        written += [access["base"]] if access["step"] else []
    if len(stored) > 1:
        return "a bundle has at most one store"
    if len(set(written)) < len(written):
        return "a register is written twice"
    if set(stored) & set(written):
        return "a register is both stored and written"  # legal, but GNU's simulator stores the new value
    if stored and stored[0][0] != "R" and re.fullmatch(_IMMEDIATE_SHIFT, head):
        return "a shift by a constant cannot go with the store of a pointer (anomaly 05000074)"
    return ""
