"""What the implementations of Rijndael share: the S-boxes, the key expansion and the order of the rounds.

A word is a column of the state with row 0 in its lowest byte, which is how it lies in memory.
"""

from functools import partial

from reproduce.tracing import Memory, Word, byte, loop, rotr, table, word

from ..field import multiply
from ..kinds import Block, BlockCipher, Function


def _s_box() -> list[int]:
    powers = [1]
    while len(powers) < 255:
        powers.append(multiply(powers[-1], 3))
    inverse = {0: 0} | {power: powers[-n] for n, power in enumerate(powers)}
    spread = [b ^ b << 1 ^ b << 2 ^ b << 3 ^ b << 4 for b in map(inverse.__getitem__, range(256))]
    return [(b ^ b >> 8 ^ 0x63) & 255 for b in spread]


S_VALUES = _s_box()
INVERSE_S_VALUES = [S_VALUES.index(x) for x in range(256)]
S = table(S_VALUES, bits=8)
INVERSE_S = table(INVERSE_S_VALUES, bits=8)
RCON = table([0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1B, 0x36], bits=8)
KEY_BITS = 128, 192, 256
MIX = 2, 1, 1, 3  # the first column of the matrix of MixColumns
INVERSE_MIX = 14, 9, 13, 11


def round_table(box: list[int], column: tuple[int, ...], row: int) -> Memory:
    """What a byte of this row adds to its column, after the S-box and the matrix."""
    return table(sum(multiply(s, m) << 8 * ((j + row) % 4) for j, m in enumerate(column)) for s in box)


def sub_word(x: Word) -> Word:
    return S[byte(x, 0)] ^ S[byte(x, 1)] << 8 ^ S[byte(x, 2)] << 16 ^ S[byte(x, 3)] << 24


def _expand(K: Memory, nk: int, i: Word, temp: Word, count: int) -> Word:
    """The first `count` words of group i + 1, given the last word of group i."""
    temp = sub_word(rotr(temp, 8)) ^ RCON[i]
    for j in range(count):
        if nk == 8 and j == 4:
            temp = sub_word(temp)
        temp ^= K[nk * i + j]
        K[nk * i + (nk + j)] = temp
    return temp


def expand_key(key: Memory, K: Memory) -> None:
    """KeyExpansion: whole groups of Nk words, and the last four words."""
    nk, temp = len(key), word(0)
    for j in range(nk):
        K[j] = temp = key[j]
    groups = (len(K) - 4) // nk - 1
    for i in loop(groups):
        temp = _expand(K, nk, i, temp, nk)
    _expand(K, nk, word(groups), temp, 4)


def encryption(column: Function, last_column: Function) -> Function:
    """The cipher on a state of four words. `last_column` serves the last round, which has no MixColumns.

    `column(k, a, b, c, d)` gives a new column from its round key and from the four old columns that
    supply its rows 0 to 3, so ShiftRows is only the order of the arguments.
    """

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

    return encrypt


def decryption(column: Function, last_column: Function) -> Function:
    """The inverse cipher: the round keys go backwards, and the rows shift the other way."""

    def decrypt(K: Memory, block: Block) -> Block:
        top = len(K) - 4
        a, b, c, d = block[0] ^ K[top], block[1] ^ K[top + 1], block[2] ^ K[top + 2], block[3] ^ K[top + 3]
        for i in loop(top // 4 - 1):
            a, b, c, d = (
                column(K[top - 4 - 4 * i], a, d, c, b),
                column(K[top - 3 - 4 * i], b, a, d, c),
                column(K[top - 2 - 4 * i], c, b, a, d),
                column(K[top - 1 - 4 * i], d, c, b, a),
            )
        return (
            last_column(K[0], a, d, c, b),
            last_column(K[1], b, a, d, c),
            last_column(K[2], c, b, a, d),
            last_column(K[3], d, c, b, a),
        )

    return decrypt


def _words(key_bits: int) -> int:
    return 4 * (key_bits // 32 + 7)  # Nk + 6 rounds, and the first key


# Makes an implementation a cipher with all three key sizes.
rijndael = partial(BlockCipher, "rijndael", setup=expand_key, key_bits=KEY_BITS, schedule_words=_words)
