"""ECDSA with SHA-1 on the Koblitz curve K-163 (FIPS 186).

The methods are the plain ones: double-and-add from the left in Lopez-Dahab coordinates, with no
precomputed points and no use of the Frobenius map; Itoh-Tsujii inversion in the field; binary
inversion modulo n. Verification makes its two multiples apart, and validates the public key.

All arithmetic and the message's hash are routines of word code (`field`, `scalar`), called by one
driver. Only RFC 6979's k is made outside them, so no machine is charged for it. The running time
depends on k: this is an object of study, and must not guard a secret.
"""

import hmac
import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from reproduce.ciphers import sha1
from reproduce.ciphers.kinds import Function, checks
from reproduce.tracing import Array, Host, NativeHost, Trace, kernel

from . import field, scalar
from .driver import Affine, Driver
from .scalar import ORDER

NUMBER_BYTES = 21

_C, _A, _B = (Array(name, field.WORDS, shares="number") for name in "cab")
_FLAG = Array("flag", 1)
_ROUTINES: dict[str, tuple[Function, tuple[Array, ...]]] = {
    "is_less": (scalar.is_less, (_FLAG, _A, _B)),
    "scalar_add": (scalar.add, (_C, _A, _B)),
    "scalar_subtract": (scalar.subtract, (_C, _A, _B)),
    "scalar_halve": (scalar.halve, (_A,)),
    "scalar_multiply": (scalar.multiply, (_C, _A, _B)),
    "is_zero": (field.is_zero, (_FLAG, _A)),
    "has_trace_one": (field.has_trace_one, (_FLAG, _A)),
    "copy": (field.copy, (_C, _A)),
    "add": (field.add, (_C, _A, _B)),
    "square": (field.square, (_C, _A)),
}
Digest = Callable[..., bytes]  # digest(data=message)


def _scalar(what: str, value: Any) -> int:
    if type(value) is not int or not 0 < value < ORDER:
        raise ValueError(f"{what} must be an integer from 1 to n - 1, where n = {ORDER:#x}")
    return value


def _pair(what: str, value: Any) -> tuple[int, int]:
    if not isinstance(value, tuple | list) or [type(number) for number in value] != [int, int]:
        raise ValueError(f"{what} must be a pair of integers")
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


def _sign(host: Host, digest: Digest, **inputs: Any) -> tuple[int, int]:
    checks.only("signing", inputs, ["key", "data", "k"])
    d = _scalar("the private key", inputs.get("key"))
    given = None if inputs.get("k") is None else [_scalar("k", inputs["k"])]
    e = int.from_bytes(digest(data=checks.octets("the message", inputs.get("data"))), "big")
    driver = Driver(host)
    for k in given or _nonces(d, e):
        if signature := driver.sign(*map(driver.number, (d, e, k))):
            return signature
    raise ValueError("this k makes r or s zero; choose another, or leave it out")


def _verify(host: Host, digest: Digest, **inputs: Any) -> bool:
    checks.only("verifying", inputs, ["key", "data", "signature"])
    numbers = *_pair("the public key", inputs.get("key")), *_pair("the signature", inputs.get("signature"))
    e = int.from_bytes(digest(data=checks.octets("the message", inputs.get("data"))), "big")
    if host.branch(any(number >> field.BITS for number in numbers)):  # negative, or too long to load
        return False
    driver = Driver(host)
    qx, qy, r, s = map(driver.number, numbers)
    return driver.verify(Affine(qx, qy), driver.number(e), r, s)


class Ecdsa:
    """Signatures on K-163, with one way of multiplying in the field. Numbers are ints."""

    name = "ecdsa-k163"
    modes: tuple[str, ...] = ()
    key_bits = (field.BITS,)
    block_bytes = NUMBER_BYTES

    def __init__(self, multiply: Function) -> None:
        self._routines = _ROUTINES | {"multiply": (multiply, (_C, _A, _B))}

    def __repr__(self) -> str:
        return f"<Ecdsa {self.name}>"

    def sign(self, d: int, message: bytes, k: int | None = None) -> tuple[int, int]:
        """The signature (r, s) under the private key d. Without k, it is that of RFC 6979."""
        return _sign(self._host(), sha1.CIPHER.digest, key=d, data=message, k=k)

    def verify(self, q: tuple[int, int], message: bytes, signature: tuple[int, int]) -> bool:
        """Whether the signature holds. It does not if r or s is out of range, or q is not of order n."""
        return _verify(self._host(), sha1.CIPHER.digest, key=q, data=message, signature=signature)

    def trace(
        self,
        key_bits: int | None = None,
        mode: None = None,
        decrypt: bool = False,
        interleave: int = 1,
        setup: bool = False,
        *,
        verify: bool = False,
    ) -> Trace:
        """The routines for signing or verifying; graphs describe the field multiplication.

        A program for signing runs with `key=d, data=message` and perhaps `k=`; one for verifying with
        `key=(qx, qy), data=message, signature=(r, s)`. Of a cipher's keywords only the defaults apply.
        """
        if key_bits is not None:
            checks.choice(f"key_bits of {self.name}", key_bits, self.key_bits)
        changed = {
            "mode": mode is not None,
            "decrypt": decrypt,
            "interleave": interleave != 1,
            "setup": setup,
        }
        for keyword in filter(changed.get, changed):
            raise ValueError(f"{self.name} makes signatures, so leave out {keyword}")
        operation = _verify if checks.choice("verify", verify, (False, True)) else _sign
        hashing = sha1.CIPHER.trace()
        routines = {name: kernel.trace(*routine) for name, routine in self._routines.items()}

        def driver(host: Host, **inputs: Any) -> Any:
            return operation(host, partial(hashing.driver, host), **inputs)

        def native(**inputs: Any) -> Any:
            return operation(self._host(), hashing.native, **inputs)

        sample = partial(self._sample, verify)
        return Trace(self.name, {**hashing.routines, **routines}, driver, native, sample, NUMBER_BYTES)

    def _host(self) -> NativeHost:
        for routine in self._routines.values():
            kernel.check(*routine)
        return NativeHost(
            {
                name: kernel.native(function, [array.width for array in arrays])
                for name, (function, arrays) in self._routines.items()
            }
        )

    def _sample(self, verify: bool, size: int) -> dict[str, Any]:
        generator = random.Random(0)
        d, message = generator.randrange(1, ORDER), generator.randbytes(size)
        if not verify:
            return {"key": d, "data": message}
        return {
            "key": Driver(self._host()).public_key(d),
            "data": message,
            "signature": self.sign(d, message),
        }


CIPHER = Ecdsa(field.comb)
SHIFT_AND_ADD = Ecdsa(field.shift_and_add)
