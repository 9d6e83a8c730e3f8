/*
 * x for blackfin, style optim, exported by reproduce 1.0.0.
 * Mode: ECB.
 * Size: 204 bytes of code, 0 of tables.
 * A function takes at most 48 bytes of stack.
 * Cycles are the model's, with warm caches, on 1024 bytes of data.
 *
 * void x_blocks(const uint32_t K[44], const void *src, void *dst, uint32_t count);
 *   K      176 bytes: the schedule of a 128-bit key; export with --setup for the function that makes it
 *   src    count x 16 bytes, aligned to 4: the input, as bytes in their own order
 *   dst    count x 16 bytes, aligned to 4: the output, likewise
 *   count  at least 1: how many blocks
 *   53990 cycles a call, which is 843.6 for 16 bytes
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
	SP += -20;
	P0 = R1;
	P1 = R2;
	P2 = 0xac (Z);
	P3 = R0;
	P4 = 0xa8 (Z);
	R0 = [SP + 60];
	P5 = R0;
	P4 = P3 + P4;
	[SP + 4] = P4;
	P4 = P3;
	P2 = P3 + P2;
	[SP + 0] = P2;
	P2 = P3;
	P2 += 4;
	P4 += 8;
	[SP + 8] = P4;
	LSETUP (.Lblocks_2, .Lblocks_2_last) LC0 = P5;
.Lblocks_2:
	P4 = [SP + 8];
	P5 = 20 (X);
	R0 = [P2 + 0];
	R1 = [P3 + 0];
	R2 = [P0++];
	R3 = [P0++];
	R1 = R3 + R1;
	R3 = [P0++];
	R4 = [P0++];
	R0 = R4 + R0;
	LSETUP (.Lblocks_3, .Lblocks_3_last) LC1 = P5;
.Lblocks_3:
	R4 = 31 (X);
	[SP + 12] = R1;
	[SP + 16] = R0;
	R5 = R1 << 1;
	R6 = R0 << 1;
	R6 += 1;
	R5 += 1;
	R0 *= R6;
	R1 *= R5;
	R5 = R1 << 5;
	R1 >>= 27;
	R6 = R0 << 5;
	R0 >>= 27;
	R0 = R6 | R0;
	R1 = R5 | R1;
	R2 = R2 ^ R1;
	R5 = R0 & R4;
	R6 = R3 ^ R0;
	R3 = R1 & R4;
	R1 = -R1;
	R0 = -R0;
	R0 = R0 & R4;
	R1 = R1 & R4;
	R4 = [P4++];
	R7 = LSHIFT R6 BY R3.L;
	R6 >>= R1;
	R1 = [P4++];
	R3 = LSHIFT R2 BY R5.L;
	R2 >>= R0;
	R0 = [SP + 12];
	R5 = R3 | R2;
	R2 = [SP + 16];
	R3 = R2;
	R2 = R0;
	R0 = R7 | R6;
	R1 = R0 + R1;
.Lblocks_3_last:
	R0 = R5 + R4;
	/* LC1 repeats from .Lblocks_3 */
.Lblocks_4:
	P4 = [SP + 4];
	P5 = [SP + 0];
	R4 = [P4 + 0];
	R5 = [P5 + 0];
	R3 = R3 + R5;
	R2 = R2 + R4;
	[P1++] = R2;
	[P1++] = R1;
	[P1++] = R3;
.Lblocks_2_last:
	[P1++] = R0;
	/* LC0 repeats from .Lblocks_2 */
.Lblocks_5:
	SP += 20;
	P5 = [SP++];
	P4 = [SP++];
	P3 = [SP++];
	R7 = [SP++];
	R6 = [SP++];
	R5 = [SP++];
	R4 = [SP++];
	RTS;
	.size _x_blocks, . - _x_blocks
