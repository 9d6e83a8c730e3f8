"""Serpent (Anderson, Biham and Knudsen, 1998) in its bitslice form, in NESSIE's byte order.

A block is the little-endian words X0 to X3, and bit q of an S-box's input comes from Xq.
"""

from reproduce.tracing import Memory, Word, loop, rotl, rotr, scratch, word

from ..kinds import Block, BlockCipher
from . import circuits as box

PHI = 0x9E3779B9


def _get(K: Memory, n: Word) -> Block:
    return K[n], K[n + 1], K[n + 2], K[n + 3]


def _put(K: Memory, n: Word, X: Block) -> None:
    K[n], K[n + 1], K[n + 2], K[n + 3] = X


def mix(K: Memory, n: Word, X: Block) -> Block:
    """XOR with the subkey that starts at K[n]."""
    return X[0] ^ K[n], X[1] ^ K[n + 1], X[2] ^ K[n + 2], X[3] ^ K[n + 3]


def linear(X: Block) -> Block:
    X0, X1, X2, X3 = X
    X0, X2 = rotl(X0, 13), rotl(X2, 3)
    X1, X3 = rotl(X1 ^ X0 ^ X2, 1), rotl(X3 ^ X2 ^ X0 << 3, 7)
    return rotl(X0 ^ X1 ^ X3, 5), X1, rotl(X2 ^ X3 ^ X1 << 7, 22), X3


def inverse_linear(X: Block) -> Block:
    X0, X1, X2, X3 = X
    X0, X2 = rotr(X0, 5) ^ X1 ^ X3, rotr(X2, 22) ^ X3 ^ X1 << 7
    X1, X3 = rotr(X1, 1) ^ X0 ^ X2, rotr(X3, 7) ^ X2 ^ X0 << 3
    return rotr(X0, 13), X1, rotr(X2, 3), X3


def _eight_rounds(K: Memory, n: Word, X: Block) -> Block:
    """All but the linear transformation of the eighth."""
    X = linear(box.s0(*mix(K, n, X)))
    X = linear(box.s1(*mix(K, n + 4, X)))
    X = linear(box.s2(*mix(K, n + 8, X)))
    X = linear(box.s3(*mix(K, n + 12, X)))
    X = linear(box.s4(*mix(K, n + 16, X)))
    X = linear(box.s5(*mix(K, n + 20, X)))
    X = linear(box.s6(*mix(K, n + 24, X)))
    return box.s7(*mix(K, n + 28, X))


def _undo_eight_rounds(K: Memory, n: Word, X: Block) -> Block:
    X = mix(K, n + 28, box.inverse_s7(*X))
    X = mix(K, n + 24, box.inverse_s6(*inverse_linear(X)))
    X = mix(K, n + 20, box.inverse_s5(*inverse_linear(X)))
    X = mix(K, n + 16, box.inverse_s4(*inverse_linear(X)))
    X = mix(K, n + 12, box.inverse_s3(*inverse_linear(X)))
    X = mix(K, n + 8, box.inverse_s2(*inverse_linear(X)))
    X = mix(K, n + 4, box.inverse_s1(*inverse_linear(X)))
    return mix(K, n, box.inverse_s0(*inverse_linear(X)))


def encrypt(K: Memory, X: Block) -> Block:
    for i in loop(3):
        X = linear(_eight_rounds(K, 32 * i, X))
    return mix(K, word(128), _eight_rounds(K, word(96), X))


def decrypt(K: Memory, X: Block) -> Block:
    X = _undo_eight_rounds(K, word(96), mix(K, word(128), X))
    for i in loop(3):
        X = _undo_eight_rounds(K, 64 - 32 * i, inverse_linear(X))
    return X


def setup(key: Memory, K: Memory) -> None:
    extended = scratch(8 + 132)
    w = extended[8:]
    for j in range(8):  # a short key is followed by a one bit and zeros
        extended[j] = key[j] if j < len(key) else word(1 if j == len(key) else 0)
    last = extended[7]
    for i in loop(132):
        w[i] = last = rotl(extended[i] ^ extended[i + 3] ^ extended[i + 5] ^ PHI ^ i ^ last, 11)
    for i in loop(4):
        n = 32 * i
        _put(K, n, box.s3(*_get(w, n)))
        _put(K, n + 4, box.s2(*_get(w, n + 4)))
        _put(K, n + 8, box.s1(*_get(w, n + 8)))
        _put(K, n + 12, box.s0(*_get(w, n + 12)))
        _put(K, n + 16, box.s7(*_get(w, n + 16)))
        _put(K, n + 20, box.s6(*_get(w, n + 20)))
        _put(K, n + 24, box.s5(*_get(w, n + 24)))
        _put(K, n + 28, box.s4(*_get(w, n + 28)))
    _put(K, word(128), box.s3(*_get(w, word(128))))


CIPHER = BlockCipher("serpent", encrypt, decrypt, setup, key_bits=(128, 192, 256), schedule_words=132)
