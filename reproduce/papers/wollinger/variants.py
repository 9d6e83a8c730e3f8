"""Two ciphers coded another way, for the second reading. They compute what the standard ones do."""

from reproduce.ciphers import BlockCipher, serpent
from reproduce.ciphers.kinds import Function
from reproduce.ciphers.rijndael import four_tables
from reproduce.ciphers.rijndael.columns import decryption, encryption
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
    encryption(four_tables.column, _last_column(LAST)),
    decryption(four_tables.inverse_column, _last_column(INVERSE_LAST)),
    decrypt_setup=four_tables.expand_inverse_key,
)

# Serpent with circuits of the submission's size and depth, from `tests/serpent_search.py submission`.

DEEP_CIRCUITS = """
d|a a~a f^b d^c h|f c^b j^e d|k l^e m|g n&i m|h a|j q&g r^d p^r s&p u^f votk
d^a e~e e^b b|a g&d i^e h^c k^f d^k m^b j^g o^n g|p p~p r|n s^q t^p s^j vtlu
c&a e^d f|a g^b h|d c^b j^f k^f l|e m^a n^i h^o p&h q^f r^o p~p ksrt
d&a e^b f^c b|a h^d i^f j|g k&a k^a j&i n^k o^c p&m q^j l^p s^m j^p u^c rstv
c^a a~a e^b f^b h^d d&c h^e k^j l|i m&g n^j g&d f^d q&h r^e s|b m^r t^i u^p swov
a^d a~a f|c e^b h^d i|e j^c k^f k|i m&h i^g o|h k^p n^g d~d s&l t^i lurq
a~a c^b f~f g^c d^a i|a i^c j^k l^h i&f n^e o^h p^i q|l r^o s^q b|o u^h v^k smtw
c^b d^a f&a e&a h|d c&a j~j k&e l^g i^e n^k m^c p&f q|n p|e s^f t&d u|b v^o wtrm
d~d e^a f^b g|e c|h i^f b&a k^c l~l g^l a^m o^h p&b q^i j^q s^h o&g r^u s^o wvnt
b~b d^a e^f g|d f|b f&c j^a d&a e^d m^c h^n n|k p^g q|m q^i p^o o^l r^k tsvu
c&b d~d d|b f^e a~a i^g d&c j^c k^j l^h g~g o|k p&j q^b r^c s^m s&n u^p ntsv
c^b e^d c^a c|b h^g i|d j&f j^e b|a m^e n&f o^i p^k q^m i^j s^b t^k lrup
c|d a~a f^d f|b g^b h^c j&d e&a l^j m^g m|g j^i p^k o^p p|k o&s t^f rnuq
d&a e^c f^b g&c h^a f&b j^d k^b g~g a^d n^j o&b p^i p&i r^m s&i t^l ouqs
a&c d^c e~e g^f h^b a~a j^c k|d e^k l^f f^m n^i p|b q^o r^p o^l t^e u|p v^h siwr
a~a e^b e&d g|f h|c i|d j^b k^g d|b m&c e&c o^d p^k n^h r^l i&l h^p u^t rqsv
""".strip().splitlines()
DEEP_SERPENT = BlockCipher(
    "serpent",
    serpent.encryption(DEEP_CIRCUITS),
    serpent.decryption(DEEP_CIRCUITS),
    serpent.setup,
    schedule_words=132,
)
