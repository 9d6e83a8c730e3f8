"""The algorithms by name, and the classes that make an algorithm from functions over words."""

from importlib import import_module
from typing import Any

from reproduce.errors import InputError

from .kinds import AEAD, MAC, Argument, BlockCipher, Function, Hash, Kernel, Sponge, StreamCipher

__all__ = [
    "AEAD", "CIPHERS", "MAC", "Argument", "BlockCipher", "Function", "Hash", "Kernel", "Sponge",
    "StreamCipher", "cipher", "variants",
]  # fmt: skip

# name -> variant -> "module:attribute". The first variant is the default.
_TABLE = {
    "rijndael": {
        "four-tables": "rijndael.four_tables:CIPHER",
        "one-table": "rijndael.v2:CIPHER",
        "textbook": "rijndael.textbook:CIPHER",
        "bytes": "rijndael.bytes:CIPHER",
        "v1": "rijndael.v1:CIPHER",
        "v1t": "rijndael.v1t:CIPHER",
        "proposed": "rijndael.proposed:CIPHER",
        "bc": "rijndael.bc:CIPHER",
        "v2": "rijndael.v2:CIPHER",
    },
    "twofish": {"full-keying": "twofish:CIPHER"},
    "rc6": {"20-rounds": "rc6:CIPHER", "18-rounds": "rc6:EIGHTEEN_ROUNDS"},
    "mars": {"standard": "mars:CIPHER"},
    "mars-original": {"standard": "mars:ORIGINAL"},
    "serpent": {"bitslice": "serpent:CIPHER"},
    "des": {
        "sp-tables": "des.sp_tables:DES",
        "xbox": "des.xbox:DES",
        "sums": "des.sums:DES",
        "textbook": "des.textbook:DES",
    },
    "3des": {
        "sp-tables": "des.sp_tables:TRIPLE_DES",
        "xbox": "des.xbox:TRIPLE_DES",
        "sums": "des.sums:TRIPLE_DES",
        "textbook": "des.textbook:TRIPLE_DES",
    },
    "blowfish": {"standard": "blowfish:CIPHER"},
    "idea": {"standard": "idea:CIPHER"},
    "rc4": {"standard": "rc4:CIPHER"},
    "sha1": {"standard": "sha1:CIPHER"},
    "ecdsa-k163": {"comb": "ecdsa_k163:CIPHER", "shift-and-add": "ecdsa_k163:SHIFT_AND_ADD"},
    "chacha20": {"standard": "chacha20:CIPHER"},
    "sha256": {"standard": "sha256:CIPHER"},
    "sm4": {"standard": "sm4:CIPHER", "four-tables": "sm4_tables:CIPHER"},
    "camellia": {"standard": "camellia:CIPHER"},
    "speck": {"standard": "speck:CIPHER"},
    "sha512": {"standard": "sha512:CIPHER"},
    "sha3-256": {"compact": "keccak:SHA3_256", "planes": "keccak:SHA3_256_PLANES"},
    "shake128": {"compact": "keccak:SHAKE128", "planes": "keccak:SHAKE128_PLANES"},
    "ascon-hash256": {"standard": "ascon:HASH"},
    "ascon-aead128": {"standard": "ascon:CIPHER"},
    "poly1305": {"standard": "poly1305:CIPHER"},
    "chacha20-poly1305": {"standard": "chacha20_poly1305:CIPHER"},
    "aes-gcm": {"tables": "gcm:CIPHER", "clmul": "gcm:CLMUL"},
    "ml-kem-ntt": {"forward": "ntt:FORWARD", "inverse": "ntt:INVERSE", "multiply": "ntt:MULTIPLY"},
}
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
