"""A rotation written as two shifts is the same code as `rotl`, and Python's masks cost nothing."""

from operator import add, or_, xor

import pytest

import reproduce
from reproduce import BlockCipher, rotl, rotr

MACHINES = "sa1110", "4w", "c64x"


def code(name, bits, function):
    """The selected instructions, once the output has been compared with the native cipher's."""

    def encrypt(K, block):
        return function(*block[:3], bits, (1 << bits) - 1), *block[1:]

    trace = BlockCipher("turn", encrypt, block_bits=4 * bits, word_bits=bits).trace()
    program = reproduce.machine(name).compile(trace)
    program.run(key=bytes(16), data=bytes(range(128)) + bytes([255] * (bits // 8) + [0] * (3 * bits // 8)))
    return sorted(node.instruction.syntax for node in program.selected(trace.main).body.nodes())


def spellings(join):
    """Pairs of functions of (x, y, n, width, mask) that must compile alike."""
    yield lambda x, y, n, w, m: join(x << 7, x >> w - 7), lambda x, y, n, w, m: rotl(x, 7)
    yield lambda x, y, n, w, m: join((x & m) >> 9, x << w - 9 & m) & m, lambda x, y, n, w, m: rotr(x, 9)
    yield lambda x, y, n, w, m: join((x & m >> 8) << 8, x >> w - 8 & 255), lambda x, y, n, w, m: rotl(x, 8)
    yield lambda x, y, n, w, m: join(join(x >> 3, y), x << w - 3), lambda x, y, n, w, m: join(rotr(x, 3), y)
    yield (
        lambda x, y, n, w, m: join(x << (n & 15) + 1, x >> w - ((n & 15) + 1)),
        lambda x, y, n, w, m: rotl(x, (n & 15) + 1),
    )
    yield (
        lambda x, y, n, w, m: join(x >> 1 >> w - 1 - n % w, x << n % w),
        lambda x, y, n, w, m: rotl(x, n),
    )
    if join is or_:
        yield lambda x, y, n, w, m: (x << n % w | x >> w - n % w) & m, lambda x, y, n, w, m: rotl(x, n)
        yield lambda x, y, n, w, m: x << (-n & w - 1) | x >> (n & w - 1), lambda x, y, n, w, m: rotr(x, n)


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("join", [or_, xor, add])
def test_two_shifts_are_a_rotation(join, bits):
    for j, (by_shifts, rotation) in enumerate(spellings(join)):
        for name in MACHINES[j % 3], MACHINES[j % 3 - 1]:
            assert code(name, bits, by_shifts) == code(name, bits, rotation), (name, j)


@pytest.mark.parametrize("join", [xor, add])
def test_count_that_may_be_zero_keeps_its_shifts(join):
    """Both shifts then give x, so the result is 0 or 2x. The last block of `code` has that count."""
    shifted = code("4w", 32, lambda x, y, n, w, m: join(x << n % w, x >> -n % w))
    assert not any(syntax.startswith("ro") for syntax in shifted)


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("name", MACHINES)
def test_masks_of_a_whole_word_cost_nothing(name, bits):
    masked = code(name, bits, lambda x, y, n, w, m: ((x + y & m) * n & m ^ (~x & m) - (y << 3 & m)) % (m + 1))
    assert masked == code(name, bits, lambda x, y, n, w, m: (x + y) * n ^ ~x - (y << 3))
