"""Arithmetic modulo n, the order of the base point. Numbers are six words, the lowest first."""

from reproduce.tracing import Memory, Word, less, loop, scratch, table, word

from .field import BITS, WORDS, copy

ORDER = 0x4_00000000_00000000_00020108_A2E0CC0D_99F8A5EF
N = table(ORDER >> 32 * i & 0xFFFFFFFF for i in range(WORDS))


def _add(c: Memory, a: Memory, b: Memory, mask: Word) -> None:
    """c = a + b if the mask is all ones, or a if it is 0; modulo 2^192."""
    carry = word(0)
    for i in loop(WORDS):
        t = a[i] + carry
        total = t + (b[i] & mask)
        c[i] = total
        carry = less(t, carry) | less(total, t)


def _subtract(c: Memory, a: Memory, b: Memory) -> Word:
    """c = a - b modulo 2^192. Returns the borrow."""
    borrow = word(0)
    for i in loop(WORDS):
        x, y = a[i], b[i]
        t = x - y
        c[i] = t - borrow
        borrow = less(x, y) | less(t, borrow)
    return borrow


def is_less(flag: Memory, a: Memory, b: Memory) -> None:
    flag[0] = _subtract(scratch(WORDS), a, b)


def subtract(c: Memory, a: Memory, b: Memory) -> None:
    """c = a - b, plus n if that is negative. With b = n it reduces any a under 2n."""
    _add(c, c, N, -_subtract(c, a, b))


def add(c: Memory, a: Memory, b: Memory) -> None:
    _add(c, a, b, word(-1))
    subtract(c, c, N)


def halve(a: Memory) -> None:
    """a = a / 2 mod n."""
    _add(a, a, N, -(a[0] & 1))
    for i in loop(WORDS - 1):
        a[i] = a[i] >> 1 | a[i + 1] << 31
    a[WORDS - 1] >>= 1


def multiply(c: Memory, a: Memory, b: Memory) -> None:
    """c = a b mod n, a bit of a at a time from the left. A signature needs only two of these."""
    total = scratch(WORDS)
    for i in loop(WORDS):
        total[i] = 0
    for i in loop(BITS):
        k = BITS - 1 - i
        add(total, total, total)
        _add(total, total, b, -(a[k >> 5] >> (k & 31) & 1))
        subtract(total, total, N)
    copy(c, total)
