"""A user's instruction is found where it applies, on every machine, and its mistakes are told."""

import pytest

import reproduce
from reproduce import BlockCipher, instruction, permute, rotl, table
from reproduce.compiler.select.own_instructions import applications
from reproduce.models import MACHINES

XOR3 = instruction(lambda a, b, c: a ^ b ^ c, name="xor3")
ADD3 = instruction(lambda a, b, c: a + b + c, name="add3")
ODD = instruction(lambda a, b: a * b * 77, unit="multiply", latency=3, name="odd")
BYTES = table(range(32), bits=8)


def places(program):
    return {own.name: len(lines) for own, lines in applications(program)}


def chain(K, block):
    a, b, c, d = block
    return (a ^ K[0]) ^ (b ^ K[1]) ^ c, (b + c) + (d + K[2]) + K[3], c, d


@pytest.mark.parametrize("name", MACHINES)
def test_chains_of_five_are_regrouped_into_two_instructions(name):
    machine = reproduce.machine(name, instructions=[XOR3, ADD3, ODD])
    program = machine.compile(BlockCipher("chain", chain).trace())
    assert places(program) == {"xor3": 2, "add3": 2, "odd": 0}

    def words(*values):
        return b"".join(value.to_bytes(4, "little") for value in values)

    run = program.run(key=words(1, 2, 4, 0xFFFFFFFF), data=words(16, 32, 64, 128))
    assert run.output == words(1 + 2 + 16 + 32 + 64, 32 + 64 + 128 + 4 - 1, 64, 128)


@pytest.mark.parametrize("name", ["c6201", "sa1110", "blackfin", "4w"])
def test_instruction_works_on_every_unit_that_the_machine_offers(name):
    def linear(b):
        return b ^ rotl(b, 2) ^ rotl(b, 10) ^ rotl(b, 18) ^ rotl(b, 24)

    with pytest.raises(ValueError, match="no unit 'vector'; choose from") as caught:
        reproduce.machine(name, instructions=[instruction(linear, unit="vector")])
    key = bytes.fromhex("0123456789abcdeffedcba9876543210")
    for unit in str(caught.value).partition("choose from ")[2].split(", "):
        machine = reproduce.machine(name, instructions=[instruction(linear, unit=unit, latency=2)])
        program = machine.compile(reproduce.cipher("sm4").trace())
        assert places(program) == {"linear": 4}  # four rounds a trip
        assert program.run(key=key, data=key).output.hex() == "681edf34d206965e86b3e94f536e4246"


def test_latency_lengthens_the_path():
    def path(latency):
        step = instruction(lambda x, y, k: (reproduce.rotr(x, 8) + y) ^ k, latency=latency, name="step")
        return reproduce.machine("clapp", instructions=[step]).compile(trace).critical_path

    trace = reproduce.cipher("speck").trace()
    assert path(3) - path(2) == 27  # one for each round


def test_varying_a_machine_keeps_its_instructions():
    first = reproduce.machine("4w", instructions=[XOR3])
    assert reproduce.machine(first, issue_width=2, instructions=[ADD3, XOR3]).instructions == (XOR3, ADD3)


@pytest.mark.parametrize(
    "meaning, options, words",
    [
        (lambda a, b, c, d: a ^ b ^ c ^ d, {}, "one to three words"),
        (7, {}, "one to three words"),
        (lambda a, b: a + 1, {}, "does not use all"),
        (lambda a: a, {}, "must compute one word"),
        (lambda a: (a + 1, a), {}, "must compute one word"),
        (lambda a, b: a if a else b, {}, r"line \d+: this branches on a word"),
        (lambda a: a % 3, {}, "no % operator"),
        (lambda a: a >> 32, {}, "shift count must be 0 to 31"),
        (lambda a: BYTES[a & 31], {}, "without tables"),
        (lambda a: permute(a, a, BYTES), {}, "without tables"),
        (lambda a: a + 1, {"latency": 0}, "latency"),
        (lambda a: a + 1, {"name": "{a}"}, "name is up to 32"),
    ],
)
def test_mistake_is_refused(meaning, options, words):
    with pytest.raises(ValueError, match=words):
        instruction(meaning, **options)
