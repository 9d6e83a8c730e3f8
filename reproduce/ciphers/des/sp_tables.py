"""DES and triple DES (FIPS 46-3), with each S-box and P combined in one table.

The layout is that of Richard Outerbridge's public-domain code. Between IP and FP both halves are
kept rotated left by one bit. The inputs of the even S-boxes then lie in the low six bits of the
four bytes, and those of the odd ones do so after one more rotation, so E costs nothing else.
A round key is two words: its bits for S1, S3, S5, S7 and for S2, S4, S6, S8, a byte for each box.
"""

from collections.abc import Callable
from functools import partial

from reproduce.tracing import Memory, Word, byte, loop, rotl, rotr, table

from ..kinds import Block, BlockCipher, Function
from . import fips


def sp_values(box: int) -> list[int]:
    """An S-box's outputs after P, rotated like the halves."""
    places = [(32 - fips.P.index(4 * box + 4 - bit)) % 32 for bit in range(4)]
    return [sum((s >> bit & 1) << place for bit, place in enumerate(places)) for s in fips.outputs(box)]


SP1, SP2, SP3, SP4, SP5, SP6, SP7, SP8 = (table(sp_values(box)) for box in range(8))


def _swap(a: Word, b: Word, shift: int, mask: int) -> tuple[Word, Word]:
    """Exchange the masked bits of b with the bits of a that lie `shift` higher."""
    t = (a >> shift ^ b) & mask
    return a ^ t << shift, b ^ t


def initial_permutation(L: Word, R: Word) -> tuple[Word, Word]:
    """IP is a transposition of 8 x 8 bits, done in five swaps (Dan Hoey's method)."""
    L, R = _swap(L, R, 4, 0x0F0F0F0F)
    L, R = _swap(L, R, 16, 0x0000FFFF)
    R, L = _swap(R, L, 2, 0x33333333)
    R, L = _swap(R, L, 8, 0x00FF00FF)
    R = rotl(R, 1)
    t = (L ^ R) & 0xAAAAAAAA
    return rotl(L ^ t, 1), R ^ t


def final_permutation(L: Word, R: Word) -> tuple[Word, Word]:
    L = rotr(L, 1)
    t = (L ^ R) & 0xAAAAAAAA
    L, R = L ^ t, rotr(R ^ t, 1)
    R, L = _swap(R, L, 8, 0x00FF00FF)
    R, L = _swap(R, L, 2, 0x33333333)
    L, R = _swap(L, R, 16, 0x0000FFFF)
    return _swap(L, R, 4, 0x0F0F0F0F)


def feistel(L: Word, R: Word, k_odd: Word, k_even: Word) -> Word:
    """L + f(R, K)."""
    odd, even = rotr(R, 4) ^ k_odd, R ^ k_even
    L = L ^ SP8[even & 63] ^ SP6[even >> 8 & 63] ^ SP4[even >> 16 & 63] ^ SP2[even >> 24 & 63]
    return L ^ SP7[odd & 63] ^ SP5[odd >> 8 & 63] ^ SP3[odd >> 16 & 63] ^ SP1[odd >> 24 & 63]


def rounds(K: Memory, L: Word, R: Word, feistel: Callable[..., Word]) -> tuple[Word, Word]:
    """Sixteen rounds for each DES key in the schedule; between two keys, FP and IP cancel."""
    for n in loop(len(K) // 32):
        for i in loop(8):
            at = 32 * n + 4 * i
            L = feistel(L, R, K[at], K[at + 1])
            R = feistel(R, L, K[at + 2], K[at + 3])
        L, R = R, L
    return L, R


def around(feistel: Callable[..., Word]) -> Function:
    """The whole cipher, given its round. It serves either direction, by the order of the round keys."""

    def crypt(K: Memory, block: Block) -> Block:
        L, R = initial_permutation(block[0], block[1])
        L, R = rounds(K, L, R, feistel)
        return final_permutation(L, R)

    return crypt


def _pc2_table(first: int) -> Memory:
    """PC-2 of seven bits of C or D, from bit `first` on: the bytes of its odd boxes, then its even ones."""
    places = {bit: (24, 8, 16, 0)[n // 6 % 4] + 5 - n % 6 for n, bit in enumerate(fips.PC2)}
    kept = [bit for bit in range(first, first + 7) if bit in places]
    return table(sum((x >> (first + 6 - bit) & 1) << places[bit] for bit in kept) for x in range(128))


C1, C2, C3, C4, D1, D2, D3, D4 = (_pc2_table(first) for first in range(1, 57, 7))
SHIFTS = table(fips.SHIFTS, bits=8)


def _round_keys(key: Memory, K: Memory, backwards: bool) -> None:
    # PC-1 transposes the key as IP does, and only takes the rows in another order.
    L, R = initial_permutation(key[0], key[1])
    L, R = rotr(L, 1), rotr(R, 1)
    C = byte(R, 3) << 20 | byte(L, 3) << 12 | byte(R, 2) << 4 | byte(L, 2) >> 4
    D = byte(R, 0) << 20 | byte(L, 1) << 12 | byte(R, 1) << 4 | byte(L, 2) & 15
    for i in loop(16):
        left = SHIFTS[i]
        right = 28 - left
        C, D = (C << left | C >> right) & 0xFFFFFFF, (D << left | D >> right) & 0xFFFFFFF
        c = C1[C >> 21] | C2[C >> 14 & 127] | C3[C >> 7 & 127] | C4[C & 127]
        d = D1[D >> 21] | D2[D >> 14 & 127] | D3[D >> 7 & 127] | D4[D & 127]
        at = 30 - 2 * i if backwards else 2 * i
        K[at], K[at + 1] = c & 0xFFFF0000 | d >> 16, c << 16 | d & 0xFFFF


def setup(key: Memory, K: Memory) -> None:
    """Encrypt with K1, and for triple DES go on to decrypt with K2 and encrypt with K3."""
    for n in range(len(K) // 32):
        _round_keys(key[2 * n % len(key) :], K[32 * n :], n == 1)


def decrypt_setup(key: Memory, K: Memory) -> None:
    for n in range(len(K) // 32):
        _round_keys(key[2 * (len(K) // 32 - 1 - n) % len(key) :], K[32 * n :], n != 1)


def single_and_triple(crypt: Function) -> list[BlockCipher]:
    """DES and triple DES. A triple key is K1, K2, K3, or K1, K2 with K3 = K1. Parity bits are ignored."""
    make = partial(BlockCipher, decrypt_setup=decrypt_setup, block_bits=64, byteorder="big")
    triple = make("3des", crypt, crypt, setup, key_bits=(128, 192), schedule_words=96)
    triple.key_bits = 192, 128  # three keys are the default
    return [make("des", crypt, crypt, setup, key_bits=64, schedule_words=32), triple]


DES, TRIPLE_DES = single_and_triple(around(feistel))
three_key = partial(BlockCipher, "3des", block_bits=64, key_bits=192, schedule_words=96, byteorder="big")
