"""The steps that the implementations with small tables share."""

from reproduce.tracing import Memory, Word, byte

from .shared import INVERSE_S, S


def xtime(x: Word) -> Word:
    """Each of the four bytes of a word, multiplied by {02}. The form is one of Brian Gladman's."""
    high = x & 0x80808080
    return (x & 0x7F7F7F7F) << 1 ^ (high - (high >> 7)) & 0x1B1B1B1B


def substitute(box: Memory, a: Word, b: Word, c: Word, d: Word) -> Word:
    """One column of SubBytes and ShiftRows, or of their inverses: each row comes from another column."""
    return box[byte(a, 0)] ^ box[byte(b, 1)] << 8 ^ box[byte(c, 2)] << 16 ^ box[byte(d, 3)] << 24


def last_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return substitute(S, a, b, c, d) ^ k


def inverse_last_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return substitute(INVERSE_S, a, b, c, d) ^ k
