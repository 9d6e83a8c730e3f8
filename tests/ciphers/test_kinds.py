"""Kernels, sponges, MACs, authenticated ciphers and 64-bit words, as a user defines them."""

import array
import hashlib
import hmac
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from Crypto.Cipher import DES3

import reproduce
from reproduce import AEAD, MAC, Argument, BlockCipher, Hash, Kernel, Sponge, StreamCipher, cipher, rotl, rotr
from reproduce.ciphers import keccak, sha256, sha512, variants
from reproduce.tools import export

ARM = reproduce.machine("sa1110")
KEY = bytes(range(16))
GCM, NTT = cipher("aes-gcm"), cipher("ml-kem-ntt")


def product(c, a, b):
    c[0] = reproduce.word64(a[0]) * b[0] + b[1]


OPERANDS = {
    "c": Argument(1, 64, "out", "the sum"),
    "a": Argument(1, use="in"),
    "b": Argument(2, 16, "in", below=1000),
}
PRODUCT = Kernel("product", product, OPERANDS)


def siphash_rounds(v, count):
    a, b, c, d = v[0], v[1], v[2], v[3]
    for _ in range(2 * count):  # the two halves of a round differ in their rotations alone
        m, n = (17, 21) if _ % 2 else (13, 16)
        a, c = a + b, c + d
        a, b, c, d = c, rotl(b, m) ^ a, rotl(a, 32), rotl(d, n) ^ c
    v[0], v[1], v[2], v[3] = a, b, c, d


def start(v, key):
    for j, text in enumerate([b"somepseu", b"dorandom", b"lygenera", b"tedbytes"]):
        v[j] = key[j % 2] ^ int.from_bytes(text, "big")


def absorb(v, m):
    v[3] ^= m[0]
    siphash_rounds(v, 2)
    v[0] ^= m[0]


def finish(v, tag):
    v[2] ^= 255
    siphash_rounds(v, 4)
    tag[0] = v[0] ^ v[1] ^ v[2] ^ v[3]


def siphash(run, key, data):
    run(start, key=key)
    run(absorb, m=data + bytes(7 - len(data) % 8) + bytes([len(data) % 256]))
    return run(finish)


ROUTINES = start, finish, absorb
ARRAYS = {
    "v": Argument(4, 64),
    "key": Argument(2, 64, "in"),
    "m": Argument(1, 64, "in", stream=True),
    "tag": Argument(1, 64, "out"),
}
SIPHASH = MAC("siphash-2-4", siphash, ROUTINES, ARRAYS)


def speck128(K, block):
    (y, x), k, l = block, K[0], K[1]
    for i in range(32):
        x = (rotr(x, 8) + y) ^ k
        y = rotl(y, 3) ^ x
        l = (rotr(l, 8) + k) ^ i
        k = rotl(k, 3) ^ l
    return y, x


def test_a_kernel_runs_is_explained_swept_and_exported():
    inputs, expected = {"a": [2**32 - 1], "b": np.array([999, 7])}, {"c": [999 * (2**32 - 1) + 7]}
    program = ARM.compile(PRODUCT.trace())
    assert PRODUCT.run(**inputs) == program.run(**inputs).output == expected
    why = reproduce.explain(PRODUCT, ARM)
    assert str(why).startswith(f"product on sa1110: {why.cycles} cycles\n")
    with ThreadPoolExecutor(1) as executor:
        (row,) = reproduce.sweep(PRODUCT, ARM, executor=executor, progress=False).to_dict("records")
    sizes = {"bytes": 8, "table_bytes": 0, "stack_bytes": program.stack_bytes, "cycles": why.cycles}
    assert {key: row[key] for key in sizes} == {key: why.as_dict()[key] for key in sizes} == sizes
    text = export.assembly(program)
    assert "void product_run(uint64_t c[1], const uint32_t a[1], const uint16_t b[2]);" in text
    assert "8 bytes: the sum" in text


def test_the_names_of_arrays_mean_nothing():
    def copy(key, data, iv):
        key[0] = data[4999] + iv[0]

    arrays = {"key": Argument(1, use="out"), "data": Argument(5000, 8, "in"), "iv": Argument(1, use="in")}
    program = ARM.compile(Kernel("copy", copy, arrays).trace())
    warm, cold = (program.run(data=bytes(4999) + b"\5", iv=[2], cold=cold) for cold in (False, True))
    assert warm.output == {"key": [7]} and warm.cycles < cold.cycles
    assert "the key" not in export.assembly(program)


def test_own_mac():
    """The example of SipHash's paper."""
    inputs, tag = {"key": KEY, "data": KEY[:15]}, (0xA129CA6149BE45E5).to_bytes(8, "little")
    assert SIPHASH.digest(**inputs) == ARM.compile(SIPHASH.trace()).run(**inputs).output == tag


