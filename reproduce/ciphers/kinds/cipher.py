"""What block and stream ciphers share: a key schedule, and a routine that turns `src` into `dst`."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from reproduce.errors import InputError
from reproduce.tracing import Array, CipherError, Host, functions

from . import checks
from .algorithm import Algorithm, Options, Plan, Words, lend, sample, to_words
from .modes import Function


class Cipher(Algorithm):
    """The base of BlockCipher and StreamCipher."""

    def __init__(
        self,
        name: str,
        setup: Function | None,
        block_bits: int,
        key_bits: int | Iterable[int],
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
            self._schedule_words[bits] = checks.length(
                "schedule_words", words if setup else bits // word_bits
            )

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
        src = Array(
            "src", size // width, width, "stream", description="the input, as bytes in their own order"
        )
        dst = Array("dst", size // width, width, "stream", description="the output, likewise")
        on_integers = None
        try:
            if expand:
                checks.returns(expand, 0, key, K)
        except CipherError as refusal:
            if options.setup:
                raise
            on_integers = functions.on_integers(expand, (key, K), refusal)

        def schedule(host: Host, words: Words) -> Words:
            if expand is None:
                return host.array(words)
            filled = np.zeros(K.length, f"<u{K.width}")
            if options.setup:
                host.call("setup", host.array(words), filled := host.array(filled))
                return filled
            (on_integers or functions.native(expand, (key, K)))(words, filled)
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

        routines = {"setup": (expand, [key, K])} if options.setup and expand else {}
        routines["blocks"] = step, [K, *state, src, dst]
        inputs = partial(sample, {"key": key.size, **others}, size)
        mode = f"Mode: {options.mode.upper()}." if options.mode else ""
        return Plan(self.name, routines, driver, inputs, size, options.interleave, mode)
