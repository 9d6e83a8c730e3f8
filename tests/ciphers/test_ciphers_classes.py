"""Defining an algorithm through the public classes, and every kind of bad input."""

import hashlib
import math

import numpy as np
import pytest
from programs import Interpreted

from reproduce.ciphers import CIPHERS, BlockCipher, Hash, StreamCipher, cipher, variants
from reproduce.tracing import CipherError, loop, rotl, scratch, table

KEY = BLOCK = bytes(16)
AES, RC4 = cipher("rijndael"), cipher("rc4")
SINES = table(int(abs(math.sin(i + 1)) * 2**32) for i in range(64))
SHIFTS = table([7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21], bits=8)


def md5(H, block):
    M = scratch(16)
    for j in range(16):
        M[j] = block[j]
    a, b, c, d = H
    for r in range(4):
        for i in loop(16):
            f = (b & c | ~b & d, d & b | ~d & c, b ^ c ^ d, c ^ (b | ~d))[r]
            g = ((1, 5, 3, 7)[r] * i + (0, 1, 5, 0)[r]) & 15
            a, b, c, d = d, b + rotl(a + f + SINES[16 * r + i] + M[g], SHIFTS[4 * r + (i & 3)]), b, c
    return H[0] + a, H[1] + b, H[2] + c, H[3] + d


def count(K, state):
    n = state[0]
    state[0] = n + 1
    return n, state[1] ^ K[0]


def xor(K, block):
    return block[0] ^ K[0], block[1], block[2], 7


MD5 = Hash("md5", md5, [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476], byteorder="little")
COUNT = StreamCipher("count", count, block_bits=64, key_bits=32, nonce_bits=32, byteorder="big")
XOR = BlockCipher("xor", xor, byteorder="big")


@pytest.mark.parametrize("length", [0, 1, 55, 56, 63, 64, 65, 200])
def test_own_hash(length):
    data = bytes(range(length))
    assert MD5.digest(data) == Interpreted(MD5.trace()).run(data=data).output == hashlib.md5(data).digest()


def test_own_stream_cipher():
    inputs = {"key": b"\0\0\0\x20", "data": bytes(19), "nonce": b"abcd", "counter": 255}
    expected = b"\0\0\0\xffabcD" + b"\0\0\1\0abcD" + b"\0\0\1"
    assert COUNT.encrypt(**inputs) == Interpreted(COUNT.trace(interleave=2)).run(**inputs).output == expected


def test_own_block_cipher_without_setup_or_inverse():
    key = b"\x20" + bytes(15)
    assert XOR.encrypt(key, b"abcdefghijklmnop") == b"Abcdefghijkl\0\0\0\7"
    assert XOR.decrypt(key, bytes(3), mode="ctr", iv=b"abcdefghijklmnop") == b"Abc"


def test_defaults():
    bits = {name: cipher(name).key_bits[0] for name in ("rijndael", "des", "3des", "blowfish", "rc4")}
    assert bits == {"rijndael": 128, "des": 64, "3des": 192, "blowfish": 128, "rc4": 128}
    assert (AES.modes, RC4.modes, MD5.modes) == (("ecb", "cbc", "ctr"), (), ())
    assert len(AES.trace(key_bits=np.int64(256)).sample(0)["key"]) == 32
    assert list(AES.trace().routines) == ["blocks"]
    assert list(AES.trace(setup=True).routines) == ["setup", "blocks"]


@pytest.mark.parametrize("name", CIPHERS)
def test_every_variant_exists_under_its_name(name):
    assert {cipher(name, variant).name for variant in variants(name)} == {name}
    assert cipher(name) is cipher(name, variants(name)[0])


def run(trace, **inputs):
    return Interpreted(trace).run(**inputs)


