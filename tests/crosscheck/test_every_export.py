"""Every algorithm on every real processor. Without CROSSCHECK=build, only a few run."""

import os

import pytest
from gnu_tools import check

import reproduce
from reproduce.ciphers import CIPHERS, BlockCipher, variants
from reproduce.papers.studies.later import WHOLE_MESSAGES

REAL = [("c6201", None), ("c64x", None), *(("blackfin", style) for style in ("base", "optim", "exten"))]
WITH_DEBIANS_TOOLS = [("sa1110", None), ("4w-base", None)]
WITHOUT_SETUP = "sha1", "sha256", "ecdsa-k163", "chacha20"
FINALISTS = "rijndael", "twofish", "rc6", "mars", "serpent"


def cases():
    """(cipher, variant, options of the trace, options of the compiler)"""
    for name in (name for name in CIPHERS if name not in WHOLE_MESSAGES):
        for variant in variants(name):
            setup = {} if name in WITHOUT_SETUP else {"setup": True}
            yield name, variant, setup, {}
            if isinstance(reproduce.cipher(name, variant), BlockCipher):
                yield name, variant, setup | {"decrypt": True}, {}
        if name != "ecdsa-k163":
            yield name, None, {}, {"unroll": True}
        if isinstance(reproduce.cipher(name), BlockCipher):
            yield name, None, {"mode": "cbc"}, {"unroll": 2}
            yield name, None, {"mode": "cbc", "decrypt": True, "interleave": 2}, {}
            yield name, None, {"mode": "ctr"}, {"regroup": True}
            yield name, None, {"mode": "ctr"}, {"pipeline": True}
    for name in WHOLE_MESSAGES:
        for variant in variants(name):
            yield name, variant, {}, {}
    for name in FINALISTS:
        yield name, None, {"key_bits": 256, "setup": True, "interleave": 3}, {}
    for name in "rc4", "chacha20":
        yield name, None, {"interleave": 2}, {}
    for name in "rijndael", "rc6", "idea", "sha1":
        yield name, None, {}, {"effort": "best"}


def label(value):
    return ",".join(f"{key}={option}" for key, option in value.items()) if isinstance(value, dict) else None


if os.environ.get("CROSSCHECK") == "build":
    CASES, MACHINES = list(cases()), REAL + WITH_DEBIANS_TOOLS
else:
    CASES, MACHINES = [(name, None, {"setup": True}, {}) for name in ("rijndael", "rc6")], REAL


@pytest.mark.parametrize(("machine", "style"), MACHINES)
@pytest.mark.parametrize(("name", "variant", "tracing", "compiling"), CASES, ids=label)
def test_export(name, variant, tracing, compiling, machine, style, tmp_path):
    trace = reproduce.cipher(name, variant).trace(**tracing)
    check(reproduce.machine(machine).compile(trace, style=style, **compiling), tmp_path)
