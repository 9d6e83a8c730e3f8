/*
 * x for blackfin, style base, exported by reproduce 1.0.0.
 * Mode: ECB.
 * Size: 544 bytes of code, 0 of tables.
 * A function takes at most 68 bytes of stack.
 * Cycles are the model's, with warm caches, on 1024 bytes of data.
 *
 * void x_blocks(const uint32_t K[44], const void *src, void *dst, uint32_t count);
 *   K      176 bytes: the schedule of a 128-bit key; export with --setup for the function that makes it
 *   src    count x 16 bytes, aligned to 4: the input, as bytes in their own order
 *   dst    count x 16 bytes, aligned to 4: the output, likewise
 *   count  at least 1: how many blocks
 *   167840 cycles a call, which is 2622.5 for 16 bytes
 *
 * Arrays must not overlap.
 * The processor must be little-endian. This code is for study, not for guarding secrets.
 * L0 to L3 must be 0, as they are in C. Addresses are absolute.
 */

	.text

	.balign 32, 0
	.global _x_blocks
	.hidden _x_blocks
	.type _x_blocks, STT_FUNC
_x_blocks:
.Lblocks_1:
	P1 = -68 (X);
	SP = SP + P1;
	P0 = R1;
	[SP + 32] = P0;
	P0 = R0;
	[SP + 36] = P0;
	P0 = R2;
	[SP + 40] = P0;
	R0 = 0 (X);
	[SP + 24] = R0;
	R0 = [SP + 80];
	[SP + 28] = R0;
.Lblocks_2:
	R0 = [SP + 24];
	R0 <<= 2;
	[SP + 44] = R0;
	R0 = [SP + 44];
	P0 = R0;
	P1 = [SP + 32];
	P0 = P1 + (P0 << 2);
	R0 = [P0 + 0];
	[SP + 44] = R0;
	R0 = [SP + 24];
	R0 <<= 2;
	[SP + 48] = R0;
	R0 = [SP + 48];
	R0 += 1;
	[SP + 52] = R0;
	R0 = [SP + 52];
	P0 = R0;
	P1 = [SP + 32];
	P0 = P1 + (P0 << 2);
	R0 = [P0 + 0];
	[SP + 48] = R0;
	R0 = [SP + 24];
	R0 <<= 2;
	[SP + 52] = R0;
	R0 = [SP + 52];
	R0 += 2;
	[SP + 56] = R0;
	R0 = [SP + 56];
	P0 = R0;
	P1 = [SP + 32];
	P0 = P1 + (P0 << 2);
	R0 = [P0 + 0];
	[SP + 52] = R0;
	R0 = [SP + 24];
	R0 <<= 2;
	[SP + 56] = R0;
	R0 = [SP + 56];
	R0 += 3;
	[SP + 60] = R0;
	R0 = [SP + 60];
	P0 = R0;
	P1 = [SP + 32];
	P0 = P1 + (P0 << 2);
	R0 = [P0 + 0];
	[SP + 56] = R0;
	P0 = [SP + 36];
	R0 = [P0 + 0];
	[SP + 60] = R0;
	R0 = [SP + 48];
	R1 = [SP + 60];
	R0 = R0 + R1;
	[SP + 64] = R0;
	P0 = [SP + 36];
	R0 = [P0 + 4];
	[SP + 48] = R0;
	R0 = [SP + 56];
	R1 = [SP + 48];
	R0 = R0 + R1;
	[SP + 60] = R0;
	R0 = 0 (X);
	R1 = 20 (X);
	[SP + 0] = R0;
	R0 = [SP + 64];
	[SP + 4] = R0;
	R0 = [SP + 60];
	[SP + 8] = R0;
	R0 = [SP + 44];
	[SP + 12] = R0;
	R0 = [SP + 52];
	[SP + 16] = R0;
	[SP + 20] = R1;
