"""Block ciphers."""

from collections.abc import Callable, Iterable

from reproduce.errors import InputError
from reproduce.tracing import Array

from . import checks, modes
from .algorithm import Options, Plan, Words, to_words
from .cipher import Cipher
from .modes import Function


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
        key_bits: int | Iterable[int] = 128,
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
            if mode != "ctr" and len(data) % size:
                raise InputError(
                    f"data in mode {mode} must be whole blocks of {size} bytes, not {len(data)} bytes"
                )
            iv = b"" if mode == "ecb" else checks.octets(f"the iv of {self.name} in mode {mode}", iv, [size])
            return to_words(iv, "big" if mode == "ctr" else self._byteorder, width)

        order = modes.ORDERS[self._byteorder, width]
        if mode == "ctr":
            from_big_endian = modes.ORDERS["little" if self._byteorder == "big" else "big", width]
            step, holds = (
                modes.ctr(transform, n, order, from_big_endian),
                "the counter block, read as big-endian words",
            )
        else:
            make = modes.ecb if mode == "ecb" else modes.cbc_decrypt if inverse else modes.cbc_encrypt
            step, holds = make(transform, n, order), self._as_words("the IV")
        chained = Array("state", n, width, "state", description=f"{holds}; kept from call to call")
        state, iv = ([], 0) if mode == "ecb" else ([chained], size)
        return self._over_blocks(options._replace(mode=mode, decrypt=inverse), step, state, start, {"iv": iv})
