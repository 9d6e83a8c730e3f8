"""Speck with the 64-bit block (Beaulieu et al., 2013). In memory a block is y, then x."""

from reproduce.ciphers import BlockCipher
from reproduce.tracing import Memory, Word, loop, rotl, rotr, scratch

ROUNDS = {96: 26, 128: 27}


def step(x: Word, y: Word, k: Word) -> tuple[Word, Word]:
    x = (rotr(x, 8) + y) ^ k
    return x, rotl(y, 3) ^ x


def setup(key: Memory, K: Memory) -> None:
    """The key is k0, l0, l1 and perhaps l2."""
    L, m = scratch(29), len(key)
    for j in range(1, m):
        L[j - 1] = key[j]
    K[0] = k = key[0]
    for i in loop(len(K) - 1):
        L[i + (m - 1)], k = step(L[i], k, i)
        K[i + 1] = k


def encrypt(K: Memory, block: tuple[Word, ...]) -> tuple[Word, ...]:
    y, x = block
    for i in loop(len(K)):
        x, y = step(x, y, K[i])
    return y, x


def decrypt(K: Memory, block: tuple[Word, ...]) -> tuple[Word, ...]:
    y, x = block
    for i in loop(len(K)):
        y = rotr(y ^ x, 3)
        x = rotl((x ^ K[len(K) - 1 - i]) - y, 8)
    return y, x


CIPHER = BlockCipher(
    "speck", encrypt, decrypt, setup, block_bits=64, key_bits=ROUNDS, schedule_words=lambda bits: ROUNDS[bits]
)
