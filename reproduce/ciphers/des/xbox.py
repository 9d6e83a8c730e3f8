"""DES and triple DES recoded for the SBOX and XBOX instructions of Burke et al., section 5.

IP and FP are general permutations. SBOX indexes by a whole byte, so each table is repeated four
times, which makes the top two bits of its index irrelevant. The rest is as in `sp_tables`.
"""

from reproduce.tracing import Memory, Word, byte, permute, rotr, table

from ..kinds import Block
from . import fips
from .sp_tables import rounds, single_and_triple, sp_values

SP1, SP2, SP3, SP4, SP5, SP6, SP7, SP8 = (table(4 * sp_values(box)) for box in range(8))

# For each bit of the permuted and rotated pair, lowest first, the bit of the block that it is.
_IP = [64 - fips.IP[63 - (j & 32 | (j - 1) % 32)] for j in range(64)]
_FP = [_IP.index(j) for j in range(64)]
IP_R, IP_L, FP_R, FP_L = (table(picks, bits=8) for picks in (_IP[:32], _IP[32:], _FP[:32], _FP[32:]))


def feistel(L: Word, R: Word, k_odd: Word, k_even: Word) -> Word:
    odd, even = rotr(R, 4) ^ k_odd, R ^ k_even
    L = L ^ SP8[byte(even, 0)] ^ SP6[byte(even, 1)] ^ SP4[byte(even, 2)] ^ SP2[byte(even, 3)]
    return L ^ SP7[byte(odd, 0)] ^ SP5[byte(odd, 1)] ^ SP3[byte(odd, 2)] ^ SP1[byte(odd, 3)]


def crypt(K: Memory, block: Block) -> Block:
    L, R = block
    L, R = rounds(K, permute(R, L, IP_L), permute(R, L, IP_R), feistel)
    return permute(R, L, FP_L), permute(R, L, FP_R)


DES, TRIPLE_DES = single_and_triple(crypt)
