"""DES and triple DES as in Bassalee's section 4.3.2: eight look-ups and seven additions make f.

The tables and the layout are those of `sp_tables`. No two tables share a bit, so a sum is their XOR.
"""

from reproduce.tracing import Word, rotr

from .sp_tables import SP1, SP2, SP3, SP4, SP5, SP6, SP7, SP8, around, single_and_triple


def feistel(L: Word, R: Word, k_odd: Word, k_even: Word) -> Word:
    odd, even = rotr(R, 4) ^ k_odd, R ^ k_even
    f = SP8[even & 63] + SP6[even >> 8 & 63] + SP4[even >> 16 & 63] + SP2[even >> 24 & 63]
    return L ^ f + SP7[odd & 63] + SP5[odd >> 8 & 63] + SP3[odd >> 16 & 63] + SP1[odd >> 24 & 63]


DES, TRIPLE_DES = single_and_triple(around(feistel))
