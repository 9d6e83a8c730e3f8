"""Modes of operation against PyCryptodome."""

import random

import pytest
from Crypto.Cipher import AES, ARC4, DES3, Blowfish
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import Interpreted

from reproduce.ciphers import cipher

OTHERS = {"rijndael": AES, "3des": DES3, "blowfish": Blowfish}
KEY = random.Random(1).randbytes(24)
quick = settings(max_examples=15, derandomize=True, deadline=None, database=None)


def other(name, mode, iv, key=KEY):
    options = {"ecb": {}, "cbc": {"iv": iv}, "ctr": {"nonce": b"", "initial_value": iv}}[mode]
    return OTHERS[name].new(key, getattr(OTHERS[name], f"MODE_{mode.upper()}"), **options)


@pytest.mark.parametrize("name", OTHERS)
@pytest.mark.parametrize("mode", ["ecb", "cbc", "ctr"])
@quick
@given(seed=st.integers(0, 1 << 32), length=st.integers(0, 3000))
def test_native_modes(name, mode, seed, length):
    made, numbers = cipher(name), random.Random(seed)
    key, iv = numbers.randbytes(24), None if mode == "ecb" else numbers.randbytes(made.block_bytes)
    data = numbers.randbytes(length if mode == "ctr" else length - length % made.block_bytes)
    assert made.encrypt(key, data, mode=mode, iv=iv) == other(name, mode, iv, key).encrypt(data)
    assert made.decrypt(key, data, mode=mode, iv=iv) == other(name, mode, iv, key).decrypt(data)


@pytest.mark.parametrize("name", ["rijndael", "3des"])
def test_counter_carries_across_every_word(name):
    size = cipher(name).block_bytes
    program = Interpreted(cipher(name).trace(192, "ctr", interleave=2))
    for ones in range(1, size + 1):
        first = (1 << 8 * ones) - 2
        counters = b"".join(((first + n) % (1 << 8 * size)).to_bytes(size, "big") for n in range(4))
        expected, iv, zeros = other(name, "ecb", None).encrypt(counters), counters[:size], bytes(4 * size)
        assert cipher(name).encrypt(KEY, zeros, mode="ctr", iv=iv) == expected
        assert program.run(key=KEY, data=zeros, iv=iv).output == expected


@pytest.mark.parametrize("name", ["rijndael", "3des"])
@pytest.mark.parametrize(
    "mode, decrypt, interleave", [("ecb", False, 3), ("cbc", False, 1), ("cbc", True, 2), ("ctr", True, 2)]
)
def test_traced_modes_take_any_number_of_blocks(name, mode, decrypt, interleave):
    trace = cipher(name).trace(192, mode, decrypt, interleave)
    for blocks in range(5):
        inputs = trace.sample(blocks * trace.block_bytes)
        reference = other(name, mode, inputs.get("iv"), inputs["key"])
        expected = (reference.decrypt if decrypt else reference.encrypt)(inputs["data"])
        assert Interpreted(trace).run(**inputs).output == expected


@quick
@given(st.binary(min_size=1, max_size=256), st.integers(0, 3000))
def test_rc4(key, length):
    assert cipher("rc4").encrypt(key, bytes(length)) == ARC4.new(key).encrypt(bytes(length))


@pytest.mark.parametrize("interleave", [1, 4])
def test_traced_rc4(interleave):
    trace = cipher("rc4").trace(interleave=interleave)
    inputs = trace.sample(1001)  # long enough for i and j to meet
    assert Interpreted(trace).run(**inputs).output == ARC4.new(inputs["key"]).encrypt(inputs["data"])


def test_any_buffer_serves_as_bytes_and_is_left_alone():
    key, data, iv = bytearray(KEY), bytearray(range(64)), bytearray(16)
    expected = other("rijndael", "cbc", bytes(16)).encrypt(bytes(range(0, 64, 2)))
    assert cipher("rijndael").encrypt(key, memoryview(data)[::2], "cbc", iv) == expected
    assert (key, data, iv) == (KEY, bytes(range(64)), bytes(16))
