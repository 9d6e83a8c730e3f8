"""Block and stream ciphers. Each is a key schedule, and a routine that turns `src` into `dst`."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from reproduce.errors import InputError
from reproduce.tracing import Array, CipherError, Host, functions

from . import checks, modes
from .algorithm import Algorithm, Options, Plan, Sizes, Words, lend, sample, to_words
from .modes import Function


class Cipher(Algorithm):
    """The base of BlockCipher and StreamCipher."""

    def __init__(
        self,
        name: str,
        setup: Function | None,
        block_bits: int,
        key_bits: Sizes,
        schedule_words: int | Callable[[int], int] | None,
        byteorder: str,
        word_bits: int,
    ) -> None:
        super().__init__(name)
        self.key_bits = checks.key_sizes(key_bits, 8 if setup else checks.word_bits(word_bits))
        if (setup is None) != (schedule_words is None):
            raise InputError("setup and schedule_words, the length of the array it fills, go together")
        self.block_bytes, self._byteorder = block_bits // 8, checks.byteorder(byteorder)
        self._setup = self._decrypt_setup = setup and checks.function("setup", setup, "key", "K")
        self._width = checks.word_bits(word_bits) // 8
        self._schedule_words = {}
        for bits in self.key_bits:
            words = schedule_words(bits) if callable(schedule_words) else schedule_words
            words = words if setup else bits // word_bits
            self._schedule_words[bits] = checks.length("schedule_words", words)

    def _schedule(self, options: Options) -> tuple[Array, Array]:
        """The shapes of the key and of its schedule."""
        bits = self._key_size(options.key_bits)
        width = 1 if any(bits // 8 % self._width for bits in self.key_bits) else self._width
        holds = self._as_words("the key") if width > 1 else "the bytes of the key"
        key = Array("key", bits // 8 // width, width, description=holds)
        if self._setup:
            holds = f"the schedule of a {bits}-bit key; export with --setup for the function that makes it"
        return key, Array("K", self._schedule_words[bits], self._width, description=holds)

    def _as_words(self, what: str) -> str:
        return f"{what}, read as {self._byteorder}-endian words"

    def _over_blocks(
        self, options: Options, step: Function, state: list[Array], start: Function, others: Mapping[str, int]
    ) -> Plan:
        """The plan that fills K, and then runs `step(K, *state, src, dst)` on each block.

        `others` has the size of each input besides the key and data, or 0 if it may be left out.
        `start(data, **others)` checks them, and gives the first state.
        """
        (key, K), size, width = self._schedule(options), self.block_bytes, min(self._width, self.block_bytes)
        expand = self._decrypt_setup if options.decrypt else self._setup
        stream = partial(Array, length=size // width, width=width, kind="stream")
        src = stream("src", description="the input, as bytes in their own order")
        dst = stream("dst", description="the output, likewise")
        on_integers, filling = None, (key, replace(K, blank=True))
        try:
            if expand:
                checks.returns(expand, 0, *filling)
        except CipherError as refusal:
            if options.setup:
                raise
            on_integers = functions.on_integers(expand, filling, refusal)
        fill = cache(lambda setup: on_integers or functions.native(setup, filling))  # compiled on demand

        def schedule(host: Host, words: Words) -> Words:
            if expand is None:
                return host.array(words)
            filled = np.zeros(K.length, f"<u{K.width}")
            if options.setup:
                host.call("setup", host.array(words), filled := host.array(filled))
                return filled
            fill(expand)(words, filled)
            return host.array(filled)

        def driver(host: Host, **inputs: Any) -> bytes:
            checks.only(self.name, inputs, ["key", "data", *others])
            data = checks.octets("data", inputs.get("data"))
            first = start(data, **{name: inputs.get(name) for name in others})
            secret = checks.octets(f"the key of this {self.name} trace", inputs.get("key"), [key.size])
            if not data:
                return b""
            arrays = [schedule(host, to_words(secret, self._byteorder, key.width))]
            arrays += [host.array(first) for _ in state]
            padded = data + bytes(-len(data) % (options.interleave * size))
            text = lend(host, np.frombuffer(padded, f"<u{width}"))
            host.call("blocks", *arrays, text, out := lend(host, np.zeros(len(text), text.dtype)))
            return out.view(np.uint8)[: len(data)].tobytes()

        routines = {"setup": (expand, [*filling])} if options.setup and expand else {}
        routines["blocks"] = step, [K, *state, src, dst]
        inputs = partial(sample, {"key": key.size, **others}, size)
        mode = f"Mode: {options.mode.upper()}." if options.mode else ""
        return Plan(self.name, routines, driver, inputs, size, options.interleave, mode)


class BlockCipher(Cipher):
    """A block cipher, in ECB, CBC and CTR mode.

    `encrypt(K, block)` and `decrypt(K, block)` take the key schedule and a tuple of words, and
    return such a tuple. `setup(key, K)` fills the schedule, an array of `schedule_words` words (a
    number, or a function of the key's bits); without it, K is the key. `decrypt_setup` takes its
    place where decryption needs another schedule. `key` is an array of words, or of bytes if some
    size in `key_bits` is not whole words. `byteorder` says how the bytes of keys and blocks make words,
    and `word_bits`, 32 or 64, how wide those are.

    >>> def encrypt(K, block):
    ...     a, b = block
    ...     return b ^ K[0], a + K[1]
    >>> BlockCipher("toy", encrypt, block_bits=64, key_bits=64).encrypt(bytes(8), b"abcdefgh")
    b'efghabcd'
    """

    modes = ("ecb", "cbc", "ctr")
    _options = "key_bits", "mode", "decrypt", "interleave"
    _nature = "is a block cipher"

    def __init__(
        self,
        name: str,
        encrypt: Function,
        decrypt: Function | None = None,
        setup: Function | None = None,
        *,
        block_bits: int = 128,
        key_bits: Sizes = 128,
        schedule_words: int | Callable[[int], int] | None = None,
        byteorder: str = "little",
        decrypt_setup: Function | None = None,
        word_bits: int = 32,
    ) -> None:
        bits = checks.block_bits(block_bits, word_bits)
        super().__init__(name, setup, bits, key_bits, schedule_words, byteorder, word_bits)
        self._encrypt = checks.function("encrypt", encrypt, "K", "block")
        self._decrypt = None if decrypt is None else checks.function("decrypt", decrypt, "K", "block")
        if decrypt_setup is not None:
            if setup is None:
                raise InputError("decrypt_setup needs setup and schedule_words too")
            self._decrypt_setup = checks.function("decrypt_setup", decrypt_setup, "key", "K")

    def encrypt(
        self, key: bytes, data: bytes, mode: str = "ecb", iv: bytes | None = None, **others: None
    ) -> bytes:
        """Encrypt natively. ECB and CBC take whole blocks; in CTR, `iv` is the first counter block."""
        return self._native(Options(mode=mode), key=key, data=data, iv=iv, **others)

    def decrypt(
        self, key: bytes, data: bytes, mode: str = "ecb", iv: bytes | None = None, **others: None
    ) -> bytes:
        """Undo `encrypt`."""
        return self._native(Options(mode=mode, decrypt=True), key=key, data=data, iv=iv, **others)

    def _plan(self, options: Options) -> Plan:
        mode = checks.choice("mode", "ecb" if options.mode is None else options.mode, self.modes)
        inverse = options.decrypt and mode != "ctr"
        if mode == "cbc" and not inverse and options.interleave != 1:
            raise InputError("CBC encryption needs each block for the next, so interleave must be 1")
        transform = self._decrypt if inverse else self._encrypt
        if transform is None:
            raise InputError(f"{self.name} was given no decrypt function, so it decrypts only in mode ctr")
        size, width, n = self.block_bytes, self._width, self.block_bytes // self._width
        checks.returns(transform, n, self._schedule(options)[1], n, width=width)

        def start(data: bytes, iv: bytes | None) -> Words:
            if mode == "ecb" and iv is not None:
                raise InputError("mode ecb takes no iv; choose mode cbc or ctr to use one")
            if mode != "ctr" and (got := len(data)) % size:
                raise InputError(f"data in mode {mode} must be whole blocks of {size} bytes, not {got} bytes")
            iv = b"" if mode == "ecb" else checks.octets(f"the iv of {self.name} in mode {mode}", iv, [size])
            return to_words(iv, "big" if mode == "ctr" else self._byteorder, width)

        order = modes.ORDERS[self._byteorder, width]
        if mode == "ctr":
            from_big_endian = modes.ORDERS["little" if self._byteorder == "big" else "big", width]
            step = modes.stream(modes.ctr(transform, n, from_big_endian), n, order)
            holds = "the counter block, read as big-endian words"
        else:
            make = modes.ecb if mode == "ecb" else modes.cbc_decrypt if inverse else modes.cbc_encrypt
            step, holds = make(transform, n, order), self._as_words("the IV")
        chained = Array("state", n, width, "state", description=f"{holds}; kept from call to call")
        state, iv = ([], 0) if mode == "ecb" else ([chained], size)
        return self._over_blocks(options._replace(mode=mode, decrypt=inverse), step, state, start, {"iv": iv})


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
        key_bits: Sizes = 128,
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
        n, (_, K) = self.block_bytes // width, self._schedule(options)
        checks.returns(self._keystream, n, K, self._state, width=self._width)
        step = modes.stream(self._keystream, n, modes.ORDERS[self._byteorder, width])
        others = {"nonce": self._nonce_bytes, "counter": 0} if self._nonce_bytes else {}
        return self._over_blocks(options, step, [self._state], self._start, others)
