"""Replications of four papers on how fast ciphers run on processors. Only the names here are public."""

from .ciphers import BlockCipher, Hash, StreamCipher, cipher
from .compiler.select.own_instructions import instruction
from .models import machine
from .tools.explain import explain
from .tools.sweep import sweep
from .tracing import (
    Memory,
    Word,
    as_bytes,
    as_words,
    bswap,
    byte,
    equal,
    less,
    loop,
    mulmod,
    permute,
    read,
    replace,
    rotl,
    rotr,
    scratch,
    select,
    table,
    word,
)

__version__ = "1.0.0"
__all__ = [
    "cipher", "machine", "instruction", "explain", "sweep",
    "BlockCipher", "StreamCipher", "Hash",
    "Memory", "Word", "as_bytes", "as_words", "bswap", "byte", "equal", "less", "loop", "mulmod", "permute",
    "read", "replace", "rotl", "rotr", "scratch", "select", "table", "word",
]  # fmt: skip
