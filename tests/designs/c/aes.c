/* AES-128 with four tables, which it first computes. The key is bytes 0 to 15, and the block 16 to 31. */
#include <stdint.h>

static uint8_t S[256];
static uint32_t T[4][256], K[44];

static uint8_t twice(uint8_t a) { return a << 1 ^ (a >> 7) * 0x1B; }

static void make_tables(void) {
    uint8_t power[255], x = 1;
    for (int n = 0; n < 255; n++, x ^= twice(x)) power[n] = x;
    S[0] = 0x63;
    for (int n = 0; n < 255; n++) {
        unsigned b = power[(255 - n) % 255];
        b ^= b << 1 ^ b << 2 ^ b << 3 ^ b << 4;
        S[power[n]] = b ^ b >> 8 ^ 0x63;
    }
    for (int n = 0; n < 256; n++) {
        uint32_t s = S[n], t = twice(s) * 0x01000001u ^ s * 0x01010100u;
        for (int row = 0; row < 4; row++, t = t << 8 | t >> 24) T[row][n] = t;
    }
}

static uint32_t substitute(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return S[a & 255] | S[b >> 8 & 255] << 8 | S[c >> 16 & 255] << 16 | (uint32_t)S[d >> 24] << 24;
}

#define COLUMN(a, b, c, d) (T[0][a & 255] ^ T[1][b >> 8 & 255] ^ T[2][c >> 16 & 255] ^ T[3][d >> 24])

uint32_t aes(uint32_t *words) {
    make_tables();
    uint8_t constant = 1;
    for (int i = 0; i < 44; i++) {
        uint32_t t = i < 4 ? words[i] : K[i - 1];
        if (i >= 4 && i % 4 == 0) {
            t = t >> 8 | t << 24;
            t = substitute(t, t, t, t) ^ constant;
            constant = twice(constant);
        }
        K[i] = i < 4 ? t : t ^ K[i - 4];
    }
    uint32_t a = words[4] ^ K[0], b = words[5] ^ K[1], c = words[6] ^ K[2], d = words[7] ^ K[3];
    for (const uint32_t *k = K + 4; k < K + 40; k += 4) {
        uint32_t e = COLUMN(a, b, c, d), f = COLUMN(b, c, d, a), g = COLUMN(c, d, a, b), h = COLUMN(d, a, b, c);
        a = e ^ k[0], b = f ^ k[1], c = g ^ k[2], d = h ^ k[3];
    }
    words[4] = substitute(a, b, c, d) ^ K[40];
    words[5] = substitute(b, c, d, a) ^ K[41];
    words[6] = substitute(c, d, a, b) ^ K[42];
    return words[7] = substitute(d, a, b, c) ^ K[43];
}
