/* Plain C after the descriptions in Bassalee and Kaeli's sections 3 and 4.3, for a real compiler.
 *
 * It follows the rule of the second reading: what is defined for each byte, bit or step is a loop, what is
 * printed as a formula is one expression, and each named step is a function. test_witness.py supplies
 * tables.h and the expanded keys. */

typedef unsigned char byte;
typedef unsigned int word;

#include "tables.h"

#define ROTL(x, n) ((x) << (n) | (x) >> (32 - (n)))

static word load_big_endian(const byte *p) { return (word)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3]; }

static void store_big_endian(byte *p, word x) {
    for (int j = 0; j < 4; j++) p[j] = x >> (24 - 8 * j);
}

/* AES-128. A state is [column][row]. */

#define EACH_BYTE for (int c = 0; c < 4; c++) for (int r = 0; r < 4; r++)
typedef byte state[4][4];

static void sub_bytes(state s) { EACH_BYTE s[c][r] = SBOX[s[c][r]]; }

static void shift_rows(state out, state s) { EACH_BYTE out[c][r] = s[(c + r) & 3][r]; }

static void add_round_key(state out, state s, state key) { EACH_BYTE out[c][r] = s[c][r] ^ key[c][r]; }

static byte xtime(byte b) { return b << 1 ^ (b & 0x80 ? 0x1b : 0); }

static void three_steps(state out, state s) {
    state t;
    sub_bytes(s);
    shift_rows(t, s);
    EACH_BYTE {
        byte below = t[c][(r + 1) & 3];
        out[c][r] = xtime(t[c][r] ^ below) ^ below ^ t[c][(r + 2) & 3] ^ t[c][(r + 3) & 3];
    }
}

#define TERM(j) T[s[(c + j) & 3][j]][(r - j) & 3]

static void one_look_up(state out, state s) { EACH_BYTE out[c][r] = TERM(0) ^ TERM(1) ^ TERM(2) ^ TERM(3); }

/* Against the rule, to show what the rule is worth. */
static void one_look_up_in_three_loops(state out, state s) {
    EACH_BYTE {
        out[c][r] = 0;
        for (int j = 0; j < 4; j++) out[c][r] ^= TERM(j);
    }
}

#define AES(name, steps) \
    void name(state *keys, state in, state out) { \
        state mixed; \
        add_round_key(out, in, keys[0]); \
        for (int round = 1; round < 10; round++) { \
            steps(mixed, out); \
            add_round_key(out, mixed, keys[round]); \
        } \
        sub_bytes(out); \
        shift_rows(mixed, out); \
        add_round_key(out, mixed, keys[10]); \
    }

AES(aes, one_look_up)
AES(aes_in_three_loops, one_look_up_in_three_loops)
AES(textbook_aes, three_steps)

/* 3DES. Tables of bits count from 0 at the left. A round key has a byte for each of the boxes
 * 7, 5, 3, 1, 8, 6, 4 and 2, in that order. */

static word gather(const word *from, const byte *bits) {
    word out = 0;
    for (int j = 0; j < 32; j++) out = out << 1 | from[bits[j] >> 5] << (bits[j] & 31) >> 31;
    return out;
}

#define INPUT(box) (((box < 7 ? rotated >> (26 - 4 * box & 31) : ROTL(R, 1)) & 0x3f) ^ key[box % 2 * 4 + 3 - box / 2])
#define SUM_OF_EIGHT(term) (term(0) + term(1) + term(2) + term(3) + term(4) + term(5) + term(6) + term(7))
#define PERMUTED_BOX(box) PERMUTED_BOXES[box][INPUT(box)]
#define SHIFTED_BOX(box) ((word)BOXES[box][INPUT(box)] << (28 - 4 * box))

static word sum_of_boxes(word R, const byte *key) {
    word rotated = ROTL(R, 31);
    return SUM_OF_EIGHT(PERMUTED_BOX);
}

