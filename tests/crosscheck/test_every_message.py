"""The algorithms that take whole messages: on every machine in every style, and under the outside tools."""

import os
from functools import partial

import messages
import pytest
from gnu_tools import Assembled, Emulator, check

import reproduce
from reproduce.ciphers import variants
from reproduce.models import MACHINES

from .test_every_export import REAL, WITH_DEBIANS_TOOLS

pytestmark = pytest.mark.skipif(os.environ.get("CROSSCHECK") != "build", reason="run make crosscheck")

CASES = [
    (name, variant, decrypt)
    for name in messages.REFERENCES
    for variant in variants(name)[: 1 if name == "ml-kem-ntt" else None]
    for decrypt in (False, True)[: 1 + isinstance(reproduce.cipher(name), reproduce.AEAD)]
]


@pytest.mark.parametrize("machine, style", [(m, s) for m in MACHINES for s in reproduce.machine(m).styles])
@pytest.mark.parametrize("name, variant, decrypt", CASES)
def test_block_boundaries(name, variant, decrypt, machine, style):
    algorithm = reproduce.cipher(name, variant)
    program = reproduce.machine(machine).compile(algorithm.trace(decrypt=decrypt), style=style)
    messages.check_program(algorithm, program, decrypt)


@pytest.mark.parametrize("machine, style", REAL + WITH_DEBIANS_TOOLS)
@pytest.mark.parametrize("name, variant, decrypt", CASES)
def test_export(name, variant, decrypt, machine, style, tmp_path):
    algorithm = reproduce.cipher(name, variant)
    program = reproduce.machine(machine).compile(algorithm.trace(decrypt=decrypt), style=style)
    check(program, tmp_path)
    if not machine.startswith("c6"):  # which has no emulator
        run = partial(program.trace.driver, Emulator(Assembled(program, tmp_path)))
        messages.check(algorithm, run, [(algorithm.block_bytes + 5, 200)], decrypt)
