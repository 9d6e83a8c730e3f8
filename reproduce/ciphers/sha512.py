"""SHA-512, as section 6.4.2 of FIPS 180-4 writes it: the whole message schedule, then 80 steps."""

from reproduce.ciphers import Hash
from reproduce.tracing import Word, loop, rotr, scratch, table

Words = tuple[Word, ...]


def fraction(prime: int, degree: int) -> int:
    """The first 64 bits of the fraction of a square or cube root, found bit by bit."""
    root = 0
    for bit in reversed(range(68)):
        if (root | 1 << bit) ** degree <= prime << 64 * degree:
            root |= 1 << bit
    return root % 2**64


PRIMES = [p for p in range(2, 410) if all(p % q for q in range(2, p))]
K = table((fraction(p, 3) for p in PRIMES), bits=64)
INITIAL = [fraction(p, 2) for p in PRIMES[:8]]


def compress(H: Words, M: Words) -> Words:
    W = scratch(80, 64)
    for j in range(16):
        W[j] = M[j]
    for t in loop(64):
        x, y = W[t + 1], W[t + 14]
        sigma0 = rotr(x, 1) ^ rotr(x, 8) ^ x >> 7
        sigma1 = rotr(y, 19) ^ rotr(y, 61) ^ y >> 6
        W[t + 16] = sigma1 + W[t + 9] + sigma0 + W[t]
    a, b, c, d, e, f, g, h = H
    for t in loop(80):
        T1 = h + (rotr(e, 14) ^ rotr(e, 18) ^ rotr(e, 41)) + (e & f ^ ~e & g) + K[t] + W[t]
        T2 = (rotr(a, 28) ^ rotr(a, 34) ^ rotr(a, 39)) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = T1 + T2, a, b, c, d + T1, e, f, g
    return H[0] + a, H[1] + b, H[2] + c, H[3] + d, H[4] + e, H[5] + f, H[6] + g, H[7] + h


vars(compress)["unroll_natively"] = True  # faster native code; the trace keeps its loops
CIPHER = Hash("sha512", compress, INITIAL, block_bits=1024, word_bits=64, length_bits=128)
