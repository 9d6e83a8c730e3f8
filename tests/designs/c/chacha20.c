/* One block of ChaCha20. Words 0 to 11 are the key, the counter and the nonce; the next 16 are encrypted. */
#include <stdint.h>

#define STEP(a, b, d, n) (x[a] += x[b], x[d] ^= x[a], x[d] = x[d] << n | x[d] >> (32 - n))
#define QUARTER(a, b, c, d) (STEP(a, b, d, 16), STEP(c, d, b, 12), STEP(a, b, d, 8), STEP(c, d, b, 7))

uint32_t chacha20(uint32_t *words) {
    static const uint32_t constants[4] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    uint32_t start[16], x[16];
    for (int i = 0; i < 16; i++) x[i] = start[i] = i < 4 ? constants[i] : words[i - 4];
    for (int round = 0; round < 20; round += 2) {
        QUARTER(0, 4, 8, 12), QUARTER(1, 5, 9, 13), QUARTER(2, 6, 10, 14), QUARTER(3, 7, 11, 15);
        QUARTER(0, 5, 10, 15), QUARTER(1, 6, 11, 12), QUARTER(2, 7, 8, 13), QUARTER(3, 4, 9, 14);
    }
    for (int i = 0; i < 16; i++) words[12 + i] ^= x[i] + start[i];
    return words[12];
}
