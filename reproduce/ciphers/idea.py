"""IDEA (Lai and Massey, 1991).

Each 16-bit value has a word to itself. No operation carries a word's upper half into its lower,
so the upper half is cleared only where two values are packed into a block again.
"""

from reproduce.tracing import Memory, Word, loop, mulmod, read, scratch

from .kinds import Block, BlockCipher


def crypt(Z: Memory, block: Block) -> Block:
    """Either direction, by the schedule."""
    x1, x2, x3, x4 = block[0] >> 16, block[0], block[1] >> 16, block[1]
    for r in loop(8):
        x1, x2, x3, x4 = mulmod(x1, Z[6 * r]), x2 + Z[6 * r + 1], x3 + Z[6 * r + 2], mulmod(x4, Z[6 * r + 3])
        s = mulmod(x1 ^ x3, Z[6 * r + 4])
        t = mulmod(s + (x2 ^ x4), Z[6 * r + 5])
        u = s + t
        x1, x2, x3, x4 = x1 ^ t, x3 ^ t, x2 ^ u, x4 ^ u
    return mulmod(x1, Z[48]) << 16 | (x3 + Z[49]) & 0xFFFF, (x2 + Z[50]) << 16 | mulmod(x4, Z[51])


def setup(key: Memory, Z: Memory) -> None:
    """Eight subkeys at a time are the key's pieces; then the key is rotated left by 25 bits."""
    k = read(key, 4)
    for i in loop(6):
        for j in range(4):
            Z[8 * i + 2 * j], Z[8 * i + (2 * j + 1)] = k[j] >> 16, k[j] & 0xFFFF
        a, b, c, d = k
        k = a << 25 | b >> 7, b << 25 | c >> 7, c << 25 | d >> 7, d << 25 | a >> 7
    Z[48], Z[49], Z[50], Z[51] = k[0] >> 16, k[0] & 0xFFFF, k[1] >> 16, k[1] & 0xFFFF


def _inverse(x: Word) -> Word:
    """x to the power 65535, which modulo the prime 65537 is 1 / x."""
    y = x
    for _ in loop(15):
        y = mulmod(mulmod(y, y), x)
    return y


def inverted(key: Memory, D: Memory) -> None:
    Z = scratch(52)
    setup(key, Z)
    for r in loop(9):
        D[6 * r], D[6 * r + 3] = _inverse(Z[48 - 6 * r]), _inverse(Z[51 - 6 * r])
        D[6 * r + 1], D[6 * r + 2] = -Z[50 - 6 * r] & 0xFFFF, -Z[49 - 6 * r] & 0xFFFF
    for r in loop(8):
        D[6 * r + 4], D[6 * r + 5] = Z[46 - 6 * r], Z[47 - 6 * r]
    for n in range(1, 52, 48):  # the middle words are not exchanged before the first round or after the last
        D[n], D[n + 1] = D[n + 1], D[n]


CIPHER = BlockCipher(
    "idea", crypt, crypt, setup, decrypt_setup=inverted, block_bits=64, schedule_words=52, byteorder="big"
)
