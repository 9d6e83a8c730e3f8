"""Every operation, at both widths and on every family, against its definition on Python's integers."""

import random
from functools import reduce
from operator import xor

import gnu_tools
import pytest

import reproduce
from reproduce import BlockCipher, add_carry, barrier, loop, rotl, rotr, scratch, table, word, word64

FAMILIES = "c6201", "c64x", "sa1110", "blackfin", "4w", "4w-base", "clapp", "ibex", "ibex-fast"
COUNTS = 0, 1, 8, 13, 31, 32, 33, 56, 63


def carry_less(a, b):
    return reduce(xor, (b << j for j in range(64) if a >> j & 1), 0)


def rotated(n, a, count):
    return a << count % n | a >> n - count % n


# Each operation in the word language, and on integers of n bits. Both give one result or two.
OPERATIONS = {
    "add": (lambda a, b, c: a + b, lambda n, a, b, c: a + b),
    "sub": (lambda a, b, c: a - b, lambda n, a, b, c: a - b),
    "mul": (lambda a, b, c: a * b + c, lambda n, a, b, c: a * b + c),
    "logic": (lambda a, b, c: (a & ~b ^ c, ~a | b), lambda n, a, b, c: (a & ~b ^ c, ~a | b)),
    "shl": (lambda a, b, c: a << (b & a.bits - 1), lambda n, a, b, c: a << b % n),
    "shr": (lambda a, b, c: a >> (b & a.bits - 1), lambda n, a, b, c: a >> b % n),
    "sar": (lambda a, b, c: reproduce.sar(a, b), lambda n, a, b, c: a - (a >> n - 1 << n) >> b % n),
    "rotl": (lambda a, b, c: reproduce.rotl(a, b) ^ c, lambda n, a, b, c: rotated(n, a, b) ^ c),
    "rotr": (lambda a, b, c: reproduce.rotr(a, b), lambda n, a, b, c: rotated(n, a, -b)),
    "less": (lambda a, b, c: reproduce.less(a, b), lambda n, a, b, c: a < b),
    "equal": (lambda a, b, c: reproduce.equal(a, b), lambda n, a, b, c: a == b),
    "select": (lambda a, b, c: reproduce.select(a, b, c), lambda n, a, b, c: b if a else c),
    "byte": (lambda a, b, c: reproduce.byte(a, a.bits // 8 - 2), lambda n, a, b, c: a >> n - 16 & 255),
    "bswap": (
        lambda a, b, c: reproduce.bswap(a),
        lambda n, a, b, c: int.from_bytes(a.to_bytes(n // 8, "big"), "little"),
    ),
    "sign_extend": (
        lambda a, b, c: reproduce.sign_extend(a, 16),
        lambda n, a, b, c: (a & 0xFFFF ^ 0x8000) - 0x8000,
    ),
    "barrier": (lambda a, b, c: reproduce.barrier(a ^ b) ^ c, lambda n, a, b, c: a ^ b ^ c),
    "mul_wide": (lambda a, b, c: reproduce.mul_wide(a, b), lambda n, a, b, c: (a * b, a * b >> n)),
    "clmul": (
        lambda a, b, c: reproduce.clmul(a, b),
        lambda n, a, b, c: (carry_less(a, b), carry_less(a, b) >> n),
    ),
    "add_carry": (reproduce.add_carry, lambda n, a, b, c: (a + b + c % 2, a + b + c % 2 >> n)),
    "sub_borrow": (reproduce.sub_borrow, lambda n, a, b, c: (a - b - c % 2, a - b - c % 2 < 0)),
    "halves": (
        lambda a, b, c: (word64(word(a)) * word(b) + c, word(a >> 7) + word64(word(b)) + word(c)),
        lambda n, a, b, c: ((a % 2**32) * (b % 2**32) + c, (a >> 7) % 2**32 + b % 2**32 + c % 2**32),
    ),
}


def listed(results):
    return list(results) if isinstance(results, tuple) else [results]


def cipher_of(function, bits):
    """A cipher whose block holds four words of this width, which the function turns into a list of words."""
    return BlockCipher("wide", lambda K, block: function(*block), block_bits=4 * bits, word_bits=bits)


def random_steps(generator, bits, names):
    """Each step names an operation, and takes earlier results, whole or masked, and constants."""
    masks = [(1 << bits) - 1] * 5 + [255, (1 << bits // 2) - 1, (1 << bits) - 256]
    steps = []
    for name in names:
        operands = [(generator.randrange(1, 7), generator.choice(masks)) for _ in "abc"]
        if generator.random() < 0.4:
            constants = [n for n in COUNTS if n < bits]
            constants += (
                []
                if name in ("shl", "shr", "sar")
                else [generator.getrandbits(bits), (1 << bits) - 1, 2**32 - 1]
            )
            operands[1] = generator.choice(constants)
        if generator.random() < 0.3:
            operands[2] = generator.choice([0, 1])
        steps.append((name, operands))
    return steps


def outcome(steps, inputs, apply):
    """Four words that depend on every result."""
    made, sums = [*inputs, *inputs], list(inputs)
    for j, (name, operands) in enumerate(steps):
        results = apply(name, [x if isinstance(x, int) else made[-x[0]] & x[1] for x in operands])
        for result in results:
            sums[j % 4] ^= result
        made += [*results, inputs[j % 4]]
    return sums


def check_random_program(machine, bits, seed, names, **options):
    generator, size, cast = random.Random(seed), 1 << bits, word if bits == 32 else word64
    steps = random_steps(generator, bits, names)

    def on_words(name, operands):
        return [cast(result) for result in listed(OPERATIONS[name][0](*operands))]

    def on_integers(name, operands):
        return [int(result) % size for result in listed(OPERATIONS[name][1](bits, *operands))]

    edges = [0, 1, 31, 32, 2**31, 2**32 - 1, size // 2, size - 1]
    blocks = [
        [generator.choice([*edges, *(generator.randrange(size) for _ in edges)]) for _ in range(4)]
        for _ in range(24)
    ]
    trace = cipher_of(lambda *words: outcome(steps, words, on_words), bits).trace()
    data, expected = (
        b"".join(x.to_bytes(bits // 8, "little") for block in rows for x in block)
        for rows in (blocks, [outcome(steps, block, on_integers) for block in blocks])
    )
    program = machine.compile(trace, **options)
    assert program.run(key=bytes(16), data=data).output == expected, steps
    return program


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("name", FAMILIES)
def test_every_operation(name, bits):
    names = random.Random(name).sample(list(OPERATIONS), len(OPERATIONS))
    check_random_program(reproduce.machine(name), bits, f"{name} {bits}", names)


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("name", ["c64x", "sa1110", "blackfin", "4w-base"])
def test_gnu_tools_agree_on_every_operation(name, bits, tmp_path):
    names = [name for name in OPERATIONS if name != "clmul"]  # which has no instructions of its own
    gnu_tools.check(check_random_program(reproduce.machine(name), bits, bits, names), tmp_path)


@pytest.mark.parametrize("seed", range(6))
def test_carries_survive_few_registers(seed):
    names = random.Random(seed).choices(["add", "sub", "add_carry", "sub_borrow", "halves", "less"], k=10)
    check_random_program(reproduce.machine("sa1110", registers=6), 64 if seed % 2 else 32, seed, names)


def mnemonics(name, function):
    """The instructions that the function's own lines compile to."""
    trace = cipher_of(function, 64).trace()
    program = reproduce.machine(name).compile(trace)
    program.run(**trace.sample(256))
    lines = (line for line in program.code.lines if line.origin and line.origin.source)
    return [line.instruction.name for line in lines if line.origin.source.file == __file__]


@pytest.mark.parametrize(
    "name, function, expected",
    [
        ("sa1110", lambda a, b, c, d: a + b, ["adds", "adc"]),
        ("sa1110", lambda a, b, c, d: a - b, ["subs", "sbc"]),
        ("sa1110", lambda a, b, c, d: word64(word(a)) * word(b), ["umull"]),
        ("sa1110", lambda a, b, c, d: word64(word(a)) * word(b) + c, ["umlal"]),
        ("sa1110", lambda a, b, c, d: rotr(a, 19) ^ b, ["eor"] * 4),
        ("sa1110", lambda a, b, c, d: rotr(a, 32), []),
        ("4w", lambda a, b, c, d: a + b, ["addq"]),
        ("4w", lambda a, b, c, d: rotl(a, 5), ["rolq"]),
    ],
)
def test_64_bit_operation_takes_the_machines_own_instructions(name, function, expected):
    assert mnemonics(name, lambda a, b, c, d: (function(a, b, c, d), b, d, d)) == expected


def test_chain_of_carries_stays_in_the_flags():
    def added(a, b, c, d):
        low, carry = add_carry(a, c, 0)
        return low, add_carry(b, d, carry)[0], c, d

    assert mnemonics("sa1110", added) == ["adds", "adcs", "adcs", "adc"]


def test_product_never_overwrites_its_first_source():
    """ARMv4 forbids that, also where the source is a loop's variable or the accumulator itself."""

    def products(a, b, c, d):
        for _ in loop(3):
            a, c = word(a * b), word(word64(word64(c) * d + (word64(c) << 32 | c)) >> 5)
        return a, b, c, d

    program = reproduce.machine("sa1110").compile(cipher_of(products, 32).trace())
    lines = [line for line in program.code.lines if line.instruction.name in ("mul", "umlal")]
    assert len(lines) == 2 and all(line.operands["a"] not in line.writes for line in lines)


@pytest.mark.parametrize("name", FAMILIES)
def test_arrays_and_loop_variables_of_64_bits(name):
    constants = [pow(3, 40 + j, 1 << 64) for j in range(4)]
    T = table(constants, bits=64)

    def mixed(a, b, c, d, steps, T, S, cut):
        for j in steps(4):
            S[j] = cut(T[j] + a)
        for _ in steps(4):
            a, b = cut(b + S[a & 3]), a ^ T[b & 3]
        return a, b, c, d

    def traced(*words):
        scratch(1)[0] = 1  # so that the next array would be misaligned
        return mixed(*words, loop, T, scratch(4, 64), word64)

    block = [pow(7, 30 + j, 1 << 64) for j in range(4)]
    data, expected = (
        b"".join(x.to_bytes(8, "little") for x in words)
        for words in (block, mixed(*block, range, constants, [0] * 4, lambda x: x % 2**64))
    )
    program = reproduce.machine(name).compile(cipher_of(traced, 64).trace())
    assert program.run(key=bytes(16), data=data).output == expected


@pytest.mark.parametrize("name", ["c6201", "sa1110", "blackfin", "4w"])
def test_no_pass_regroups_across_a_barrier(name):
    """The two cross products of a masked AND must never meet before the mask has joined one of them."""

    def meet(pinned):
        def encrypt(K, block):
            a0, a1, b0, b1 = block
            return pinned(K[K[b0 & 3] & 3] ^ a0 & b1) ^ a1 & b0, a1, b0, b1

        program = reproduce.machine(name).compile(BlockCipher("masked", encrypt).trace(), regroup=True)
        a0, a1, b0, b1 = words = 0x12345678, 0x9ABCDEF1, 0xF0E1D2C3, 0xB4A59687
        seen = set()
        program.run(
            key=b"a key, not zeros",
            data=b"".join(x.to_bytes(4, "little") for x in words),
            observer=lambda lines, addresses, results: seen.update((results & 0xFFFFFFFF).tolist()),
        )
        return a0 & b1 ^ a1 & b0 in seen

    assert meet(lambda x: x) and not meet(barrier)
