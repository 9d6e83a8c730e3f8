"""SHA-1, as section 6.1.2 of FIPS 180-4 writes it: the whole message schedule, then 80 steps."""

from reproduce.ciphers import Hash
from reproduce.tracing import Word, loop, rotl, scratch

Words = tuple[Word, ...]


def compress(H: Words, M: Words) -> Words:
    W = scratch(80)
    for j in range(16):
        W[j] = M[j]
    for t in loop(64):
        W[t + 16] = rotl(W[t + 13] ^ W[t + 8] ^ W[t + 2] ^ W[t], 1)
    a, b, c, d, e = H
    for t in loop(20):
        f = b & c ^ ~b & d
        a, b, c, d, e = rotl(a, 5) + f + e + 0x5A827999 + W[t], a, rotl(b, 30), c, d
    for t in loop(20):
        f = b ^ c ^ d
        a, b, c, d, e = rotl(a, 5) + f + e + 0x6ED9EBA1 + W[t + 20], a, rotl(b, 30), c, d
    for t in loop(20):
        f = b & c ^ b & d ^ c & d
        a, b, c, d, e = rotl(a, 5) + f + e + 0x8F1BBCDC + W[t + 40], a, rotl(b, 30), c, d
    for t in loop(20):
        f = b ^ c ^ d
        a, b, c, d, e = rotl(a, 5) + f + e + 0xCA62C1D6 + W[t + 60], a, rotl(b, 30), c, d
    return H[0] + a, H[1] + b, H[2] + c, H[3] + d, H[4] + e


INITIAL = 0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0
vars(compress)["unroll_natively"] = True  # faster native code; the trace keeps its loops
CIPHER = Hash("sha1", compress, INITIAL)
