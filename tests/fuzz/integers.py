"""The meaning of the word language and of the kinds of algorithm, on plain integers.

Nothing here imports the package. `w` is a width in bits, and memory is a bytearray.
"""

import struct


def signed(x, n):
    return (x % 2**n ^ 2 ** (n - 1)) - 2 ** (n - 1)


def rotl(x, n, w):
    return (x << n % w | x >> w - n % w) % 2**w


def bswap(x, w):
    return int.from_bytes(x.to_bytes(w // 8, "big"), "little")


def clmul(a, b):
    product = 0
    for bit in range(b.bit_length()):
        product ^= (a << bit) * (b >> bit & 1)
    return product


def mulmod(a, b):
    return (a % 65536 or 65536) * (b % 65536 or 65536) % 65537 % 65536


def permute(low, high, picks):
    return sum(((high << 32 | low) >> pick & 1) << j for j, pick in enumerate(picks))


def get(memory, w, index):
    return struct.unpack_from("<" + {8: "B", 16: "H", 32: "I", 64: "Q"}[w], memory, index * w // 8)[0]


def put(memory, w, index, value):
    memory[index * w // 8 : (index + 1) * w // 8] = (value % 2**w).to_bytes(w // 8, "little")


def words(data, w, order="little"):
    return [int.from_bytes(data[at : at + w // 8], order) for at in range(0, len(data), w // 8)]


def octets(values, w, order="little"):
    return b"".join(value.to_bytes(w // 8, order) for value in values)


def blocks(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b))


def mode_of_operation(transform, size, mode, decrypt, iv, data):
    """ECB, CBC and CTR, as in SP 800-38A."""
    out = b""
    for block in blocks(data, size):
        if mode == "ecb":
            out += transform(block)
        elif mode == "ctr":
            out += xor(block, transform(iv))
            iv = ((int.from_bytes(iv, "big") + 1) % 256**size).to_bytes(size, "big")
        elif decrypt:
            out, iv = out + xor(transform(block), iv), block
        else:
            out += (iv := transform(xor(block, iv)))
    return out