.Lblocks_3:
	R0 = [SP + 4];
	R0 <<= 1;
	[SP + 44] = R0;
	R0 = [SP + 44];
	R0 += 1;
	[SP + 48] = R0;
	R0 = [SP + 4];
	R1 = [SP + 48];
	R0 *= R1;
	[SP + 44] = R0;
	R0 = [SP + 44];
	R1 = R0 << 5;
	R0 >>= 27;
	R0 = R1 | R0;
	[SP + 44] = R0;
	R0 = [SP + 8];
	R0 <<= 1;
	[SP + 48] = R0;
	R0 = [SP + 48];
	R0 += 1;
	[SP + 52] = R0;
	R0 = [SP + 8];
	R1 = [SP + 52];
	R0 *= R1;
	[SP + 48] = R0;
	R0 = [SP + 48];
	R1 = R0 << 5;
	R0 >>= 27;
	R0 = R1 | R0;
	[SP + 48] = R0;
	R0 = [SP + 12];
	R1 = [SP + 44];
	R0 = R0 ^ R1;
	[SP + 52] = R0;
	R0 = 31 (X);
	R1 = [SP + 48];
	R0 = R1 & R0;
	R2 = [SP + 52];
	R0 = LSHIFT R2 BY R0.L;
	R1 = -R1;
	R3 = 31 (X);
	R1 = R1 & R3;
	R2 >>= R1;
	R0 = R0 | R2;
	[SP + 52] = R0;
	R0 = [SP + 0];
	R0 <<= 1;
	[SP + 56] = R0;
	R0 = [SP + 56];
	R0 += 2;
	[SP + 60] = R0;
	R0 = [SP + 60];
	P0 = R0;
	P1 = [SP + 36];
	P0 = P1 + (P0 << 2);
	R0 = [P0 + 0];
	[SP + 56] = R0;
	R0 = [SP + 52];
	R1 = [SP + 56];
	R0 = R0 + R1;
	[SP + 60] = R0;
	R0 = [SP + 16];
	R1 = [SP + 48];
	R0 = R0 ^ R1;
	[SP + 52] = R0;
	R0 = 31 (X);
	R1 = [SP + 44];
	R0 = R1 & R0;
	R2 = [SP + 52];
	R0 = LSHIFT R2 BY R0.L;
	R1 = -R1;
	R3 = 31 (X);
	R1 = R1 & R3;
	R2 >>= R1;
	R0 = R0 | R2;
	[SP + 44] = R0;
	R0 = [SP + 0];
	R0 <<= 1;
	[SP + 48] = R0;
	R0 = [SP + 48];
	R0 += 3;
	[SP + 52] = R0;
	R0 = [SP + 52];
	P0 = R0;
	P1 = [SP + 36];
	P0 = P1 + (P0 << 2);
	R0 = [P0 + 0];
	[SP + 48] = R0;
	R0 = [SP + 44];
	R1 = [SP + 48];
	R0 = R0 + R1;
	[SP + 52] = R0;
	R0 = [SP + 0];
	R0 += 1;
	[SP + 0] = R0;
	R0 = [SP + 20];
	R0 += -1;
	[SP + 20] = R0;
	CC = R0;
	R0 = [SP + 4];
	[SP + 12] = R0;
	R0 = [SP + 52];
	[SP + 4] = R0;
	R0 = [SP + 8];
	[SP + 16] = R0;
	R0 = [SP + 60];
	[SP + 8] = R0;
	IF CC JUMP .Lblocks_3 (BP);
.Lblocks_4:
	P0 = [SP + 36];
	R0 = [P0 + 168];
	[SP + 44] = R0;
	R0 = [SP + 12];
	R1 = [SP + 44];
	R0 = R0 + R1;
	[SP + 48] = R0;
	P0 = [SP + 36];
	R0 = [P0 + 172];
	[SP + 44] = R0;
	R0 = [SP + 16];
	R1 = [SP + 44];
	R0 = R0 + R1;
	[SP + 52] = R0;
	R0 = [SP + 24];
	R0 <<= 2;
	[SP + 44] = R0;
	R0 = [SP + 44];
	P0 = R0;
	P1 = [SP + 40];
	P0 = P1 + (P0 << 2);
	R0 = [SP + 48];
	[P0 + 0] = R0;
	R0 = [SP + 24];
	R0 <<= 2;
	[SP + 44] = R0;
	R0 = [SP + 44];
	R0 += 1;
	[SP + 48] = R0;
	R0 = [SP + 48];
	P0 = R0;
	P1 = [SP + 40];
	P0 = P1 + (P0 << 2);
	R0 = [SP + 4];
	[P0 + 0] = R0;
	R0 = [SP + 24];
	R0 <<= 2;
	[SP + 44] = R0;
	R0 = [SP + 44];
	R0 += 2;
	[SP + 48] = R0;
	R0 = [SP + 48];
	P0 = R0;
	P1 = [SP + 40];
	P0 = P1 + (P0 << 2);
	R0 = [SP + 52];
	[P0 + 0] = R0;
	R0 = [SP + 24];
	R0 <<= 2;
	[SP + 44] = R0;
	R0 = [SP + 44];
	R0 += 3;
	[SP + 48] = R0;
	R0 = [SP + 48];
	P0 = R0;
	P1 = [SP + 40];
	P0 = P1 + (P0 << 2);
	R0 = [SP + 8];
	[P0 + 0] = R0;
	R0 = [SP + 24];
	R0 += 1;
	[SP + 24] = R0;
	R0 = [SP + 28];
	R0 += -1;
	[SP + 28] = R0;
	CC = R0;
	IF CC JUMP .Lblocks_2 (BP);
.Lblocks_5:
	P1 = 0x44 (Z);
	SP = SP + P1;
	RTS;
	.size _x_blocks, . - _x_blocks
