"""Arithmetic in GF(2^163) = GF(2)[x] / (x^163 + x^7 + x^6 + x^3 + 1).

An element is six words, the lowest first; bit i is the coefficient of x^i. The result comes first
among a routine's arguments, and may be one of the operands. The methods are those of Hankerson, Lopez
and Menezes, "Software implementation of elliptic curve cryptography over binary fields" (CHES 2000).
"""

from reproduce.tracing import Memory, Word, byte, equal, loop, scratch, table, word

BITS = 163
WORDS = 6
PRODUCT_WORDS = 11
MULTIPLES_WORDS = 16 * WORDS

SPREAD = table((int(f"{u:b}", 4) for u in range(256)), bits=16)  # a zero between each two bits


def copy(c: Memory, a: Memory) -> None:
    for i in loop(WORDS):
        c[i] = a[i]


def add(c: Memory, a: Memory, b: Memory) -> None:
    for i in loop(WORDS):
        c[i] = a[i] ^ b[i]


def is_zero(flag: Memory, a: Memory) -> None:
    bits = word(0)
    for i in loop(WORDS):
        bits |= a[i]
    flag[0] = equal(bits, 0)


def has_trace_one(flag: Memory, a: Memory) -> None:
    """The trace is linear, and of the basis only 1 and x^157 have trace 1."""
    flag[0] = (a[0] ^ a[4] >> 29) & 1


def reduce(c: Memory, product: Memory) -> None:
    """c = product mod f, a word at a time from the top. The product is overwritten."""
    for i in loop(PRODUCT_WORDS - WORDS):
        t = product[10 - i]
        product[4 - i] ^= t << 29
        product[5 - i] ^= t << 4 ^ t << 3 ^ t ^ t >> 3
        product[6 - i] ^= t >> 28 ^ t >> 29
    t = product[5] & 0xFFFFFFF8
    product[0] ^= t << 4 ^ t << 3 ^ t ^ t >> 3
    product[1] ^= t >> 28 ^ t >> 29
    product[5] &= 7
    copy(c, product)


def square(c: Memory, a: Memory) -> None:
    product = scratch(PRODUCT_WORDS)
    for i in loop(WORDS - 1):
        t = a[i]
        product[2 * i] = SPREAD[byte(t, 0)] | SPREAD[byte(t, 1)] << 16
        product[2 * i + 1] = SPREAD[byte(t, 2)] | SPREAD[byte(t, 3)] << 16
    product[10] = SPREAD[byte(a[5], 0)]
    reduce(c, product)


def _tabulate(multiples: Memory, b: Memory) -> None:
    """Row u becomes u(x) b(x), for the 16 polynomials u of degree under 4. It still fits six words."""
    for i in loop(WORDS):
        multiples[i] = 0
        multiples[WORDS + i] = b[i]
    for half in loop(7):
        row, carry = WORDS * (half + 1), word(0)
        for i in loop(WORDS):
            t = multiples[row + i]
            even = t << 1 | carry
            multiples[2 * row + i] = even
            multiples[2 * row + WORDS + i] = even ^ b[i]
            carry = t >> 31


def _add_windows(product: Memory, a: Memory, multiples: Memory, shift: Word) -> None:
    """Add the multiple that each word of a selects with its four bits at `shift`."""
    for j in loop(WORDS):
        row = WORDS * (a[j] >> shift & 15)
        for i in loop(WORDS):
            product[j + i] ^= multiples[row + i]


def comb(c: Memory, a: Memory, b: Memory) -> None:
    """c = a b mod f, by the left-to-right comb with windows of width w = 4."""
    multiples = scratch(MULTIPLES_WORDS)
    product = scratch(PRODUCT_WORDS)
    _tabulate(multiples, b)
    for i in loop(PRODUCT_WORDS):
        product[i] = 0
    for k in loop(7):
        _add_windows(product, a, multiples, 28 - 4 * k)
        carry = word(0)
        for i in loop(PRODUCT_WORDS):
            t = product[i]
            product[i] = t << 4 | carry
            carry = t >> 28
    _add_windows(product, a, multiples, word(0))
    reduce(c, product)


def shift_and_add(c: Memory, a: Memory, b: Memory) -> None:
    """c = a b mod f, a bit of a at a time from the right.

    Word code does not branch on data, so a zero bit costs a masked addition where C could skip it.
    """
    total = scratch(WORDS)
    shifted = scratch(WORDS)  # b x^k mod f
    for i in loop(WORDS):
        total[i] = 0
        shifted[i] = b[i]
    for k in loop(BITS):
        mask, carry = -(a[k >> 5] >> (k & 31) & 1), word(0)
        for i in loop(WORDS):
            t = shifted[i]
            total[i] ^= t & mask
            shifted[i] = t << 1 | carry
            carry = t >> 31
        top = shifted[5]
        shifted[0] ^= -(top >> 3) & 0xC9
        shifted[5] = top & 7
    copy(c, total)
