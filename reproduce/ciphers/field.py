"""Arithmetic on plain bytes in GF(2^8), for making tables."""


def multiply(a: int, b: int, polynomial: int = 0x11B) -> int:
    """The product modulo the polynomial, by default Rijndael's x^8 + x^4 + x^3 + x + 1."""
    product = 0
    while b:
        product ^= a * (b & 1)
        a, b = a << 1 ^ polynomial * (a >> 7), b >> 1
    return product