def test_a_routine_that_stores_into_its_input_leaves_the_callers_bytes_alone():
    def wipe(m):
        m[0] = 0

    data = bytes(range(1, 17))
    MAC("wipe", lambda run, key, data: run(wipe, m=data), [wipe], ARRAYS).digest(data, KEY)
    assert list(data) == list(range(1, 17))


def test_a_mac_without_a_key_is_a_hash():
    fixed = MAC(
        "fixed", lambda run, key, data: siphash(run, key + KEY, data), ROUTINES, ARRAYS, key_bits=None
    )
    run = ARM.compile(fixed.trace()).run(data=b"text")
    assert fixed.digest(b"text") == run.output == SIPHASH.digest(b"text", KEY)
    with pytest.raises(ValueError, match="takes no key"):
        fixed.digest(b"text", KEY)


@pytest.mark.parametrize("length", [0, 111, 112, 128])
def test_own_hash_with_a_long_length_field_and_a_short_digest(length):
    initial = [sha512.fraction(p, 2) for p in sha512.PRIMES[8:16]]
    sha384 = Hash(
        "sha384", sha512.compress, initial, block_bits=1024, word_bits=64, length_bits=128, digest_bits=384
    )
    assert sha384.digest(bytes(length)) == hashlib.sha384(bytes(length)).digest()


def test_own_padding():
    """The inner hash of HMAC, started after its key block, counts that block in its length."""
    padded = KEY.ljust(64, b"\0")
    inner, outer = (bytes(b ^ mask for b in padded) for mask in (0x36, 0x5C))
    bare = Hash("bare", sha256.compress, sha256.INITIAL, padding=b"", length_bits=0)

    def pad(length):
        return b"\x80" + bytes(-(length + 9) % 64) + (8 * (64 + length)).to_bytes(8, "big")

    keyed = Hash(
        "keyed", sha256.compress, np.frombuffer(bare.digest(inner), ">u4"), padding=pad, length_bits=0
    )
    assert hashlib.sha256(outer + keyed.digest(b"text")).digest() == hmac.digest(KEY, b"text", "sha256")


def test_own_sponge():
    shake256 = keccak.sponge("shake256", keccak.compact, 512, 0x1F, None)
    assert shake256.digest(KEY, length=300) == hashlib.shake_256(KEY).digest(300)


def test_block_cipher_of_64_bit_words():
    """The example of Speck's designers, and then counter blocks that carry from word to word."""
    little = BlockCipher("speck128", speck128, word_bits=64)
    assert little.encrypt(KEY, b" made it equival").hex() == "180d575cdffe60786532787951985da6"
    counters = b"".join((2**64 - 1 + n).to_bytes(16, "big") for n in range(2))
    for made in little, BlockCipher("swapped", speck128, word_bits=64, byteorder="big"):
        run = ARM.compile(made.trace(mode="ctr")).run(key=KEY, data=bytes(32), iv=counters[:16])
        assert run.output == made.encrypt(KEY, counters)


def test_stream_cipher_of_64_bit_words():
    def count(K, state):
        state[0] += 1
        return state[0], state[1] ^ K[0]

    made = StreamCipher(
        "count", count, block_bits=128, key_bits=64, nonce_bits=64, word_bits=64, byteorder="big"
    )
    expected = b"\0\0\1\0\0\0\0\1" + b"Abcdefgh"
    assert made.encrypt(b" " + bytes(7), bytes(16), nonce=b"abcdefgh", counter=1 << 40) == expected


@pytest.mark.parametrize("variant", variants("3des")[:2])
def test_two_key_triple_des(variant):
    made, key = cipher("3des", variant), bytes(range(0, 32, 2))
    ciphertext = DES3.new(key, DES3.MODE_ECB).encrypt(KEY)
    assert (made.encrypt(key, KEY), made.decrypt(key, ciphertext)) == (ciphertext, KEY)


@pytest.mark.parametrize("data", [np.arange(6000).astype("u1").reshape(2, -1), array.array("B", KEY)])
def test_any_buffer_of_bytes_is_data(data):
    run = ARM.compile(cipher("sha256").trace()).run(data=data)
    assert cipher("sha256").digest(data) == run.output == hashlib.sha256(data).digest()


def test_blocks_that_do_not_divide_the_rehearsal():
    made = BlockCipher("turn", lambda K, block: (*block[1:], block[0]), block_bits=96)
    assert ARM.compile(made.trace()).run(key=KEY, data=b"aaaabbbbcccc" * 400).output == b"bbbbccccaaaa" * 400


@pytest.mark.parametrize("machine", ["sa1110", "4w", "blackfin"])
def test_stack_and_table_bytes(machine):
    """SHA-256 has a schedule of 64 words and as many constants. The frame holds the lowest store."""
    program, seen = reproduce.machine(machine).compile(cipher("sha256").trace()), set()

    def observer(lines, addresses, results):
        stores = [n for n, line in enumerate(program.code.lines) if line.instruction.stores]
        seen.update(addresses[np.isin(lines, stores)].tolist())

    program.run(data=b"", observer=observer)
    top = reproduce.compiler.host.MachineHost(program, 0).memory.stack
    assert 256 <= top - min(seen) <= program.stack_bytes < top - min(seen) + 16
    assert program.table_bytes == 256


