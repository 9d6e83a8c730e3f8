/*
 * x for blackfin, style exten, exported by reproduce 1.0.0.
 * Mode: ECB.
 * Size: 254 bytes of code, 0 of tables.
 * Cycles are the model's, with warm caches, on 1024 bytes of data.
 *
 * void x_blocks(const uint32_t K[44], const void *src, void *dst, uint32_t count);
 *   K      176 bytes: the schedule of a 128-bit key; export with --setup to make it
 *   src    count x 16 bytes, aligned to 4: the input, as bytes in their own order
 *   dst    count x 16 bytes, aligned to 4: the output, likewise
 *   count  at least 1: how many blocks
 *   46315 cycles a call, which is 723.7 for 16 bytes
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
	SP += -24;
	P0 = R1;
	P1 = R2;
	P2 = 0xac (Z);                          /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	P3 = R0;                                /* rc6.py:18  B, D = B + S[0], D + S[1] */
	P4 = 0xa8 (Z);                          /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	R0 = 1 (X);                             /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R1 = 5 (X);                             /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	R2 = 0 (X);                             /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	R3 = [SP + 64];
	P5 = R3;
	[SP + 8] = R0;
	[SP + 12] = R1;
	[SP + 16] = R2;
	P4 = P3 + P4;                           /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	[SP + 4] = P4;
	P4 = P3;
	P2 = P3 + P2;                           /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	[SP + 0] = P2;
	P2 = P3;
	P2 += 4;                                /* rc6.py:18  B, D = B + S[0], D + S[1] */
	P4 += 8;                                /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	LSETUP (.Lblocks_2, .Lblocks_2_last) LC0 = P5;
.Lblocks_2:
	I0 = P4;
	P5 = 20 (X);
	R0 = [P2 + 0];                          /* rc6.py:18  B, D = B + S[0], D + S[1] */
	R1 = [P3 + 0];                          /* rc6.py:18  B, D = B + S[0], D + S[1] */
	R2 = [P0++];                            /* modes.py:32  out = _words(transform(K, _each(order, read(src, n)))) */
	R3 = [P0++];                            /* modes.py:32  out = _words(transform(K, _each(order, read(src, n)))) */
	R4 = [P0++];                            /* modes.py:32  out = _words(transform(K, _each(order, read(src, n)))) */
	R1 = R3 + R1 (NS) || R3 = [P0++] || NOP; /* rc6.py:18  B, D = B + S[0], D + S[1] */
	R0 = R3 + R0;                           /* rc6.py:18  B, D = B + S[0], D + S[1] */
	LSETUP (.Lblocks_3, .Lblocks_3_last) LC1 = P5;
.Lblocks_3:
	R3 = R1 << 1 || R5 = [SP + 8] || NOP;   /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R3 = R3 + R5;                           /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R6 = R0 << 1;                           /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R7 = R0;
	R5 = R6 + R5 (NS) || [SP + 20] = R1 || NOP; /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R1 *= R3;                               /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R7 *= R5;                               /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R3 = R1 << 5;                           /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R1 >>= 27;                              /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R1 = R3 + R1;                           /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R3 = R7 << 5;                           /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R5 = R7 >> 27;                          /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R3 = R3 + R5 (NS) || R6 = [SP + 12] || NOP; /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	R2 = R2 ^ R1;                           /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	R7 = EXTRACT (R3, R6.L) (Z) || R5 = [SP + 16] || NOP; /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	R5 = R5 - R3;                           /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	R7 = LSHIFT R2 BY R7.L;                 /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	R5 = EXTRACT (R5, R6.L) (Z);            /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	R3 = R4 ^ R3;                           /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	R2 >>= R5;                              /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	R5 = EXTRACT (R1, R6.L) (Z) || R4 = [SP + 16] || NOP; /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	R4 = R4 - R1;                           /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	R1 = LSHIFT R3 BY R5.L;                 /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	R5 = R7 | R2;                           /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	R6 = EXTRACT (R4, R6.L) (Z) || R2 = [SP + 20] || R7 = [I0++]; /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	R4 = R0;
	R3 >>= R6;                              /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	R1 = R1 | R3;                           /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	R0 = R5 + R7 (NS) || R3 = [I0++] || NOP; /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
.Lblocks_3_last:
	R1 = R1 + R3;                           /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	/* LC1 repeats from .Lblocks_3 */
.Lblocks_4:
	P5 = [SP + 4];
	R3 = [P5 + 0];                          /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	P5 = [SP + 0];
	R2 = R2 + R3;                           /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	[P1++] = R2;                            /* modes.py:34  dst[j] = order(out[j]) */
	R2 = [P5 + 0];                          /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	R2 = R4 + R2 (NS) || [P1++] = R1 || NOP; /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	[P1++] = R2;                            /* modes.py:34  dst[j] = order(out[j]) */
.Lblocks_2_last:
	[P1++] = R0;                            /* modes.py:34  dst[j] = order(out[j]) */
	/* LC0 repeats from .Lblocks_2 */
.Lblocks_5:
	SP += 24;
	P5 = [SP++];
	P4 = [SP++];
	P3 = [SP++];
	R7 = [SP++];
	R6 = [SP++];
	R5 = [SP++];
	R4 = [SP++];
	RTS;
	.size _x_blocks, . - _x_blocks
