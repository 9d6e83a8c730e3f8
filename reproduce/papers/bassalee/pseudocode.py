"""AES, 3DES and SHA-1 with the steps and loops that the paper prints: the second reading's code.

They only encrypt. The word language has no calls, so the steps are inlined, and no branches, so SHA-1
computes its three functions and picks one. The C in `tests/crosscheck/witness/` has both.
"""

from reproduce.ciphers import BlockCipher, Hash, sha1
from reproduce.ciphers.des import fips, sp_tables
from reproduce.ciphers.kinds import Block, Function
from reproduce.ciphers.rijndael.bytes import xtime
from reproduce.ciphers.rijndael.compact import T
from reproduce.ciphers.rijndael.shared import S, expand_key
from reproduce.tracing import Word, byte, less, loop, rotl, rotr, select, word
from reproduce.tracing.memory import Memory, as_bytes, read, scratch, table

# AES on bytes (sections 3.2 and 4.3.1). Byte 4c + r of a state is row r of column c.


def sub_bytes(s: Memory) -> None:
    for c in loop(4):
        for r in loop(4):
            s[4 * c + r] = S[s[4 * c + r]]


def shift_rows(out: Memory, s: Memory) -> None:
    for c in loop(4):
        for r in loop(4):
            out[4 * c + r] = s[4 * (c + r & 3) + r]


def add_round_key(out: Memory, s: Memory, K: Memory, number: Word) -> None:
    k = as_bytes(K)
    for c in loop(4):
        for r in loop(4):
            out[4 * c + r] = s[4 * c + r] ^ k[16 * number + 4 * c + r]


def three_steps(out: Memory, s: Memory) -> None:
    """SubBytes, ShiftRows and MixColumns, one after another."""
    t = as_bytes(scratch(4))
    sub_bytes(s)
    shift_rows(t, s)
    for c in loop(4):
        for r in loop(4):
            below = t[4 * c + (r + 1 & 3)]
            doubled = xtime(t[4 * c + r] ^ below)
            out[4 * c + r] = doubled ^ below ^ t[4 * c + (r + 2 & 3)] ^ t[4 * c + (r + 3 & 3)]


def _term(s: Memory, c: Word, r: Word, j: int) -> Word:
    """What row j adds to row r of column c: one byte of an entry of the table."""
    return as_bytes(T)[4 * s[4 * (c + j & 3) + j] + (r - j & 3)]


def one_look_up(out: Memory, s: Memory) -> None:
    """The same three steps from one table of 256 4-byte entries."""
    for c in loop(4):
        for r in loop(4):
            out[4 * c + r] = _term(s, c, r, 0) ^ _term(s, c, r, 1) ^ _term(s, c, r, 2) ^ _term(s, c, r, 3)


def _on_bytes(steps: Function) -> Function:
    def encrypt(K: Memory, block: Block) -> Block:
        state = scratch(4)
        state[0], state[1], state[2], state[3] = block
        s, mixed = as_bytes(state), as_bytes(scratch(4))
        add_round_key(s, s, K, word(0))
        for i in loop(9):
            steps(mixed, s)
            add_round_key(s, mixed, K, i + 1)
        sub_bytes(s)
        shift_rows(mixed, s)
        add_round_key(s, mixed, K, word(10))
        return read(state, 4)

    return encrypt


# AES on 16-bit data (section 5). Word 2c of a state has rows 0 and 2 of column c in its halves, and
# word 2c + 1 has rows 1 and 3.

EVEN_ROWS = 0x00FF00FF


def _shifted(s: Memory, c: Word, r: int) -> Word:
    """The byte that ShiftRows brings to row r of column c."""
    return byte(s[2 * (c + r & 3) + r % 2], r & 2)


def add_key_to_halves(out: Memory, s: Memory, K: Memory, number: Word) -> None:
    for c in loop(4):
        k = K[4 * number + c]
        out[2 * c], out[2 * c + 1] = s[2 * c] ^ k & EVEN_ROWS, s[2 * c + 1] ^ k >> 8 & EVEN_ROWS


def on_halves(K: Memory, block: Block) -> Block:
    s, mixed = scratch(8), scratch(8)
    for j in range(4):
        s[2 * j], s[2 * j + 1] = block[j] & EVEN_ROWS, block[j] >> 8 & EVEN_ROWS
    add_key_to_halves(s, s, K, word(0))
    for i in loop(9):
        for c in loop(4):
            b0, b1, b2, b3 = _shifted(s, c, 0), _shifted(s, c, 1), _shifted(s, c, 2), _shifted(s, c, 3)
            column = T[b0] ^ rotl(T[b1], 8) ^ rotl(T[b2], 16) ^ rotl(T[b3], 24)
            mixed[2 * c], mixed[2 * c + 1] = column & EVEN_ROWS, column >> 8 & EVEN_ROWS
        add_key_to_halves(s, mixed, K, i + 1)
    for c in loop(4):
        mixed[2 * c] = S[_shifted(s, c, 0)] | S[_shifted(s, c, 2)] << 16
        mixed[2 * c + 1] = S[_shifted(s, c, 1)] | S[_shifted(s, c, 3)] << 16
    add_key_to_halves(s, mixed, K, word(10))
    return s[0] | s[1] << 8, s[2] | s[3] << 8, s[4] | s[5] << 8, s[6] | s[7] << 8


