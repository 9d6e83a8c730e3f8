/*
 * x for blackfin, style optim, exported by reproduce 1.0.0.
 * Size: 804 bytes of code, 0 of tables.
 * A function takes at most 408 bytes of stack.
 * Cycles are the model's, with warm caches, on 1024 bytes of data.
 *
 * void x_blocks(uint32_t state[5], const void *src, uint32_t count);
 *   state  20 bytes: at first 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0; at last the digest,
 *          read as big-endian words
 *   src    count x 64 bytes, aligned to 4: the message, as bytes in their own order, with its padding
 *   count  at least 1: how many blocks
 *   41958 cycles a call, which is 2468.1 for 64 bytes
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
	[--SP] = R4;
	[--SP] = R5;
	[--SP] = R6;
	[--SP] = R7;
	[--SP] = P3;
	[--SP] = P4;
	[--SP] = P5;
	P1 = -380 (X);
	SP = SP + P1;
	P0 = R1;
	P1 = 0x40 (Z);
	P2 = 20 (X);
	P3 = R2;
	P4 = R0;
	R0.L = 255;
	R0.H = 255;
	R1.L = 31129;
	R1.H = 23170;
	R2.L = 60321;
	R2.H = 28377;
	R3.L = 48348;
	R3.H = 36635;
	R4.L = 49622;
	R4.H = 51810;
	P5 = 0x50 (Z);
	P5 = SP + P5;
	[SP + 340] = P5;
	P5 = 0xa0 (Z);
	P5 = SP + P5;
	[SP + 344] = P5;
	P5 = 0xf0 (Z);
	P5 = SP + P5;
	[SP + 348] = P5;
	P5 = SP;
	P5 += 52;
	[SP + 320] = R0;
	[SP + 328] = R1;
	[SP + 332] = R2;
	[SP + 336] = R3;
	[SP + 352] = R4;
	[SP + 324] = P4;
	R0 = [P4 + 0];
	R1 = [P4 + 4];
	R2 = [P4 + 8];
	R3 = [P4 + 12];
	R4 = [P4 + 16];
	LSETUP (.Lblocks_2, .Lblocks_2_last) LC0 = P3;
.Lblocks_2:
	[SP + 356] = R0;
	[SP + 364] = R1;
	[SP + 368] = R2;
	[SP + 372] = R3;
	[SP + 376] = R4;
	P3 = P5;
	R0 = [P0 + 0];
	R5 = [SP + 320];
	R6 = R0 & R5;
	R0 = ALIGN24 (R0, R0);
	R0 = R0 & R5;
	R6 = ALIGN8 (R6, R6);
	R0 = R0 | R6;
	R6 = [P0 + 4];
	[SP + 0] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 8];
	[SP + 4] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 12];
	[SP + 8] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 16];
	[SP + 12] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 20];
	[SP + 16] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 24];
	[SP + 20] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 28];
	[SP + 24] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 32];
	[SP + 28] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 36];
	[SP + 32] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 40];
	[SP + 36] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 44];
	[SP + 40] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 48];
	[SP + 44] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 52];
	[SP + 48] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 56];
	[SP + 52] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R6 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R6 | R0;
	R6 = [P0 + 60];
	[SP + 56] = R0;
	R0 = R6 & R5;
	R6 = ALIGN24 (R6, R6);
	R5 = R6 & R5;
	R0 = ALIGN8 (R0, R0);
	R0 = R5 | R0;
	[SP + 60] = R0;
	LSETUP (.Lblocks_3, .Lblocks_3_last) LC1 = P1;
.Lblocks_3:
	R0 = [P3 + -52];
	R5 = [P3 + 0];
	R6 = [P3 + -20];
	R5 = R5 ^ R6;
	R6 = [P3 + -44];
	R5 = R5 ^ R6;
	R0 = R5 ^ R0;
	CC = BITTST (R0, 31);
	R0 = ROT R0 BY 1;
	[P3 + 12] = R0;
.Lblocks_3_last:
	P3 += 4;
	/* LC1 repeats from .Lblocks_3 */
.Lblocks_4:
	R0 = [SP + 356];
	P3 = SP;
	LSETUP (.Lblocks_5, .Lblocks_5_last) LC1 = P2;
