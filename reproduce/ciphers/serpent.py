"""Serpent (Anderson, Biham and Knudsen, 1998) in its bitslice form, in NESSIE's byte order.

A block is the little-endian words X0 to X3, and bit q of an S-box's input comes from Xq.
"""

import tomllib
from pathlib import Path

import numpy as np

from reproduce.tracing import Memory, Word, loop, replace, rotl, rotr, scratch, word

from .kinds import Block, BlockCipher, Function

PHI = 0x9E3779B9
CIRCUITS = tomllib.loads(Path(__file__).with_name("serpent_circuits.toml").read_text("ascii"))
AND, OR, XOR, NOT = map(ord, "&|^~")


def s_box(circuit: str) -> Function:
    """The function that a Boolean circuit computes. The circuit lists its gates, and then its four outputs.

    Each wire is a letter: a to d are the inputs, and each gate's result takes the next. x~x means NOT x.
    """
    *texts, outputs = circuit.split()
    gates = np.array([(ord(x) - ord("a"), ord(op), ord(y) - ord("a")) for x, op, y in map(tuple, texts)])
    y0, y1, y2, y3 = (ord(wire) - ord("a") for wire in outputs)

    def box(X: Block) -> Block:
        wires = X + X + X + X + X + X  # room for the longest circuit
        for j in range(len(gates)):
            x, op, y = wires[gates[j, 0]], gates[j, 1], wires[gates[j, 2]]
            result = x & y if op == AND else x | y if op == OR else x ^ y if op == XOR else ~x
            wires = replace(wires, 4 + j, result)
        return wires[y0], wires[y1], wires[y2], wires[y3]

    vars(box)["unroll_natively"] = True  # which leaves only the gates in native code
    return box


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


def encryption(circuits: list[str]) -> Function:
    """The cipher, with the S-boxes that these circuits compute."""
    s0, s1, s2, s3, s4, s5, s6, s7 = map(s_box, circuits[:8])

    def eight_rounds(K: Memory, n: Word, X: Block) -> Block:
        """All but the linear transformation of the eighth."""
        X = linear(s0(mix(K, n, X)))
        X = linear(s1(mix(K, n + 4, X)))
        X = linear(s2(mix(K, n + 8, X)))
        X = linear(s3(mix(K, n + 12, X)))
        X = linear(s4(mix(K, n + 16, X)))
        X = linear(s5(mix(K, n + 20, X)))
        X = linear(s6(mix(K, n + 24, X)))
        return s7(mix(K, n + 28, X))

    def encrypt(K: Memory, X: Block) -> Block:
        for i in loop(3):
            X = linear(eight_rounds(K, 32 * i, X))
        return mix(K, word(128), eight_rounds(K, word(96), X))

    return encrypt


def decryption(circuits: list[str]) -> Function:
    """The inverse cipher, with the inverse S-boxes that these circuits compute."""
    s0, s1, s2, s3, s4, s5, s6, s7 = map(s_box, circuits[8:])

    def undo_eight_rounds(K: Memory, n: Word, X: Block) -> Block:
        X = mix(K, n + 28, s7(X))
        X = mix(K, n + 24, s6(inverse_linear(X)))
        X = mix(K, n + 20, s5(inverse_linear(X)))
        X = mix(K, n + 16, s4(inverse_linear(X)))
        X = mix(K, n + 12, s3(inverse_linear(X)))
        X = mix(K, n + 8, s2(inverse_linear(X)))
        X = mix(K, n + 4, s1(inverse_linear(X)))
        return mix(K, n, s0(inverse_linear(X)))

    def decrypt(K: Memory, X: Block) -> Block:
        X = undo_eight_rounds(K, word(96), mix(K, word(128), X))
        for i in loop(3):
            X = undo_eight_rounds(K, 64 - 32 * i, inverse_linear(X))
        return X

    return decrypt


S0, S1, S2, S3, S4, S5, S6, S7 = map(s_box, CIRCUITS["shallow"][:8])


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
        _put(K, n, S3(_get(w, n)))
        _put(K, n + 4, S2(_get(w, n + 4)))
        _put(K, n + 8, S1(_get(w, n + 8)))
        _put(K, n + 12, S0(_get(w, n + 12)))
        _put(K, n + 16, S7(_get(w, n + 16)))
        _put(K, n + 20, S6(_get(w, n + 20)))
        _put(K, n + 24, S5(_get(w, n + 24)))
        _put(K, n + 28, S4(_get(w, n + 28)))
    _put(K, word(128), S3(_get(w, word(128))))


encrypt, decrypt = encryption(CIRCUITS["shallow"]), decryption(CIRCUITS["shallow"])
CIPHER = BlockCipher("serpent", encrypt, decrypt, setup, key_bits=(128, 192, 256), schedule_words=132)
