"""SHA-512, the sponges, Poly1305, the authenticated ciphers and the NTT, natively and on machines."""

import random

import messages
import pytest
import vectors
from Crypto.Cipher import ChaCha20
from Crypto.Hash import Poly1305
from messages import REFERENCES, Q

import reproduce
from reproduce import AEAD, cipher
from reproduce.models import MACHINES

AEADS = "ascon-aead128", "chacha20-poly1305", "aes-gcm"
VARIANTS = [("sha3-256", "planes"), ("aes-gcm", "clmul")]
FAMILIES = list({reproduce.machine(name).family: name for name in reversed(MACHINES)}.values())


@pytest.mark.parametrize("name, variant", [(n, None) for n in REFERENCES if n != "ml-kem-ntt"] + VARIANTS)
def test_every_length_to_300(name, variant):
    algorithm = cipher(name, variant)
    pairs = [(length, 7 * length % 301) for length in range(301)]
    messages.check(algorithm, algorithm.encrypt if name in AEADS else algorithm.digest, pairs)
    if name in AEADS:
        messages.check(algorithm, algorithm.decrypt, pairs, decrypt=True)


def test_ascon_vectors():
    for entry in vectors.load("ascon-hash256"):
        assert cipher("ascon-hash256").digest(bytes.fromhex(entry["message"])).hex() == entry["digest"]
    for entry in vectors.load("ascon"):
        key, nonce, header, text = (
            bytes.fromhex(entry[n]) for n in ("key", "nonce", "associated_data", "plaintext")
        )
        sealed = cipher("ascon-aead128").encrypt(key, text, nonce=nonce, associated=header)
        assert sealed.hex() == entry["ciphertext"] + entry["tag"]
        assert cipher("ascon-aead128").decrypt(key, sealed, nonce=nonce, associated=header) == text


def test_the_references_give_known_answers():
    """Ascon's are the first of its designers' files."""
    assert messages.ascon_hash(b"").hex().startswith("0b3be5850f2f6b98caf29f8fdea89b64")
    key, nonce = bytes(range(16)), bytes(range(16, 32))
    assert messages.ascon_aead(key, b"", nonce, b"").hex() == "4f9c278211bec9316bf68f46ee8b2ec6"
    theirs = Poly1305.new(key=key + nonce, cipher=ChaCha20, nonce=bytes(12), data=bytes(range(99)))
    secret = ChaCha20.new(key=key + nonce, nonce=bytes(12)).encrypt(bytes(32))
    assert messages.poly1305(secret, bytes(range(99))) == theirs.digest()


def test_poly1305_where_carries_run_far():
    """With r = 1, two blocks bring the sum to either side of 2^130 - 5."""
    ones = b"\xff" * 16
    cases = [
        (b"\1" + bytes(15) + s, ones + bytes([low]) + ones[1:])
        for s in (ones, bytes(16))
        for low in range(248, 256)
    ]
    cases += [(2 * ones, (5 * ones)[:length]) for length in range(80)]
    for key, data in cases:
        assert cipher("poly1305").digest(data, key=key) == messages.poly1305(key, data)


@pytest.mark.parametrize("size", [24, 32])
def test_gcm_with_longer_keys(size):
    inputs = {
        "key": bytes(range(size)),
        "data": bytes(40),
        "nonce": bytes(range(12)),
        "associated": b"header",
    }
    assert cipher("aes-gcm").encrypt(**inputs) == REFERENCES["aes-gcm"](**inputs)


@pytest.mark.parametrize("name", AEADS)
def test_any_change_makes_the_tag_wrong(name):
    inputs = messages.inputs_of(cipher(name), 5, 3)
    inputs["data"] = cipher(name).encrypt(**inputs)
    for part, value in inputs.items():
        for at in range(len(value)):
            with pytest.raises(ValueError, match="tag is wrong"):
                cipher(name).decrypt(**inputs | {part: value[:at] + bytes([value[at] ^ 1]) + value[at + 1 :]})


@pytest.mark.parametrize("extreme", [False, True])
def test_ntt_agrees_with_schoolbook_multiplication(extreme):
    numbers = random.Random(0)
    f, g = ([Q - 1 if extreme else numbers.randrange(Q) for _ in range(256)] for _ in "fg")
    product = [sum(f[i] * g[n - i] * (-1 if i > n else 1) for i in range(256)) % Q for n in range(256)]
    F, G = (cipher("ml-kem-ntt").run(f=factor)["f"] for factor in (f, g))
    assert {"f": F} == messages.ntt(f)
    H = cipher("ml-kem-ntt", "multiply").run(f=F, g=G)["h"]
    assert cipher("ml-kem-ntt", "inverse").run(f=H) == {"f": product}


@pytest.mark.parametrize("machine", FAMILIES)
@pytest.mark.parametrize("name", REFERENCES)
def test_block_boundaries_on_every_family(name, machine):
    """The families take turns at decryption. `make crosscheck` runs every case."""
    algorithm = cipher(name)
    decrypt = isinstance(algorithm, AEAD) and FAMILIES.index(machine) % 2 == 1
    messages.check_program(
        algorithm, reproduce.machine(machine).compile(algorithm.trace(decrypt=decrypt)), decrypt
    )


def test_a_long_message_is_decrypted_warm():
    """The rehearsal cuts the message short, and so off its tag."""
    aead = cipher("chacha20-poly1305")
    inputs = messages.inputs_of(aead, 5000, 5000)
    program = reproduce.machine("sa1110").compile(aead.trace(decrypt=True))
    warm, cold = (
        program.run(cold=cold, **inputs | {"data": aead.encrypt(**inputs)}) for cold in (False, True)
    )
    assert warm.output == inputs["data"] and warm.cycles < cold.cycles
    assert set(warm.by_routine) == {"compare_tags", "clamp", "finish", "accumulate", "blocks"}


def test_poly1305_takes_at_most_150_strongarm_instructions_a_block():
    program = reproduce.machine("sa1110").compile(cipher("poly1305").trace())
    one, two = (program.run(key=bytes(range(32)), data=bytes(size)).instructions for size in (160, 176))
    assert 0 < two - one <= 150
