"""Poly1305 (RFC 8439), on limbs of 32 bits, the lowest first.

Clamping makes r1, r2 and r3 multiples of 4. So a product that reaches 2^128 comes down to the low limbs as
5/4 of itself, since 2^130 is 5 modulo the prime, and five products still fit 64 bits.
"""

from reproduce.ciphers import MAC, Argument, Function
from reproduce.tracing import Memory, Word, add_carry, read, select, word, word64

Limbs = tuple[Word, ...]

ARRAYS = {
    "secret": Argument(8, 32, "in", "the one-time key, r and then s"),
    "r": Argument(4, 32, "inout", "r, clamped"),
    "h": Argument(5, 32, "inout", "the accumulator"),
    "top": Argument(1, 32, "in", "bit 128 of each block: 1, or 0 if the block holds its own padding"),
    "message": Argument(4, 32, "in", "the message", stream=True),
    "tag": Argument(4, 32, "out", "the tag"),
}


def clamp(r: Memory, secret: Memory) -> None:
    for j in range(4):
        r[j] = secret[j] & (0x0FFFFFFC if j else 0x0FFFFFFF)


def add(a: Limbs, b: Limbs) -> Limbs:
    c0, carry = add_carry(a[0], b[0], 0)
    c1, carry = add_carry(a[1], b[1], carry)
    c2, carry = add_carry(a[2], b[2], carry)
    c3, carry = add_carry(a[3], b[3], carry)
    return c0, c1, c2, c3, add_carry(a[4], b[4], carry)[0]


def accumulate(h: Memory, r: Memory, top: Memory, message: Memory) -> None:
    """h = (h + block) r, reduced only so far that it stays under 5 * 2^128."""
    h0, h1, h2, h3, h4 = add(read(h, 5), read(message, 4) + read(top, 1))
    r0, r1, r2, r3 = read(r, 4)
    s1, s2, s3 = r1 + (r1 >> 2), r2 + (r2 >> 2), r3 + (r3 >> 2)
    a, b, c, d, zero = word64(h0), word64(h1), word64(h2), word64(h3), word(0)
    d0 = a * r0 + b * s3 + c * s2 + d * s1
    d1 = (d0 >> 32) + a * r1 + b * r0 + c * s3 + d * s2 + h4 * s1
    d2 = (d1 >> 32) + a * r2 + b * r1 + c * r0 + d * s3 + h4 * s2
    d3 = (d2 >> 32) + a * r3 + b * r2 + c * r1 + d * r0 + h4 * s3
    d4 = word(d3 >> 32) + h4 * r0
    low = word(d0), word(d1), word(d2), word(d3), d4 & 3
    h[0], h[1], h[2], h[3], h[4] = add(low, ((d4 >> 2) + (d4 & 0xFFFFFFFC), zero, zero, zero, zero))


def finish(tag: Memory, h: Memory, secret: Memory) -> None:
    """The tag is h mod (2^130 - 5), plus s. If h + 5 reaches 2^130, then its low bits are that remainder."""
    zero = word(0)
    over = add(read(h, 5), (word(5), zero, zero, zero, zero))[4] >> 2
    reduced = add(read(h, 5), (select(over, 5, 0), zero, zero, zero, zero))
    tag[0], tag[1], tag[2], tag[3], _ = add(reduced, read(secret[4:], 4) + (zero,))


def authenticate(run: Function, key: bytes, data: bytes) -> bytes:
    """Clamp, accumulate the whole blocks and then any rest with a byte 1 and zeros, and finish."""
    whole = len(data) // 16 * 16
    run(clamp, secret=key)
    run(accumulate, top=b"\1\0\0\0", message=data[:whole])
    if data[whole:]:
        run(accumulate, top=bytes(4), message=(data[whole:] + b"\1").ljust(16, b"\0"))
    return run(finish)


ROUTINES = clamp, finish, accumulate
CIPHER = MAC("poly1305", authenticate, ROUTINES, ARRAYS, key_bits=256)
