"""ChaCha20 with a 32-bit block counter and a 96-bit nonce (RFC 8439)."""

from reproduce.ciphers import StreamCipher
from reproduce.tracing import Memory, Word, loop, read, replace, rotl, word


def quarter_round(a: Word, b: Word, c: Word, d: Word) -> tuple[Word, Word, Word, Word]:
    a += b
    d = rotl(d ^ a, 16)
    c += d
    b = rotl(b ^ c, 12)
    a += b
    d = rotl(d ^ a, 8)
    c += d
    b = rotl(b ^ c, 7)
    return a, b, c, d


def keystream(key: Memory, state: Memory) -> tuple[Word, ...]:
    """The state is the block counter and the nonce."""
    constants = word(0x61707865), word(0x3320646E), word(0x79622D32), word(0x6B206574)
    start = constants + read(key, 8) + read(state, 4)
    state[0] = start[12] + 1
    x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15 = start
    for _ in loop(10):
        x0, x4, x8, x12 = quarter_round(x0, x4, x8, x12)
        x1, x5, x9, x13 = quarter_round(x1, x5, x9, x13)
        x2, x6, x10, x14 = quarter_round(x2, x6, x10, x14)
        x3, x7, x11, x15 = quarter_round(x3, x7, x11, x15)
        x0, x5, x10, x15 = quarter_round(x0, x5, x10, x15)
        x1, x6, x11, x12 = quarter_round(x1, x6, x11, x12)
        x2, x7, x8, x13 = quarter_round(x2, x7, x8, x13)
        x3, x4, x9, x14 = quarter_round(x3, x4, x9, x14)
    x: tuple[Word, ...] = x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15
    for j in range(16):
        x = replace(x, j, x[j] + start[j])
    return x


CIPHER = StreamCipher("chacha20", keystream, block_bits=512, key_bits=256, nonce_bits=96)