AES, TEXTBOOK_AES, AES_ON_HALVES = (
    BlockCipher("rijndael", encrypt, setup=expand_key, schedule_words=44)
    for encrypt in (_on_bytes(one_look_up), _on_bytes(three_steps), on_halves)
)

# 3DES (sections 3.3 and 4.3.2). The tables of bits count from 0 at the left. Each box is repeated to 256
# entries, since nothing tells the tracer that a byte of a round key has only six bits.

IP = table((bit - 1 for bit in fips.IP), bits=8)
INVERSE_IP = table((fips.IP.index(bit) for bit in range(1, 65)), bits=8)
P = table((bit - 1 for bit in fips.P), bits=8)
BOXES = tuple(table(4 * fips.outputs(box), bits=8) for box in range(8))
PERMUTED_BOXES = tuple(table(4 * [rotr(word(x), 1).value for x in sp_tables.sp_values(n)]) for n in range(8))


def _gather(pair: Memory, bits: Memory) -> Word:
    """A word made of the 32 bits of a pair of words that a table names."""
    out = word(0)
    for j in loop(32):
        out = out << 1 | pair[bits[j] >> 5 & 1] << bits[j] >> 31
    return out


def permutation(L: Word, R: Word, bits: Memory) -> tuple[Word, Word]:
    pair = scratch(2)
    pair[0], pair[1] = L, R
    return _gather(pair, bits), _gather(pair, bits[32:])


def _box_input(R: Word, K: Memory, number: Word, box: int) -> Word:
    """Six bits of E(R), as in C listing 1, XORed with their byte of a round key of `sp_tables`."""
    field = rotr(R, 1) >> 26 - 4 * box if box < 7 else rotl(R, 1)
    return field & 63 ^ as_bytes(K)[8 * number + (4 * (box % 2) + 3 - box // 2)]


def boxes_then_p(R: Word, K: Memory, number: Word) -> Word:
    """The cipher function of Figure 4."""
    joined, f = word(0), word(0)
    for box in range(8):
        joined |= BOXES[box][_box_input(R, K, number, box)] << 28 - 4 * box
    for j in loop(32):
        f = f << 1 | joined << P[j] >> 31
    return f


def _two_boxes(R: Word, K: Memory, number: Word, box: int) -> Word:
    """Both indices come before either look-up, so that sequence 6 can form their addresses together."""
    first, second = _box_input(R, K, number, box), _box_input(R, K, number, box + 1)
    return PERMUTED_BOXES[box][first] + PERMUTED_BOXES[box + 1][second]


def sum_of_boxes(R: Word, K: Memory, number: Word) -> Word:
    """The cipher function of Figure 6."""
    first_four = _two_boxes(R, K, number, 0) + _two_boxes(R, K, number, 2)
    return first_four + _two_boxes(R, K, number, 4) + _two_boxes(R, K, number, 6)


def _three_in_series(f: Function) -> BlockCipher:
    def encrypt(K: Memory, block: Block) -> Block:
        L, R = block
        for n in loop(3):
            L, R = permutation(L, R, IP)
            for i in loop(16):
                L, R = R, L ^ f(R, K, 16 * n + i)
            L, R = permutation(R, L, INVERSE_IP)
        return L, R

    return sp_tables.three_key(encrypt, setup=sp_tables.setup)


TRIPLE_DES, TEXTBOOK_TRIPLE_DES = _three_in_series(sum_of_boxes), _three_in_series(boxes_then_p)

# SHA-1 (section 3.1)

CONSTANTS = table(k for k in (0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6) for _ in range(20))


def compress(H: Block, M: Block) -> Block:
    W = scratch(80)
    for j in range(16):
        W[j] = M[j]
    for t in loop(64):
        W[t + 16] = rotl(W[t + 13] ^ W[t + 8] ^ W[t + 2] ^ W[t], 1)
    a, b, c, d, e = H
    for t in loop(80):
        f = select(less(t, 20), b & c ^ ~b & d, select(less(t - 40, 20), b & c ^ b & d ^ c & d, b ^ c ^ d))
        a, b, c, d, e = rotl(a, 5) + f + e + CONSTANTS[t] + W[t], a, rotl(b, 30), c, d
    return H[0] + a, H[1] + b, H[2] + c, H[3] + d, H[4] + e


SHA1 = Hash("sha1", compress, sha1.INITIAL)
