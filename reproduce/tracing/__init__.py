"""Words, the language that ciphers are written in, and the traces that they leave."""

from .tape import Array, CipherError
from .trace import Host, NativeHost, Trace
from .words import (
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

__all__ = [
    "Array", "CipherError", "Host", "Memory", "NativeHost", "Trace", "Word", "as_bytes", "as_words", "bswap",
    "byte", "equal", "less", "loop", "mulmod", "permute", "read", "replace", "rotl", "rotr", "scratch",
    "select", "table", "word",
]  # fmt: skip
