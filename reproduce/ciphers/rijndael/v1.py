"""Atasu's V1: the S-boxes are the only tables, and MixColumn is Brian Gladman's.

Decryption is the plain inverse cipher, so one key schedule serves both directions.
"""

from collections.abc import Callable

from reproduce.ciphers.kinds import Block, BlockCipher, Function
from reproduce.tracing import Memory, Word, loop, rotr

from .compact import substitute, xtime
from .shared import INVERSE_S, KEY_BITS, S, expand_key, schedule_words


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


def encryption(mix: Callable[[Word], Word]) -> Function:
    """The cipher around one way of mixing a column."""

    def encrypt(K: Memory, block: Block) -> Block:
        last = len(K) - 4
        a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3]
        for i in loop(last // 4 - 1):
            a, b, c, d = (
                mix(substitute(S, a, b, c, d)) ^ K[4 * i + 4],
                mix(substitute(S, b, c, d, a)) ^ K[4 * i + 5],
                mix(substitute(S, c, d, a, b)) ^ K[4 * i + 6],
                mix(substitute(S, d, a, b, c)) ^ K[4 * i + 7],
            )
        return (
            substitute(S, a, b, c, d) ^ K[last],
            substitute(S, b, c, d, a) ^ K[last + 1],
            substitute(S, c, d, a, b) ^ K[last + 2],
            substitute(S, d, a, b, c) ^ K[last + 3],
        )

    return encrypt


def decrypt(K: Memory, block: Block) -> Block:
    last = len(K) - 4
    a, b, c, d = block[0] ^ K[last], block[1] ^ K[last + 1], block[2] ^ K[last + 2], block[3] ^ K[last + 3]
    for i in loop(last // 4 - 1):
        a, b, c, d = (
            inverse_mix_column(substitute(INVERSE_S, a, d, c, b) ^ K[last - 4 - 4 * i]),
            inverse_mix_column(substitute(INVERSE_S, b, a, d, c) ^ K[last - 3 - 4 * i]),
            inverse_mix_column(substitute(INVERSE_S, c, b, a, d) ^ K[last - 2 - 4 * i]),
            inverse_mix_column(substitute(INVERSE_S, d, c, b, a) ^ K[last - 1 - 4 * i]),
        )
    return (
        substitute(INVERSE_S, a, d, c, b) ^ K[0],
        substitute(INVERSE_S, b, a, d, c) ^ K[1],
        substitute(INVERSE_S, c, b, a, d) ^ K[2],
        substitute(INVERSE_S, d, c, b, a) ^ K[3],
    )


encrypt = encryption(mix_column)

CIPHER = BlockCipher(
    "rijndael", encrypt, decrypt, expand_key, key_bits=KEY_BITS, schedule_words=schedule_words
)
