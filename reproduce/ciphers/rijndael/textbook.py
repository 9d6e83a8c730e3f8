"""Rijndael step by step as in FIPS 197, on 16 bytes in memory. Byte 4c + r is row r of column c."""

from reproduce.tracing import Memory, Word, as_bytes, loop, read, scratch

from ..kinds import Block
from .shared import INVERSE_S, S, rijndael


def xtime(b: Word) -> Word:
    return b << 1 ^ -(b >> 7) & 0x11B


def sub_bytes(s: Memory, box: Memory) -> None:
    for j in loop(16):
        s[j] = box[s[j]]


def shift_rows(s: Memory, direction: int) -> None:
    """Row r moves r columns to the left, or with direction -1 to the right."""
    for r in range(1, 4):
        row = s[r], s[4 + r], s[8 + r], s[12 + r]
        for c in range(4):
            s[4 * c + r] = row[(c + direction * r) % 4]


def mix_columns(s: Memory) -> None:
    for c in loop(4):
        b = s[4 * c], s[4 * c + 1], s[4 * c + 2], s[4 * c + 3]
        b2 = xtime(b[0]), xtime(b[1]), xtime(b[2]), xtime(b[3])
        for r in range(4):
            s[4 * c + r] = b2[r] ^ b2[(r + 1) % 4] ^ b[(r + 1) % 4] ^ b[(r + 2) % 4] ^ b[(r + 3) % 4]


def _inverse_mix_column_terms(b: Word) -> Block:
    """b times {0e}, {0b}, {0d} and {09}."""
    b2 = xtime(b)
    b4 = xtime(b2)
    b8 = xtime(b4)
    b9 = b8 ^ b
    return b8 ^ b4 ^ b2, b9 ^ b2, b9 ^ b4, b9


def inverse_mix_columns(s: Memory) -> None:
    for c in loop(4):
        t0, t1 = _inverse_mix_column_terms(s[4 * c]), _inverse_mix_column_terms(s[4 * c + 1])
        t2, t3 = _inverse_mix_column_terms(s[4 * c + 2]), _inverse_mix_column_terms(s[4 * c + 3])
        for r in range(4):
            s[4 * c + r] = t0[-r % 4] ^ t1[(1 - r) % 4] ^ t2[(2 - r) % 4] ^ t3[3 - r]


def add_round_key(out: Memory, s: Memory, K: Memory, number: Word | int) -> None:
    k = as_bytes(K)
    for j in loop(16):
        out[j] = s[j] ^ k[16 * number + j]


def encrypt(K: Memory, block: Block) -> Block:
    rounds, state = len(K) // 4 - 1, scratch(4)
    state[0], state[1], state[2], state[3] = block
    s = as_bytes(state)
    add_round_key(s, s, K, 0)
    for i in loop(rounds - 1):
        sub_bytes(s, S)
        shift_rows(s, 1)
        mix_columns(s)
        add_round_key(s, s, K, i + 1)
    sub_bytes(s, S)
    shift_rows(s, 1)
    add_round_key(s, s, K, rounds)
    return read(state, 4)


def decrypt(K: Memory, block: Block) -> Block:
    rounds, state = len(K) // 4 - 1, scratch(4)
    state[0], state[1], state[2], state[3] = block
    s = as_bytes(state)
    add_round_key(s, s, K, rounds)
    for i in loop(rounds - 1):
        shift_rows(s, -1)
        sub_bytes(s, INVERSE_S)
        add_round_key(s, s, K, rounds - 1 - i)
        inverse_mix_columns(s)
    shift_rows(s, -1)
    sub_bytes(s, INVERSE_S)
    add_round_key(s, s, K, 0)
    return read(state, 4)


CIPHER = rijndael(encrypt, decrypt)
