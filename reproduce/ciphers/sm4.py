"""SM4 (GB/T 32907-2016). Decryption is encryption with the round keys in the opposite order."""

from reproduce.ciphers import BlockCipher
from reproduce.tracing import Memory, Word, byte, loop, rotl, table

S = table(
    bytes.fromhex(
        "d690e9fe cce13db7 16b614c2 28fb2c05 2b679a76 2abe04c3 aa441326 49860699"
        "9c4250f4 91ef987a 33540b43 edcfac62 e4b31ca9 c908e895 80df94fa 758f3fa6"
        "4707a7fc f37317ba 83593c19 e6854fa8 686b81b2 7164da8b f8eb0f4b 70569d35"
        "1e240e5e 6358d1a2 25227c3b 01217887 d4004657 9fd32752 4c3602e7 a0c4c89e"
        "eabf8ad2 40c738b5 a3f7f2ce f96115a1 e0ae5da4 9b341a55 ad933230 f58cb1e3"
        "1df6e22e 8266ca60 c02923ab 0d534e6f d5db3745 defd8e2f 03ff6a72 6d6c5b51"
        "8d1baf92 bbddbc7f 11d95c41 1f105ad8 0ac13188 a5cd7bbd 2d74d012 b8e5b4b0"
        "8969974a 0c96777e 65b9f109 c56ec684 18f07dec 3adc4d20 79ee5f3e d7cb3948"
    ),
    bits=8,
)
CK = table(int.from_bytes(bytes(7 * (4 * i + j) % 256 for j in range(4)), "big") for i in range(32))


def tau(a: Word) -> Word:
    return S[byte(a, 3)] << 24 ^ S[byte(a, 2)] << 16 ^ S[byte(a, 1)] << 8 ^ S[byte(a, 0)]


def T(a: Word) -> Word:
    b = tau(a)
    return b ^ rotl(b, 2) ^ rotl(b, 10) ^ rotl(b, 18) ^ rotl(b, 24)


def setup(key: Memory, rk: Memory) -> None:
    k0, k1, k2, k3 = key[0] ^ 0xA3B1BAC6, key[1] ^ 0x56AA3350, key[2] ^ 0x677D9197, key[3] ^ 0xB27022DC
    for i in loop(32):
        b = tau(k1 ^ k2 ^ k3 ^ CK[i])
        k0, k1, k2, k3 = k1, k2, k3, k0 ^ b ^ rotl(b, 13) ^ rotl(b, 23)
        rk[i] = k3


def reverse(rk: Memory) -> None:
    for i in loop(16):
        rk[i], rk[31 - i] = rk[31 - i], rk[i]


def decrypt_setup(key: Memory, rk: Memory) -> None:
    setup(key, rk)
    reverse(rk)


def encrypt(rk: Memory, block: tuple[Word, ...]) -> tuple[Word, ...]:
    x0, x1, x2, x3 = block
    for i in loop(8):
        x0 ^= T(x1 ^ x2 ^ x3 ^ rk[4 * i])
        x1 ^= T(x2 ^ x3 ^ x0 ^ rk[4 * i + 1])
        x2 ^= T(x3 ^ x0 ^ x1 ^ rk[4 * i + 2])
        x3 ^= T(x0 ^ x1 ^ x2 ^ rk[4 * i + 3])
    return x3, x2, x1, x0


CIPHER = BlockCipher(
    "sm4", encrypt, encrypt, setup, decrypt_setup=decrypt_setup, schedule_words=32, byteorder="big"
)
