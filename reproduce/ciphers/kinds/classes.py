"""Block ciphers, stream ciphers and hashes, made from plain functions over words."""

from collections.abc import Callable, Iterable

import numpy as np

from reproduce.tracing import Array, Trace, bswap, word
from reproduce.tracing.twin import MAX_ELEMENTS

from . import checks, modes
from .driver import Driver, Schedule, Words, to_words
from .modes import Function

_BLOCK_BITS = range(32, 2049, 32)
_KEY_BITS = range(8, 8193, 8)
_WORDS = range(1, MAX_ELEMENTS + 1)


class _Algorithm:
    modes: tuple[str, ...] = ()
    key_bits: tuple[int, ...] = ()  # the default first

    def __init__(self, name: str, block_bits: int, byteorder: str) -> None:
        if not isinstance(name, str) or not name.strip() or not name.isprintable():
            raise ValueError(f"the first argument must be a name of one line, not {name!r}")
        self.name, self.block_bytes = name, block_bits // 8
        self._byteorder = checks.choice("byteorder", byteorder, ("little", "big"))
        self._block = Array("block", block_bits // 32) if block_bits > 8 else Array("block", 1, 1)
        self._order = bswap if byteorder == "big" and block_bits > 8 else word

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


class _Cipher(_Algorithm):
    def _keyed(
        self,
        setup: Function | None,
        key_bits: int | Iterable[int],
        schedule_words: int | Callable[[int], int] | None,
    ) -> None:
        given = key_bits if isinstance(key_bits, Iterable) and not isinstance(key_bits, str) else [key_bits]
        sizes = {checks.choice("key_bits", bits, _KEY_BITS if setup else _KEY_BITS[3::4]) for bits in given}
        if not sizes:
            raise ValueError("key_bits must hold at least one size")
        if (setup is None) != (schedule_words is None):
            raise ValueError("setup and schedule_words, the length of the array it fills, go together")
        self.key_bits = tuple(sorted(sizes, key=lambda bits: (bits != 128, bits)))
        self._setup = None if setup is None else checks.function("setup", setup, "key", "K")
        self._key_width = 1 if any(bits % 32 for bits in sizes) else 4
        self._schedule_words = {}
        for bits in sizes:
            words = schedule_words(bits) if callable(schedule_words) else schedule_words
            words = bits // 32 if setup is None else words
            self._schedule_words[bits] = checks.choice("schedule_words", words, _WORDS)

    def _bits(self, key: bytes) -> int:
        sizes = sorted(bits // 8 for bits in self.key_bits)
        return 8 * len(checks.octets(f"the key of {self.name}", key, sizes))

    def _schedule(self, bits: int | None, setup: Function | None) -> Schedule:
        asked = self.key_bits[0] if bits is None else bits
        size = checks.choice(f"key_bits of {self.name}", asked, sorted(self.key_bits))
        key = Array("key", size // 8 // self._key_width, self._key_width)
        K = Array("K", self._schedule_words[size])
        if setup:
            checks.returns(setup, 0, key, K)
        return Schedule(setup, key, K)


class BlockCipher(_Cipher):
    """A block cipher, in ECB, CBC and CTR mode.

    `encrypt(K, block)` and `decrypt(K, block)` take the key schedule and a tuple of words, and
    return such a tuple. `setup(key, K)` fills the schedule, an array of `schedule_words` words (a
    number, or a function of the key's bits); without it, K is the key. `decrypt_setup` takes its
    place where decryption needs another schedule. `key` is an array of words, or of bytes if some
    size in `key_bits` is not whole words. `byteorder` says how the bytes of keys and blocks make words.

    >>> def encrypt(K, block):
    ...     a, b = block
    ...     return b ^ K[0], a + K[1]
    >>> BlockCipher("toy", encrypt, block_bits=64, key_bits=64).encrypt(bytes(8), b"abcdefgh")
    b'efghabcd'
    """

    modes = ("ecb", "cbc", "ctr")

    def __init__(
        self,
        name: str,
        encrypt: Function,
        decrypt: Function | None = None,
        setup: Function | None = None,
        *,
        block_bits: int = 128,
        key_bits: int | Iterable[int] = 128,
        schedule_words: int | Callable[[int], int] | None = None,
        byteorder: str = "little",
        decrypt_setup: Function | None = None,
    ) -> None:
        super().__init__(name, checks.choice("block_bits", block_bits, _BLOCK_BITS), byteorder)
        self._keyed(setup, key_bits, schedule_words)
        self._encrypt = checks.function("encrypt", encrypt, "K", "block")
        self._decrypt = None if decrypt is None else checks.function("decrypt", decrypt, "K", "block")
        self._decrypt_setup = self._setup
        if decrypt_setup is not None:
            if setup is None:
                raise ValueError("decrypt_setup needs setup and schedule_words too")
            self._decrypt_setup = checks.function("decrypt_setup", decrypt_setup, "key", "K")

    def encrypt(
        self, key: bytes, data: bytes, mode: str = "ecb", iv: bytes | None = None, **others: None
    ) -> bytes:
        """Encrypt natively. ECB and CBC take whole blocks; in CTR, `iv` is the first counter block."""
        return self._driver(self._bits(key), mode, False).native(key=key, data=data, iv=iv, **others)

    def decrypt(
        self, key: bytes, data: bytes, mode: str = "ecb", iv: bytes | None = None, **others: None
    ) -> bytes:
        """Undo `encrypt`."""
        return self._driver(self._bits(key), mode, True).native(key=key, data=data, iv=iv, **others)

    def trace(
        self,
        key_bits: int | None = None,
        mode: str | None = None,
        decrypt: bool = False,
        interleave: int = 1,
        setup: bool = False,
    ) -> Trace:
        """The operations for `interleave` blocks at a time, and with `setup` for the key schedule too.

        The defaults are ECB, and a key of 128 bits or else the smallest.
        """
        if mode == "cbc" and not decrypt and interleave != 1:
            raise ValueError("CBC encryption needs each block for the next, so interleave must be 1")
        return self._driver(key_bits, "ecb" if mode is None else mode, decrypt).trace(interleave, setup)

    def _driver(self, key_bits: int | None, mode: str, decrypt: bool) -> Driver:
        checks.choice("mode", mode, self.modes)
        inverse = checks.choice("decrypt", decrypt, (False, True)) and mode != "ctr"
        schedule = self._schedule(key_bits, self._decrypt_setup if inverse else self._setup)
        transform, n, size = self._decrypt if inverse else self._encrypt, self._block.length, self.block_bytes
        if transform is None:
            raise ValueError(f"{self.name} was given no decrypt function, so it decrypts only in mode ctr")
        checks.returns(transform, n, schedule.K, n)

        def start(data: bytes, iv: bytes | None = None) -> tuple[bytes, Words]:
            if mode == "ecb" and iv is not None:
                raise ValueError("mode ecb takes no iv; choose mode cbc or ctr to use one")
            if mode != "ctr" and len(data) % size:
                raise ValueError(
                    f"data in mode {mode} must be whole blocks of {size} bytes, not {len(data)} bytes"
                )
            iv = b"" if mode == "ecb" else checks.octets(f"the iv of {self.name} in mode {mode}", iv, [size])
            return data, to_words(iv, "big" if mode == "ctr" else self._byteorder)

        make = {
            "ecb": modes.ecb,
            "cbc": modes.cbc_decrypt if inverse else modes.cbc_encrypt,
            "ctr": modes.ctr,
        }
        step = make[mode](transform, n, self._order)
        state_words, inputs = (0, {"iv": 0}) if mode == "ecb" else (n, {"iv": size})
        return Driver(self.name, step, self._block, state_words, self._byteorder, start, schedule, inputs)


class StreamCipher(_Cipher):
    """A cipher that XORs the data with a keystream.

    `keystream(K, state)` returns the next `block_bits` as a tuple of words (of one word, whose low
    byte counts, if `block_bits` is 8), and moves on by storing into `state` or K. With `nonce_bits`,
    the state starts as the block counter followed by the nonce's words; without, as `state_words`
    zeros. Index the state by constants, outside any loop(), and it stays in registers.
    The other arguments are those of BlockCipher.
    """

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
    ) -> None:
        bits = 8 if block_bits == 8 else checks.choice("block_bits, if not 8,", block_bits, _BLOCK_BITS)
        super().__init__(name, bits, byteorder)
        self._keyed(setup, key_bits, schedule_words)
        self._keystream = checks.function("keystream", keystream, "K", "state")
        self._nonce_bytes = checks.choice("nonce_bits", nonce_bits, range(0, 2049, 32)) // 8
        self._state_words = max(
            checks.choice("state_words", state_words, range(1, 257)), 1 + nonce_bits // 32
        )

    def encrypt(
        self, key: bytes, data: bytes, nonce: bytes | None = None, counter: int | None = None, **others: None
    ) -> bytes:
        """Encrypt or decrypt data of any length, natively. With a nonce, blocks count from `counter` or 0."""
        return self._driver(self._bits(key)).native(
            key=key, data=data, nonce=nonce, counter=counter, **others
        )

    decrypt = encrypt

    def trace(
        self,
        key_bits: int | None = None,
        mode: None = None,
        decrypt: bool = False,
        interleave: int = 1,
        setup: bool = False,
    ) -> Trace:
        """The operations for `interleave` steps at a time. Both directions are the same."""
        if mode is not None:
            raise ValueError(f"{self.name} is a stream cipher and has no modes, so leave out mode {mode!r}")
        checks.choice("decrypt", decrypt, (False, True))
        return self._driver(key_bits).trace(interleave, setup)

    def _start(
        self, data: bytes, nonce: bytes | None = None, counter: int | None = None
    ) -> tuple[bytes, Words]:
        state = np.zeros(self._state_words, "<u4")
        if self._nonce_bytes:
            nonce = checks.octets(f"the nonce of {self.name}", nonce, [self._nonce_bytes])
            last = (1 << 32) - max(1, -(-len(data) // self.block_bytes))  # the counter must not wrap
            if counter is not None and (type(counter) is not int or not 0 <= counter <= last):
                raise ValueError(f"counter must be 0 to {last} for this data, not {counter!r}")
            state[: 1 + len(nonce) // 4] = counter or 0, *to_words(nonce, self._byteorder)
        return data, state

    def _driver(self, key_bits: int | None) -> Driver:
        schedule, n, words = self._schedule(key_bits, self._setup), self._block.length, self._state_words
        checks.returns(self._keystream, n, schedule.K, Array("state", words))
        step = modes.stream(self._keystream, n, self._order)
        inputs = {"nonce": self._nonce_bytes, "counter": 0} if self._nonce_bytes else {}
        return Driver(self.name, step, self._block, words, self._byteorder, self._start, schedule, inputs)


class Hash(_Algorithm):
    """A Merkle-Damgard hash, padded with a one bit, zeros and a 64-bit length.

    `compress(H, block)` takes two tuples of words, and returns the next H. The first H is `initial`,
    and the last is the digest.
    """

    def __init__(
        self,
        name: str,
        compress: Function,
        initial: Iterable[int],
        *,
        block_bits: int = 512,
        byteorder: str = "big",
    ) -> None:
        super().__init__(name, checks.choice("block_bits", block_bits, _BLOCK_BITS), byteorder)
        self._compress = checks.function("compress", compress, "H", "block")
        words = list(initial) if isinstance(initial, Iterable) else []
        if not 0 < len(words) <= 64 or not all(isinstance(w, int) and 0 <= w < 1 << 32 for w in words):
            raise ValueError("initial must be 1 to 64 integers, each of at most 32 bits")
        self._initial = np.array(words, "<u4")

    def digest(self, data: bytes) -> bytes:
        """Hash natively."""
        return self._driver().native(data=data)

    def trace(
        self,
        key_bits: None = None,
        mode: None = None,
        decrypt: bool = False,
        interleave: int = 1,
        setup: bool = False,
    ) -> Trace:
        """The operations for one block. The keywords are a cipher's, and only their defaults apply."""
        changed = {
            "key_bits": key_bits is not None,
            "mode": mode is not None,
            "decrypt": decrypt,
            "interleave": interleave != 1,
        }
        if keyword := next(filter(changed.get, changed), None):
            raise ValueError(f"{self.name} is a hash, so leave out {keyword}")
        return self._driver().trace(interleave, setup)

    def _start(self, data: bytes) -> tuple[bytes, Words]:
        zeros = bytes(-(len(data) + 9) % self.block_bytes)
        return data + (b"\x80" + zeros + (8 * len(data)).to_bytes(8, self._byteorder)), self._initial

    def _driver(self) -> Driver:
        n, words = self._block.length, len(self._initial)
        checks.returns(self._compress, words, words, n)
        step = modes.chain(self._compress, n, self._order, words)
        return Driver(self.name, step, self._block, words, self._byteorder, self._start)
