"""ECDSA on K-163, against the standards' answers and plain affine arithmetic on Python's integers."""

import hashlib
from collections import Counter

import numpy as np
import pytest
import vectors
from hypothesis import given, settings
from hypothesis import strategies as st

from reproduce.ciphers import cipher
from reproduce.ciphers.ecdsa_k163 import CIPHER, SHIFT_AND_ADD
from reproduce.ciphers.ecdsa_k163.driver import Affine, Driver, to_int
from reproduce.ciphers.kinds.algorithm import Options
from reproduce.tracing import NativeHost

F = 1 << 163 | 0xC9
N = 5846006549323611672814741753598448348329118574063
G = 0x2FE13C0537BBC11ACAA07D793DE4E6D5E5C94EEE8, 0x289070FB05D38FF58321F2E800536D538CCDAA3D9
ORDER_TWO = 0, 1

# RFC 6979, A.2.8
D = 0x09A4D6792295A7F730FC3F2B49CBC0F62E862272F
Q = 0x79AEE090DB05EC252D5CB4452F356BE198A4FF96F, 0x782E29634DDC9A31EF40386E896BAA18B53AFA5A3
K = 0x09744429FA741D12DE2BE8316E35E84DB9E5DF1CD
R, S = 0x30C45B80BA0E1406C4EFBBB7000D6DE4FA465D505, 0x38D87DF89493522FC4CD7DE1553BD9DBBA2123011

QUICK = settings(max_examples=60, derandomize=True, deadline=None)
FEW = settings(QUICK, max_examples=8)
BOTH = pytest.mark.parametrize("ecdsa", [CIPHER, SHIFT_AND_ADD], ids=["comb", "shift-and-add"])

# Words of all zeros and all ones find the faults in carries.
words = st.lists(st.sampled_from([0, 2**32 - 1]) | st.integers(0, 2**32 - 1), min_size=6, max_size=6)
elements = words.map(lambda ws: sum(w << 32 * i for i, w in enumerate(ws)) % 2**163)
scalars = st.sampled_from([1, 2, N - 2, N - 1]) | elements.map(lambda x: x % N or 1)


def times(a, b):
    product = 0
    for bit in f"{b:b}":
        product = product << 1 ^ a * int(bit)
        product ^= F * (product >> 163)
    return product


def over(a, b):
    u, v, g, h = b, F, 1, 0
    while u != 1:
        if u < v:
            u, v, g, h = v, u, h, g
        shift = u.bit_length() - v.bit_length()
        u, g = u ^ v << shift, g ^ h << shift
    return times(a, g)


def plus(p, q):
    """None is the point at infinity."""
    if p is None or q is None:
        return p or q
    (x1, y1), (x2, y2) = p, q
    if q == (x1, x1 ^ y1):
        return None
    slope = x1 ^ over(y1, x1) if p == q else over(y1 ^ y2, x1 ^ x2)
    x = times(slope, slope) ^ slope ^ x1 ^ x2 ^ 1
    return x, times(slope, x1 ^ x) ^ x ^ y1


def multiple(k, q):
    p = None
    for bit in f"{k:b}":
        p = plus(plus(p, p), q if bit == "1" else None)
    return p


def digest(message):
    return int.from_bytes(hashlib.sha1(message).digest(), "big")


def signature(d, message, k):
    r = multiple(k, G)[0] % N
    return r, (digest(message) + d * r) * pow(k, -1, N) % N


def native(ecdsa=CIPHER):
    return ecdsa._plan(Options()).host()


def results(routine, *operands, ecdsa=CIPHER):
    """A routine's results, written to an array of its own and over each operand."""
    driver, found = Driver(native(ecdsa)), set()
    for target in range(1 + len(operands)):
        numbers = [driver.number(value) for value in (2**192 - 1, *operands)]
        driver.host.call(routine, numbers[target], *numbers[1:])
        found.add(to_int(numbers[target]))
    return found


@BOTH
@QUICK
@given(a=elements, b=elements)
def test_field_arithmetic(ecdsa, a, b):
    assert results("multiply", a, b, ecdsa=ecdsa) == {times(a, b)}
    assert results("square", a) == {times(a, a)}
    assert results("add", a, b) == {a ^ b}


@QUICK
@given(a=scalars, b=scalars)
def test_scalar_arithmetic(a, b):
    assert results("scalar_multiply", a, b) == {a * b % N}
    assert results("scalar_add", a, b) == {(a + b) % N}
    assert results("scalar_subtract", a, b) == {(a - b) % N}


@QUICK
@given(a=elements.filter(bool), k=scalars)
def test_inverses(a, k):
    driver = Driver(native())
    assert times(to_int(driver.invert(driver.number(a))), a) == 1
    assert to_int(driver.invert_scalar(driver.number(k))) == pow(k, -1, N)


@pytest.mark.parametrize("k", [0, 1, 2, N - 1, N, N + 1, N + 2, N + 4])
def test_multiples_pass_through_infinity_and_doubling(k):
    """The last addition of n G is -G + G, and that of (n + 2) G is G + G."""
    driver = Driver(native())
    p = driver.multiple(driver.number(k), driver.g)
    assert (tuple(map(to_int, driver.affine(p))) if p.z.any() else None) == multiple(k % N, G)


@FEW
@given(k=scalars)
def test_the_subgroup_test_agrees_with_multiplying_by_n(k):
    driver, inside = Driver(native()), multiple(k, G)
    for q in inside, plus(inside, ORDER_TWO), ORDER_TWO:
        assert driver.in_subgroup(Affine(*map(driver.number, q))) == (multiple(N, q) is None)


