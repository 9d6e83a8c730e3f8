"""Camellia (RFC 3713). A 64-bit value is two words, the high one first.

The schedule holds the subkeys in the order of their use, so decryption is encryption with another.
"""

from reproduce.ciphers import BlockCipher
from reproduce.tracing import Memory, Word, byte, loop, read, rotl, rotr, scratch, table

Words = tuple[Word, ...]

SBOX = bytes.fromhex(
    "70822cec b327c0e5 e4855735 ea0cae41 23ef6b93 4519a521 ed0e4f4e 1d6592bd"
    "86b8af8f 7ceb1fce 3e30dc5f 5ec50b1a a6e139ca d5475d3d d9015ad6 51566c4d"
    "8b0d9a66 fbccb02d 74122b20 f0b18499 df4ccbc2 347e7605 6db7a931 d11704d7"
    "14583a61 de1b111c 320f9c16 5318f222 fe44cfb2 c3b57a91 2408e8a8 60fc6950"
    "aad0a07d a1896297 545b1e95 e0ff64d2 10c40048 a3f775db 8a03e6da 093fdd94"
    "875c8302 cd4a9033 7367f6f3 9d7fbfe2 529bd826 c837c63b 81966f4b 13be632e"
    "e979a78c 9f6ebc8e 29f5f9b6 2ffdb459 7898066a e74671ba d425ab42 88a28dfa"
    "7207b955 f8eeac0a 36492a68 3c38f1a4 4028d37b bbc943c1 15e3adf4 77c7809e"
)
TURNED = [(x << 1 | x >> 7) & 255 for x in range(256)]
S1 = table(SBOX, bits=8)
S2 = table((TURNED[s] for s in SBOX), bits=8)
S3 = table((TURNED.index(s) for s in SBOX), bits=8)
S4 = table((SBOX[x] for x in TURNED), bits=8)
SIGMA = table([
    0xA09E667F, 0x3BCC908B, 0xB67AE858, 0x4CAA73B2, 0xC6EF372F, 0xE94F82BE,
    0x54FF53A5, 0xF1D36F1C, 0x10E527FA, 0xDE682D1D, 0xB05688C2, 0xB3E6C1FD,
])  # fmt: skip

# Each pair of subkeys is KL, KR, KA or KB, rotated left.
KL, KR, KA, KB = 0, 4, 8, 12
SHORT_KEY = (
    (KL, 0), (KA, 0), (KL, 15), (KA, 15), (KA, 30), (KL, 45), (KL, 60), (KA, 60), (KL, 77),
    (KL, 94), (KA, 94), (KL, 111), (KA, 111),
)  # fmt: skip
LONG_KEY = (
    (KL, 0), (KB, 0), (KR, 15), (KA, 15), (KR, 30), (KB, 30), (KL, 45), (KA, 45), (KL, 60),
    (KR, 60), (KB, 60), (KL, 77), (KA, 77), (KR, 94), (KA, 94), (KL, 111), (KB, 111),
)  # fmt: skip


def F(x: Word, y: Word) -> Words:
    """The S-boxes and the byte mixing P, on a half that already holds its subkey."""
    u = S1[byte(x, 3)] << 24 ^ S2[byte(x, 2)] << 16 ^ S3[byte(x, 1)] << 8 ^ S4[byte(x, 0)]
    v = S2[byte(y, 3)] << 24 ^ S3[byte(y, 2)] << 16 ^ S4[byte(y, 1)] << 8 ^ S1[byte(y, 0)]
    u ^= rotl(v, 8)
    v ^= rotl(u, 16)
    u ^= rotr(v, 8)
    return v ^ rotr(u, 8), u


def two_rounds(D: Words, K: Memory, at: Word | int) -> Words:
    a, b, c, d = D
    u, v = F(a ^ K[at], b ^ K[at + 1])
    c, d = c ^ u, d ^ v
    u, v = F(c ^ K[at + 2], d ^ K[at + 3])
    return a ^ u, b ^ v, c, d


def fl_layer(D: Words, K: Memory, at: Word) -> Words:
    """FL on the left half and its inverse on the right."""
    a, b, c, d = D
    b ^= rotl(a & K[at], 1)
    c ^= d | K[at + 3]
    return a ^ (b | K[at + 1]), b, c, d ^ rotl(c & K[at + 2], 1)


def xor(D: Words, K: Memory) -> Words:
    return D[0] ^ K[0], D[1] ^ K[1], D[2] ^ K[2], D[3] ^ K[3]


def encrypt(K: Memory, block: Words) -> Words:
    D = xor(block, K)
    for i in loop(len(K) // 16 - 1):
        for j in loop(3):
            D = two_rounds(D, K, 16 * i + 4 * j + 4)
        D = fl_layer(D, K, 16 * i + 16)
    for j in loop(3):
        D = two_rounds(D, K, 4 * j + (len(K) - 16))
    return xor((D[2], D[3], D[0], D[1]), K[len(K) - 4 :])


def cut(out: Memory, X: Memory, turn: int) -> None:
    """Fill `out` with the leading words of the 128 bits X rotated left."""
    skip, bits = divmod(turn, 32)
    for j in range(len(out)):
        high = X[(j + skip) % 4]
        out[j] = high << bits | X[(j + skip + 1) % 4] >> 32 - bits if bits else high


def setup(key: Memory, K: Memory) -> None:
    X = scratch(16)
    for j in range(8):
        X[j] = key[j] if j < len(key) else ~key[j - 2] if len(key) == 6 else 0
    D = two_rounds(xor(read(X, 4), X[KR:]), SIGMA, 0)
    X[KA], X[KA + 1], X[KA + 2], X[KA + 3] = D = two_rounds(xor(D, X), SIGMA, 4)
    if len(key) > 4:
        X[KB], X[KB + 1], X[KB + 2], X[KB + 3] = two_rounds(xor(D, X[KR:]), SIGMA, 8)
    for n in range(len(K) // 4):
        source, turn = LONG_KEY[n] if len(key) > 4 else SHORT_KEY[n]
        cut(K[4 * n : 4 * n + 4], X[source:], turn)
    if len(key) == 4:
        cut(K[24:26], X[KA:], 45)  # k9 and k10 are the one pair with two sources


def decrypt_setup(key: Memory, K: Memory) -> None:
    """The subkeys backwards, but each pair of whitening keys in its own order."""
    setup(key, K)
    last = len(K) - 4
    for i in loop(4):
        K[i], K[last + i] = K[last + i], K[i]
    for i in loop(last // 4 - 1):
        for j in range(2):
            early, late = 2 * i + (4 + j), (last - 2 + j) - 2 * i
            K[early], K[late] = K[late], K[early]


CIPHER = BlockCipher(
    "camellia",
    encrypt,
    encrypt,
    setup,
    decrypt_setup=decrypt_setup,
    key_bits=(128, 192, 256),
    schedule_words=lambda bits: 52 if bits == 128 else 68,
    byteorder="big",
)
