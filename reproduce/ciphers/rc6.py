"""RC6-32/20 (Rivest, Robshaw, Sidney and Yin, 1998). A schedule of 2r + 4 words gives r rounds."""

from reproduce.tracing import Memory, Word, loop, rotl, rotr, scratch, word

from .kinds import Block, BlockCipher

P32, Q32 = 0xB7E15163, 0x9E3779B9


def f(x: Word) -> Word:
    return rotl(x * (2 * x + 1), 5)


def encrypt(S: Memory, block: Block) -> Block:
    r = len(S) // 2 - 2
    A, B, C, D = block
    B, D = B + S[0], D + S[1]
    for i in loop(r):
        t, u = f(B), f(D)
        A = rotl(A ^ t, u) + S[2 * i + 2]
        C = rotl(C ^ u, t) + S[2 * i + 3]
        A, B, C, D = B, C, D, A
    return A + S[2 * r + 2], B, C + S[2 * r + 3], D


def decrypt(S: Memory, block: Block) -> Block:
    r = len(S) // 2 - 2
    A, B, C, D = block
    C, A = C - S[2 * r + 3], A - S[2 * r + 2]
    for i in loop(r):
        A, B, C, D = D, A, B, C
        u, t = f(D), f(B)
        C = rotr(C - S[2 * r + 1 - 2 * i], t) ^ u
        A = rotr(A - S[2 * r - 2 * i], u) ^ t
    return A, B - S[0], C, D - S[1]


def setup(key: Memory, S: Memory) -> None:
    """L is a queue here: step s reads L[s] and appends L[s + c], in place of an index modulo c."""
    c, L = len(key), scratch(3 * 44 + 8)
    for j in range(c):
        L[j] = key[j]
    magic = word(P32)
    for i in loop(len(S)):
        S[i] = magic
        magic += Q32
    A, B = word(0), word(0)
    for turn in loop(3):
        for i in loop(len(S)):
            s = len(S) * turn + i
            S[i] = A = rotl(S[i] + A + B, 3)
            both = A + B
            L[s + c] = B = rotl(L[s] + both, both)


CIPHER, EIGHTEEN_ROUNDS = (
    BlockCipher("rc6", encrypt, decrypt, setup, key_bits=(128, 192, 256), schedule_words=2 * r + 4)
    for r in (20, 18)
)
