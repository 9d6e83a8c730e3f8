"""Atasu's V1: the S-boxes are the only tables, and MixColumn is Brian Gladman's.

Decryption is the plain inverse cipher, so one key schedule serves both directions.
"""

from reproduce.tracing import Word, rotr

from .columns import decryption, encryption
from .compact import inverse_last_column, last_column, substitute, xtime
from .shared import INVERSE_S, S, rijndael


def mix_column(b: Word) -> Word:
    """4 XORs, 3 rotates and one xtime."""
    b2 = xtime(b)
    return b2 ^ rotr(b ^ b2, 8) ^ rotr(b, 16) ^ rotr(b, 24)


def inverse_mix_column(b: Word) -> Word:
    """8 XORs, 3 rotates and 3 xtimes."""
    b2 = xtime(b)
    b4 = xtime(b2)
    b8 = xtime(b4)
    b9 = b ^ b8
    return b2 ^ b4 ^ b8 ^ rotr(b2 ^ b9, 8) ^ rotr(b4 ^ b9, 16) ^ rotr(b9, 24)


def column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return mix_column(substitute(S, a, b, c, d)) ^ k


def inverse_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return inverse_mix_column(substitute(INVERSE_S, a, b, c, d) ^ k)


decrypt = decryption(inverse_column, inverse_last_column)
CIPHER = rijndael(encryption(column, last_column), decrypt)
