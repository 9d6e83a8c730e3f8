"""Rijndael with four 1 KB tables for each direction, as in section 5.2 of its AES proposal.

Decryption is the equivalent inverse cipher. Its tables hold no unmultiplied byte, so its last
round reads the inverse S-box.
"""

from reproduce.ciphers.kinds import Block, BlockCipher
from reproduce.tracing import Memory, Word, byte, loop

from .shared import (
    INVERSE_MIX,
    INVERSE_S,
    INVERSE_S_VALUES,
    KEY_BITS,
    MIX,
    S_VALUES,
    S,
    expand_key,
    round_table,
    schedule_words,
)

T0, T1, T2, T3 = (round_table(S_VALUES, MIX, row) for row in range(4))
D0, D1, D2, D3 = (round_table(INVERSE_S_VALUES, INVERSE_MIX, row) for row in range(4))


def column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)]


def last_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    """No MixColumns: each mask picks a byte that its table multiplied by 1."""
    k ^= T2[byte(a, 0)] & 0x000000FF
    k ^= T3[byte(b, 1)] & 0x0000FF00
    k ^= T0[byte(c, 2)] & 0x00FF0000
    return k ^ T1[byte(d, 3)] & 0xFF000000


def encrypt(K: Memory, block: Block) -> Block:
    last = len(K) - 4
    a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3]
    for i in loop(last // 4 - 1):
        a, b, c, d = (
            column(K[4 * i + 4], a, b, c, d),
            column(K[4 * i + 5], b, c, d, a),
            column(K[4 * i + 6], c, d, a, b),
            column(K[4 * i + 7], d, a, b, c),
        )
    return (
        last_column(K[last], a, b, c, d),
        last_column(K[last + 1], b, c, d, a),
        last_column(K[last + 2], c, d, a, b),
        last_column(K[last + 3], d, a, b, c),
    )


def inverse_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return k ^ D0[byte(a, 0)] ^ D1[byte(b, 1)] ^ D2[byte(c, 2)] ^ D3[byte(d, 3)]


def inverse_last_column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    k ^= INVERSE_S[byte(a, 0)]
    k ^= INVERSE_S[byte(b, 1)] << 8
    k ^= INVERSE_S[byte(c, 2)] << 16
    return k ^ INVERSE_S[byte(d, 3)] << 24


def decrypt(K: Memory, block: Block) -> Block:
    last = len(K) - 4
    a, b, c, d = block[0] ^ K[last], block[1] ^ K[last + 1], block[2] ^ K[last + 2], block[3] ^ K[last + 3]
    for i in loop(last // 4 - 1):
        a, b, c, d = (
            inverse_column(K[last - 4 - 4 * i], a, d, c, b),
            inverse_column(K[last - 3 - 4 * i], b, a, d, c),
            inverse_column(K[last - 2 - 4 * i], c, b, a, d),
            inverse_column(K[last - 1 - 4 * i], d, c, b, a),
        )
    return (
        inverse_last_column(K[0], a, d, c, b),
        inverse_last_column(K[1], b, a, d, c),
        inverse_last_column(K[2], c, b, a, d),
        inverse_last_column(K[3], d, c, b, a),
    )


def expand_inverse_key(key: Memory, K: Memory) -> None:
    """InvMixColumns on the inner round keys; the S-box cancels the inverse one in the tables."""
    expand_key(key, K)
    for i in loop(len(K) - 8):
        w = K[i + 4]
        K[i + 4] = D0[S[byte(w, 0)]] ^ D1[S[byte(w, 1)]] ^ D2[S[byte(w, 2)]] ^ D3[S[byte(w, 3)]]


CIPHER = BlockCipher(
    "rijndael",
    encrypt,
    decrypt,
    expand_key,
    decrypt_setup=expand_inverse_key,
    key_bits=KEY_BITS,
    schedule_words=schedule_words,
)
