"""The control of ECDSA: which routine runs next. Every sum and product is made by a routine.

The point formulas and the binary inversion are those of Hankerson, Menezes and Vanstone, "Guide to
Elliptic Curve Cryptography" (2004), for y^2 + xy = x^3 + x^2 + 1.
"""

import tomllib
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproduce.tracing import Host

from .field import BITS, WORDS
from .scalar import ORDER

GX = 0x2_FE13C053_7BBC11AC_AA07D793_DE4E6D5E_5C94EEE8
GY = 0x2_89070FB0_5D38FF58_321F2E80_0536D538_CCDAA3D9
FORMULAS = tomllib.loads(Path(__file__).with_name("formulas.toml").read_text("ascii"))

Number = NDArray[np.uint32]  # a field element or a scalar, in the host's memory


class Affine(NamedTuple):
    x: Number
    y: Number


class Projective(NamedTuple):
    """Lopez-Dahab coordinates of the point (x / z, y / z^2). At infinity z is 0."""

    x: Number
    y: Number
    z: Number


def to_int(number: Number) -> int:
    return int.from_bytes(number.tobytes(), "little")


class Driver:
    """Signs and verifies on one host."""

    def __init__(self, host: Host) -> None:
        self.host = host
        calls = (partial(host.call, routine) for routine in ("copy", "add", "square", "multiply"))
        self.copy, self.add, self.square, self.multiply = calls
        self.flag = host.array(np.zeros(1, "<u4"))
        self.zero, self.one, self.n = self.number(0), self.number(1), self.number(ORDER)
        self.g = Affine(self.number(GX), self.number(GY))
        self.temporaries = [self.number() for _ in range(4)]

    def number(self, value: int = 0) -> Number:
        return self.host.array(np.frombuffer(value.to_bytes(4 * WORDS, "little"), "<u4"))

    def test(self, routine: str, *numbers: Number) -> bool:
        """Branch on a routine's answer."""
        self.host.call(routine, self.flag, *numbers)
        return self.host.branch(bool(self.flag[0]))

    def bit(self, number: Number, i: int) -> bool:
        """Branch on one bit."""
        return self.host.branch(bool(number[i // 32] >> i % 32 & 1))

    def compute(self, formula: str, **numbers: Number) -> None:
        """Run the steps of one of FORMULAS, such as "z = t * u", on the numbers that it names."""
        for result, _, a, operator, b in map(str.split, FORMULAS[formula]):
            if operator == "^":
                self.square(numbers[result], numbers[a])
            else:
                (self.add if operator == "+" else self.multiply)(numbers[result], numbers[a], numbers[b])

    def equal(self, a: Number, b: Number) -> bool:
        self.add(self.temporaries[0], a, b)
        return self.test("is_zero", self.temporaries[0])

    def invert(self, a: Number) -> Number:
        """1 / a = a^(2^163 - 2) in the field, after Itoh and Tsujii: 9 products and 162 squares."""
        power, t, k = self.number(), self.temporaries[0], 1  # power = a^(2^k - 1)
        self.copy(power, a)
        for digit in f"{BITS - 1:b}"[1:]:
            self.square(t, power)
            for _ in range(k - 1):
                self.square(t, t)
            self.multiply(power, power, t)
            k *= 2
            if digit == "1":
                self.square(power, power)
                self.multiply(power, power, a)
                k += 1
        self.square(power, power)
        return power

    def invert_scalar(self, a: Number) -> Number:
        """1 / a mod n by the binary Euclidean algorithm, for 0 < a < n."""
        u, v, x, y = self.number(), self.number(ORDER), self.number(1), self.number(0)
        self.copy(u, a)
        while not self.test("is_zero", u):  # a x = u and a y = v (mod n), and v is odd
            while not self.bit(u, 0):
                self.host.call("scalar_halve", u)
                self.host.call("scalar_halve", x)
            if self.test("is_less", u, v):
                u, v, x, y = v, u, y, x
            self.host.call("scalar_subtract", u, u, v)
            self.host.call("scalar_subtract", x, x, y)
        return y

    def double_point(self, p: Projective) -> None:
        """p = 2p, in 3 products and 5 squares."""
        (x, y, z), (t, u, _, _) = p, self.temporaries
        if not self.test("is_zero", z):
            self.compute("double", x=x, y=y, z=z, t=t, u=u)

    def add_point(self, p: Projective, q: Affine) -> None:
        """p = p + q, in 8 products and 5 squares."""
        (x, y, z), (a, b, c, t) = p, self.temporaries
        if self.test("is_zero", z):
            self.copy(x, q.x)
            self.copy(y, q.y)
            self.copy(z, self.one)
            return
        numbers = {"x": x, "y": y, "z": z, "qx": q.x, "qy": q.y, "a": a, "b": b, "c": c, "t": t}
        self.compute("differences", **numbers)
        if not self.test("is_zero", b):
            self.compute("sum", **numbers)
        elif self.test("is_zero", a):  # q is p
            self.double_point(p)
        else:  # q is -p
            self.copy(z, self.zero)

    def multiple(self, k: Number, q: Affine) -> Projective:
        """k q, by double-and-add from the left."""
        p = Projective(self.number(1), self.number(0), self.number(0))
        for i in reversed(range(BITS)):
            self.double_point(p)
            if self.bit(k, i):
                self.add_point(p, q)
        return p

    def affine(self, p: Projective) -> Affine:
        """The affine form of a finite point, in the same memory."""
        inverse = self.invert(p.z)
        self.multiply(p.x, p.x, inverse)
        self.square(inverse, inverse)
        self.multiply(p.y, p.y, inverse)
        return Affine(p.x, p.y)

    def reduced_x(self, p: Projective) -> Number:
        """The affine x of a finite point, modulo n. It is under 2^163, and so under 2n."""
        x = self.invert(p.z)
        self.multiply(x, x, p.x)
        self.host.call("scalar_subtract", x, x, self.n)
        return x

    def in_subgroup(self, q: Affine) -> bool:
        """Whether q is on the curve and has order n.

        The cofactor is 2, so the subgroup is the doubles: the points whose x has the trace of the
        coefficient of x^2. That spares the multiplication by n.
        """
        _, left, right, t = self.temporaries
        self.compute("curve", qx=q.x, qy=q.y, one=self.one, left=left, right=right, t=t)
        return self.equal(left, right) and self.test("has_trace_one", q.x)

    def public_key(self, d: int) -> tuple[int, int]:
        """d G, for 0 < d < n."""
        x, y = self.affine(self.multiple(self.number(d), self.g))
        return to_int(x), to_int(y)

    def sign(self, d: Number, e: Number, k: Number) -> tuple[int, int] | None:
        """(r, s) for the digest e, or None if this k makes either of them 0."""
        r, s = self.reduced_x(self.multiple(k, self.g)), self.number()
        self.host.call("scalar_multiply", s, d, r)
        self.host.call("scalar_add", s, s, e)
        self.host.call("scalar_multiply", s, s, self.invert_scalar(k))
        return None if self.test("is_zero", r) or self.test("is_zero", s) else (to_int(r), to_int(s))

    def verify(self, q: Affine, e: Number, r: Number, s: Number) -> bool:
        """Whether (r, s) signs the digest e under the key q."""
        if any(self.test("is_zero", v) or not self.test("is_less", v, self.n) for v in (r, s)):
            return False
        if not self.in_subgroup(q):
            return False
        w, u1, u2 = self.invert_scalar(s), self.number(), self.number()
        self.host.call("scalar_multiply", u1, e, w)
        self.host.call("scalar_multiply", u2, r, w)
        p = self.multiple(u1, self.g)
        self.add_point(p, self.affine(self.multiple(u2, q)))  # finite, as u2 is not 0 and q has order n
        return not self.test("is_zero", p.z) and self.equal(self.reduced_x(p), r)
