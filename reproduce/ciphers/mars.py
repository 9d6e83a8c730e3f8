"""MARS (Burwick et al.), with the key schedule of August 1999 and the original one of 1998.

Each round ends by rotating the four words, so an iteration of a loop is four rounds.
"""

from pathlib import Path

from reproduce.tracing import Memory, Word, byte, loop, rotl, rotr, scratch, table

from .kinds import Block, BlockCipher

_SBOX = Path(__file__).with_name("mars_sbox.csv").read_text("ascii")  # as in IBM's specification
S = table(int(entry, 16) for entry in _SBOX.replace(",", " ").split())
S0, S1, B = S[:256], S[256:], S[265:269]


def E(a: Word, k1: Word, k2: Word, rotated: Word) -> tuple[Word, Word, Word]:
    """The E-function's L, M and R; `rotated` is a rotated left by 13."""
    M = a + k1
    R = rotl(rotated * k2, 5)
    L = S[M & 511] ^ R
    M = rotl(M, R)
    R = rotl(R, 5)
    return rotl(L ^ R, R), M, R


def _forward_mixing(a: Word, b: Word, c: Word, d: Word) -> Block:
    for _ in loop(2):
        for j in range(4):
            b = (b ^ S0[byte(a, 0)]) + S1[byte(a, 1)]
            c += S0[byte(a, 2)]
            d ^= S1[byte(a, 3)]
            a = rotr(a, 24)
            if j < 2:
                a += b if j else d
            a, b, c, d = b, c, d, a
    return a, b, c, d


def _backward_mixing(a: Word, b: Word, c: Word, d: Word) -> Block:
    for _ in loop(2):
        for j in range(4):
            if j >= 2:
                a -= b if j == 3 else d
            b ^= S1[byte(a, 0)]
            c -= S0[byte(a, 3)]
            d = (d - S1[byte(a, 2)]) ^ S0[byte(a, 1)]
            a, b, c, d = b, c, d, rotl(a, 24)
    return a, b, c, d


def encrypt(K: Memory, block: Block) -> Block:
    a, b, c, d = _forward_mixing(block[0] + K[0], block[1] + K[1], block[2] + K[2], block[3] + K[3])
    for half in range(2):  # forward mode, then backward mode
        for i in loop(2):
            for j in range(4):
                n, rotated = 16 * half + 2 * j + 4, rotl(a, 13)
                L, M, R = E(a, K[8 * i + n], K[8 * i + (n + 1)], rotated)
                b, d = (b ^ R, d + L) if half else (b + L, d ^ R)
                a, b, c, d = b, c + M, d, rotated
    a, b, c, d = _backward_mixing(a, b, c, d)
    return a - K[36], b - K[37], c - K[38], d - K[39]


def decrypt(K: Memory, block: Block) -> Block:
    """On the words in the opposite order, each mixing undoes the other."""
    a, b, c, d = _forward_mixing(block[3] + K[39], block[2] + K[38], block[1] + K[37], block[0] + K[36])
    for half in range(2):
        for i in loop(2):
            for j in range(4):
                n, source = 34 - 16 * half - 2 * j, rotr(a, 13)
                L, M, R = E(source, K[n - 8 * i], K[n + 1 - 8 * i], a)
                b, d = (b ^ R, d - L) if half else (b - L, d ^ R)
                a, b, c, d = b, c - M, d, source
    a, b, c, d = _backward_mixing(a, b, c, d)
    return d - K[0], c - K[1], b - K[2], a - K[3]


def _stir(T: Memory, passes: int, previous: Word, first: int) -> None:
    """Each pass goes once round T, starting at T[first], which is 0 or 1."""
    for _ in loop(passes):
        for i in loop(len(T) - first):
            T[i + first] = previous = rotl(T[i + first] + S[previous & 511], 9)
        if first:
            T[0] = previous = rotl(T[0] + S[previous & 511], 9)


def _fix_keys(K: Memory, neighbour: int) -> None:
    """Make each multiplication key end in binary 11 and break its runs of ten equal bits."""
    for i in loop(16):
        k = K[2 * i + 5]
        w = k | 3
        M = ~(w ^ w >> 1) & 0x7FFFFFFF  # bits that equal the next
        M &= M >> 1 & M >> 2
        M &= M >> 3 & M >> 6  # bits that begin a run of ten
        M |= M << 1
        M |= M << 2
        M = (M | M << 4) << 1 & 0x7FFFFFFC  # the eight inner bits of each run
        K[2 * i + 5] = w ^ rotl(B[k & 3], K[2 * i + (5 + neighbour)]) & M


def setup(key: Memory, K: Memory) -> None:
    n, T = len(key), scratch(15)
    for i in range(n):
        T[i] = key[i]
    for i in range(n, 15):
        T[i] = n if i == n else 0
    for j in loop(4):
        for i in range(15):
            T[i] ^= rotl(T[(i - 7) % 15] ^ T[(i - 2) % 15], 3) ^ (4 * i + j)
        _stir(T, 4, T[14], 0)
        for i in range(10):
            K[10 * j + i] = T[4 * i % 15]
    _fix_keys(K, -1)


_SEVENS = table((7 * i % 40 for i in range(40)), bits=8)


def original_setup(key: Memory, K: Memory) -> None:
    n, k, extended = len(key), scratch(39 + 8), scratch(7 + 40)
    T = extended[7:]
    for j in range(n):
        k[j] = key[j]
    for i in loop(7):
        extended[i] = S[i]
    for i in loop(39):
        k[i + n] = repeated = k[i]  # a queue, in place of an index modulo n
        T[i] = rotl(extended[i] ^ extended[i + 5], 3) ^ repeated ^ i
    T[39] = n
    _stir(T, 7, T[0], 1)
    for i in loop(40):
        K[_SEVENS[i]] = T[i]
    _fix_keys(K, 3)


CIPHER, ORIGINAL = (
    BlockCipher(name, encrypt, decrypt, schedule, key_bits=(128, 192, 256), schedule_words=40)
    for name, schedule in (("mars", setup), ("mars-original", original_setup))
)