BAD = [
    (lambda: cipher("aes"), "unknown cipher 'aes'; choose from rijndael, twofish"),
    (lambda: cipher(["des"]), "unknown cipher"),
    (lambda: cipher("rc6", "19"), "unknown variant '19' of rc6; choose from 20-rounds, 18-rounds"),
    (lambda: AES.encrypt(bytes(15), BLOCK), "key of rijndael must be 16, 24 or 32 bytes, not 15"),
    (lambda: AES.encrypt("k" * 16, BLOCK), "bytes, not str"),
    (lambda: AES.encrypt(KEY, 16), "data must be bytes, not int"),
    (lambda: AES.encrypt(KEY, bytes(17)), "whole blocks of 16 bytes, not 17"),
    (lambda: AES.decrypt(KEY, bytes(8), "cbc", BLOCK), "whole blocks of 16 bytes, not 8"),
    (lambda: AES.encrypt(KEY, BLOCK, "ofb"), "mode must be ecb, cbc or ctr, not 'ofb'"),
    (lambda: AES.encrypt(KEY, BLOCK, "cbc"), "iv of rijndael in mode cbc is missing; it must be 16 bytes"),
    (lambda: AES.encrypt(KEY, b"", "ctr", bytes(8)), "must be 16 bytes, not 8"),
    (lambda: AES.encrypt(KEY, BLOCK, iv=BLOCK), "mode ecb takes no iv; choose mode cbc or ctr"),
    (lambda: AES.trace(key_bits=100), "key_bits of rijndael must be 128, 192 or 256, not 100"),
    (lambda: AES.trace(key_bits=128.0), "not 128.0"),
    (lambda: AES.trace(decrypt="no"), "decrypt must be False or True"),
    (lambda: AES.trace(mode="cbc", interleave=2), "CBC encryption .* interleave must be 1"),
    (lambda: AES.trace(interleave=0), "interleave must be 1 to 16"),
    (lambda: run(AES.trace(), key=bytes(32), data=BLOCK), "trace must be 16 bytes, not 32"),
    (lambda: run(AES.trace(), key=KEY), "data is missing"),
    (lambda: run(AES.trace(), key=KEY, data=BLOCK, nonce=b""), "takes no nonce"),
    (lambda: cipher("blowfish").encrypt(bytes(57), BLOCK), "must be 4 to 56 bytes, not 57"),
    (lambda: RC4.encrypt(b"", BLOCK), "must be 1 to 256 bytes, not 0"),
    (lambda: RC4.encrypt(KEY, BLOCK, counter=1), "takes no counter"),
    (lambda: RC4.encrypt(KEY, BLOCK, mode="cbc"), "takes no mode, only key and data"),
    (lambda: AES.encrypt(KEY, BLOCK, nonce=BLOCK), "takes no nonce"),
    (lambda: RC4.trace(mode="cbc"), "has no modes"),
    (lambda: RC4.trace(key_bits=7), "8 to 2048 in steps of 8"),
    (lambda: COUNT.encrypt(bytes(4), BLOCK), "nonce of count is missing; it must be 4 bytes"),
    (lambda: COUNT.encrypt(bytes(4), BLOCK, bytes(4), 2**32 - 1), "counter must be 0 to 4294967294"),
    (lambda: MD5.digest("text"), "data must be bytes, not str"),
    (lambda: MD5.trace(interleave=2), "is a hash, so leave out interleave"),
    (lambda: MD5.trace(key_bits=128), "is a hash, so leave out key_bits"),
    (lambda: XOR.decrypt(KEY, BLOCK), "no decrypt function"),
    (lambda: BlockCipher(xor, xor), "must be a name"),
    (lambda: BlockCipher("x", None), r"encrypt must be a function of \(K, block\)"),
    (
        lambda: BlockCipher("x", lambda block: block),
        r"line \d+: encrypt must take the arguments \(K, block\)",
    ),
    (lambda: BlockCipher("x", xor, block_bits=48), "block_bits must be 32 to 2048 in steps of 32"),
    (lambda: BlockCipher("x", xor, key_bits=80), "key_bits must be 32 to 8192 in steps of 32"),
    (lambda: BlockCipher("x", xor, key_bits=()), "at least one size"),
    (lambda: BlockCipher("x", xor, byteorder="middle"), "little or big"),
    (lambda: BlockCipher("x", xor, setup=xor), "setup and schedule_words"),
    (lambda: BlockCipher("x", xor, decrypt_setup=xor), "decrypt_setup needs"),
    (lambda: BlockCipher("x", xor, setup=xor, schedule_words=10**9), "schedule_words must be 1 to 65536"),
    (lambda: StreamCipher("x", count, block_bits=16), "block_bits"),
    (lambda: Hash("x", md5, [1 << 32]), "initial must be"),
]


@pytest.mark.parametrize("call, message", BAD, ids=[message for _, message in BAD])
def test_bad_input_gets_one_line(call, message):
    with pytest.raises(ValueError, match=message) as caught:
        call()
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "function, ending",
    [
        (lambda K, block: None, "not NoneType."),
        (lambda K, block: block[0], "not Word."),
        (lambda K, block: block[:3], "not of 3."),
        (lambda K, block: block + block, "not of 8."),
        (lambda K, block: (K, *block[1:]), "but one is a Memory."),
    ],
)
def test_wrong_result_names_its_function(function, ending):
    with pytest.raises(CipherError) as caught:
        BlockCipher("x", function).encrypt(KEY, BLOCK)
    place = f"{__file__}, line {function.__code__.co_firstlineno}"
    assert str(caught.value) == f"{place}: <lambda>() must return a tuple of 4 words, {ending}"


def test_setup_that_returns_its_schedule_is_refused():
    def setup(key, K):
        return key[0], key[1]

    with pytest.raises(CipherError, match=r"line \d+: setup\(\) must store its results, and return nothing"):
        BlockCipher("x", xor, setup=setup, schedule_words=2).encrypt(KEY, BLOCK)


def test_timing_a_key_set_up_that_does_not_exist_adds_nothing():
    assert list(XOR.trace(setup=True).routines) == ["blocks"]
