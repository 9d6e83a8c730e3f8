"""Ciphers that the package does not have, written from their specifications in everyday Python."""

import pytest

import reproduce
from reproduce import BlockCipher

# PRESENT-80 (Bogdanov and others, CHES 2007). The state is one integer, and so is the key register.
SBOX = [0xC, 0x5, 0x6, 0xB, 0x9, 0x0, 0xA, 0xD, 0x3, 0xE, 0xF, 0x8, 0x4, 0x7, 0x1, 0x2]
P = [16 * i % 63 for i in range(63)] + [63]


def present_keys(key, K):
    register = int.from_bytes(key, "big")
    for i in range(32):
        K[2 * i : 2 * i + 2] = divmod(register >> 16, 2**32)
        register = (register << 61 | register >> 19) % 2**80
        register = SBOX[register >> 76] << 76 | register % 2**76
        register ^= i + 1 << 15


def present(K, block):
    state = block[0] << 32 | block[1]
    for i in reproduce.loop(31):
        state ^= K[2 * i] << 32 | K[2 * i + 1]
        state = sum(SBOX[state >> 4 * j & 0xF] << 4 * j for j in range(16))
        state = sum((state >> j & 1) << P[j] for j in range(64))
    state ^= K[-2] << 32 | K[-1]
    return state >> 32, state & 0xFFFFFFFF


PRESENT = BlockCipher(
    "present", present, None, present_keys, block_bits=64, key_bits=80, schedule_words=64, byteorder="big"
)


class Threefish:
    """Threefish-256 with a zero tweak (The Skein Hash Function Family, version 1.3)."""

    MASK = 2**64 - 1
    R = (14, 16), (52, 57), (23, 40), (5, 37), (25, 33), (46, 12), (58, 22), (32, 32)

    def __init__(self, key):
        self.k = [*key, 0x1BD11BDAA9FC1A22 ^ key[0] ^ key[1] ^ key[2] ^ key[3]]

    def add_subkey(self, v, s):
        subkey = [self.k[(s + i) % 5] for i in range(4)]
        subkey[3] += s
        return [(x + k) % 2**64 for x, k in zip(v, subkey)]

    @classmethod
    def mix(cls, x0, x1, r):
        y0 = (x0 + x1) & cls.MASK
        return y0, ((x1 << r) | (x1 >> (64 - r))) & cls.MASK ^ y0

    def encrypt(self, v):
        for d in range(72):
            if d % 4 == 0:
                v = self.add_subkey(v, d // 4)
            f = [y for j, r in enumerate(self.R[d % 8]) for y in self.mix(*v[2 * j : 2 * j + 2], r)]
            v = [f[i] for i in (0, 3, 2, 1)]
        return self.add_subkey(v, 18)


THREEFISH = BlockCipher(
    "threefish", lambda K, block: Threefish(K).encrypt(block), block_bits=256, key_bits=256, word_bits=64
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "cipher, key, ciphertext, machine",
    [
        (PRESENT, b"\xff" * 10, "e72c46c0f5945049", "4w"),
        (THREEFISH, bytes(32), "84da2a1f8beaee947066ae3e3103f1ad536db1f4a1192495116b9f3ce6133fd8", "sa1110"),
    ],
)
def test_it_gives_the_published_ciphertext_natively_and_on_a_machine(cipher, key, ciphertext, machine):
    zeros = bytes(cipher.block_bytes)
    run = reproduce.machine(machine).compile(cipher.trace()).run(key=key, data=zeros)
    assert cipher.encrypt(key, zeros).hex() == run.output.hex() == ciphertext


def test_a_key_schedule_that_only_integers_can_run_is_refused_when_it_is_to_be_timed():
    with pytest.raises(ValueError, match="line 16: .*pass 64 bits"):
        PRESENT.trace(setup=True)
