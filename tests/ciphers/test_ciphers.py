"""Known answers, natively and through the folded traces."""

import pytest
import vectors
from programs import Interpreted

from reproduce.ciphers import cipher

BLOCK_CIPHERS = [
    "rijndael",
    "twofish",
    "rc6",
    "mars",
    "mars-original",
    "serpent",
    "des",
    "3des",
    "blowfish",
    "idea",
]
IMPLEMENTATIONS = [(name, None) for name in [*BLOCK_CIPHERS, "rc4"]] + [("des", "xbox"), ("3des", "xbox")]
COUNTING, ZEROS = bytes(range(32)).hex(), "00" * 16
FIPS_197 = "00112233445566778899aabbccddeeff"

KNOWN = [
    # FIPS 197, appendix C
    ("rijndael", COUNTING[:32], FIPS_197, "69c4e0d86a7b0430d8cdb78070b4c55a"),
    ("rijndael", COUNTING[:48], FIPS_197, "dda97ca4864cdfe06eaf70a0ec0d7191"),
    ("rijndael", COUNTING, FIPS_197, "8ea2b7ca516745bfeafc49904b496089"),
    # The designers' own answers
    ("twofish", ZEROS, ZEROS, "9f589f5cf6122c32b6bfec2f2ae8c35a"),
    (
        "twofish",
        "0123456789abcdeffedcba98765432100011223344556677",
        ZEROS,
        "cfd1d2e5a9be9cdf501f13b892bd2248",
    ),
    ("rc6", ZEROS, ZEROS, "8fc3a53656b1f778c129df4e9848a41e"),
    ("rc6", ZEROS * 2, ZEROS, "8f5fbd0510d15fa893fa3fda6e857ec2"),
    ("mars", ZEROS, ZEROS, "dcc07b8dfb0738d6e30a22dfcf27e886"),
    ("idea", "00010002000300040005000600070008", "0000000100020003", "11fbed2b01986de5"),
    # Brian Gladman's first-round MARS, NESSIE, NBS SP 500-20, SP 800-67, Eric Young, RFC 6229
    ("mars-original", ZEROS, ZEROS, "3251b3dede96c2836b9e063938244c99"),
    ("serpent", "80" + "00" * 15, ZEROS, "264e5481eff42a4606abda06c0bfda3d"),
    ("des", "01" * 8, "8000000000000000", "95f8a5e5dd31d900"),
    ("3des", "0123456789abcdef23456789abcdef01456789abcdef0123", b"The qufc".hex(), "a826fd8ce53b855f"),
    ("blowfish", "00" * 8, "00" * 8, "4ef997456198dd78"),
    ("rc4", "0102030405", ZEROS, "b2396305f03dc027ccc3524a0a1118a8"),
]


@pytest.mark.parametrize(
    "name, key, plaintext, ciphertext", KNOWN, ids=[f"{k[0]}-{4 * len(k[1])}" for k in KNOWN]
)
def test_known_answer(name, key, plaintext, ciphertext):
    key, plaintext, ciphertext = map(bytes.fromhex, (key, plaintext, ciphertext))
    assert cipher(name).encrypt(key, plaintext) == ciphertext
    assert cipher(name).decrypt(key, ciphertext) == plaintext


@pytest.mark.parametrize("name, variant", IMPLEMENTATIONS)
def test_all_vectors(name, variant):
    assert vectors.check(name, variant) > 30


@pytest.mark.parametrize("name, variant", IMPLEMENTATIONS)
@pytest.mark.parametrize("decrypt", [False, True])
def test_trace_computes_what_native_code_does(name, variant, decrypt):
    made = cipher(name, variant)
    for bits in made.key_bits[:3]:
        trace = made.trace(key_bits=bits, decrypt=decrypt, interleave=2, setup=True)
        inputs = trace.sample(3 * made.block_bytes)
        assert Interpreted(trace).run(**inputs).output == (made.decrypt if decrypt else made.encrypt)(
            **inputs
        )


def test_vectors_run_through_a_program():
    assert vectors.check("idea", compile=Interpreted, setup=True, interleave=2) > 30
    with pytest.raises(AssertionError):
        vectors.check("rc6", "18-rounds", compile=Interpreted)


def rc6_as_specified(key, block, r):
    """RC6-32/r on Python's integers, since there are no published answers for 18 rounds."""

    def rotl(x, n):
        x %= 1 << 32
        return (x << n % 32 | x >> -n % 32) % (1 << 32)

    L, (A, B, C, D) = (
        [int.from_bytes(x[j : j + 4], "little") for j in range(0, len(x), 4)] for x in (key, block)
    )
    S, a, b = [0xB7E15163 + i * 0x9E3779B9 for i in range(2 * r + 4)], 0, 0
    for s in range(3 * len(S)):
        a = S[s % len(S)] = rotl(S[s % len(S)] + a + b, 3)
        b = L[s % len(L)] = rotl(L[s % len(L)] + a + b, a + b)
    B, D = B + S[0], D + S[1]
    for i in range(1, r + 1):
        t, u = rotl(B * (2 * B + 1), 5), rotl(D * (2 * D + 1), 5)
        A, B, C, D = B, rotl(C ^ u, t) + S[2 * i + 1], D, rotl(A ^ t, u) + S[2 * i]
    return b"".join(rotl(x, 0).to_bytes(4, "little") for x in (A + S[-2], B, C + S[-1], D))


@pytest.mark.parametrize("rounds", [18, 20])
def test_rc6_rounds(rounds):
    rc6, key, block = cipher("rc6", f"{rounds}-rounds"), bytes(range(24)), bytes(range(100, 116))
    assert rc6.encrypt(key, block) == rc6_as_specified(key, block, rounds)
    assert rc6.decrypt(key, rc6_as_specified(key, block, rounds)) == block
