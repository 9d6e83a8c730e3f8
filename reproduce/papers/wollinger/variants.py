"""Two ciphers coded another way, for the experiments. They compute what the standard ones do."""

import numpy as np

from reproduce.ciphers import BlockCipher, serpent
from reproduce.ciphers.kinds import Block, Function
from reproduce.ciphers.rijndael import four_tables
from reproduce.ciphers.rijndael.columns import decryption, encryption
from reproduce.ciphers.rijndael.shared import INVERSE_S_VALUES, S_VALUES, rijndael, round_table
from reproduce.tracing import Memory, Word, byte, loop, replace, word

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

# Serpent with the circuits of `deep_search`: the eight S-boxes, then their inverses. The inputs are
# a to d, each gate's result takes the next letter, and x~x is NOT x.

DEEP_CIRCUITS = """
d|a a~a c^b g|b d^c i|f g^e g&d l^g m|i f^b o&h o|m q&j p^d n^p n&s u^f vrtk
d^a e~e e^b b|a g&d i^e h^c k^f d^k m^b j^g o^n g|p p~p r|n s^q t^p s^j vtlu
c^b d&b c&a e|g h^a g^d i^f k~k j^e j|a n^b i&o p^j n^q r^b s^k mtql
d^b b&a d|a g^f h|c i^e j^a j^f l&j m^c k^h o^f l&h q^n r^o s|n t^k u^r vnsp
b^a e^c f&d d~d h^a e&i h^c k&d j^k m|b n^b o^i k&i q|f r^q s^l q^n u|d v^g mwtp
a^d a~a e^b g^d h|e i^c j^f k^d l&k f|c h^n j|h p&g m^h q^n o|g j^t krsu
c^b e^a f&a g^d h|e i^b h^f k^i h&c f~f n|d j|o o^l p^m r^j s|g t&c u^k r^f sqwv
c^b d^a f&a e&a h|d c&a j~j k&e l^g i^e n^k m^c p&f q|n p|e s^f t&d u|b v^o wtrm
a~a e^d b&a g^c h^e b~b j^e f^b h^l l|k n|c i^n p&b q^o r^f s^i t^p l&i v^r twmu
d^a e|b e~e g^b h|d h^a e&c k^a l&g j^c n^i n|l p^h q|j q^f p^o m^o r^l tsvu
d&c c|a f&b g|c g^d i|b j^a k~k k^h m^i l^e o^a k|o q^i l&p s^b t^c o^u nvur
c^b c^a b|c g^f h^d i|h j^e k&j l^i m^b b^d o|h p^m q~q r&k s^h q^t kunt
a~a e^d f&a g^b h&f f^c j|g k^b l|e m^j n|e n&d p^l q^o q^d o&j i^t snur
c^a e|b f^d g~g h&a i^b b^a j|k l^g m^e n|a o^h n^j j^e r&c o&k t^s nqup
d&c a~a f&d f^e f|c i^d j^b k~k l^c m^f m^g o|k j|e q&m p^r s^e s^o u&b v^h unwt
a~a e^b e&d g|f h|c i|d j^b k^g d|b m&c e&c o^d p^k n^h r^l i&l h^p u^t rqsv
""".strip().splitlines()

AND, OR, XOR, NOT = range(4)
_LINES = [line.split() for line in DEEP_CIRCUITS]
_TEXTS = [gate for line in _LINES for gate in line[:-1]]
_GATES = np.array([(ord(g[0]) - ord("a"), "&|^~".index(g[1]), ord(g[2]) - ord("a")) for g in _TEXTS])
_STARTS = np.cumsum([0, *(len(line) - 1 for line in _LINES)])
_OUTPUTS = np.array([[ord(wire) - ord("a") for wire in line[-1]] for line in _LINES])


def _box(n: int, X: Block) -> Block:
    wires = X + X + X + X + X + X  # room for the longest circuit
    for j in range(_STARTS[n], _STARTS[n + 1]):
        a, op, b = wires[_GATES[j, 0]], _GATES[j, 1], wires[_GATES[j, 2]]
        result = a & b if op == AND else a | b if op == OR else a ^ b if op == XOR else ~a
        wires = replace(wires, 4 + j - _STARTS[n], result)
    return wires[_OUTPUTS[n, 0]], wires[_OUTPUTS[n, 1]], wires[_OUTPUTS[n, 2]], wires[_OUTPUTS[n, 3]]


def _serpent_encrypt(K: Memory, X: Block) -> Block:
    for i in loop(3):
        for r in range(8):
            X = serpent.linear(_box(r, serpent.mix(K, 32 * i + 4 * r, X)))
    for r in range(7):
        X = serpent.linear(_box(r, serpent.mix(K, word(96 + 4 * r), X)))
    return serpent.mix(K, word(128), _box(7, serpent.mix(K, word(124), X)))


def _serpent_decrypt(K: Memory, X: Block) -> Block:
    X = serpent.mix(K, word(124), _box(15, serpent.mix(K, word(128), X)))
    for r in range(6, -1, -1):
        X = serpent.mix(K, word(96 + 4 * r), _box(8 + r, serpent.inverse_linear(X)))
    for i in loop(3):
        for r in range(7, -1, -1):
            X = serpent.mix(K, 64 - 32 * i + 4 * r, _box(8 + r, serpent.inverse_linear(X)))
    return X


DEEP_SERPENT = BlockCipher("serpent", _serpent_encrypt, _serpent_decrypt, serpent.setup, schedule_words=132)
