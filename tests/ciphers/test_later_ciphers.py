"""The hashes, and the ciphers that the papers never saw."""

import hashlib

import pytest
import vectors
from Crypto.Cipher import ChaCha20
from hypothesis import given, settings
from hypothesis import strategies as st

from reproduce.ciphers import cipher

QUICK = settings(max_examples=40, derandomize=True, deadline=None)
COUNTING = "0123456789abcdeffedcba9876543210"


def sized(size):
    return st.binary(min_size=size, max_size=size)


@pytest.mark.parametrize("name", ["sha1", "sha256", "chacha20", "sm4", "camellia", "speck"])
def test_vectors(name):
    assert vectors.check(name)


@pytest.mark.parametrize(
    ("name", "key", "plaintext", "ciphertext"),
    [
        ("sm4", COUNTING, COUNTING, "681edf34d206965e86b3e94f536e4246"),  # GB/T 32907
        ("camellia", COUNTING, COUNTING, "67673138549669730857065648eabe43"),  # RFC 3713
        ("camellia", COUNTING + "0011223344556677", COUNTING, "b4993401b3e996f84ee5cee7d79b09b9"),
        ("camellia", COUNTING + bytes(range(0, 256, 17)).hex(), COUNTING, "9acc237dff16d76c20ef7c919e3a7509"),
        ("speck", "0001020308090a0b10111213", "65616e7320466174", "6c947541ec52799f"),  # its designers'
        ("speck", "0001020308090a0b1011121318191a1b", "2d4375747465723b", "8b024e4548a56f8c"),
    ],
)
def test_standard_examples(name, key, plaintext, ciphertext):
    assert cipher(name).encrypt(bytes.fromhex(key), bytes.fromhex(plaintext)).hex() == ciphertext
    assert cipher(name).decrypt(bytes.fromhex(key), bytes.fromhex(ciphertext)).hex() == plaintext


@pytest.mark.parametrize("name", ["sha1", "sha256"])
@QUICK
@given(data=st.integers(0, 200).flatmap(sized))
def test_hashes_agree_with_hashlib(name, data):
    assert cipher(name).digest(data) == hashlib.new(name, data).digest()


@QUICK
@given(
    key=sized(32), nonce=sized(12), counter=st.integers(0, 2**32 - 8), data=st.integers(0, 200).flatmap(sized)
)
def test_chacha20_agrees_with_pycryptodome(key, nonce, counter, data):
    theirs = ChaCha20.new(key=key, nonce=nonce)
    theirs.seek(64 * counter)
    assert cipher("chacha20").encrypt(key, data, nonce=nonce, counter=counter) == theirs.encrypt(data)


@pytest.mark.parametrize("name", ["sm4", "camellia", "speck"])
@QUICK
@given(key=sized(32), data=sized(32))
def test_decryption_undoes_encryption(name, key, data):
    algorithm = cipher(name)
    for bits in algorithm.key_bits:
        ciphertext = algorithm.encrypt(key[: bits // 8], data)
        assert ciphertext != data
        assert algorithm.decrypt(key[: bits // 8], ciphertext) == data


@pytest.mark.parametrize("name", ["sha1", "sha256", "chacha20", "sm4", "camellia", "speck"])
def test_traces_compute_nothing_that_goes_unused(name):
    graph = cipher(name).trace().graph()
    ends = {graph.nodes[n]["op"] for n in graph if not graph.out_degree(n)}
    assert ends == {"store"}
