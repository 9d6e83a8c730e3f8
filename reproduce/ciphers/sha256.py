"""SHA-256, as section 6.2.2 of FIPS 180-4 writes it: the whole message schedule, then 64 steps."""

from reproduce.ciphers import Hash
from reproduce.tracing import Word, loop, rotr, scratch, table

Words = tuple[Word, ...]

# The constants are the first 32 bits of the fractions of the primes' cube roots and square roots.
PRIMES = [p for p in range(2, 312) if all(p % q for q in range(2, p))]
K = table(int(p ** (1 / 3) % 1 * 2**32) for p in PRIMES)
INITIAL = [int(p ** (1 / 2) % 1 * 2**32) for p in PRIMES[:8]]


def compress(H: Words, M: Words) -> Words:
    W = scratch(64)
    for j in range(16):
        W[j] = M[j]
    for t in loop(48):
        x, y = W[t + 1], W[t + 14]
        sigma0 = rotr(x, 7) ^ rotr(x, 18) ^ x >> 3
        sigma1 = rotr(y, 17) ^ rotr(y, 19) ^ y >> 10
        W[t + 16] = sigma1 + W[t + 9] + sigma0 + W[t]
    a, b, c, d, e, f, g, h = H
    for t in loop(64):
        T1 = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + (e & f ^ ~e & g) + K[t] + W[t]
        T2 = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = T1 + T2, a, b, c, d + T1, e, f, g
    return H[0] + a, H[1] + b, H[2] + c, H[3] + d, H[4] + e, H[5] + f, H[6] + g, H[7] + h


vars(compress)["unroll_natively"] = True  # faster native code; the trace keeps its loops
CIPHER = Hash("sha256", compress, INITIAL)
