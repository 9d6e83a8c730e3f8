"""The number-theoretic transform of ML-KEM (FIPS 203, algorithms 9 to 11), on 256 coefficients modulo 3329.

Inputs and outputs are the standard's numbers, from 0 to q - 1. Inside, products are reduced by Montgomery's
method with R = 2^16, so the constants carry a factor R, and sums are left to grow while they fit 16 bits.
"""

from reproduce.ciphers import Argument, Kernel
from reproduce.tracing import Memory, Word, loop, table

Q, R = 3329, 1 << 16
MINUS_INVERSE = -pow(Q, -1, R) % R
REVERSED = [int(f"{i:07b}"[::-1], 2) for i in range(128)]
ZETAS = table((pow(17, i, Q) * R % Q for i in REVERSED), bits=16)
GAMMAS = table((pow(17, 2 * i + 1, Q) * R % Q for i in REVERSED), bits=16)
SCALE = pow(128, -1, Q) * R % Q


def montgomery(x: Word) -> Word:
    """x / R modulo q, as a number under 2q, for x under qR."""
    return x + (x * MINUS_INVERSE & 0xFFFF) * Q >> 16


def reduce(x: Word) -> Word:
    """x mod q, by Barrett's method, for x under R."""
    return x - (x * (2**26 // Q + 1) >> 26) * Q


def forward(f: Memory) -> None:
    """Each layer adds less than 2q to a coefficient, which so stays under 15q until the last reduces it."""
    for layer in range(7):
        length = 128 >> layer
        upper = f[length:]
        for group in loop(1 << layer):
            zeta, start = ZETAS[group + (1 << layer)], 2 * length * group
            for k in loop(length):
                j = start + k
                t, u = montgomery(zeta * upper[j]), f[j]
                u, t = u + t, u + 2 * Q - t
                f[j], upper[j] = (reduce(u), reduce(t)) if length == 2 else (u, t)


def inverse(f: Memory) -> None:
    """Every coefficient stays under 2q."""
    for layer in range(6, -1, -1):
        length = 128 >> layer
        upper = f[length:]
        for group in loop(1 << layer):
            zeta, start = ZETAS[(2 << layer) - 1 - group], 2 * length * group
            for k in loop(length):
                j = start + k
                t, u = f[j], upper[j]
                f[j], upper[j] = reduce(t + u), montgomery(zeta * (u + 2 * Q - t))
    for j in loop(256):
        f[j] = reduce(montgomery(f[j] * SCALE))


def multiply(h: Memory, f: Memory, g: Memory) -> None:
    """The product of two transforms: 128 products of linear polynomials, modulo X^2 - gamma."""
    for i in loop(128):
        a0, a1, b0, b1 = f[2 * i], f[2 * i + 1], g[2 * i], g[2 * i + 1]
        b0, b1 = montgomery(b0 * (R * R % Q)), montgomery(b1 * (R * R % Q))
        h[2 * i] = reduce(montgomery(a0 * b0 + montgomery(a1 * GAMMAS[i]) * b1))
        h[2 * i + 1] = reduce(montgomery(a0 * b1 + a1 * b0))


IN_PLACE = {"f": Argument(256, 16, "inout", "coefficients under 3329, transformed in place", below=Q)}
FACTOR = Argument(256, 16, "in", "a transform, with coefficients under 3329", below=Q)
FORWARD, INVERSE = Kernel("ml-kem-ntt", forward, IN_PLACE), Kernel("ml-kem-ntt", inverse, IN_PLACE)
PRODUCT = Argument(256, 16, "out", "the product")
MULTIPLY = Kernel("ml-kem-ntt", multiply, {"h": PRODUCT, "f": FACTOR, "g": FACTOR})
