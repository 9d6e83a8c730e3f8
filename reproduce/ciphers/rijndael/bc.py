"""Atasu's BC, the best compact pair: the proposed encryption and V1T's decryption, each with its keys."""

from reproduce.ciphers.kinds import BlockCipher

from .proposed import encrypt
from .shared import KEY_BITS, expand_key, schedule_words
from .v1t import decrypt, expand_transposed_key

CIPHER = BlockCipher(
    "rijndael",
    encrypt,
    decrypt,
    expand_key,
    decrypt_setup=expand_transposed_key,
    key_bits=KEY_BITS,
    schedule_words=schedule_words,
)
