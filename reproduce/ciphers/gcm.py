"""AES-GCM with a 96-bit nonce (NIST SP 800-38D), in two passes: counter mode, and GHASH over the ciphertext.

A field element is two 64-bit words, read big-endian. The top bit of the first is the coefficient of x^0, so
a shift to the right multiplies by x.
"""

import struct

from reproduce.ciphers import AEAD, Argument, Function, Tagged
from reproduce.ciphers.rijndael import four_tables
from reproduce.ciphers.rijndael.shared import expand_key
from reproduce.tracing import Memory, bswap, clmul, loop, read, table, word, word64

# What the four bits that a multiplication by x^4 shifts out add to the top 32 bits.
REDUCTION = table(clmul(n, 0x1C200000)[0].value for n in range(16))


def counter_blocks(K: Memory, counter: Memory, src: Memory, dst: Memory) -> None:
    block = read(counter, 4)
    counter[3] = bswap(bswap(block[3]) + 1)
    stream = four_tables.encrypt(K, block)
    for j in range(4):
        dst[j] = src[j] ^ stream[j]


def tabulate(M: Memory, H: Memory) -> None:
    """Shoup's table: H times each polynomial of four bits."""
    high, low = bswap(H[0]), bswap(H[1])
    M[0] = M[1] = 0
    for i in loop(4):
        M[16 >> i], M[(16 >> i) + 1] = high, low
        high, low = high >> 1 ^ (-(low & 1) & 0xE1) << 56, high << 63 | low >> 1
    for n in loop(16):
        lowest, others = 2 * (n & -n), 2 * (n & n - 1)
        M[2 * n], M[2 * n + 1] = M[lowest] ^ M[others], M[lowest + 1] ^ M[others + 1]


def ghash(M: Memory, Y: Memory, text: Memory) -> None:
    """Y = (Y + block) H, by Horner's rule on four bits at a time."""
    high = low = word64(0)
    for j in range(2):
        X = Y[1 - j] ^ bswap(text[1 - j])
        for _ in loop(16):
            n, out = 2 * (word(X) & 15), word64(REDUCTION[word(low) & 15]) << 32
            high, low, X = high >> 4 ^ out ^ M[n], (high << 60 | low >> 4) ^ M[n + 1], X >> 4
    Y[0], Y[1] = high, low


def keep(M: Memory, H: Memory) -> None:
    M[0], M[1] = bswap(H[0]), bswap(H[1])


def ghash_clmul(M: Memory, Y: Memory, text: Memory) -> None:
    """Y = (Y + block) H, by Karatsuba's three carry-less products, reduced with shifts."""
    (a1, a0), (b1, b0) = (Y[0] ^ bswap(text[0]), Y[1] ^ bswap(text[1])), read(M, 2)
    (z0, z1), (z2, z3), (m0, m1) = clmul(a0, b0), clmul(a1, b1), clmul(a0 ^ a1, b0 ^ b1)
    z1, z2 = z1 ^ m0 ^ z0 ^ z2, z2 ^ m1 ^ z1 ^ z3
    # The bits are in reverse order, which leaves the product one place too low.
    z0, z1, z2, z3 = z0 << 1, z1 << 1 | z0 >> 63, z2 << 1 | z1 >> 63, z3 << 1 | z2 >> 63
    z1 ^= z0 << 63 ^ z0 << 62 ^ z0 << 57
    Y[0] = z3 ^ z1 ^ z1 >> 1 ^ z1 >> 2 ^ z1 >> 7
    Y[1] = z2 ^ z0 ^ z0 >> 1 ^ z0 >> 2 ^ z0 >> 7 ^ z1 << 63 ^ z1 << 62 ^ z1 << 57


def finish(S: Memory, Y: Memory) -> None:
    S[0], S[1] = bswap(Y[0]), bswap(Y[1])


def pad(data: bytes) -> bytes:
    return data + bytes(-len(data) % 16)


def gcm(prepare: Function, multiply: Function, words: int) -> AEAD:
    """GCM with one way to multiply by H, which `prepare` makes ready in so many words."""

    def arrays(key_bits: int) -> dict[str, Argument]:
        return {
            "key": Argument(key_bits // 32, 32, "in", "the key"),
            "K": Argument(key_bits // 8 + 28, 32, "inout", "the round keys"),
            "counter": Argument(4, 32, "inout", "the counter block"),
            "src": Argument(4, 32, "in", "the input", stream=True),
            "dst": Argument(4, 32, "out", "the output", stream=True),
            "H": Argument(2, 64, "in", "the encryption of zeros"),
            "M": Argument(words, 64, "inout", "H, as GHASH needs it"),
            "Y": Argument(2, 64, "inout", "the state of GHASH"),
            "text": Argument(2, 64, "in", "what GHASH takes", stream=True),
            "S": Argument(2, 64, "out", "the result of GHASH"),
        }

    def crypt(run: Function, key: bytes, nonce: bytes, data: bytes) -> bytes:
        run(expand_key, key=key)
        run(prepare, H=run(counter_blocks, counter=bytes(16), src=bytes(16)))
        return run(counter_blocks, counter=nonce + b"\0\0\0\2", src=pad(data))[: len(data)]

    def authenticate(run: Function, nonce: bytes, A: bytes, C: bytes) -> bytes:
        run(multiply, text=pad(A) + pad(C) + struct.pack(">QQ", 8 * len(A), 8 * len(C)))
        return run(counter_blocks, counter=nonce + b"\0\0\0\1", src=run(finish))

    def encrypt(run: Function, key: bytes, nonce: bytes, A: bytes, data: bytes) -> Tagged:
        """The counter starts at 2. GHASH takes the padded texts and their lengths, and is encrypted
        with the counter at 1."""
        C = crypt(run, key, nonce, data)
        return C, authenticate(run, nonce, A, C)

    def decrypt(run: Function, key: bytes, nonce: bytes, A: bytes, data: bytes, tag: bytes) -> Tagged:
        """As in encryption, GHASH takes the ciphertext."""
        return crypt(run, key, nonce, data), authenticate(run, nonce, A, data)

    routines = expand_key, prepare, finish, counter_blocks, multiply
    return AEAD("aes-gcm", encrypt, decrypt, routines, arrays, key_bits=(128, 192, 256), nonce_bits=96)


CIPHER, CLMUL = gcm(tabulate, ghash, 32), gcm(keep, ghash_clmul, 2)
