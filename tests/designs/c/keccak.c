/* Keccak-f[1600] on the first 200 bytes, as FIPS 202 defines its steps. */
#include <stdint.h>

/* In halves, since gcc -Os would call its library for a 64-bit shift by a variable. */
static uint64_t rotl(uint64_t x, unsigned n) {
    uint32_t low = n & 32 ? x >> 32 : x, high = n & 32 ? x : x >> 32;
    n %= 32;
    return n ? (uint64_t)(high << n | low >> (32 - n)) << 32 | low << n | high >> (32 - n) : (uint64_t)high << 32 | low;
}

uint32_t keccak(uint64_t *A) {
    uint8_t lfsr = 1;
    for (int round = 0; round < 24; round++) {
        uint64_t C[5], lane;
        for (int x = 0; x < 5; x++) C[x] = A[x] ^ A[x + 5] ^ A[x + 10] ^ A[x + 15] ^ A[x + 20];
        for (int x = 0; x < 5; x++) {
            lane = C[x ? x - 1 : 4] ^ rotl(C[x < 4 ? x + 1 : 0], 1);
            for (int y = 0; y < 25; y += 5) A[x + y] ^= lane;
        }
        lane = A[1];
        for (int t = 0, x = 1, y = 0; t < 24; t++) {
            int row = (2 * x + 3 * y) % 5;
            x = y, y = row;
            uint64_t next = A[x + 5 * y];
            A[x + 5 * y] = rotl(lane, (t + 1) * (t + 2) / 2);
            lane = next;
        }
        for (uint64_t *row = A; row < A + 25; row += 5) {
            uint64_t a = row[0], b = row[1], c = row[2], d = row[3], e = row[4];
            row[0] ^= ~b & c, row[1] ^= ~c & d, row[2] ^= ~d & e, row[3] ^= ~e & a, row[4] ^= ~a & b;
        }
        for (int j = 0; j < 7; j++, lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x71) A[0] ^= rotl(lfsr & 1, (1 << j) - 1);
    }
    return A[0];
}
