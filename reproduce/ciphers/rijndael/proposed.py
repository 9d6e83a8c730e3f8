"""V1 with the MixColumn that Atasu, Breveglieri and Macchetti propose. Decryption is that of V1."""

from reproduce.tracing import Word, rotr

from .columns import encryption
from .compact import last_column, substitute, xtime
from .shared import S, rijndael
from .v1 import decrypt


def mix_column(b: Word) -> Word:
    """The four steps of section 3.1: 3 XORs, 3 rotates and one xtime.

    The paper rotates left because its row 0 is the highest byte; here it is the lowest.
    """
    s = b ^ rotr(b, 8)
    t = s ^ rotr(b, 16)
    s = xtime(s)
    return s ^ rotr(t, 8)


def column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
    return mix_column(substitute(S, a, b, c, d)) ^ k


encrypt = encryption(column, last_column)
CIPHER = rijndael(encrypt, decrypt)
