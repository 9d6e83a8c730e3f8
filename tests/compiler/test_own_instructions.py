"""A user's instruction is found where it applies, on every machine, and its mistakes are told."""

import random

import pytest

import reproduce
from reproduce import BlockCipher, byte, instruction, mul_wide, permute, rotl, rotr, table, word, word64
from reproduce.compiler.select.nearest import nearest_line
from reproduce.compiler.select.own_instructions import applications
from reproduce.models import MACHINES

XOR3 = instruction(lambda a, b, c: a ^ b ^ c, name="xor3")
ADD3 = instruction(lambda a, b, c: a + b + c, name="add3")
ODD = instruction(lambda a, b: a * b * 77, unit="multiply", latency=3, name="odd")
BYTES = table(range(32), bits=8)
FAMILIES = "c6201", "sa1110", "blackfin", "4w", "clapp"
SBOX = random.Random(0).sample(range(256), 256)
S, SPREAD = table(SBOX, bits=8), table([s * 0x01010101 for s in SBOX])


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


def compiled(name, own, encrypt):
    """How often the instruction is used. The run compares the output with the native cipher's."""
    trace = BlockCipher("own", encrypt).trace()
    program = reproduce.machine(name, instructions=[own]).compile(trace)
    program.run(**trace.sample(256))
    return places(program)[own.name], program


@pytest.mark.parametrize("name", FAMILIES)
def test_immediates_take_the_constants_in_their_range(name):
    def encrypt(K, block):
        a, b, c, d = block
        return rotr(a, 5) ^ b, rotl(b, 20) ^ c, rotr(c, 16) ^ d, d

    turn = instruction(
        lambda x, count, y: rotr(x, count) ^ y, immediates={"count": range(1, 16)}, name="turn"
    )
    _, program = compiled(name, turn, encrypt)
    counts = sorted(line.operands["n"] for line in program.code.lines if line.instruction.own)
    assert counts == ([] if name == "sa1110" else [5, 12])  # the ARM's EOR does it as cheaply


@pytest.mark.parametrize("name", FAMILIES)
def test_table_is_matched_by_its_contents_however_the_cipher_reads_it(name):
    def encrypt(K, block):
        a, b, c, d = block
        plain = K[0] ^ S[a & 255] ^ S[byte(b, 1)] << 8 ^ S[byte(c, 2)] << 16 ^ S[d >> 24] << 24
        masked = (SPREAD[byte(a, 1)] & 0xFF00) ^ rotr(S[byte(a, 2)], 16) ^ K[1]
        return plain, masked, (S[byte(c, 1)] + 1) << 8 ^ d, d  # the third has other values

    step = instruction(lambda a, b, k: a ^ S[byte(b, k)] << 8 * k, immediates={"k": range(4)}, name="step")
    used, program = compiled(name, step, encrypt)
    assert used == 6
    assert sum(line.instruction.width == 1 for line in program.code.lines) == 1
    assert program.table_bytes == 256  # no load from SPREAD is left


@pytest.mark.parametrize("name", FAMILIES)
def test_two_results_come_from_one_instruction(name):
    def encrypt(K, block):
        a, b, c, d = block
        return a * b + c, a * b - c, c * d - a, d

    butterfly = instruction(lambda a, b, c: (a * b + c, a * b - c), name="butterfly")
    assert compiled(name, butterfly, encrypt)[0] == 2  # the second has a result to spare


@pytest.mark.parametrize("name", FAMILIES)
def test_64_bit_words_take_a_register_or_a_pair(name):
    def sigma(x):
        return x ^ rotr(x, 19) ^ rotr(x, 28)

    def encrypt(K, block):
        x = sigma(word64(block[0]) << 32 | block[1]) + sigma(word64(block[2]) << 32 | block[3])
        return word(x), word(x >> 32), block[2], block[3]

    assert compiled(name, instruction(sigma, bits=64), encrypt)[0] == 2


@pytest.mark.parametrize("name", FAMILIES)
def test_meaning_may_use_64_bit_words_inside(name):
    def middle(a, b):
        return word(word64(a) * b >> 16)

    def encrypt(K, block):
        return middle(block[0], block[1]), mul_wide(block[1], block[2])[1], block[2], block[3]

    assert compiled(name, instruction(middle), encrypt)[0] == 1


def mixing(K, block):
    a, b, c, d = block
    a = b ^ rotl(b, 2) ^ rotl(b, 11) ^ K[0]
    return a, S[c & 255] + d, c, d


@pytest.mark.parametrize(
    "meaning, line, words",
    [
        (
            lambda x: x ^ rotl(x, 2) ^ rotl(x, 10),
            2,
            "has `rotl(..., 11)` where the instruction has `rotl(a, 10)`",
        ),
        (lambda x, y: BYTES[x & 31] + y, 3, "the table has other entries"),
        (lambda x: rotl(x, 2) | x, 2, "has `... ^ ...` where the instruction has `... | a`"),
        (lambda x: rotl(x, 2), 2, "is no cheaper there"),
    ],
)
def test_nearest_place_is_named_with_its_difference(meaning, line, words):
    used, program = compiled("4w", own := instruction(meaning), mixing)
    sentence = nearest_line(program, own)
    assert not used and words in sentence and f".py:{mixing.__code__.co_firstlineno + line}," in sentence


@pytest.mark.parametrize(
    "meaning, options, words",
    [
        (lambda a: BYTES[a & 63], {}, "can reach 63, in a table of 32"),
        (lambda a, n: a + 3 * n, {"immediates": {"n": range(1000)}}, "over 256 values"),
        (lambda a, b: a ^ b & 0, {}, "depends on all of its source registers"),
        (lambda a, b, c: a + b + c, {"bits": 64}, "with 32-bit registers"),
    ],
)
def test_instruction_that_does_not_suit_the_machine_is_refused(meaning, options, words):
    with pytest.raises(ValueError, match=words):
        reproduce.machine("sa1110", instructions=[instruction(meaning, **options)])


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
        (lambda a: (a + 1, a), {}, "must compute one word or two"),
        (lambda a: (a + 1, a + 2, a + 3), {}, "must compute one word or two"),
        (lambda a, b: (a + 1, b + 1), {}, "all of its operands in one result"),
        (lambda a, b: a if a else b, {}, r"line \d+: this branches on a word"),
        (lambda a: a % a, {}, "divided by"),
        (lambda a: a >> 32, {}, "shift count"),
        (lambda a: permute(a, a, BYTES), {}, "permute"),
        (lambda a, n: a + n, {"immediates": {"m": range(4)}}, "up to three of its parameters"),
        (lambda a, n: a + n, {"immediates": {"n": 4}}, "needs a range"),
        (lambda a, n: a + n, {"immediates": {"n": range(0)}}, "needs a range"),
        (lambda n: n + 1, {"immediates": {"n": range(4)}}, "one to three words"),
        (lambda a: a + 1, {"bits": 16}, "32 or 64 bits"),
        (lambda a: a + 1, {"latency": 0}, "latency"),
        (lambda a: a + 1, {"name": "{a}"}, "name is up to 32"),
    ],
)
def test_mistake_is_refused(meaning, options, words):
    with pytest.raises(ValueError, match=words):
        instruction(meaning, **options)
