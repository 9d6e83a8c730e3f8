"""The implementations with small tables that Atasu, Breveglieri and Macchetti compare.

V1 has only the S-boxes, and Brian Gladman's MixColumn. It decrypts by the plain inverse cipher, so one key
schedule serves both directions. PROPOSED is V1 with the paper's own MixColumn.

V2 has one 1 KB table for each direction, and rotates in place of the other three; it is also Bassalee's
section 4.3.1 on words. Its last round reads the S-box. It decrypts by the equivalent inverse cipher, so its
key schedule passes the inner round keys through InvMixColumn.
"""

from reproduce.tracing import Memory, Word, byte, loop, rotl, rotr

from . import shared
from .shared import INVERSE_S, S, decryption, encryption, expand_key, rijndael

T = shared.round_table(shared.S_VALUES, shared.MIX, 0)
INVERSE_T = shared.round_table(shared.INVERSE_S_VALUES, shared.INVERSE_MIX, 0)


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


def mix_column(b: Word) -> Word:
    """Gladman's form: 4 XORs, 3 rotates and one xtime."""
    b2 = xtime(b)
    return b2 ^ rotr(b ^ b2, 8) ^ rotr(b, 16) ^ rotr(b, 24)


def inverse_mix_column(b: Word) -> Word:
    """8 XORs, 3 rotates and 3 xtimes."""
    b2 = xtime(b)
    b4 = xtime(b2)
    b8 = xtime(b4)
    b9 = b ^ b8
    return b2 ^ b4 ^ b8 ^ rotr(b2 ^ b9, 8) ^ rotr(b4 ^ b9, 16) ^ rotr(b9, 24)


def proposed_mix_column(b: Word) -> Word:
    """The four steps of section 3.1: 3 XORs, 3 rotates and one xtime.

    The paper rotates left because its row 0 is the highest byte; here it is the lowest.
    """
    s = b ^ rotr(b, 8)
    t = s ^ rotr(b, 16)
    s = xtime(s)
    return s ^ rotr(t, 8)


def v1_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return mix_column(substitute(S, a, b, c, d)) ^ k


def v1_inverse_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return inverse_mix_column(substitute(INVERSE_S, a, b, c, d) ^ k)


def proposed_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return proposed_mix_column(substitute(S, a, b, c, d)) ^ k


v1_decrypt = decryption(v1_inverse_column, inverse_last_column)
proposed_encrypt = encryption(proposed_column, last_column)
V1 = rijndael(encryption(v1_column, last_column), v1_decrypt)
PROPOSED = rijndael(proposed_encrypt, v1_decrypt)


def look_up(t: Memory, a: Word, b: Word, c: Word, d: Word) -> Word:
    """V2's column: 4 look-ups, 3 XORs and 3 rotates."""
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
V2 = rijndael(encrypt, decrypt, decrypt_setup=expand_inverse_key)
