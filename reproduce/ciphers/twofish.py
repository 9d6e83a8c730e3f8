"""Twofish (Schneier et al., 1998) with full keying.

The schedule starts with four tables of 256 words, so that each lies on a 1 KB boundary: the
key-dependent S-boxes, multiplied by their columns of the MDS matrix. The 40 subkeys K follow.
"""

from reproduce.tracing import Memory, Word, byte, loop, replace, rotl, rotr, table, word

from .field import multiply
from .kinds import Block, BlockCipher


def _q(*boxes: str) -> list[int]:
    """A fixed permutation, from its four 4-bit boxes."""
    t0, t1, t2, t3 = ([int(digit, 16) for digit in box] for box in boxes)

    def mix(a: int, b: int, first: list[int], second: list[int]) -> tuple[int, int]:
        return first[a ^ b], second[(a ^ b >> 1 ^ b << 3 ^ 8 * a) & 15]

    return [16 * b + a for a, b in (mix(*mix(x >> 4, x & 15, t0, t1), t2, t3) for x in range(256))]


def _column(values: list[int], column: tuple[int, ...], polynomial: int) -> Memory:
    return table(sum(multiply(y, m, polynomial) << 8 * j for j, m in enumerate(column)) for y in values)


_q0 = _q("817D6F320B59ECA4", "ECB81235F4A6709D", "BA5E6D90C8F32471", "D7F4126E9B3085CA")
_q1 = _q("28BDF76E31940AC5", "1E2B4C376DA5F908", "4C75169A0ED82B3F", "B951C3DE647F208A")
q0, q1 = table(_q0, bits=8), table(_q1, bits=8)
# In h, byte j passes Q[j][n] before its XOR with L[n], and at last the q that is part of MDS[j].
Q = (q0, q0, q1, q1), (q0, q1, q1, q0), (q1, q0, q0, q0), (q1, q1, q0, q1)
_COLUMNS = (1, 0x5B, 0xEF, 0xEF), (0xEF, 0xEF, 0x5B, 1), (0x5B, 0xEF, 1, 0xEF), (0x5B, 1, 0xEF, 0x5B)
MDS = tuple(_column(q, column, 0x169) for q, column in zip((_q1, _q0, _q1, _q0), _COLUMNS))
# The multiples of the Reed-Solomon code's generator, x^4 + A4 x^3 + 02 x^2 + A4 x + 01, less x^4.
RS = _column(list(range(256)), (0x01, 0xA4, 0x02, 0xA4), 0x14D)


def g(schedule: Memory, X: Word) -> Word:
    s0, s1, s2, s3 = schedule[:256], schedule[256:512], schedule[512:768], schedule[768:1024]
    return s0[byte(X, 0)] ^ s1[byte(X, 1)] ^ s2[byte(X, 2)] ^ s3[byte(X, 3)]


def F(schedule: Memory, R0: Word, R1: Word, k0: Word, k1: Word) -> tuple[Word, Word]:
    T0, T1 = g(schedule, R0), g(schedule, rotl(R1, 8))
    return T0 + T1 + k0, T0 + 2 * T1 + k1


def encrypt(schedule: Memory, block: Block) -> Block:
    K = schedule[1024:]
    R0, R1, R2, R3 = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3]
    for i in loop(8):
        F0, F1 = F(schedule, R0, R1, K[4 * i + 8], K[4 * i + 9])
        R2, R3 = rotr(R2 ^ F0, 1), rotl(R3, 1) ^ F1
        F0, F1 = F(schedule, R2, R3, K[4 * i + 10], K[4 * i + 11])
        R0, R1 = rotr(R0 ^ F0, 1), rotl(R1, 1) ^ F1
    return R2 ^ K[4], R3 ^ K[5], R0 ^ K[6], R1 ^ K[7]


def decrypt(schedule: Memory, block: Block) -> Block:
    K = schedule[1024:]
    R2, R3, R0, R1 = block[0] ^ K[4], block[1] ^ K[5], block[2] ^ K[6], block[3] ^ K[7]
    for i in loop(8):
        F0, F1 = F(schedule, R2, R3, K[38 - 4 * i], K[39 - 4 * i])
        R0, R1 = rotl(R0, 1) ^ F0, rotr(R1 ^ F1, 1)
        F0, F1 = F(schedule, R0, R1, K[36 - 4 * i], K[37 - 4 * i])
        R2, R3 = rotl(R2, 1) ^ F0, rotr(R3 ^ F1, 1)
    return R0 ^ K[0], R1 ^ K[1], R2 ^ K[2], R3 ^ K[3]


def _bytes(L: Block, k: int, j: int) -> Block:
    """Byte j of each of the first k words."""
    for n in range(k):
        L = replace(L, n, byte(L[n], j))
    return L


def _box(x: Word, l: Block, k: int, j: int) -> Word:
    """What byte j adds to h."""
    for n in range(k - 1, -1, -1):
        x = Q[j][n][x] ^ l[n]
    return MDS[j][x]


def h(x: Word, L: Block, k: int) -> Word:
    """h of a word whose four bytes are all x."""
    Z = _box(x, _bytes(L, k, 0), k, 0)
    for j in range(1, 4):
        Z ^= _box(x, _bytes(L, k, j), k, j)
    return Z


def _reed_solomon(low: Word, high: Word) -> Word:
    """The product with the RS matrix, as the remainder of a division by the generator."""
    for _ in loop(8):
        high, low = (high << 8 | byte(low, 3)) ^ RS[byte(high, 3)], low << 8
    return high


def setup(key: Memory, schedule: Memory) -> None:
    k, K = len(key) // 2, schedule[1024:]
    Me: Block = word(0), word(0), word(0), word(0)
    Mo = S = Me
    for n in range(k):
        Me, Mo = replace(Me, n, key[2 * n]), replace(Mo, n, key[2 * n + 1])
        S = replace(S, k - 1 - n, _reed_solomon(Me[n], Mo[n]))
    for i in loop(20):
        A, B = h(2 * i, Me, k), rotl(h(2 * i + 1, Mo, k), 8)
        K[2 * i], K[2 * i + 1] = A + B, rotl(A + 2 * B, 9)
    for j in range(4):
        l, s = _bytes(S, k, j), schedule[256 * j :]
        for x in loop(256):
            s[x] = _box(x, l, k, j)


CIPHER = BlockCipher("twofish", encrypt, decrypt, setup, key_bits=(128, 192, 256), schedule_words=40 + 1024)