def mac(driver, routines=ROUTINES, arrays=ARRAYS):
    return MAC("x", driver, routines, arrays).digest(b"", KEY)


BAD = [
    (lambda: GCM.encrypt(bytes(15), b"", bytes(12)), "key of aes-gcm must be 16, 24 or 32 bytes, not 15"),
    (lambda: GCM.encrypt(KEY, b"", KEY), "nonce of aes-gcm must be 12 bytes, not 16"),
    (lambda: GCM.encrypt(KEY, b""), "nonce of aes-gcm is missing; it must be 12 bytes"),
    (lambda: GCM.encrypt(KEY, b"", bytes(12), "text"), "associated must be bytes, not str"),
    (lambda: GCM.encrypt(KEY, b"", iv=bytes(12)), "takes no iv, only key, data, nonce and associated"),
    (lambda: GCM.decrypt(KEY, bytes(15), bytes(12)), "must end with a tag of 16 bytes"),
    (lambda: GCM.trace(mode="cbc"), "is an authenticated cipher, so leave out mode"),
    (lambda: cipher("poly1305").digest(b""), "key of poly1305 is missing; it must be 32 bytes"),
    (lambda: cipher("shake128").digest(b""), "length, in bytes, must be 0 to 1073741824, not None"),
    (lambda: cipher("shake128").digest(b"", -1), "not -1"),
    (lambda: cipher("sha3-256").digest(b"", length=16), "takes no length"),
    (lambda: cipher("sha512").digest(b"", key=KEY), "takes no key"),
    (lambda: cipher("sha512").digest(np.arange(3)), r"not wider numbers; .*\.tobytes\(\)"),
    (lambda: NTT.run(f=[0] * 255), "f must be 256 integers from 0 to 3328, not 255"),
    (lambda: NTT.run(f=[3329] * 256), "but one is 3329"),
    (lambda: NTT.run(f=[0.5] * 256), "but one is 0.5"),
    (lambda: NTT.run(f=iter([0] * 256)), "in a list"),
    (lambda: NTT.run(g=[0] * 256), "takes no g, only f"),
    (lambda: Argument(0), "length must be 1 to 65536"),
    (lambda: Argument(1, 24), "bits must be 8, 16, 32 or 64"),
    (lambda: Argument(1, use="read"), "use must be in, out or inout"),
    (lambda: Argument(1, 8, below=257), "below must be"),
    (lambda: Kernel("x", product, {"c": 1}), "dictionary of Arguments"),
    (lambda: Kernel("x", lambda cold: None, {"cold": Argument(1)}), "cold is a keyword"),
    (lambda: Kernel("x", lambda a: None, {"a": Argument(1, use="in")}), "needs an array"),
    (
        lambda: Kernel("x", lambda b: None, {"a": Argument(1)}).trace(),
        "parameter b must be one of the arrays, a",
    ),
    (lambda: Kernel("x", lambda a: a[0], {"a": Argument(1)}).trace(), "return nothing"),
    (lambda: Hash("x", sha256.compress, [0] * 8, padding=lambda n: b"\1").digest(b""), "not to blocks of 64"),
    (lambda: Hash("x", sha256.compress, [0] * 8, digest_bits=512), "digest_bits must be 8 to 256"),
    (lambda: Hash("x", lambda H, M: (reproduce.word64(H[0]),), [0]).digest(b""), "word_bits=64"),
    (lambda: Sponge("x", keccak.compact, [0] * 2, rate_bits=192), "at most the state's 128"),
    (lambda: BlockCipher("x", speck128, block_bits=96, word_bits=64), "in steps of 64"),
    (lambda: mac(siphash, [absorb]), "start is run, so list it"),
    (lambda: mac(siphash, [absorb, finish]), "last routine .* must take a stream"),
    (lambda: mac(siphash, [absorb, absorb]), "distinct ASCII names"),
    (lambda: mac(lambda run, key, data: run(start)), "key of start is missing; it must be 16 bytes"),
    (lambda: mac(lambda run, key, data: run(start, k=key)), "start takes no k"),
    (lambda: mac(lambda run, key, data: run(absorb, m=bytes(9))), "whole blocks of 8 bytes, not 9"),
    (lambda: mac(lambda run, key, data: None), "tag that the driver returns"),
    (lambda: AEAD("x", *[lambda *_: b""] * 2, ROUTINES, ARRAYS).encrypt(KEY, b"", KEY), "a tag of 16 bytes"),
]


@pytest.mark.parametrize("call, message", BAD, ids=[message for _, message in BAD])
def test_bad_input_gets_one_line(call, message):
    with pytest.raises(ValueError, match=message) as caught:
        call()
    assert "\n" not in str(caught.value)
