"""SHA3-256 and SHAKE128 (FIPS 202). Lane (x, y) of the state is the 64-bit word A[x + 5 * y]."""

import numpy as np

from reproduce.ciphers import Function, Sponge
from reproduce.tracing import Memory, Word, loop, read, replace, rotl, scratch, table

Row = tuple[Word, ...]


def _round_constants() -> list[int]:
    constants, R = [0] * 24, 1
    for t in range(24 * 7):
        constants[t // 7] |= (R & 1) << 2 ** (t % 7) - 1
        R = R << 1 ^ 0x171 * (R >> 7)
    return constants


def _offsets() -> list[int]:
    offsets, x, y = [0] * 25, 1, 0
    for t in range(24):
        offsets[x + 5 * y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return offsets


RC = table(_round_constants(), bits=64)
RHO = np.array(_offsets())


def theta(A: Memory) -> Row:
    """What theta adds to each column."""
    D = C = read(A, 5)
    for x in range(5):
        C = replace(C, x, C[x] ^ A[x + 5] ^ A[x + 10] ^ A[x + 15] ^ A[x + 20])
    for x in range(5):
        D = replace(D, x, C[(x + 4) % 5] ^ rotl(C[(x + 1) % 5], 1))
    return D


def lane(A: Memory, D: Row, x: int, y: int) -> Word:
    """Lane (x, y) after theta, rho and pi."""
    column = (x + 3 * y) % 5
    return rotl(A[column + 5 * x] ^ D[column], RHO[column + 5 * x])


def _compact(copied: bool) -> Function:
    def compact(S: Memory) -> None:
        """Keccak-f[1600] step by step, with the five planes of chi in a loop."""
        A, B = scratch(25, 64) if copied else S, scratch(25, 64)
        for j in range(25 if copied else 0):
            A[j] = S[j]
        for i in loop(24):
            D = theta(A)
            for y in range(5):
                for x in range(5):
                    B[x + 5 * y] = lane(A, D, x, y)
            for plane in loop(5):
                at = 5 * plane
                b = B[at], B[at + 1], B[at + 2], B[at + 3], B[at + 4]
                for x in range(5):
                    A[at + x] = b[x] ^ ~b[(x + 1) % 5] & b[(x + 2) % 5]
            A[0] ^= RC[i]
        for j in range(25 if copied else 0):
            S[j] = A[j]

    return compact


# Native code works on a copy of the state. LLVM cannot tell that S and RC lie apart, and would store all of
# S in every round.
compact = _compact(copied=False)
vars(compact)["natively"] = _compact(copied=True)


def _round(A: Memory, E: Memory, constant: Word) -> None:
    D = theta(A)
    for y in range(5):
        b = lane(A, D, 0, y), lane(A, D, 1, y), lane(A, D, 2, y), lane(A, D, 3, y), lane(A, D, 4, y)
        for x in range(5):
            chi = b[x] ^ ~b[(x + 1) % 5] & b[(x + 2) % 5]
            E[x + 5 * y] = chi if x + y else chi ^ constant


def planes(A: Memory) -> None:
    """Keccak-f[1600] plane by plane, into a second state and back: less memory traffic, and more code."""
    E = scratch(25, 64)
    for i in loop(12):
        _round(A, E, RC[2 * i])
        _round(E, A, RC[2 * i + 1])


def sponge(name: str, permute: Function, capacity: int, suffix: int, digest_bits: int | None) -> Sponge:
    """`suffix` holds the bits that follow the message, and the first bit of the padding."""
    rate = (1600 - capacity) // 8

    def pad(length: int) -> bytes:
        count = rate - length % rate
        return (suffix | 1 << 8 * count - 1).to_bytes(count, "little")

    return Sponge(name, permute, [0] * 25, rate_bits=8 * rate, digest_bits=digest_bits, padding=pad)


SHA3_256, SHA3_256_PLANES = (sponge("sha3-256", f, 512, 0x06, 256) for f in (compact, planes))
SHAKE128, SHAKE128_PLANES = (sponge("shake128", f, 256, 0x1F, None) for f in (compact, planes))
