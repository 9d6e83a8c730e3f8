"""A C program calls exported functions, knowing nothing but what their headers say."""

import hashlib
import os
import re
from pathlib import Path

import pytest
from gnu_tools import execute

from reproduce.__main__ import main

pytestmark = pytest.mark.skipif(os.environ.get("CROSSCHECK") != "build", reason="run make crosscheck")

EXPORTS = {
    "aes": ["rijndael", "--setup"],
    "inverse": ["rijndael", "--setup", "--decrypt", "--mode", "cbc", "--interleave", "2"],
    "des": ["des", "--setup"],
    "sha1": ["sha1"],
}
CALLER = r"""
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include "exported.h"

static void show(const void *data, int size) {
    for (int j = 0; j < size; j++) printf("%02x", ((const uint8_t *)data)[j]);
    puts("");
}

int main(void) {
    uint32_t K[44], in[16], out[8];

    memcpy(in, "\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\xff", 16);
    rijndael_setup((uint32_t[]){0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c}, K);
    rijndael_blocks(K, in, out, 1);
    show(out, 16);

    memcpy(in, "\x76\x49\xab\xac\x81\x19\xb2\x46\xce\xe9\x8e\x9b\x12\xe9\x19\x7d"
               "\x50\x86\xcb\x9b\x50\x72\x19\xee\x95\xdb\x11\x3a\x91\x76\x78\xb2", 32);
    rijndael_cbc_decrypt_setup((uint32_t[]){0x16157e2b, 0xa6d2ae28, 0x8815f7ab, 0x3c4fcf09}, K);
    rijndael_cbc_decrypt_blocks(K, (uint32_t[]){0x03020100, 0x07060504, 0x0b0a0908, 0x0f0e0d0c}, in, out, 1);
    show(out, 32);

    memcpy(in, "Now is the time ", 16);
    des_setup((uint32_t[]){0x01234567, 0x89abcdef}, K);
    des_blocks(K, in, out, 2);
    show(out, 16);

    uint32_t H[] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    memset(in, 0, 64);
    memcpy(in, "abc\x80", 4);
    ((uint8_t *)in)[63] = 24;
    sha1_blocks(H, in, 1);
    for (int j = 0; j < 5; j++) printf("%08x", H[j]);
    return 0;
}
"""
EXPECTED = [
    "69c4e0d86a7b0430d8cdb78070b4c55a",  # FIPS 197, C.1
    "6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51",  # SP 800-38A, F.2.2
    "3fa40e8a984d48156a271787ab8883f9",  # FIPS 81, table B1
    hashlib.sha1(b"abc").hexdigest(),
]


@pytest.mark.parametrize(
    ("machine", "target", "flags"),
    [("sa1110", "arm-linux-gnueabi", ["-no-pie"]), ("4w", "alpha-linux-gnu", [])],
)
def test_standards_vectors_from_c(machine, target, flags, tmp_path, capsys):
    prototypes = []
    for file, (cipher, *options) in EXPORTS.items():
        assert main(["export", cipher, machine, *options]) == 0
        (tmp_path / f"{file}.S").write_text(text := capsys.readouterr().out)
        prototypes += re.findall(r"^ \* (void .*;)$", text, re.MULTILINE)
    (tmp_path / "exported.h").write_text("\n".join(prototypes))
    (tmp_path / "caller.c").write_text(CALLER)
    sources = [f"{file}.S" for file in EXPORTS]
    execute(f"{target}-gcc", "-O2", "-Wall", *flags, "caller.c", *sources, "-o", "caller", cwd=tmp_path)
    printed = execute(f"qemu-{target.split('-')[0]}", "-L", Path("/usr", target), tmp_path / "caller")
    assert printed.decode().split() == EXPECTED
