"""V1 with the MixColumn that Atasu, Breveglieri and Macchetti propose. Decryption is that of V1."""

from reproduce.ciphers.kinds import BlockCipher
from reproduce.tracing import Word, rotr

from .compact import xtime
from .shared import KEY_BITS, expand_key, schedule_words
from .v1 import decrypt, encryption


def mix_column(b: Word) -> Word:
    """The four steps of section 3.1: 3 XORs, 3 rotates and one xtime.

    The paper rotates left because its row 0 is the highest byte; here it is the lowest.
    """
    s = b ^ rotr(b, 8)
    t = s ^ rotr(b, 16)
    s = xtime(s)
    return s ^ rotr(t, 8)


encrypt = encryption(mix_column)

CIPHER = BlockCipher(
    "rijndael", encrypt, decrypt, expand_key, key_bits=KEY_BITS, schedule_words=schedule_words
)
