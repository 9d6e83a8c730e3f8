"""The ways of coding Rijndael and DES that Atasu and Bassalee compare."""

from collections import Counter

import pytest
import vectors
from Crypto.Cipher import AES, DES
from hypothesis import given, settings
from hypothesis import strategies as st

from reproduce.ciphers import cipher
from reproduce.tracing.routine import Loop, operations

RIJNDAEL = "v1", "v1t", "proposed", "bc", "v2", "one-table", "textbook", "bytes"
QUICK = settings(max_examples=25, derandomize=True, deadline=None)
FIPS_197 = {  # appendix C
    16: "69c4e0d86a7b0430d8cdb78070b4c55a",
    24: "dda97ca4864cdfe06eaf70a0ec0d7191",
    32: "8ea2b7ca516745bfeafc49904b496089",
}


def sized(*sizes):
    return st.one_of(st.binary(min_size=size, max_size=size) for size in sizes)


@pytest.mark.parametrize("size", FIPS_197)
@pytest.mark.parametrize("variant", RIJNDAEL)
def test_fips_197(variant, size):
    aes, key, plaintext = cipher("rijndael", variant), bytes(range(size)), bytes(range(0, 256, 17))
    assert aes.encrypt(key, plaintext).hex() == FIPS_197[size]
    assert aes.decrypt(key, bytes.fromhex(FIPS_197[size])) == plaintext


@pytest.mark.parametrize(
    ("name", "variant"), [("rijndael", v) for v in RIJNDAEL] + [("des", "textbook"), ("3des", "textbook")]
)
def test_vectors(name, variant):
    assert vectors.check(name, variant)


@pytest.mark.parametrize("variant", RIJNDAEL)
@QUICK
@given(key=sized(16, 24, 32), data=sized(16, 48))
def test_rijndael_agrees_with_pycryptodome(variant, key, data):
    ours, theirs = cipher("rijndael", variant), AES.new(key, AES.MODE_ECB)
    assert ours.encrypt(key, data) == theirs.encrypt(data)
    assert ours.decrypt(key, data) == theirs.decrypt(data)


@QUICK
@given(key=sized(24), data=sized(8, 24))
def test_textbook_des_agrees_with_pycryptodome(key, data):
    first, second, third = (DES.new(key[at : at + 8], DES.MODE_ECB) for at in (0, 8, 16))
    single, triple = cipher("des", "textbook"), cipher("3des", "textbook")
    assert single.encrypt(key[:8], data) == first.encrypt(data)
    assert single.decrypt(key[:8], data) == first.decrypt(data)
    assert triple.encrypt(key, data) == third.encrypt(second.decrypt(first.encrypt(data)))
    assert triple.decrypt(key, data) == first.decrypt(second.encrypt(third.decrypt(data)))


@pytest.mark.parametrize(
    ("variant", "decrypt", "xors", "rotates", "xtimes"),
    [
        ("v1", False, 16, 12, 4),  # these three: Atasu, section 3.1
        ("v1t", False, 16, 0, 4),
        ("proposed", False, 12, 12, 4),
        ("bc", False, 12, 12, 4),
        ("v1", True, 32, 12, 12),
        ("v1t", True, 27, 0, 7),
        ("bc", True, 27, 0, 7),
    ],
)
def test_operations_of_a_rounds_mixing(variant, decrypt, xors, rotates, xtimes):
    body = cipher("rijndael", variant).trace(decrypt=decrypt).routines["blocks"].body
    (rounds,) = (item for item in body if isinstance(item, Loop))
    assert rounds.iterations == 9
    mixing = Counter(op.name for op in rounds.body if "mix_column" in op.source.function)
    assert mixing == Counter(xor=xors, rotr=rotates)
    assert sum(op.name == "sub" and op.source.function == "xtime" for op in rounds.body) == xtimes


@pytest.mark.parametrize(("variant", "size"), [("v1", 522), ("v1t", 522), ("v2", 2570)])
def test_tables_take_the_bytes_of_atasus_table_5(variant, size):
    traces = [cipher("rijndael", variant).trace(decrypt=decrypt, setup=True) for decrypt in (False, True)]
    arrays = {op.array for t in traces for routine in t.routines.values() for op in operations(routine.body)}
    assert sum(array.size for array in arrays if array and array.kind == "table") == size


@pytest.mark.parametrize("variant", ["textbook", "bytes"])
def test_rounds_on_bytes_touch_memory_only_by_bytes(variant):
    body = cipher("rijndael", variant).trace().routines["blocks"].body
    assert {op.width for op in operations([item for item in body if isinstance(item, Loop)])} == {0, 1}
