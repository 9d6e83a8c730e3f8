"""Rijndael as in Bassalee's section 4.3.1, on bytes: one table of 256 4-byte entries, read a byte at a time.

Section 5 says that the compiled C worked mostly on bytes, so here the state and the round keys are
bytes in memory too. The tables and key schedules are those of the form on words.
"""

from reproduce.tracing import Memory, as_bytes, loop, read, scratch

from ..kinds import Block, Function
from .compact import INVERSE_T, T, expand_inverse_key
from .shared import INVERSE_S, S, rijndael
from .textbook import add_round_key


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


CIPHER = rijndael(_cipher(T, S, 1), _cipher(INVERSE_T, INVERSE_S, -1), decrypt_setup=expand_inverse_key)
