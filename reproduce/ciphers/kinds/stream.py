"""Stream ciphers."""

from collections.abc import Callable, Iterable

import numpy as np

from reproduce.errors import InputError
from reproduce.tracing import Array

from . import checks, modes
from .algorithm import Options, Plan, Words, to_words
from .cipher import Cipher
from .modes import Function


class StreamCipher(Cipher):
    """A cipher that XORs the data with a keystream.

    `keystream(K, state)` returns the next `block_bits` as a tuple of words (of one word, whose low
    byte counts, if `block_bits` is 8), and moves on by storing into `state` or K. With `nonce_bits`,
    the state starts as the block counter followed by the nonce's words; without, as `state_words`
    zeros. Index the state by constants, outside any loop(), and it stays in registers.
    The other arguments are those of BlockCipher.
    """

    _options = "key_bits", "decrypt", "interleave"
    _nature = "is a stream cipher and has no modes"

    def __init__(
        self,
        name: str,
        keystream: Function,
        setup: Function | None = None,
        *,
        block_bits: int = 8,
        key_bits: int | Iterable[int] = 128,
        schedule_words: int | Callable[[int], int] | None = None,
        byteorder: str = "little",
        nonce_bits: int = 0,
        state_words: int = 1,
        word_bits: int = 32,
    ) -> None:
        bits = 8 if block_bits == 8 else checks.block_bits(block_bits, word_bits, "block_bits, if not 8,")
        super().__init__(name, setup, bits, key_bits, schedule_words, byteorder, word_bits)
        self._keystream = checks.function("keystream", keystream, "K", "state")
        self._nonce_bytes = checks.choice("nonce_bits", nonce_bits, range(0, 2049, word_bits)) // 8
        words = max(checks.choice("state_words", state_words, range(1, 257)), 1 + nonce_bits // word_bits)
        holds = f"the block counter, then {self._as_words('the nonce')}, then any zeros"
        holds = f"{holds if nonce_bits else 'zeros at first'}; kept from call to call"
        self._state = Array("state", words, self._width, "state", description=holds)

    def encrypt(
        self, key: bytes, data: bytes, nonce: bytes | None = None, counter: int | None = None, **others: None
    ) -> bytes:
        """Encrypt or decrypt data of any length, natively. With a nonce, blocks count from `counter` or 0."""
        return self._native(Options(), key=key, data=data, nonce=nonce, counter=counter, **others)

    decrypt = encrypt

    def _start(self, data: bytes, nonce: bytes | None = None, counter: int | None = None) -> Words:
        state = np.zeros(self._state.length, f"<u{self._width}")
        if self._nonce_bytes:
            nonce = checks.octets(f"the nonce of {self.name}", nonce, [self._nonce_bytes])
            last = 256**self._width - max(1, -(-len(data) // self.block_bytes))  # the counter must not wrap
            if counter is not None and (type(counter) is not int or not 0 <= counter <= last):
                raise InputError(f"counter must be 0 to {last} for this data, not {counter!r}")
            words = to_words(nonce, self._byteorder, self._width)
            state[0], state[1 : 1 + len(words)] = counter or 0, words
        return state

    def _plan(self, options: Options) -> Plan:
        width = min(self._width, self.block_bytes)
        checks.returns(
            self._keystream,
            n := self.block_bytes // width,
            self._schedule(options)[1],
            self._state,
            width=self._width,
        )
        step = modes.stream(self._keystream, n, modes.ORDERS[self._byteorder, width])
        others = {"nonce": self._nonce_bytes, "counter": 0} if self._nonce_bytes else {}
        return self._over_blocks(options, step, [self._state], self._start, others)
