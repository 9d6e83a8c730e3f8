"""Atasu's V2: one 1 KB table for each direction, and rotates in place of the other three.

It is also Bassalee's section 4.3.1 on words.

The last round reads the S-box. Decryption is the equivalent inverse cipher, so its key schedule
passes the inner round keys through InvMixColumn.
"""

from reproduce.tracing import Memory, Word, byte, loop, rotl

from ..kinds import Block
from . import v1
from .compact import substitute
from .shared import (
    INVERSE_MIX,
    INVERSE_S,
    INVERSE_S_VALUES,
    MIX,
    S_VALUES,
    S,
    expand_key,
    rijndael,
    round_table,
)

T = round_table(S_VALUES, MIX, 0)
INVERSE_T = round_table(INVERSE_S_VALUES, INVERSE_MIX, 0)


def column(t: Memory, a: Word, b: Word, c: Word, d: Word) -> Word:
    """4 look-ups, 3 XORs and 3 rotates."""
    return t[byte(a, 0)] ^ rotl(t[byte(b, 1)], 8) ^ rotl(t[byte(c, 2)], 16) ^ rotl(t[byte(d, 3)], 24)


def encrypt(K: Memory, block: Block) -> Block:
    last = len(K) - 4
    a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3]
    for i in loop(last // 4 - 1):
        a, b, c, d = (
            column(T, a, b, c, d) ^ K[4 * i + 4],
            column(T, b, c, d, a) ^ K[4 * i + 5],
            column(T, c, d, a, b) ^ K[4 * i + 6],
            column(T, d, a, b, c) ^ K[4 * i + 7],
        )
    return (
        substitute(S, a, b, c, d) ^ K[last],
        substitute(S, b, c, d, a) ^ K[last + 1],
        substitute(S, c, d, a, b) ^ K[last + 2],
        substitute(S, d, a, b, c) ^ K[last + 3],
    )


def decrypt(K: Memory, block: Block) -> Block:
    last = len(K) - 4
    a, b, c, d = block[0] ^ K[last], block[1] ^ K[last + 1], block[2] ^ K[last + 2], block[3] ^ K[last + 3]
    for i in loop(last // 4 - 1):
        a, b, c, d = (
            column(INVERSE_T, a, d, c, b) ^ K[last - 4 - 4 * i],
            column(INVERSE_T, b, a, d, c) ^ K[last - 3 - 4 * i],
            column(INVERSE_T, c, b, a, d) ^ K[last - 2 - 4 * i],
            column(INVERSE_T, d, c, b, a) ^ K[last - 1 - 4 * i],
        )
    return (
        substitute(INVERSE_S, a, d, c, b) ^ K[0],
        substitute(INVERSE_S, b, a, d, c) ^ K[1],
        substitute(INVERSE_S, c, b, a, d) ^ K[2],
        substitute(INVERSE_S, d, c, b, a) ^ K[3],
    )


def expand_inverse_key(key: Memory, K: Memory) -> None:
    expand_key(key, K)
    for i in loop(len(K) - 8):
        K[i + 4] = v1.inverse_mix_column(K[i + 4])


CIPHER = rijndael(encrypt, decrypt, decrypt_setup=expand_inverse_key)
