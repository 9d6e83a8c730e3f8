"""Two ciphers coded another way, for the second reading. They compute what the standard ones do."""

from reproduce.ciphers import BlockCipher, serpent
from reproduce.ciphers.rijndael import four_tables, shared
from reproduce.ciphers.rijndael.shared import INVERSE_S_VALUES, S_VALUES, rijndael, round_table

# Rijndael with four more tables a direction, which hold the S-box in each of a word's bytes.

LAST = tuple(round_table(S_VALUES, (1, 0, 0, 0), row) for row in range(4))
INVERSE_LAST = tuple(round_table(INVERSE_S_VALUES, (1, 0, 0, 0), row) for row in range(4))
_forwards = shared.encryption(four_tables.column, four_tables.look_ups(*LAST))
_backwards = shared.decryption(four_tables.inverse_column, four_tables.look_ups(*INVERSE_LAST))
EIGHT_TABLE_RIJNDAEL = rijndael(_forwards, _backwards, decrypt_setup=four_tables.expand_inverse_key)

# Serpent with circuits of the submission's size and depth.

DEEP_CIRCUITS = serpent.CIRCUITS["deep"]
_encrypt, _decrypt = serpent.encryption(DEEP_CIRCUITS), serpent.decryption(DEEP_CIRCUITS)
DEEP_SERPENT = BlockCipher("serpent", _encrypt, _decrypt, serpent.setup, schedule_words=132)
