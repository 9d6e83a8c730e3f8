"""Rijndael with four 1 KB tables for each direction, as in section 5.2 of its AES proposal.

Decryption is the equivalent inverse cipher. Its tables hold no unmultiplied byte, so its last
round reads the inverse S-box.
"""

from reproduce.tracing import Memory, Word, byte, loop

from ..kinds import Function
from . import shared
from .shared import INVERSE_MIX, INVERSE_S, INVERSE_S_VALUES, MIX, S_VALUES, S, expand_key

T0, T1, T2, T3 = (shared.round_table(S_VALUES, MIX, row) for row in range(4))
D0, D1, D2, D3 = (shared.round_table(INVERSE_S_VALUES, INVERSE_MIX, row) for row in range(4))


def look_ups(t0: Memory, t1: Memory, t2: Memory, t3: Memory) -> Function:
    """The way to make a column from these tables, one for each row."""

    def column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
        return k ^ t0[byte(a, 0)] ^ t1[byte(b, 1)] ^ t2[byte(c, 2)] ^ t3[byte(d, 3)]

    return column


def last_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    """No MixColumns: each mask picks a byte that its table multiplied by 1."""
    k ^= T2[byte(a, 0)] & 0x000000FF
    k ^= T3[byte(b, 1)] & 0x0000FF00
    k ^= T0[byte(c, 2)] & 0x00FF0000
    return k ^ T1[byte(d, 3)] & 0xFF000000


def inverse_last_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    k ^= INVERSE_S[byte(a, 0)]
    k ^= INVERSE_S[byte(b, 1)] << 8
    k ^= INVERSE_S[byte(c, 2)] << 16
    return k ^ INVERSE_S[byte(d, 3)] << 24


def expand_inverse_key(key: Memory, K: Memory) -> None:
    """InvMixColumns on the inner round keys; the S-box cancels the inverse one in the tables."""
    expand_key(key, K)
    for i in loop(len(K) - 8):
        w = K[i + 4]
        K[i + 4] = D0[S[byte(w, 0)]] ^ D1[S[byte(w, 1)]] ^ D2[S[byte(w, 2)]] ^ D3[S[byte(w, 3)]]


column, inverse_column = look_ups(T0, T1, T2, T3), look_ups(D0, D1, D2, D3)
encrypt = shared.encryption(column, last_column)
decrypt = shared.decryption(inverse_column, inverse_last_column)
CIPHER = shared.rijndael(encrypt, decrypt, decrypt_setup=expand_inverse_key)
