"""Atasu's BC, the best compact pair: the proposed encryption and V1T's decryption, each with its keys."""

from . import proposed, v1t
from .shared import rijndael

CIPHER = rijndael(proposed.encrypt, v1t.decrypt, decrypt_setup=v1t.expand_transposed_key)
