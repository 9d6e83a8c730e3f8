"""Two ciphers coded as the paper's sources have them. They compute what the standard ones do."""

from reproduce.ciphers import BlockCipher, twofish
from reproduce.ciphers.des import sp_tables as des
from reproduce.ciphers.des.sp_tables import SP1, SP2, SP3, SP4, SP5, SP6, SP7, SP8
from reproduce.ciphers.kinds import Block, Function
from reproduce.ciphers.twofish import F
from reproduce.tracing import Memory, Word, loop, rotl, rotr, scratch


def twofish_encrypt(schedule: Memory, block: Block) -> Block:
    """As in Figure 3: one round an iteration, on an array whose halves take turns."""
    K, x = schedule[1024:], scratch(4)
    for n in range(4):
        x[n] = block[n] ^ K[n]
    for i in loop(16):
        j = 2 * (i & 1)
        F0, F1 = F(schedule, x[j], x[j ^ 1], K[2 * i + 8], K[2 * i + 9])
        x[j ^ 2], x[j ^ 3] = rotr(x[j ^ 2] ^ F0, 1), rotl(x[j ^ 3], 1) ^ F1
    return x[2] ^ K[4], x[3] ^ K[5], x[0] ^ K[6], x[1] ^ K[7]


def _twofish_decrypt(schedule: Memory, block: Block) -> Block:
    K, x = schedule[1024:], scratch(4)
    for n in range(4):
        x[n] = block[n] ^ K[n + 4]
    for i in loop(16):
        j = 2 * (i & 1)
        F0, F1 = F(schedule, x[j], x[j ^ 1], K[38 - 2 * i], K[39 - 2 * i])
        x[j ^ 2], x[j ^ 3] = rotl(x[j ^ 2], 1) ^ F0, rotr(x[j ^ 3] ^ F1, 1)
    return x[2] ^ K[0], x[3] ^ K[1], x[0] ^ K[2], x[1] ^ K[3]


TWOFISH = BlockCipher("twofish", twofish_encrypt, _twofish_decrypt, twofish.setup, schedule_words=40 + 1024)


def _feistel(L: Word, R: Word, k_odd: Word, k_even: Word) -> Word:
    """A round of DES that rotates after it adds the key."""
    odd, even = rotr(R ^ k_odd, 4), R ^ k_even
    L = L ^ SP8[even & 63] ^ SP6[even >> 8 & 63] ^ SP4[even >> 16 & 63] ^ SP2[even >> 24 & 63]
    return L ^ SP7[odd & 63] ^ SP5[odd >> 8 & 63] ^ SP3[odd >> 16 & 63] ^ SP1[odd >> 24 & 63]


def _with_rotated_keys(setup: Function) -> Function:
    def rotated(key: Memory, K: Memory) -> None:
        setup(key, K)
        for i in loop(48):
            K[2 * i] = rotl(K[2 * i], 4)

    return rotated


_setup, _decrypt_setup = map(_with_rotated_keys, (des.setup, des.decrypt_setup))
TRIPLE_DES = des.three_key(des.around(_feistel), des.around(_feistel), _setup, decrypt_setup=_decrypt_setup)
