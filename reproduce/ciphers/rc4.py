"""RC4, with its permutation S held as 256 words."""

from reproduce.tracing import Memory, Word, loop, word

from .kinds import Block, StreamCipher


def setup(key: Memory, S: Memory) -> None:
    for i in loop(256):
        S[i] = i
    j = word(0)
    for turn in loop(256 // len(key)):
        for n in loop(len(key)):
            j = _stir(S, len(key) * turn + n, j + key[n])
    for n in loop(256 % len(key)):
        j = _stir(S, 256 - 256 % len(key) + n, j + key[n])


def _stir(S: Memory, i: Word, j: Word) -> Word:
    x = S[i]
    j = (j + x) & 255
    S[i], S[j] = S[j], x
    return j


def keystream(S: Memory, state: Memory) -> Block:
    i = (state[0] + 1) & 255
    x = S[i]
    j = (state[1] + x) & 255
    y = S[j]
    S[i], S[j] = y, x
    state[0], state[1] = i, j
    return (S[(x + y) & 255],)


CIPHER = StreamCipher("rc4", keystream, setup, key_bits=range(8, 2049, 8), schedule_words=256, state_words=2)
