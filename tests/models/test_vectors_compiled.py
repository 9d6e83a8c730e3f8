"""The known answers and long random messages, through compiled programs.

`make crosscheck` tries every cipher on every machine and in every style. Otherwise the ciphers take turns.
"""

import os
from functools import partial

import pytest
import vectors

import reproduce
from reproduce.ciphers import CIPHERS
from reproduce.models import MACHINES
from reproduce.papers.studies.later import WHOLE_MESSAGES

TARGETS = [(name, style) for name in MACHINES for style in reproduce.machine(name).styles]
SYMMETRIC = [name for name in CIPHERS if name not in ("ecdsa-k163", *WHOLE_MESSAGES)]
EVERY = 1 if os.environ.get("CROSSCHECK") == "build" else 6


def in_turn(first):
    cases = [(name, *t) for j, name in enumerate(SYMMETRIC) for t in TARGETS[(j + first) % EVERY :: EVERY]]
    return pytest.mark.parametrize("name, machine, style", cases)


@in_turn(0)
def test_known_answers(name, machine, style):
    assert vectors.check(name, compile=partial(reproduce.machine(machine).compile, style=style))


@in_turn(3)
def test_long_message_with_compiled_set_up(name, machine, style):
    cipher = reproduce.cipher(name)
    options = {"setup": True}
    if cipher.modes:  # the targets share the modes and directions out among them
        turn = TARGETS.index((machine, style))
        options |= {"mode": cipher.modes[turn % 3], "decrypt": turn % 2 == 1}
    trace = cipher.trace(**options)
    inputs, program = trace.sample(8192), reproduce.machine(machine).compile(trace, style=style)
    assert program.run(**inputs).output == trace.native(**inputs)


@pytest.mark.parametrize("machine", ["clapp", "c6201", "c64x", "sa1110", "4w-base", "4w"])
def test_signature_of_rfc_6979(machine):
    program = reproduce.machine(machine).compile(reproduce.cipher("ecdsa-k163").trace())
    run = program.run(key=0x09A4D6792295A7F730FC3F2B49CBC0F62E862272F, data=b"sample", cold=True)
    assert run.output == (
        0x30C45B80BA0E1406C4EFBBB7000D6DE4FA465D505,
        0x38D87DF89493522FC4CD7DE1553BD9DBBA2123011,
    )
