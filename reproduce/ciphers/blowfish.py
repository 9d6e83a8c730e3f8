"""Blowfish (Schneier, 1993). The schedule is the P-array followed by the four S-boxes."""

from reproduce.tracing import Memory, Word, as_bytes, bswap, byte, loop, scratch, table, word

from .classes import BlockCipher
from .modes import Block

WORDS = 18 + 4 * 256


def _arctan_of_inverse(x: int, one: int) -> int:
    total, power, n = 0, one // x, 1
    while power:
        total += power // n * (2 - n % 4)
        power, n = power // (x * x), n + 2
    return total


def _pi_words(count: int) -> list[int]:
    """The fraction of pi by Machin's formula, with one more word to absorb the rounding."""
    one = 1 << 32 * (count + 1)
    pi = 16 * _arctan_of_inverse(5, one) - 4 * _arctan_of_inverse(239, one)
    return [pi >> 32 * n & 0xFFFFFFFF for n in range(count, 0, -1)]


PI = table(_pi_words(WORDS))


def F(K: Memory, x: Word) -> Word:
    S1, S2, S3, S4 = K[18:274], K[274:530], K[530:786], K[786:]
    return ((S1[byte(x, 3)] + S2[byte(x, 2)]) ^ S3[byte(x, 1)]) + S4[byte(x, 0)]


def encrypt(K: Memory, block: Block) -> Block:
    L, R = block[0] ^ K[0], block[1]
    for i in loop(8):
        R = R ^ K[2 * i + 1] ^ F(K, L)
        L = L ^ K[2 * i + 2] ^ F(K, R)
    return R ^ K[17], L


def decrypt(K: Memory, block: Block) -> Block:
    L, R = block[0] ^ K[17], block[1]
    for i in loop(8):
        R = R ^ K[16 - 2 * i] ^ F(K, L)
        L = L ^ K[15 - 2 * i] ^ F(K, R)
    return R ^ K[0], L


def setup(key: Memory, K: Memory) -> None:
    repeated = scratch(18)
    octets = as_bytes(repeated)
    for i in loop(len(key)):
        octets[i] = key[i]
    for i in loop(72 - len(key)):
        octets[i + len(key)] = octets[i]
    for i in loop(18):
        K[i] = PI[i] ^ bswap(repeated[i])
    for i in loop(WORDS - 18):
        K[i + 18] = PI[i + 18]
    L, R = word(0), word(0)
    for i in loop(WORDS // 2):
        L, R = encrypt(K, (L, R))
        K[2 * i], K[2 * i + 1] = L, R


CIPHER = BlockCipher(
    "blowfish",
    encrypt,
    decrypt,
    setup,
    block_bits=64,
    key_bits=range(32, 449, 8),
    schedule_words=WORDS,
    byteorder="big",
)
