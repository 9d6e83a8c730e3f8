"""ChaCha20-Poly1305 (RFC 8439), in two passes: the cipher, and the MAC over the ciphertext."""

import struct

from reproduce.ciphers import AEAD, Argument, Function, Tagged, chacha20, poly1305
from reproduce.tracing import Memory

ARRAYS = poly1305.ARRAYS | {
    "key": Argument(8, 32, "in", "the key"),
    "state": Argument(4, 32, "inout", "the block counter, then the nonce"),
    "src": Argument(16, 32, "in", "the input", stream=True),
    "dst": Argument(16, 32, "out", "the output", stream=True),
}


def blocks(key: Memory, state: Memory, src: Memory, dst: Memory) -> None:
    stream = chacha20.keystream(key, state)
    for j in range(16):
        dst[j] = src[j] ^ stream[j]


def pad(data: bytes, size: int) -> bytes:
    return data + bytes(-len(data) % size)


def _crypt(run: Function, key: bytes, nonce: bytes, data: bytes) -> tuple[bytes, bytes]:
    """The one-time key of the MAC, and the data under the rest of the keystream."""
    secret = run(blocks, key=key, state=bytes(4) + nonce, src=bytes(64))[:32]
    return secret, run(blocks, src=pad(data, 64))[: len(data)]


def _tag(run: Function, secret: bytes, A: bytes, C: bytes) -> bytes:
    return poly1305.authenticate(run, secret, pad(A, 16) + pad(C, 16) + struct.pack("<QQ", len(A), len(C)))


def encrypt(run: Function, key: bytes, nonce: bytes, associated: bytes, data: bytes) -> Tagged:
    """Block 0 of the keystream keys Poly1305, which takes the padded texts and their lengths."""
    secret, C = _crypt(run, key, nonce, data)
    return C, _tag(run, secret, associated, C)


def decrypt(run: Function, key: bytes, nonce: bytes, associated: bytes, data: bytes, tag: bytes) -> Tagged:
    """As in encryption, Poly1305 takes the ciphertext."""
    secret, P = _crypt(run, key, nonce, data)
    return P, _tag(run, secret, associated, data)


ROUTINES = *poly1305.ROUTINES, blocks
CIPHER = AEAD("chacha20-poly1305", encrypt, decrypt, ROUTINES, ARRAYS, key_bits=256, nonce_bits=96)
