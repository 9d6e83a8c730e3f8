"""Other implementations of the algorithms that take whole messages, and checks against them."""

import hashlib
import random

import pytest
from Crypto.Cipher import AES, ChaCha20_Poly1305

from reproduce import AEAD, MAC, Kernel

Q = 3329
ASCON_SBOX = bytes.fromhex("040b1f141a1509021b0508121d03061c1e13070e000d1118100c0119160a0f17")


def ascon_p(S, rounds):
    """SP 800-232, section 3, with the S-box as its table."""
    for constant in range(0xF0, 0x4A, -0x0F)[-rounds:]:
        S[2] ^= constant
        columns = [2**64 - 1]  # in the end, columns[v] has a one in each column whose five bits make v
        for x in S:
            columns = [part for mask in columns for part in (mask & ~x, mask & x)]
        for j, (m, n) in enumerate([(19, 28), (61, 39), (1, 6), (10, 17), (7, 41)]):
            x = sum(mask for mask, output in zip(columns, ASCON_SBOX) if output & 16 >> j)
            S[j] = (x ^ (x << 64 | x) >> m ^ (x << 64 | x) >> n) % 2**64


def _padded(data, rate):
    data += b"\1" + bytes(rate - 1 - len(data) % rate)
    return [int.from_bytes(data[at : at + rate], "little") for at in range(0, len(data), rate)]


def ascon_hash(data):
    S, digest = [0x0000080100CC0002, 0, 0, 0, 0], b""
    for block in [*_padded(data, 8), 0, 0, 0, 0]:
        ascon_p(S, 12)
        digest = digest[-24:] + S[0].to_bytes(8, "little")
        S[0] ^= block
    return digest


def ascon_aead(key, data, nonce, associated):
    def add(at, block):
        S[at], S[at + 1] = S[at] ^ block % 2**64, S[at + 1] ^ block >> 64
        return (S[at] | S[at + 1] << 64).to_bytes(16, "little")

    S, K, text = [0x00001000808C0001, 0, 0, 0, 0], int.from_bytes(key, "little"), b""
    add(1, K), add(3, int.from_bytes(nonce, "little")), ascon_p(S, 12), add(3, K)
    for block in _padded(associated, 16) if associated else ():
        add(0, block), ascon_p(S, 8)
    S[4] ^= 1 << 63
    for n, block in enumerate(_padded(data, 16)):
        if n:
            ascon_p(S, 8)
        text += add(0, block)
    add(2, K), ascon_p(S, 12)
    return text[: len(data)] + add(3, K)


def poly1305(key, data):
    """RFC 8439, section 2.5, on Python's integers."""
    r, h = int.from_bytes(key[:16], "little") & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF, 0
    for at in range(0, len(data), 16):
        h = (h + int.from_bytes(data[at : at + 16] + b"\1", "little")) * r % (2**130 - 5)
    return ((h + int.from_bytes(key[16:], "little")) % 2**128).to_bytes(16, "little")


def _sealed(new):
    def seal(key, data, nonce, associated):
        (theirs := new(key=key, nonce=nonce)).update(associated)
        return b"".join(theirs.encrypt_and_digest(data))

    return seal


def ntt(f):
    """FIPS 203, equation 4.12: the remainders of f modulo each X^2 - gamma."""
    gammas = [pow(17, 2 * int(f"{i:07b}"[::-1], 2) + 1, Q) for i in range(128)]
    return {
        "f": [sum(c * pow(g, n, Q) for n, c in enumerate(f[odd::2])) % Q for g in gammas for odd in (0, 1)]
    }


REFERENCES = {
    "sha512": lambda data: hashlib.sha512(data).digest(),
    "sha3-256": lambda data: hashlib.sha3_256(data).digest(),
    "shake128": lambda data, length: hashlib.shake_128(data).digest(length),
    "ascon-hash256": ascon_hash,
    "ascon-aead128": ascon_aead,
    "poly1305": poly1305,
    "chacha20-poly1305": _sealed(ChaCha20_Poly1305.new),
    "aes-gcm": _sealed(lambda **given: AES.new(mode=AES.MODE_GCM, **given)),
    "ml-kem-ntt": ntt,
}


def inputs_of(algorithm, length, other):
    """Seeded inputs with so many bytes of data, and `other` bytes of associated data or of output."""
    numbers = random.Random(1000 * length + other)
    if isinstance(algorithm, Kernel):
        return {"f": [numbers.randrange(Q) for _ in range(256)]}
    inputs = {"data": numbers.randbytes(length)}
    if isinstance(algorithm, AEAD | MAC):
        inputs["key"] = numbers.randbytes(algorithm.key_bits[0] // 8)
    if isinstance(algorithm, AEAD):
        nonce = numbers.randbytes(16 if algorithm.name == "ascon-aead128" else 12)
        inputs |= {"nonce": nonce, "associated": numbers.randbytes(other)}
    return inputs | ({"length": other} if algorithm.name == "shake128" else {})


def boundaries(algorithm):
    """Pairs of lengths around the ends of blocks, of Poly1305's blocks, and the start of a length field."""
    size = algorithm.block_bytes
    lengths = sorted({max(0, at + j) for at in (0, 16, size - 16, size, 2 * size) for j in (-1, 0, 1)})
    return [(0, 0)] if isinstance(algorithm, Kernel) else [(0, 0), *zip(lengths, reversed(lengths))]


def check(algorithm, run, pairs, decrypt=False):
    """`run(**inputs)` agrees with the reference at these lengths, and in decryption refuses a wrong tag."""
    for pair in pairs:
        inputs = inputs_of(algorithm, *pair)
        expected = REFERENCES[algorithm.name](**inputs)
        if decrypt:
            inputs["data"], expected = expected, inputs["data"]
        assert run(**inputs) == expected, pair
    if decrypt:
        with pytest.raises(ValueError, match="tag is wrong"):
            run(**inputs | {"data": inputs["data"][:-1] + bytes([inputs["data"][-1] ^ 128])})


def check_program(algorithm, program, decrypt=False):
    check(algorithm, lambda **inputs: program.run(**inputs).output, boundaries(algorithm), decrypt)