static word boxes_then_p(word R, const byte *key) {
    word rotated = ROTL(R, 31), joined = SUM_OF_EIGHT(SHIFTED_BOX);
    return gather(&joined, P);
}

#define TRIPLE_DES(name, f) \
    void name(const byte keys[3][16][8], const byte *in, byte *out) { \
        word block[2] = {load_big_endian(in), load_big_endian(in + 4)}; \
        for (int n = 0; n < 3; n++) { \
            word L = gather(block, IP), R = gather(block, IP + 32); \
            for (int round = 0; round < 16; round++) { \
                word next = L ^ f(R, keys[n][round]); \
                L = R; \
                R = next; \
            } \
            word swapped[2] = {R, L}; \
            block[0] = gather(swapped, INVERSE_IP); \
            block[1] = gather(swapped, INVERSE_IP + 32); \
        } \
        store_big_endian(out, block[0]); \
        store_big_endian(out + 4, block[1]); \
    }

TRIPLE_DES(triple_des, sum_of_boxes)
TRIPLE_DES(textbook_triple_des, boxes_then_p)

/* One compression of SHA-1. */

static word step_function(int t, word x, word y, word z) {
    if (t < 20) return (x & y) ^ (~x & z);
    if (t >= 40 && t < 60) return (x & y) ^ (x & z) ^ (y & z);
    return x ^ y ^ z;
}

void sha1(word *H, const byte *block) {
    word W[80], a = H[0], b = H[1], c = H[2], d = H[3], e = H[4];
    for (int t = 0; t < 16; t++) W[t] = load_big_endian(block + 4 * t);
    for (int t = 16; t < 80; t++) {
        word x = W[t - 3] ^ W[t - 8] ^ W[t - 14] ^ W[t - 16];
        W[t] = ROTL(x, 1);
    }
    for (int t = 0; t < 80; t++) {
        word sum = ROTL(a, 5) + step_function(t, b, c, d) + e + CONSTANTS[t] + W[t];
        e = d;
        d = c;
        c = ROTL(b, 30);
        b = a;
        a = sum;
    }
    H[0] += a, H[1] += b, H[2] += c, H[3] += d, H[4] += e;
}

/* c = a b modulo x^163 + x^7 + x^6 + x^3 + 1, by the left-to-right comb with windows of four bits. */

void field_multiply(word *c, const word *a, const word *b) {
    word multiples[16][6], product[11];
    for (int i = 0; i < 6; i++) multiples[0][i] = 0, multiples[1][i] = b[i];
    for (int u = 1; u < 8; u++) {
        word carry = 0;
        for (int i = 0; i < 6; i++) {
            multiples[2 * u][i] = multiples[u][i] << 1 | carry;
            multiples[2 * u + 1][i] = multiples[2 * u][i] ^ b[i];
            carry = multiples[u][i] >> 31;
        }
    }
    for (int i = 0; i < 11; i++) product[i] = 0;
    for (int shift = 28; shift >= 0; shift -= 4) {
        for (int j = 0; j < 6; j++) {
            const word *row = multiples[a[j] >> shift & 15];
            for (int i = 0; i < 6; i++) product[j + i] ^= row[i];
        }
        if (shift) {
            for (int i = 10; i > 0; i--) product[i] = product[i] << 4 | product[i - 1] >> 28;
            product[0] <<= 4;
        }
    }
    for (int i = 10; i >= 6; i--) {
        word t = product[i];
        product[i - 6] ^= t << 29;
        product[i - 5] ^= t << 4 ^ t << 3 ^ t ^ t >> 3;
        product[i - 4] ^= t >> 28 ^ t >> 29;
    }
    word t = product[5] & ~7u;
    product[0] ^= t << 4 ^ t << 3 ^ t ^ t >> 3;
    product[1] ^= t >> 28 ^ t >> 29;
    product[5] &= 7;
    for (int i = 0; i < 6; i++) c[i] = product[i];
}