.Lblocks_5:
	[SP + 360] = R2;
	R5 = R0 << 5;
	R2 = R1 & R2;
	R6 = ~R1;
	R6 = R6 & R3;
	R6 = R2 ^ R6;
	R2 = R0 >> 27;
	R5 = R5 | R2;
	R2 = R1 << 30;
	R1 >>= 2;
	R2 = R2 | R1;
	R7 = [P3++];
	R1 = R0;
	R0 = R5 + R6;
	R5 = [SP + 328];
	R0 = R0 + R4;
	R6 = [SP + 360];
	R4 = R3;
	R3 = R6;
	R0 = R0 + R5;
.Lblocks_5_last:
	R0 = R0 + R7;
	/* LC1 repeats from .Lblocks_5 */
.Lblocks_6:
	P3 = [SP + 340];
	LSETUP (.Lblocks_7, .Lblocks_7_last) LC1 = P2;
.Lblocks_7:
	R5 = R0 << 5;
	R6 = R0 >> 27;
	R5 = R5 | R6;
	R6 = R1 << 30;
	[SP + 360] = R2;
	R7 = R1 ^ R2;
	R1 >>= 2;
	R2 = R6 | R1;
	R6 = [P3++];
	R1 = R0;
	R0 = R7 ^ R3;
	R0 = R5 + R0;
	R5 = [SP + 332];
	R0 = R0 + R4;
	R7 = [SP + 360];
	R4 = R3;
	R3 = R7;
	R0 = R0 + R5;
.Lblocks_7_last:
	R0 = R0 + R6;
	/* LC1 repeats from .Lblocks_7 */
.Lblocks_8:
	P3 = [SP + 344];
	LSETUP (.Lblocks_9, .Lblocks_9_last) LC1 = P2;
.Lblocks_9:
	[SP + 360] = R2;
	R5 = R1 & R2;
	R6 = R1 & R3;
	R5 = R5 ^ R6;
	R6 = R0 << 5;
	R2 = R2 & R3;
	R5 = R5 ^ R2;
	R2 = R0 >> 27;
	R6 = R6 | R2;
	R2 = R1 << 30;
	R1 >>= 2;
	R2 = R2 | R1;
	R7 = [P3++];
	R1 = R0;
	R0 = R6 + R5;
	R5 = [SP + 336];
	R0 = R0 + R4;
	R6 = [SP + 360];
	R4 = R3;
	R3 = R6;
	R0 = R0 + R5;
.Lblocks_9_last:
	R0 = R0 + R7;
	/* LC1 repeats from .Lblocks_9 */
.Lblocks_10:
	P3 = [SP + 348];
	LSETUP (.Lblocks_11, .Lblocks_11_last) LC1 = P2;
.Lblocks_11:
	R5 = R0 << 5;
	R6 = R0 >> 27;
	R5 = R5 | R6;
	R6 = R1 << 30;
	[SP + 360] = R2;
	R7 = R1 ^ R2;
	R1 >>= 2;
	R2 = R6 | R1;
	R6 = [P3++];
	R1 = R0;
	R0 = R7 ^ R3;
	R0 = R5 + R0;
	R5 = [SP + 352];
	R0 = R0 + R4;
	R7 = [SP + 360];
	R4 = R3;
	R3 = R7;
	R0 = R0 + R5;
.Lblocks_11_last:
	R0 = R0 + R6;
	/* LC1 repeats from .Lblocks_11 */
.Lblocks_12:
	P0 = P0 + P1;
	R5 = [SP + 376];
	R6 = [SP + 356];
	R0 = R6 + R0;
	R6 = [SP + 364];
	R1 = R6 + R1;
	R6 = [SP + 368];
	R2 = R6 + R2;
	R6 = [SP + 372];
	R3 = R6 + R3;
.Lblocks_2_last:
	R4 = R5 + R4;
	/* LC0 repeats from .Lblocks_2 */
.Lblocks_13:
	P0 = [SP + 324];
	[P0 + 0] = R0;
	[P0 + 4] = R1;
	[P0 + 8] = R2;
	[P0 + 12] = R3;
	[P0 + 16] = R4;
	P1 = 0x17c (Z);
	SP = SP + P1;
	P5 = [SP++];
	P4 = [SP++];
	P3 = [SP++];
	R7 = [SP++];
	R6 = [SP++];
	R5 = [SP++];
	R4 = [SP++];
	RTS;
	.size _x_blocks, . - _x_blocks
