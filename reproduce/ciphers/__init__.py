"""The algorithms by name, and the classes that make an algorithm from functions over words."""

import tomllib
from importlib import import_module
from pathlib import Path
from typing import Any

from reproduce.errors import InputError

from .kinds import AEAD, MAC, Argument, BlockCipher, Function, Hash, Kernel, Sponge, StreamCipher, Tagged

__all__ = [
    "AEAD", "CIPHERS", "MAC", "Argument", "BlockCipher", "Function", "Hash", "Kernel", "Sponge",
    "StreamCipher", "Tagged", "cipher", "variants",
]  # fmt: skip

_TABLE = tomllib.loads(Path(__file__).with_name("algorithms.toml").read_text("ascii"))
CIPHERS = tuple(_TABLE)


def variants(name: str) -> tuple[str, ...]:
    """The implementations of an algorithm, the default first."""
    if name not in CIPHERS:
        raise InputError(f"unknown cipher {name!r}; choose from {', '.join(CIPHERS)}")
    return tuple(_TABLE[name])


def cipher(name: str, variant: str | None = None) -> Any:
    """One of CIPHERS, in its default implementation or the variant named.

    >>> cipher("rijndael").encrypt(bytes(16), bytes(16)).hex()
    '66e94bd4ef8a2c3b884cfa59ca342b2e'
    """
    choices = variants(name)
    if variant is not None and variant not in choices:
        raise InputError(f"unknown variant {variant!r} of {name}; choose from {', '.join(choices)}")
    module, attribute = _TABLE[name][variant or choices[0]].split(":")
    return getattr(import_module(f".{module}", __name__), attribute)
