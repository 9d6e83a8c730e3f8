"""DES and triple DES before and after the change of Bassalee's section 4.3.2.

The textbook form follows figure 2 of FIPS 46-3: the S-boxes give four bits each, and P moves one bit at a
time. In the other, eight look-ups and seven additions make the cipher function f. The rest is `sp_tables`.
"""

from reproduce.tracing import Memory, Word, byte, loop, rotl, rotr, table, word

from ..kinds import Block
from . import fips, sp_tables
from .sp_tables import SP1, SP2, SP3, SP4, SP5, SP6, SP7, SP8

S1, S2, S3, S4, S5, S6, S7, S8 = (table(fips.outputs(box), bits=8) for box in range(8))
P = table((32 - bit for bit in fips.P), bits=8)  # as distances from the right


def textbook_feistel(L: Word, R: Word, k_odd: Word, k_even: Word) -> Word:
    """L + P(S(E(R) + K)). Each line takes six bits of E(R) by shifts, and their byte of the round key."""
    s = S1[((R << 5 | R >> 27) ^ byte(k_odd, 3)) & 63] << 28
    s |= S2[(R >> 23 ^ byte(k_even, 3)) & 63] << 24
    s |= S3[(R >> 19 ^ byte(k_odd, 2)) & 63] << 20
    s |= S4[(R >> 15 ^ byte(k_even, 2)) & 63] << 16
    s |= S5[(R >> 11 ^ byte(k_odd, 1)) & 63] << 12
    s |= S6[(R >> 7 ^ byte(k_even, 1)) & 63] << 8
    s |= S7[(R >> 3 ^ byte(k_odd, 0)) & 63] << 4
    s |= S8[((R << 1 | R >> 31) ^ byte(k_even, 0)) & 63]
    f = word(0)
    for i in loop(32):
        f = f << 1 | s >> P[i] & 1
    return L ^ f


def textbook(K: Memory, block: Block) -> Block:
    """Either direction, by the order of the round keys. The rotates undo the layout of `sp_tables`."""
    L, R = sp_tables.initial_permutation(block[0], block[1])
    L, R = sp_tables.rounds(K, rotr(L, 1), rotr(R, 1), textbook_feistel)
    return sp_tables.final_permutation(rotl(L, 1), rotl(R, 1))


def feistel(L: Word, R: Word, k_odd: Word, k_even: Word) -> Word:
    """No two tables share a bit, so their sum is their XOR."""
    odd, even = rotr(R, 4) ^ k_odd, R ^ k_even
    f = SP8[even & 63] + SP6[even >> 8 & 63] + SP4[even >> 16 & 63] + SP2[even >> 24 & 63]
    return L ^ f + SP7[odd & 63] + SP5[odd >> 8 & 63] + SP3[odd >> 16 & 63] + SP1[odd >> 24 & 63]


TEXTBOOK_DES, TEXTBOOK_TRIPLE_DES = sp_tables.single_and_triple(textbook)
DES, TRIPLE_DES = sp_tables.single_and_triple(sp_tables.around(feistel))
