"""Ascon-AEAD128 and Ascon-Hash256 (NIST SP 800-232). Bytes make 64-bit words with the lowest first."""

from reproduce.ciphers import AEAD, Argument, Function, Sponge, Tagged
from reproduce.tracing import Memory, loop, read, rotr, table, word64

CONSTANTS = table((0xF0 - 0x0F * i for i in range(12)), bits=8)


def permute(S: Memory, rounds: int) -> None:
    """Ascon-p, with the S-box as its designers' circuit."""
    x0, x1, x2, x3, x4 = read(S, 5)
    for i in loop(rounds):
        x2 ^= CONSTANTS[i + (12 - rounds)]
        x0, x2, x4 = x0 ^ x4, x2 ^ x1, x4 ^ x3
        x0, x1, x2, x3, x4 = x0 ^ ~x1 & x2, x1 ^ ~x2 & x3, x2 ^ ~x3 & x4, x3 ^ ~x4 & x0, x4 ^ ~x0 & x1
        x0, x1, x2, x3 = x0 ^ x4, x1 ^ x0, ~x2, x3 ^ x2
        x0 ^= rotr(x0, 19) ^ rotr(x0, 28)
        x1 ^= rotr(x1, 61) ^ rotr(x1, 39)
        x2 ^= rotr(x2, 1) ^ rotr(x2, 6)
        x3 ^= rotr(x3, 10) ^ rotr(x3, 17)
        x4 ^= rotr(x4, 7) ^ rotr(x4, 41)
    S[0], S[1], S[2], S[3], S[4] = x0, x1, x2, x3, x4


def p12(S: Memory) -> None:
    permute(S, 12)


# The state after the permutation of the initial value, which is the same for every message.
INITIAL = 0x9B1E5494E934D681, 0x4BC3A01E333751D2, 0xAE65396C6B34B81A, 0x3C7FD4A4D56A4DB3, 0x1A5C464906C5976D
HASH = Sponge("ascon-hash256", p12, INITIAL, rate_bits=64, digest_bits=256)

IV = 0x00001000808C0001
ARRAYS = {
    "S": Argument(5, 64, "inout", "the state"),
    "K": Argument(2, 64, "in", "the key"),
    "N": Argument(2, 64, "in", "the nonce"),
    "src": Argument(2, 64, "in", "the input", stream=True),
    "dst": Argument(2, 64, "out", "the output", stream=True),
    "last": Argument(2, 64, "in", "the last bytes, fewer than 16, then a byte 1 and zeros"),
    "out": Argument(2, 64, "out", "the last bytes of the output, or the tag"),
}


def initialise(S: Memory, K: Memory, N: Memory) -> None:
    S[0], S[1], S[2], S[3], S[4] = word64(IV), K[0], K[1], N[0], N[1]
    permute(S, 12)
    S[3], S[4] = S[3] ^ K[0], S[4] ^ K[1]


def absorb(S: Memory, src: Memory) -> None:
    S[0], S[1] = S[0] ^ src[0], S[1] ^ src[1]
    permute(S, 8)


def separate(S: Memory) -> None:
    S[4] ^= word64(1) << 63


def encrypt_blocks(S: Memory, src: Memory, dst: Memory) -> None:
    dst[0], dst[1] = S[0], S[1] = S[0] ^ src[0], S[1] ^ src[1]
    permute(S, 8)


def decrypt_blocks(S: Memory, src: Memory, dst: Memory) -> None:
    C0, C1 = read(src, 2)
    dst[0], dst[1], S[0], S[1] = S[0] ^ C0, S[1] ^ C1, C0, C1
    permute(S, 8)


def last_block(S: Memory, last: Memory, out: Memory) -> None:
    out[0], out[1] = S[0] ^ last[0], S[1] ^ last[1]


def finalise(S: Memory, K: Memory, last: Memory, out: Memory) -> None:
    S[0], S[1], S[2], S[3] = S[0] ^ last[0], S[1] ^ last[1], S[2] ^ K[0], S[3] ^ K[1]
    permute(S, 12)
    out[0], out[1] = S[3] ^ K[0], S[4] ^ K[1]


def pad(data: bytes) -> bytes:
    return data + b"\x01" + bytes(15 - len(data) % 16)


def _crypt(run: Function, step: Function, key: bytes, nonce: bytes, associated: bytes, data: bytes) -> bytes:
    run(initialise, K=key, N=nonce)
    if associated:
        run(absorb, src=pad(associated))
    run(separate)
    whole = len(data) // 16 * 16
    return (run(step, src=data[:whole]) + run(last_block, last=pad(data[whole:])))[: len(data)]


def encrypt(run: Function, key: bytes, nonce: bytes, associated: bytes, data: bytes) -> Tagged:
    """Initialise, absorb any associated data with its padding, separate, encrypt, and finalise."""
    return _crypt(run, encrypt_blocks, key, nonce, associated, data), run(finalise)


def decrypt(run: Function, key: bytes, nonce: bytes, associated: bytes, data: bytes, tag: bytes) -> Tagged:
    """Initialise, absorb any associated data with its padding, separate, decrypt, and finalise with the
    last bytes of the plaintext."""
    P = _crypt(run, decrypt_blocks, key, nonce, associated, data)
    return P, run(finalise, last=pad(P[len(P) // 16 * 16 :]))


SHARED = initialise, absorb, separate, last_block, finalise
ENCRYPTING, DECRYPTING = (*SHARED, encrypt_blocks), (*SHARED, decrypt_blocks)
CIPHER = AEAD("ascon-aead128", encrypt, decrypt, ENCRYPTING, ARRAYS, decrypt_routines=DECRYPTING)
