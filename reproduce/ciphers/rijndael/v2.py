"""Rijndael with one 1 KB table for each direction, and rotates in place of the other three.

This is Atasu's V2, and Bassalee's section 4.3.1 on words. The last round reads the S-box. Decryption
is the equivalent inverse cipher, so its key schedule passes the inner round keys through InvMixColumn.
"""

from reproduce.tracing import Memory, Word, byte, loop, rotl

from .columns import decryption, encryption
from .compact import inverse_last_column, last_column
from .shared import INVERSE_MIX, INVERSE_S_VALUES, MIX, S_VALUES, expand_key, rijndael, round_table
from .v1 import inverse_mix_column

T = round_table(S_VALUES, MIX, 0)
INVERSE_T = round_table(INVERSE_S_VALUES, INVERSE_MIX, 0)


def look_up(t: Memory, a: Word, b: Word, c: Word, d: Word) -> Word:
    """4 look-ups, 3 XORs and 3 rotates."""
    return t[byte(a, 0)] ^ rotl(t[byte(b, 1)], 8) ^ rotl(t[byte(c, 2)], 16) ^ rotl(t[byte(d, 3)], 24)


def column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return look_up(T, a, b, c, d) ^ k


def inverse_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return look_up(INVERSE_T, a, b, c, d) ^ k


def expand_inverse_key(key: Memory, K: Memory) -> None:
    expand_key(key, K)
    for i in loop(len(K) - 8):
        K[i + 4] = inverse_mix_column(K[i + 4])


encrypt, decrypt = encryption(column, last_column), decryption(inverse_column, inverse_last_column)
CIPHER = rijndael(encrypt, decrypt, decrypt_setup=expand_inverse_key)
