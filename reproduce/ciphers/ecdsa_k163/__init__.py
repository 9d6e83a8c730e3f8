"""ECDSA with SHA-1 on the Koblitz curve K-163 (FIPS 186).

The methods are the plain ones: double-and-add from the left in Lopez-Dahab coordinates, with no
precomputed points and no use of the Frobenius map; Itoh-Tsujii inversion in the field; binary
inversion modulo n. Verification makes its two multiples apart, and validates the public key.

All arithmetic and the message's hash are routines of word code (`field`, `scalar`), called by one
driver. Only RFC 6979's k is made outside them, so no machine is charged for it. The running time
depends on k: this is an object of study, and must not guard a secret.
"""

import hmac
import inspect
import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from reproduce.errors import InputError
from reproduce.tracing import Array, Host

from .. import sha1
from ..kinds import Function, checks
from ..kinds.algorithm import Algorithm, Options, Plan
from . import field, scalar
from .driver import Affine, Driver
from .scalar import ORDER

NUMBER_BYTES = 21

_NUMBER = partial(Array, length=field.WORDS, shares="number", description="a number, its lowest word first")
_ARRAYS = {"flag": Array("flag", 1, description="the answer, 0 or 1")} | {n: _NUMBER(n) for n in "cab"}
_FUNCTIONS: dict[str, Function] = {"is_less": scalar.is_less}
_FUNCTIONS |= {f"scalar_{name}": getattr(scalar, name) for name in ("add", "subtract", "halve", "multiply")}
_FUNCTIONS |= {name: getattr(field, name) for name in ("is_zero", "has_trace_one", "copy", "add", "square")}


def _scalar(what: str, value: Any) -> int:
    if type(value) is not int or not 0 < value < ORDER:
        raise InputError(f"{what} must be an integer from 1 to n - 1, where n = {ORDER:#x}")
    return value


def _pair(what: str, value: Any) -> tuple[int, int]:
    if not isinstance(value, tuple | list) or [type(number) for number in value] != [int, int]:
        raise InputError(f"{what} must be a pair of integers")
    return value[0], value[1]


def _nonces(d: int, e: int) -> Iterator[int]:
    """The candidates for k of RFC 6979, section 3.2. The digest is shorter than n, so it is not reduced."""
    mac = partial(hmac.digest, digest="sha1")
    seed = d.to_bytes(NUMBER_BYTES, "big") + e.to_bytes(NUMBER_BYTES, "big")
    K, V = bytes(20), b"\x01" * 20
    for separator in b"\x00", b"\x01":
        K = mac(K, V + separator + seed)
        V = mac(K, V)
    while True:
        first = mac(K, V)
        V = mac(K, first)
        if 0 < (k := int.from_bytes(first + V, "big") >> 320 - field.BITS) < ORDER:
            yield k
        K = mac(K, V + b"\x00")
        V = mac(K, V)


def _sign(hashing: Plan, host: Host, **inputs: Any) -> tuple[int, int]:
    checks.only("signing", inputs, ["key", "data", "k"])
    d = _scalar("the private key", inputs.get("key"))
    given = None if inputs.get("k") is None else [_scalar("k", inputs["k"])]
    e = int.from_bytes(hashing.driver(host, data=checks.octets("the message", inputs.get("data"))), "big")
    driver = Driver(host)
    for k in given or _nonces(d, e):
        if signature := driver.sign(*map(driver.number, (d, e, k))):
            return signature
    raise InputError("this k makes r or s zero; choose another, or leave it out")


def _verify(hashing: Plan, host: Host, **inputs: Any) -> bool:
    checks.only("verifying", inputs, ["key", "data", "signature"])
    numbers = *_pair("the public key", inputs.get("key")), *_pair("the signature", inputs.get("signature"))
    e = int.from_bytes(hashing.driver(host, data=checks.octets("the message", inputs.get("data"))), "big")
    if host.branch(any(number >> field.BITS for number in numbers)):  # negative, or too long to load
        return False
    driver = Driver(host)
    qx, qy, r, s = map(driver.number, numbers)
    return driver.verify(Affine(qx, qy), driver.number(e), r, s)


class Ecdsa(Algorithm):
    """Signatures on K-163, with one way of multiplying in the field. Numbers are ints.

    A program for signing runs with `key=d, data=message` and perhaps `k=`; one for verifying with
    `key=(qx, qy), data=message, signature=(r, s)`. Graphs describe the field multiplication.
    """

    key_bits, block_bytes = (field.BITS,), NUMBER_BYTES
    _options, _nature = ("key_bits", "verify"), "makes signatures"

    def __init__(self, multiply: Function) -> None:
        super().__init__("ecdsa-k163")
        self._multiply = multiply

    def sign(self, d: int, message: bytes, k: int | None = None) -> tuple[int, int]:
        """The signature (r, s) under the private key d. Without k, it is that of RFC 6979."""
        return self._plan(Options()).native(key=d, data=message, k=k)

    def verify(self, q: tuple[int, int], message: bytes, signature: tuple[int, int]) -> bool:
        """Whether the signature holds. It does not if r or s is out of range, or q is not of order n."""
        return self._plan(Options(verify=True)).native(key=q, data=message, signature=signature)

    def _plan(self, options: Options) -> Plan:
        self._key_size(options.key_bits)
        hashing = sha1.CIPHER._plan(Options())
        routines = dict(hashing.routines)
        for name, function in (_FUNCTIONS | {"multiply": self._multiply}).items():
            routines[name] = function, [_ARRAYS[n] for n in inspect.signature(function).parameters]
        driver = partial(_verify if options.verify else _sign, hashing)
        return Plan(self.name, routines, driver, partial(self._sample, options.verify), NUMBER_BYTES)

    def _sample(self, verify: bool, size: int) -> dict[str, Any]:
        generator = random.Random(0)
        d, message = generator.randrange(1, ORDER), generator.randbytes(size)
        if not verify:
            return {"key": d, "data": message}
        public = Driver(self._plan(Options()).host()).public_key(d)
        return {"key": public, "data": message, "signature": self.sign(d, message)}


CIPHER = Ecdsa(field.comb)
SHIFT_AND_ADD = Ecdsa(field.shift_and_add)
