"""SM4 with its S-box and linear map merged into four tables, as RISC-V's Zksed computes it.

Nothing else in SM4 depends on the order of bytes, so this form keeps every word little-endian, and
swaps the bytes of the tables and constants instead.
"""

from functools import reduce
from operator import xor

from reproduce.ciphers import BlockCipher
from reproduce.tracing import Memory, Word, bswap, byte, loop, rotl, table

from .sm4 import CK, S, reverse


def _tables(*rotations: int) -> list[Memory]:
    """What each byte of a word contributes, after the S-box and an XOR of these rotations."""
    first = [bswap(reduce(xor, (rotl(S[x] << 24, n) for n in rotations))) for x in range(256)]
    return [table(rotl(entry, 8 * k).value for entry in first) for k in range(4)]


T0, T1, T2, T3 = _tables(0, 2, 10, 18, 24)
K0, K1, K2, K3 = _tables(0, 13, 23)
SWAPPED_CK = table(bswap(CK[i]).value for i in range(32))


def setup(key: Memory, rk: Memory) -> None:
    k0, k1, k2, k3 = key[0] ^ 0xC6BAB1A3, key[1] ^ 0x5033AA56, key[2] ^ 0x97917D67, key[3] ^ 0xDC2270B2
    for i in loop(32):
        a = k1 ^ k2 ^ k3 ^ SWAPPED_CK[i]
        k0, k1, k2, k3 = k1, k2, k3, k0 ^ K0[byte(a, 0)] ^ K1[byte(a, 1)] ^ K2[byte(a, 2)] ^ K3[byte(a, 3)]
        rk[i] = k3


def decrypt_setup(key: Memory, rk: Memory) -> None:
    setup(key, rk)
    reverse(rk)


def F(x: Word, a: Word) -> Word:
    return x ^ T0[byte(a, 0)] ^ T1[byte(a, 1)] ^ T2[byte(a, 2)] ^ T3[byte(a, 3)]


def encrypt(rk: Memory, block: tuple[Word, ...]) -> tuple[Word, ...]:
    x0, x1, x2, x3 = block
    for i in loop(8):
        x0 = F(x0, x2 ^ x3 ^ x1 ^ rk[4 * i])
        x1 = F(x1, x2 ^ x3 ^ x0 ^ rk[4 * i + 1])
        x2 = F(x2, x0 ^ x1 ^ x3 ^ rk[4 * i + 2])
        x3 = F(x3, x0 ^ x1 ^ x2 ^ rk[4 * i + 3])
    return x3, x2, x1, x0


CIPHER = BlockCipher("sm4", encrypt, encrypt, setup, decrypt_setup=decrypt_setup, schedule_words=32)
