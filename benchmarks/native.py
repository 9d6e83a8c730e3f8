"""Native ciphers against PyCryptodome's portable C, and Numba's tracing against Python's."""

import random
import time
from collections.abc import Callable, Sized
from statistics import geometric_mean

from Crypto.Cipher import AES, ARC4, DES3, Blowfish
from Crypto.Hash import SHA1, SHA3_256, SHA256, SHA512

import reproduce
from benchmarks import Line
from reproduce.ciphers.kinds import Block
from reproduce.tracing import Array, Memory, functions, read
from reproduce.tracing.words import Recording

DATA = random.Random(0).randbytes(2 << 20)
KEY = random.Random(1).randbytes(32)


def _times_faster(ours: Callable[[], object], theirs: Callable[[], object]) -> float:
    """By the least CPU time of nine runs each, taken in turn."""
    best = [float("inf")] * 2
    for _ in range(9):
        for j, function in enumerate((ours, theirs)):
            start = time.process_time()
            function()
            best[j] = min(best[j], time.process_time() - start)
    return best[1] / best[0]


def _pairs() -> dict[str, tuple[Callable[[], bytes], Callable[[], bytes]]]:
    def cbc(name: str, key: bytes, module: object, **options: bool) -> tuple[Callable[[], bytes], ...]:
        ours = reproduce.cipher(name)
        iv = bytes(ours.block_bytes)
        return (
            lambda: ours.encrypt(key, DATA, mode="cbc", iv=iv),
            lambda: module.new(key, module.MODE_CBC, iv, **options).encrypt(DATA),
        )

    def digest(name: str, module: object) -> tuple[Callable[[], bytes], ...]:
        return lambda: reproduce.cipher(name).digest(DATA), lambda: module.new(DATA).digest()

    def their_gcm() -> bytes:
        gcm = AES.new(KEY, AES.MODE_GCM, nonce=bytes(12), use_aesni=False, use_clmul=False)
        return b"".join(gcm.encrypt_and_digest(DATA))

    SHA256._raw_sha256_lib = SHA256._raw_sha256_portable_lib  # no keyword turns the SHA instructions off
    return {
        "AES": cbc("rijndael", KEY[:16], AES, use_aesni=False),
        "3DES": cbc("3des", KEY[:24], DES3),
        "Blowfish": cbc("blowfish", KEY[:16], Blowfish),
        "RC4": (lambda: reproduce.cipher("rc4").encrypt(KEY, DATA), lambda: ARC4.new(KEY).encrypt(DATA)),
        "SHA-1": digest("sha1", SHA1),
        "SHA-256": digest("sha256", SHA256),
        "SHA-512": digest("sha512", SHA512),
        "SHA3-256": digest("sha3-256", SHA3_256),
        "AES-GCM": (lambda: reproduce.cipher("aes-gcm").encrypt(KEY, DATA, bytes(12)), their_gcm),
    }


def _tracing(name: str, encrypt: Callable[[Memory, Block], Block], words: int) -> float:
    def block(K: Memory, data: Memory) -> None:
        data[0], data[1], data[2], data[3] = encrypt(K, read(data, 4))

    arrays = [Array("K", words), Array("data", 4)]
    record = functions.tracer(block, arrays)

    def interpret() -> Sized:
        return functions._tape(functions._run(block, arrays, Recording([])))

    assert len(record()) == len(interpret()), name
    return _times_faster(record, interpret)


def measure() -> list[Line]:
    """Block ciphers run in CBC mode, on 2 MB, key set-up included.

    ChaCha20 is left out. On x86-64, even the build that PyCryptodome calls portable works on four blocks
    at a time, with SSE2 intrinsics.
    """
    from reproduce.ciphers import rc6, serpent
    from reproduce.ciphers.rijndael import four_tables

    ratios = {}
    for name, (ours, theirs) in _pairs().items():
        assert ours() == theirs(), name
        ratios[name] = _times_faster(ours, theirs)
    lines = [
        (f"{name}, times PyCryptodome's speed", ratio, "at least 0.8", ratio >= 0.8)
        for name, ratio in ratios.items()
    ]
    mean = geometric_mean(ratios.values())
    lines.append(("their geometric mean", mean, "at least 1", mean >= 1))
    for name, module, words in ("Rijndael", four_tables, 44), ("RC6", rc6, 44), ("Serpent", serpent, 132):
        ratio = _tracing(name, module.encrypt, words)
        lines.append(
            (f"tracing a block of {name}, times the interpreted speed", ratio, "at least 100", ratio >= 100)
        )
    return lines