@BOTH
def test_rfc_6979(ecdsa):
    assert ecdsa.sign(D, b"sample") == ecdsa.sign(D, b"sample", k=K) == (R, S)
    assert ecdsa.verify(Q, b"sample", (R, S)) is True
    assert ecdsa.verify(Q, b"simple", (R, S)) is False


@BOTH
def test_vectors(ecdsa):
    for entry in vectors.load("ecdsa-k163"):
        qx, qy, r, s, d, k = (int(entry.get(name, "0"), 16) for name in ("qx", "qy", "r", "s", "d", "k"))
        message = bytes.fromhex(entry["message"])
        assert ecdsa.verify((qx, qy), message, (r, s)) is entry["valid"]
        if d:
            assert ecdsa.sign(d, message, None if "6979" in entry["source"] else k) == (r, s)


@FEW
@given(d=scalars, k=scalars, message=st.binary(max_size=100))
def test_signatures(d, k, message):
    expected = signature(d, message, k)
    assert CIPHER.sign(d, message, k) == expected
    assert CIPHER.verify(multiple(d, G), message, expected)


@pytest.mark.parametrize(
    "pair", [(0, S), (R, 0), (N, S), (R, N), (R + N, S), (R, S + N), (R, S - N), (2**200, S)]
)
def test_r_or_s_out_of_range(pair):
    assert CIPHER.verify(Q, b"sample", pair) is False


@pytest.mark.parametrize("q", [(Q[0], Q[1] ^ 1), (Q[0] ^ F, Q[1]), (-Q[0], Q[1]), (0, 0), ORDER_TWO])
def test_keys_that_are_no_point_of_order_n(q):
    assert CIPHER.verify(q, b"sample", (R, S)) is False


def test_a_key_outside_the_subgroup_fails_though_the_equation_holds():
    r, s = next(
        (r, s) for r, s in (signature(D, b"", k) for k in range(1, 99)) if r * pow(s, -1, N) % N % 2 == 0
    )
    w, outside = pow(s, -1, N), plus(Q, ORDER_TWO)
    assert plus(multiple(digest(b"") * w % N, G), multiple(r * w % N, outside))[0] % N == r
    assert CIPHER.verify(Q, b"", (r, s))
    assert not CIPHER.verify(outside, b"", (r, s))


def test_a_key_off_the_curve_fails_though_the_equation_holds():
    """With u2 = 1 the key is only added, and the chord through it is defined off the curve too."""
    driver, off = Driver(native()), (Q[0], Q[1] ^ 1)
    r = plus(G, off)[0] % N
    assert not driver.verify(Affine(*map(driver.number, off)), *map(driver.number, (r, r, r)))
    r = plus(G, Q)[0] % N
    assert driver.verify(Affine(*map(driver.number, Q)), *map(driver.number, (r, r, r)))


def test_verifying_when_the_two_multiples_are_equal_or_opposite():
    r = multiple(K, G)[0] % N
    d = digest(b"") * pow(r, -1, N) % N  # e = d r
    assert CIPHER.verify(multiple(d, G), b"", signature(d, b"", K))
    assert not CIPHER.verify(multiple(N - d, G), b"", signature(d, b"", K))
    with pytest.raises(ValueError, match="makes r or s zero"):
        CIPHER.sign(N - d, b"", K)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: CIPHER.sign(0, b""), "private key must be an integer from 1 to n - 1"),
        (lambda: CIPHER.sign(N, b""), "private key"),
        (lambda: CIPHER.sign(b"key", b""), "private key"),
        (lambda: CIPHER.sign(D, b"", 0), "k must be"),
        (lambda: CIPHER.sign(D, b"", N), "k must be"),
        (lambda: CIPHER.sign(D, "text"), "message must be bytes"),
        (lambda: CIPHER.verify(D, b"", (R, S)), "public key must be a pair"),
        (lambda: CIPHER.verify(Q, b"", (R,)), "signature must be a pair"),
        (lambda: CIPHER.verify(Q, b"", (R, 1.0)), "signature must be a pair"),
        (lambda: CIPHER.trace(mode="cbc"), "leave out mode"),
        (lambda: CIPHER.trace(interleave=2), "leave out interleave"),
        (lambda: CIPHER.trace(key_bits=128), "must be 163"),
        (lambda: CIPHER.trace().native(key=D, data=b"", signature=(R, S)), "signing takes no signature"),
    ],
)
def test_bad_arguments(call, words):
    with pytest.raises(ValueError, match=words):
        call()


class CountingHost(NativeHost):
    def __init__(self):
        super().__init__(native().routines)
        vars(self)["calls"] = Counter()

    def call(self, routine, *arrays):
        assert len(arrays) <= 3 and all(isinstance(array, np.ndarray) for array in arrays)
        self.calls[routine] += 1
        super().call(routine, *arrays)


def test_a_signature_takes_the_products_that_its_formulas_say():
    trace, host = cipher("ecdsa-k163").trace(), CountingHost()
    assert trace.main == "multiply"
    assert trace.driver(host, key=D, data=b"sample") == (R, S)
    assert host.calls["multiply"] == 3 * (K.bit_length() - 1) + 8 * (K.bit_count() - 1) + 9 + 1
    assert host.calls["blocks"] == 1
    assert set(host.calls) <= set(trace.routines)


def test_samples_are_valid_inputs():
    signing, verifying = CIPHER.trace(), CIPHER.trace(verify=True)
    assert signing.native(**signing.sample(64)) == verifying.sample(64)["signature"]
    assert verifying.driver(CountingHost(), **verifying.sample(64)) is True
