"""One change each: to the workload, which the paper does not state, or to the code or the machine."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from .rows import TEXTBOOK, gain, multiply_share, table_rows
from .runs import ALGORITHMS, CIPHERS, LEVELS, Case, cost

SYMMETRIC = *CIPHERS, "sha1"
READINGS = "no key set-up", "a 64-byte message", "both directions", "verifying", "a 256-bit AES key"
_SHARE = "bassalee.ecdsa.multiply-share"
_VERIFY = (("verify", True),)


def _changed(algorithms: Iterable[str], levels: Iterable[str], **change: Any) -> dict[str, float]:
    cases = {(a, level): Case(a, level, **change) for a in algorithms for level in levels}
    values = table_rows({cell: cost(case) for cell, case in cases.items()})
    return values | ({_SHARE: multiply_share(cases["ecdsa", "optim"])} if ("ecdsa", "optim") in cases else {})


def _both_directions() -> dict[str, float]:
    """Encrypting and decrypting, each with its key set-up; signing and verifying."""
    back = [Case(a, level, tracing=(("decrypt", True),)) for a in CIPHERS for level in LEVELS]
    back += [Case("ecdsa", level, driving=_VERIFY) for level in LEVELS]
    return table_rows(
        {(case.algorithm, case.level): cost(Case(case.algorithm, case.level), case) for case in back}
    )


def _gains(algorithms: Iterable[str], level: str, **change: Any) -> dict[str, float]:
    """The algorithm-level rows."""
    cases = {a.removeprefix("3"): Case(a, level, **change) for a in algorithms}
    return {
        f"bassalee.algorithm-level.{name}": gain(replace(case, variant=TEXTBOOK[case.algorithm]), case)[0]
        for name, case in cases.items()
    }


def experiments() -> dict[str, dict[str, float]]:
    """The rows that each change reaches."""
    bare, words = {"driving": (("setup", False),)}, {"variant": "one-table"}
    in_memory = (("state_in_memory", True),)
    return {
        "no key set-up": _changed(CIPHERS, LEVELS, **bare) | _gains(CIPHERS, "optim", **bare),
        "a 64-byte message": _changed(SYMMETRIC, LEVELS, data_bytes=64),
        "both directions": _both_directions(),
        "verifying": _changed(["ecdsa"], LEVELS, driving=_VERIFY),
        "a 256-bit AES key": _changed(["aes"], LEVELS, tracing=(("key_bits", 256),)),
        "measuring at Base": {_SHARE: multiply_share(Case("ecdsa", "base"))} | _gains(CIPHERS, "base"),
        "Optim. AES on words": _changed(["aes"], ["optim"], **words) | _gains(["aes"], "optim", **words),
        "Optim. with variables in memory": _changed(SYMMETRIC, ["optim"], compiling=in_memory),
        "Optim. without hardware loops": _changed(ALGORITHMS, ["optim"], machine=(("hardware_loops", 0),)),
        "Exten. with sequence 5": _changed(CIPHERS, ["exten"], style="sequence 5"),
        "Exten. unrolled by 5": _changed(["sha1"], ["exten"], compiling=(("unroll", 5),)),
        "no bank conflicts": _changed(ALGORITHMS, ["exten"], timing=(("bank_conflicts", False),)),
        "2-cycle loads": _changed(ALGORITHMS, LEVELS, timing=(("load_latency", 2),)),
        "GCC's pointer latency": _changed(SYMMETRIC, LEVELS, timing=(("pointer_latency", 5),)),
    }
