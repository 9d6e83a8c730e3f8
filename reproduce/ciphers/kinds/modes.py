"""Modes of operation. They wrap an algorithm's function into the routine for one block.

`n` is the number of words in a block, and `order` turns a word as it lies in memory into the
cipher's word and back: it swaps the bytes for a big-endian cipher, and does nothing for a little-endian one.

The state is brought up to date as early as it can be, so that the next block can start at once.
"""

from collections.abc import Callable
from typing import Any

from reproduce.tracing import Memory, Word, bswap, less, loop, read, replace, word, word64

Block = tuple[Word, ...]
Function = Callable[..., Any]
Tagged = tuple[bytes, bytes]  # what the driver of an AEAD returns: a text and its tag
Order = Callable[[Word], Word]


def _bswap64(x: Word) -> Word:
    return bswap(word64(x))


# By byte order, and by the bytes of a word.
ORDERS: dict[tuple[str, int], Order] = {
    ("little", 1): word, ("little", 4): word, ("little", 8): word64,
    ("big", 1): word, ("big", 4): bswap, ("big", 8): _bswap64,
}  # fmt: skip


def _each(order: Order, block: Block) -> Block:
    for j in range(len(block)):
        block = replace(block, j, order(block[j]))
    return block


def _words(block: Block) -> Block:
    """A function may return constants among its words; only a tuple of one type can be indexed."""
    return replace(block, 0, block[0])


def ecb(transform: Function, n: int, order: Order) -> Function:
    def ecb(K: Memory, src: Memory, dst: Memory) -> None:
        out = _words(transform(K, _each(order, read(src, n))))
        for j in range(n):
            dst[j] = order(out[j])

    return ecb


def cbc_encrypt(encrypt: Function, n: int, order: Order) -> Function:
    """The state is the last ciphertext block as the cipher's words, which keeps swaps off the chain."""

    def cbc_encrypt(K: Memory, state: Memory, src: Memory, dst: Memory) -> None:
        block = read(state, n)
        for j in range(n):
            block = replace(block, j, block[j] ^ order(src[j]))
        out = _words(encrypt(K, block))
        for j in range(n):
            state[j] = out[j]
            dst[j] = order(out[j])

    return cbc_encrypt


def cbc_decrypt(decrypt: Function, n: int, order: Order) -> Function:
    def cbc_decrypt(K: Memory, state: Memory, src: Memory, dst: Memory) -> None:
        previous, block = read(state, n), _each(order, read(src, n))
        for j in range(n):
            state[j] = block[j]
        out = _words(decrypt(K, block))
        for j in range(n):
            dst[j] = order(out[j] ^ previous[j])

    return cbc_decrypt


def ctr(encrypt: Function, n: int, from_big_endian: Order) -> Function:
    """A keystream. The state is the counter block as one big-endian number, top word first (SP 800-38A)."""

    def ctr(K: Memory, state: Memory) -> Block:
        counter, carry = read(state, n), word(1)
        for j in range(n - 1, -1, -1):
            state[j] = total = counter[j] + carry
            if j:
                carry = word(less(total, carry))
        return encrypt(K, _each(from_big_endian, counter))

    return ctr


def stream(keystream: Function, n: int, order: Order) -> Function:
    def stream(K: Memory, state: Memory, src: Memory, dst: Memory) -> None:
        out = _words(keystream(K, state))
        for j in range(n):
            dst[j] = src[j] ^ order(out[j])

    return stream


def chain(compress: Function, n: int, order: Order, state_words: int) -> Function:
    """One block of a Merkle-Damgard hash."""

    def chain(state: Memory, src: Memory) -> None:
        out = _words(compress(read(state, state_words), _each(order, read(src, n))))
        for j in range(state_words):
            state[j] = out[j]

    return chain


def absorb(permute: Function, n: int, order: Order) -> Function:
    """One block of a sponge."""

    def absorb(state: Memory, src: Memory) -> None:
        for j in range(n):
            state[j] ^= order(src[j])
        permute(state)

    return absorb


def squeeze(n: int, order: Order) -> Function:
    def squeeze(state: Memory, dst: Memory) -> None:
        for j in loop(n):
            dst[j] = order(state[j])

    return squeeze
