"""Run an algorithm's known answers from ../shared/vectors, natively or through a machine."""

import json
from functools import cache
from pathlib import Path

import pytest

from reproduce.ciphers import Hash, StreamCipher, cipher

FOLDER = Path(__file__).parents[2] / "shared" / "vectors"


def load(name):
    """The entries of one file. Skips the test if the folder is not there."""
    if not FOLDER.is_dir():
        pytest.skip("the folder of vectors is not there")
    entries = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))
    return [entry for entry in entries if entry.get("block_bits", 64) == 64]  # Speck has two block sizes


def _cases(algorithm, entry):
    """(options of the trace, inputs, expected output) for each direction of an entry."""
    texts = "key", "iv", "nonce", "plaintext", "ciphertext", "keystream", "message", "digest"
    given = {name: bytes.fromhex(entry[name]) for name in texts if name in entry}
    if isinstance(algorithm, Hash):
        return [({}, {"data": given["message"]}, given["digest"])]
    inputs = {name: given[name] for name in ("key", "iv", "nonce") if name in given}
    options = {"key_bits": 8 * len(given["key"])}
    if isinstance(algorithm, StreamCipher):
        inputs |= {"counter": entry["counter"]} if "counter" in entry else {}
        zeros = bytes(entry["offset"] + len(given["keystream"]))
        return [(options, inputs | {"data": zeros}, given["keystream"])]
    options["mode"] = entry["mode"]
    return [
        (options, inputs | {"data": given["plaintext"]}, given["ciphertext"]),
        (options | {"decrypt": True}, inputs | {"data": given["ciphertext"]}, given["plaintext"]),
    ]


def check(name, variant=None, compile=None, **options):
    """Assert every vector in both directions, and return how many runs that took.

    With `compile`, they go through `compile(trace).run(**inputs).output`; `options`, such as
    setup=True, are passed to `trace`. CBC encryption is never interleaved.
    """
    algorithm = cipher(name, variant)

    @cache
    def program(**how):
        how = options | how
        if how.get("mode") == "cbc" and not how.get("decrypt"):
            how.pop("interleave", None)
        return compile(algorithm.trace(**how))

    def run(how, inputs):
        if compile:
            return program(**how).run(**inputs).output
        if isinstance(algorithm, Hash):
            return algorithm.digest(**inputs)
        mode = {"mode": how["mode"]} if "mode" in how else {}
        return (algorithm.decrypt if how.get("decrypt") else algorithm.encrypt)(**inputs, **mode)

    runs = 0
    for entry in load(name):
        for how, inputs, expected in _cases(algorithm, entry):
            output = run(how, inputs)[entry.get("offset", 0) :]
            assert output == expected, f"{name} {how}, {entry['source']}: {output.hex()} != {expected.hex()}"
            runs += 1
    assert runs
    return runs
