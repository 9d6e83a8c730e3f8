"""Every operation, at both widths and on every family, against its definition on Python's integers."""

import random
from functools import reduce
from operator import xor

import pytest

import reproduce
from reproduce import BlockCipher, word, word64

FAMILIES = {
    "c6201": None, "c64x": None, "sa1110": None, "blackfin": None, "4w": None, "4w-base": None, "clapp": None,
}  # fmt: skip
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
    cast = word if bits == 32 else word64

    def encrypt(K, block):
        words = (
            block if bits == 32 else [word64(high) << 32 | low for low, high in zip(block[::2], block[1::2])]
        )
        results = [cast(result) for result in function(*words)]
        return results if bits == 32 else [word(result >> n) for result in results for n in (0, 32)]

    return BlockCipher("wide", encrypt, block_bits=4 * bits)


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
    assert machine.compile(trace, **options).run(key=bytes(16), data=data).output == expected, steps


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("name", FAMILIES)
def test_every_operation(name, bits):
    names = random.Random(name).sample(list(OPERATIONS), len(OPERATIONS))
    check_random_program(reproduce.machine(name), bits, f"{name} {bits}", names)
