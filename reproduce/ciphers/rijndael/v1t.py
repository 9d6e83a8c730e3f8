"""Atasu's V1T: the transposed state of Bertoni, Breveglieri, Fragneto, Macchetti and Marchesin (CHES 2002).

A word is a row, with column 0 in its lowest byte, so MixColumns works on four columns at once and
needs no rotate. The round keys are made in that form; a block is transposed on its way in and out.
"""

from collections.abc import Callable

from reproduce.tracing import Memory, Word, byte, loop, read, word

from ..kinds import Block
from .compact import proposed_encrypt, xtime
from .shared import INVERSE_S, RCON, S, rijndael


def _exchange(a: Word, b: Word, shift: int, mask: int) -> tuple[Word, Word]:
    t = (a >> shift ^ b) & mask
    return a ^ t << shift, b ^ t


def transpose(words: Block) -> Block:
    a, b = _exchange(words[0], words[1], 8, 0x00FF00FF)
    c, d = _exchange(words[2], words[3], 8, 0x00FF00FF)
    a, c = _exchange(a, c, 16, 0x0000FFFF)
    b, d = _exchange(b, d, 16, 0x0000FFFF)
    return a, b, c, d


def substitute_row(box: Memory, x: Word, shift: int) -> Word:
    """A row through the S-box; its bytes are put back `shift` columns to the left."""
    low = box[byte(x, shift % 4)] ^ box[byte(x, (shift + 1) % 4)] << 8
    return low ^ box[byte(x, (shift + 2) % 4)] << 16 ^ box[byte(x, (shift + 3) % 4)] << 24


def substitute(box: Memory, x: Block, direction: int) -> Block:
    """SubBytes and ShiftRows, or with direction -1 their inverses."""
    a, b = substitute_row(box, x[0], 0), substitute_row(box, x[1], direction)
    return a, b, substitute_row(box, x[2], 2 * direction), substitute_row(box, x[3], 3 * direction)


def _mix_columns_and_doubles(x: Block) -> tuple[Block, Block]:
    x0, x1, x2, x3 = x
    y0, y1, y2, y3 = x1 ^ x2 ^ x3, x2 ^ x3 ^ x0, x3 ^ x0 ^ x1, x0 ^ x1 ^ x2
    x0, x1, x2, x3 = xtime(x0), xtime(x1), xtime(x2), xtime(x3)
    return (y0 ^ x0 ^ x1, y1 ^ x1 ^ x2, y2 ^ x2 ^ x3, y3 ^ x3 ^ x0), (x0, x1, x2, x3)


def mix_columns(x: Block) -> Block:
    """16 XORs and 4 xtimes."""
    return _mix_columns_and_doubles(x)[0]


def inverse_mix_columns(x: Block) -> Block:
    """27 XORs and 7 xtimes: (0e 0b 0d 09) = (02 03 01 01) + (04 00 04 00) + (08 08 08 08)."""
    (y0, y1, y2, y3), (x0, x1, x2, x3) = _mix_columns_and_doubles(x)
    even, odd = xtime(x0 ^ x2), xtime(x1 ^ x3)
    every = xtime(even ^ odd)
    return y0 ^ even ^ every, y1 ^ odd ^ every, y2 ^ even ^ every, y3 ^ odd ^ every


def add_key(x: Block, K: Memory, at: Word | int) -> Block:
    return x[0] ^ K[at], x[1] ^ K[at + 1], x[2] ^ K[at + 2], x[3] ^ K[at + 3]


def encrypt(K: Memory, block: Block) -> Block:
    last = len(K) - 4
    x = add_key(transpose(block), K, 0)
    for i in loop(last // 4 - 1):
        x = add_key(mix_columns(substitute(S, x, 1)), K, 4 * i + 4)
    return transpose(add_key(substitute(S, x, 1), K, last))


def decrypt(K: Memory, block: Block) -> Block:
    last = len(K) - 4
    x = add_key(transpose(block), K, last)
    for i in loop(last // 4 - 1):
        x = inverse_mix_columns(add_key(substitute(INVERSE_S, x, -1), K, last - 4 - 4 * i))
    return transpose(add_key(substitute(INVERSE_S, x, -1), K, 0))


def _running_xor(row: Word) -> Word:
    """Each column of a round key takes in the one before it."""
    row ^= row << 8
    return row ^ row << 16


def _next_group(rows: Block, before: Block, column: int, rcon: Word) -> Block:
    """The first four columns of the next Nk, through RotWord and SubWord of a column of `before`."""
    return (
        _running_xor(rows[0] ^ S[byte(before[1], column)] ^ rcon),
        _running_xor(rows[1] ^ S[byte(before[2], column)]),
        _running_xor(rows[2] ^ S[byte(before[3], column)]),
        _running_xor(rows[3] ^ S[byte(before[0], column)]),
    )


def _last_two(row: Word, before: Word) -> Word:
    """Columns 4 and 5 of six."""
    row ^= before >> 24
    return (row ^ row << 8) & 0xFFFF


def _last_four(row: Word, before: Word) -> Word:
    """Columns 4 to 7 of eight."""
    return _running_xor(row ^ S[byte(before, 3)])


def _by_row(step: Callable[[Word, Word], Word], x: Block, y: Block) -> Block:
    return step(x[0], y[0]), step(x[1], y[1]), step(x[2], y[2]), step(x[3], y[3])


def _store(K: Memory, at: Word | int, rows: Block) -> None:
    K[at], K[at + 1], K[at + 2], K[at + 3] = rows


def expand_transposed_key(key: Memory, K: Memory) -> None:
    """KeyExpansion on rows. `left` holds the first four of the latest Nk columns, `right` the rest."""
    left = transpose(read(key, 4))
    _store(K, 0, left)
    if len(key) == 4:
        for i in loop(10):
            left = _next_group(left, left, 3, RCON[i])
            _store(K, 4 * i + 4, left)
    elif len(key) == 6:
        right = transpose((key[4], key[5], word(0), word(0)))
        for i in loop(4):  # twice six columns are three round keys
            left = _next_group(left, right, 1, RCON[2 * i])
            following = _by_row(_last_two, right, left)
            for r in range(4):
                K[12 * i + (4 + r)] = right[r] | left[r] << 16
                K[12 * i + (8 + r)] = left[r] >> 16 | following[r] << 16
            left = _next_group(left, following, 1, RCON[2 * i + 1])
            right = _by_row(_last_two, following, left)
            _store(K, 12 * i + 12, left)
    else:
        right = transpose(read(key[4:], 4))
        _store(K, 4, right)
        for i in loop(6):
            left = _next_group(left, right, 3, RCON[i])
            right = _by_row(_last_four, right, left)
            _store(K, 8 * i + 8, left)
            _store(K, 8 * i + 12, right)
        _store(K, 56, _next_group(left, right, 3, RCON[6]))


CIPHER = rijndael(encrypt, decrypt, setup=expand_transposed_key)
# Atasu's best compact pair: the proposed encryption and this decryption, each with its own round keys.
BC = rijndael(proposed_encrypt, decrypt, decrypt_setup=expand_transposed_key)
