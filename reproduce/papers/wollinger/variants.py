"""Two ciphers coded another way, for the second reading. They compute what the standard ones do."""

from reproduce.ciphers import BlockCipher, serpent
from reproduce.ciphers.kinds import Function
from reproduce.ciphers.rijndael import four_tables, shared
from reproduce.ciphers.rijndael.shared import INVERSE_S_VALUES, S_VALUES, rijndael, round_table
from reproduce.tracing import Memory, Word, byte

# Rijndael with four more tables a direction, which hold the S-box in each of a word's bytes.

LAST = tuple(round_table(S_VALUES, (1, 0, 0, 0), row) for row in range(4))
INVERSE_LAST = tuple(round_table(INVERSE_S_VALUES, (1, 0, 0, 0), row) for row in range(4))


def _last_column(L: tuple[Memory, ...]) -> Function:
    def column(k: Word, a: Word, b: Word, c: Word, d: Word) -> Word:
        return k ^ L[0][byte(a, 0)] ^ L[1][byte(b, 1)] ^ L[2][byte(c, 2)] ^ L[3][byte(d, 3)]

    return column


EIGHT_TABLE_RIJNDAEL = rijndael(
    shared.encryption(four_tables.column, _last_column(LAST)),
    shared.decryption(four_tables.inverse_column, _last_column(INVERSE_LAST)),
    decrypt_setup=four_tables.expand_inverse_key,
)

# Serpent with circuits of the submission's size and depth.

DEEP_CIRCUITS = serpent.CIRCUITS["deep"]
_encrypt, _decrypt = serpent.encryption(DEEP_CIRCUITS), serpent.decryption(DEEP_CIRCUITS)
DEEP_SERPENT = BlockCipher("serpent", _encrypt, _decrypt, serpent.setup, schedule_words=132)
