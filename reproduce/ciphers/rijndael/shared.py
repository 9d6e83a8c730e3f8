"""What the implementations of Rijndael share: the S-boxes and the key expansion.

A word is a column of the state with row 0 in its lowest byte, which is how it lies in memory.
"""

from reproduce.tracing import Memory, Word, byte, loop, rotr, table, word

from ..field import multiply
from ..kinds import BlockCipher, Function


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


def rijndael(
    encrypt: Function, decrypt: Function, setup: Function = expand_key, decrypt_setup: Function | None = None
) -> BlockCipher:
    """An implementation as a cipher with all three key sizes."""
    return BlockCipher(
        "rijndael",
        encrypt,
        decrypt,
        setup,
        decrypt_setup=decrypt_setup,
        key_bits=(128, 192, 256),
        schedule_words=lambda key_bits: 4 * (key_bits // 32 + 7),  # Nk + 6 rounds, and the first key
    )
