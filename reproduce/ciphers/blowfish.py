"""Blowfish (Schneier, 1993).

The schedule is the four S-boxes, first so that each starts on a 1 KB boundary, and then the P-array.
"""

from reproduce.tracing import Memory, Word, as_bytes, bswap, byte, loop, scratch, table, word

from .kinds import Block, BlockCipher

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
    S1, S2, S3, S4 = K[:256], K[256:512], K[512:768], K[768:1024]
    return ((S1[byte(x, 3)] + S2[byte(x, 2)]) ^ S3[byte(x, 1)]) + S4[byte(x, 0)]


def encrypt(K: Memory, block: Block) -> Block:
    P = K[1024:]
    L, R = block[0] ^ P[0], block[1]
    for i in loop(8):
        R = R ^ P[2 * i + 1] ^ F(K, L)
        L = L ^ P[2 * i + 2] ^ F(K, R)
    return R ^ P[17], L


def decrypt(K: Memory, block: Block) -> Block:
    P = K[1024:]
    L, R = block[0] ^ P[17], block[1]
    for i in loop(8):
        R = R ^ P[16 - 2 * i] ^ F(K, L)
        L = L ^ P[15 - 2 * i] ^ F(K, R)
    return R ^ P[0], L


def _replace(entries: Memory, K: Memory, block: Block) -> Block:
    """Overwrite a part of the schedule with successive encryptions under it."""
    for i in loop(len(entries) // 2):
        block = encrypt(K, block)
        entries[2 * i], entries[2 * i + 1] = block
    return block


def setup(key: Memory, K: Memory) -> None:
    S, P, repeated = K[:1024], K[1024:], scratch(18)
    octets = as_bytes(repeated)
    for i in loop(len(key)):
        octets[i] = key[i]
    for i in loop(72 - len(key)):
        octets[i + len(key)] = octets[i]
    for i in loop(18):
        P[i] = PI[i] ^ bswap(repeated[i])
    for i in loop(1024):
        S[i] = PI[i + 18]
    _replace(S, K, _replace(P, K, (word(0), word(0))))


SIZES = range(32, 449, 8)
CIPHER = BlockCipher(
    "blowfish", encrypt, decrypt, setup, block_bits=64, key_bits=SIZES, schedule_words=WORDS, byteorder="big"
)
