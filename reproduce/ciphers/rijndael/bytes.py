"""Rijndael with its state and round keys as bytes in memory. Byte 4c + r is row r of column c.

TEXTBOOK goes step by step, as FIPS 197 does. CIPHER follows Bassalee's section 4.3.1: one table of 256 4-byte
entries, read a byte at a time, since section 5 says that the compiled C worked mostly on bytes. Its tables
and key schedules are those of V2.
"""

from reproduce.tracing import Memory, Word, as_bytes, loop, read, scratch

from ..kinds import Block, Function
from .compact import INVERSE_T, T, expand_inverse_key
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


def shifted(row: int, column: int, direction: int) -> int:
    """Where a byte lies before ShiftRows, or with direction -1 before its inverse."""
    return 4 * ((column + direction * row) % 4) + row


def look_up(out: Memory, s: Memory, words: Memory, direction: int) -> None:
    """SubBytes, ShiftRows and MixColumns in one. Row r reads its entry turned by r bytes."""
    t = as_bytes(words)
    for c in range(4):
        e0, e1 = s[shifted(0, c, direction)] << 2, s[shifted(1, c, direction)] << 2
        e2, e3 = s[shifted(2, c, direction)] << 2, s[shifted(3, c, direction)] << 2
        for r in range(4):
            out[4 * c + r] = t[e0 + r] ^ t[e1 + (r - 1) % 4] ^ t[e2 + (r - 2) % 4] ^ t[e3 + (r - 3) % 4]


def substitute(out: Memory, s: Memory, box: Memory, direction: int) -> None:
    for c in range(4):
        for r in range(4):
            out[4 * c + r] = box[s[shifted(r, c, direction)]]


def _cipher(words: Memory, box: Memory, direction: int) -> Function:
    """Encryption, or with direction -1 the equivalent inverse cipher, whose round keys go backwards."""

    def crypt(K: Memory, block: Block) -> Block:
        rounds, state = len(K) // 4 - 1, scratch(4)
        state[0], state[1], state[2], state[3] = block
        s, mixed = as_bytes(state), as_bytes(scratch(4))
        add_round_key(s, s, K, 0 if direction > 0 else rounds)
        for i in loop(rounds - 1):
            look_up(mixed, s, words, direction)
            add_round_key(s, mixed, K, i + 1 if direction > 0 else rounds - 1 - i)
        substitute(mixed, s, box, direction)
        add_round_key(s, mixed, K, rounds if direction > 0 else 0)
        return read(state, 4)

    return crypt


TEXTBOOK = rijndael(encrypt, decrypt)
CIPHER = rijndael(_cipher(T, S, 1), _cipher(INVERSE_T, INVERSE_S, -1), decrypt_setup=expand_inverse_key)
