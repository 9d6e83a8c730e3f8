/*
 * x for ibex, exported by reproduce 1.0.0.
 * Mode: ECB.
 * Size: 932 bytes of code, 4096 of tables.
 * A function takes at most 32 bytes of stack.
 * Cycles are the model's, with warm caches, on 1024 bytes of data.
 *
 * void x_blocks(const uint32_t K[44], const void *src, void *dst, uint32_t count);
 *   K      176 bytes: the schedule of a 128-bit key; export with --setup for the function that makes it
 *   src    count x 16 bytes, aligned to 4: the input, as bytes in their own order
 *   dst    count x 16 bytes, aligned to 4: the output, likewise
 *   count  at least 1: how many blocks
 *   72165 cycles a call, which is 1127.6 for 16 bytes
 *
 * Arrays must not overlap.
 * The processor must be little-endian. This code is for study, not for guarding secrets.
 * Addresses are absolute, so link statically.
 */

	.attribute arch, "rv32im"
	.text

	.balign 32, 0
	.global x_blocks
	.hidden x_blocks
	.type x_blocks, STT_FUNC
x_blocks:
.Lblocks_1:
	addi sp, sp, -32
	sw s0, 28(sp)
	sw s1, 24(sp)
	sw s2, 20(sp)
	sw s3, 16(sp)
	sw s4, 12(sp)
	sw s5, 8(sp)
	sw s6, 4(sp)
	lui a4, 0xff0                           /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	lui a5, 0x10                            /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	lui a6, %hi(tables+2048)                /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lui a7, %hi(tables+0)                   /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	addi a7, a7, %lo(tables+0)              /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	addi a6, a6, %lo(tables+2048)           /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	addi a5, a5, -256                       /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
.Lblocks_2:
	lw t0, 12(a1)                           /* modes.py:43  out = _words(transform(K, _each(order, read(src, n)))) */
	lw t1, 12(a0)                           /* columns.py:17  a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3] */
	lw t2, 8(a1)                            /* modes.py:43  out = _words(transform(K, _each(order, read(src, n)))) */
	lw t3, 8(a0)                            /* columns.py:17  a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3] */
	lw t4, 4(a1)                            /* modes.py:43  out = _words(transform(K, _each(order, read(src, n)))) */
	lw t5, 4(a0)                            /* columns.py:17  a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3] */
	lw t6, 0(a1)                            /* modes.py:43  out = _words(transform(K, _each(order, read(src, n)))) */
	lw s0, 0(a0)                            /* columns.py:17  a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3] */
	addi s1, a0, 16
	addi s2, s1, 144
	xor t6, t6, s0                          /* columns.py:17  a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3] */
	xor t4, t4, t5                          /* columns.py:17  a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3] */
	xor t2, t2, t3                          /* columns.py:17  a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3] */
	xor t0, t0, t1                          /* columns.py:17  a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3] */
.Lblocks_3:
	lw t1, 0(s1)                            /* columns.py:20  column(K[4 * i + 4], a, b, c, d), */
	lw t3, 4(s1)                            /* columns.py:21  column(K[4 * i + 5], b, c, d, a), */
	lw t5, 8(s1)                            /* columns.py:22  column(K[4 * i + 6], c, d, a, b), */
	lw s0, 12(s1)                           /* columns.py:23  column(K[4 * i + 7], d, a, b, c), */
	addi s1, s1, 16
	andi s3, t0, 255                        /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli s4, t6, 6                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s5, t2, 255                        /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	slli s5, s5, 2                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s5, a7, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s5, 0(s5)                            /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t5, t5, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s5, t4, 255                        /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	slli s5, s5, 2                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s5, a7, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s5, 0(s5)                            /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t3, t3, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s5, t6, 255                        /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	slli s5, s5, 2                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s5, a7, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s5, 0(s5)                            /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t1, t1, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli s5, t4, 6                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s5, s5, 1020                       /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s5, a7, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s5, 1024(s5)                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t1, t1, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli s5, t2, 6                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s5, s5, 1020                       /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s5, a7, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s5, 1024(s5)                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t3, t3, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli s5, t0, 6                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s5, s5, 1020                       /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s5, a7, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s5, 1024(s5)                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t5, t5, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli s5, t6, 14                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s5, s5, 1020                       /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s5, a6, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s5, 0(s5)                            /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t5, t5, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli s5, t0, 14                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s5, s5, 1020                       /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s5, a6, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s5, 0(s5)                            /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t3, t3, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli s5, t2, 14                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s5, s5, 1020                       /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s5, a6, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s5, 0(s5)                            /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t1, t1, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli s5, t4, 14                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli t0, t0, 24                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli t6, t6, 24                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli t4, t4, 24                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	srli t2, t2, 24                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	slli t2, t2, 2                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	slli t4, t4, 2                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	slli t6, t6, 2                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	slli t0, t0, 2                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s5, s5, 1020                       /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	andi s4, s4, 1020                       /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	slli s3, s3, 2                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s3, a7, s3                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s4, a7, s4                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add s5, a6, s5                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add t0, a6, t0                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add t6, a6, t6                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add t4, a6, t4                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	add t2, a6, t2                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s6, 1024(t2)                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw t2, 1024(t4)                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw t4, 1024(t6)                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw t0, 1024(t0)                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw t6, 0(s5)                            /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s4, 1024(s4)                         /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	lw s3, 0(s3)                            /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor s0, s0, s3                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor s0, s0, s4                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor s0, s0, t6                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t6, t1, t0                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t4, t3, t4                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t2, t5, t2                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	xor t0, s0, s6                          /* four_tables.py:18  return k ^ T0[byte(a, 0)] ^ T1[byte(b, 1)] ^ T2[byte(c, 2)] ^ T3[byte(d, 3)] */
	bne s1, s2, .Lblocks_3
.Lblocks_4:
	addi a1, a1, 16
	addi a3, a3, -1
	lw t1, 172(a0)                          /* columns.py:29  last_column(K[last + 3], d, a, b, c), */
	lui t3, 0xff000                         /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	srli t5, t0, 24                         /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	srli s0, t6, 24                         /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	srli s1, t4, 24                         /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	lw s2, 168(a0)                          /* columns.py:28  last_column(K[last + 2], c, d, a, b), */
	lw s3, 164(a0)                          /* columns.py:27  last_column(K[last + 1], b, c, d, a), */
	lw s4, 160(a0)                          /* columns.py:26  last_column(K[last], a, b, c, d), */
	andi s5, t6, 255                        /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	slli s5, s5, 2                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	add s5, a6, s5                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	lw s5, 0(s5)                            /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	andi s5, s5, 255                        /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	xor s4, s4, s5                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	andi s5, t4, 255                        /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	slli s5, s5, 2                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	add s5, a6, s5                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	lw s5, 0(s5)                            /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	andi s5, s5, 255                        /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	xor s3, s3, s5                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	andi s5, t2, 255                        /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	slli s5, s5, 2                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	add s5, a6, s5                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	lw s5, 0(s5)                            /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	andi s5, s5, 255                        /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	xor s2, s2, s5                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	srli s5, t0, 6                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	andi s5, s5, 1020                       /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	add s5, a6, s5                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	lw s5, 1024(s5)                         /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	and s5, s5, a5                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	xor s2, s2, s5                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	srli s5, t2, 6                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	andi s5, s5, 1020                       /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	add s5, a6, s5                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	lw s5, 1024(s5)                         /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	and s5, s5, a5                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	xor s3, s3, s5                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	srli s5, t4, 6                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	andi s5, s5, 1020                       /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	add s5, a6, s5                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	lw s5, 1024(s5)                         /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	and s5, s5, a5                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	xor s4, s4, s5                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	srli s5, t2, 24                         /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	srli t4, t4, 14                         /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	srli t2, t2, 14                         /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	andi t2, t2, 1020                       /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	add t2, a7, t2                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	lw t2, 0(t2)                            /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	and t2, t2, a4                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	xor t2, s4, t2                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	srli s4, t0, 14                         /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	andi s4, s4, 1020                       /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	add s4, a7, s4                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	lw s4, 0(s4)                            /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	and s4, s4, a4                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	xor s3, s3, s4                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	srli s4, t6, 14                         /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	srli t6, t6, 6                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	andi t0, t0, 255                        /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	slli t0, t0, 2                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	andi t6, t6, 1020                       /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	andi s4, s4, 1020                       /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	andi t4, t4, 1020                       /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	slli s5, s5, 2                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	slli s1, s1, 2                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	slli s0, s0, 2                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	slli t5, t5, 2                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	add t5, a7, t5                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	add s0, a7, s0                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	add s1, a7, s1                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	add s5, a7, s5                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	add t4, a7, t4                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	add s4, a7, s4                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	add t6, a6, t6                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	add t0, a6, t0                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	lw t0, 0(t0)                            /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	lw t6, 1024(t6)                         /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	lw s4, 0(s4)                            /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	lw t4, 0(t4)                            /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	lw s5, 1024(s5)                         /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	lw s1, 1024(s1)                         /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	lw s0, 1024(s0)                         /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	lw t5, 1024(t5)                         /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	and t5, t5, t3                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	and s0, s0, t3                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	and s1, s1, t3                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	and t3, s5, t3                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	and t4, t4, a4                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	and s4, s4, a4                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	and t6, t6, a5                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	andi t0, t0, 255                        /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	xor t0, t1, t0                          /* four_tables.py:23  k ^= T2[byte(a, 0)] & 0x000000FF */
	xor t0, t0, t6                          /* four_tables.py:24  k ^= T3[byte(b, 1)] & 0x0000FF00 */
	xor t1, s2, s4                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	xor t0, t0, t4                          /* four_tables.py:25  k ^= T0[byte(c, 2)] & 0x00FF0000 */
	xor t0, t0, t3                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	xor t1, t1, s1                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	xor t3, s3, s0                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	xor t2, t2, t5                          /* four_tables.py:26  return k ^ T1[byte(d, 3)] & 0xFF000000 */
	sw t2, 0(a2)                            /* modes.py:45  dst[j] = order(out[j]) */
	sw t3, 4(a2)                            /* modes.py:45  dst[j] = order(out[j]) */
	sw t1, 8(a2)                            /* modes.py:45  dst[j] = order(out[j]) */
	sw t0, 12(a2)                           /* modes.py:45  dst[j] = order(out[j]) */
	addi a2, a2, 16
	bnez a3, .Lblocks_2
.Lblocks_5:
	lw s0, 28(sp)
	lw s1, 24(sp)
	lw s2, 20(sp)
	lw s3, 16(sp)
	lw s4, 12(sp)
	lw s5, 8(sp)
	lw s6, 4(sp)
	addi sp, sp, 32
	ret
	.size x_blocks, . - x_blocks

	.section .rodata
	.balign 1024
tables:
/* table_e97d0933 */
	.org tables+0
	.4byte 0xa56363c6, 0x847c7cf8, 0x997777ee, 0x8d7b7bf6, 0x0df2f2ff, 0xbd6b6bd6, 0xb16f6fde, 0x54c5c591
	.4byte 0x50303060, 0x03010102, 0xa96767ce, 0x7d2b2b56, 0x19fefee7, 0x62d7d7b5, 0xe6abab4d, 0x9a7676ec
	.4byte 0x45caca8f, 0x9d82821f, 0x40c9c989, 0x877d7dfa, 0x15fafaef, 0xeb5959b2, 0xc947478e, 0x0bf0f0fb
	.4byte 0xecadad41, 0x67d4d4b3, 0xfda2a25f, 0xeaafaf45, 0xbf9c9c23, 0xf7a4a453, 0x967272e4, 0x5bc0c09b
	.4byte 0xc2b7b775, 0x1cfdfde1, 0xae93933d, 0x6a26264c, 0x5a36366c, 0x413f3f7e, 0x02f7f7f5, 0x4fcccc83
	.4byte 0x5c343468, 0xf4a5a551, 0x34e5e5d1, 0x08f1f1f9, 0x937171e2, 0x73d8d8ab, 0x53313162, 0x3f15152a
	.4byte 0x0c040408, 0x52c7c795, 0x65232346, 0x5ec3c39d, 0x28181830, 0xa1969637, 0x0f05050a, 0xb59a9a2f
	.4byte 0x0907070e, 0x36121224, 0x9b80801b, 0x3de2e2df, 0x26ebebcd, 0x6927274e, 0xcdb2b27f, 0x9f7575ea
	.4byte 0x1b090912, 0x9e83831d, 0x742c2c58, 0x2e1a1a34, 0x2d1b1b36, 0xb26e6edc, 0xee5a5ab4, 0xfba0a05b
	.4byte 0xf65252a4, 0x4d3b3b76, 0x61d6d6b7, 0xceb3b37d, 0x7b292952, 0x3ee3e3dd, 0x712f2f5e, 0x97848413
	.4byte 0xf55353a6, 0x68d1d1b9, 0x00000000, 0x2cededc1, 0x60202040, 0x1ffcfce3, 0xc8b1b179, 0xed5b5bb6
	.4byte 0xbe6a6ad4, 0x46cbcb8d, 0xd9bebe67, 0x4b393972, 0xde4a4a94, 0xd44c4c98, 0xe85858b0, 0x4acfcf85
	.4byte 0x6bd0d0bb, 0x2aefefc5, 0xe5aaaa4f, 0x16fbfbed, 0xc5434386, 0xd74d4d9a, 0x55333366, 0x94858511
	.4byte 0xcf45458a, 0x10f9f9e9, 0x06020204, 0x817f7ffe, 0xf05050a0, 0x443c3c78, 0xba9f9f25, 0xe3a8a84b
	.4byte 0xf35151a2, 0xfea3a35d, 0xc0404080, 0x8a8f8f05, 0xad92923f, 0xbc9d9d21, 0x48383870, 0x04f5f5f1
	.4byte 0xdfbcbc63, 0xc1b6b677, 0x75dadaaf, 0x63212142, 0x30101020, 0x1affffe5, 0x0ef3f3fd, 0x6dd2d2bf
	.4byte 0x4ccdcd81, 0x140c0c18, 0x35131326, 0x2fececc3, 0xe15f5fbe, 0xa2979735, 0xcc444488, 0x3917172e
	.4byte 0x57c4c493, 0xf2a7a755, 0x827e7efc, 0x473d3d7a, 0xac6464c8, 0xe75d5dba, 0x2b191932, 0x957373e6
	.4byte 0xa06060c0, 0x98818119, 0xd14f4f9e, 0x7fdcdca3, 0x66222244, 0x7e2a2a54, 0xab90903b, 0x8388880b
	.4byte 0xca46468c, 0x29eeeec7, 0xd3b8b86b, 0x3c141428, 0x79dedea7, 0xe25e5ebc, 0x1d0b0b16, 0x76dbdbad
	.4byte 0x3be0e0db, 0x56323264, 0x4e3a3a74, 0x1e0a0a14, 0xdb494992, 0x0a06060c, 0x6c242448, 0xe45c5cb8
	.4byte 0x5dc2c29f, 0x6ed3d3bd, 0xefacac43, 0xa66262c4, 0xa8919139, 0xa4959531, 0x37e4e4d3, 0x8b7979f2
	.4byte 0x32e7e7d5, 0x43c8c88b, 0x5937376e, 0xb76d6dda, 0x8c8d8d01, 0x64d5d5b1, 0xd24e4e9c, 0xe0a9a949
	.4byte 0xb46c6cd8, 0xfa5656ac, 0x07f4f4f3, 0x25eaeacf, 0xaf6565ca, 0x8e7a7af4, 0xe9aeae47, 0x18080810
	.4byte 0xd5baba6f, 0x887878f0, 0x6f25254a, 0x722e2e5c, 0x241c1c38, 0xf1a6a657, 0xc7b4b473, 0x51c6c697
	.4byte 0x23e8e8cb, 0x7cdddda1, 0x9c7474e8, 0x211f1f3e, 0xdd4b4b96, 0xdcbdbd61, 0x868b8b0d, 0x858a8a0f
	.4byte 0x907070e0, 0x423e3e7c, 0xc4b5b571, 0xaa6666cc, 0xd8484890, 0x05030306, 0x01f6f6f7, 0x120e0e1c
	.4byte 0xa36161c2, 0x5f35356a, 0xf95757ae, 0xd0b9b969, 0x91868617, 0x58c1c199, 0x271d1d3a, 0xb99e9e27
	.4byte 0x38e1e1d9, 0x13f8f8eb, 0xb398982b, 0x33111122, 0xbb6969d2, 0x70d9d9a9, 0x898e8e07, 0xa7949433
	.4byte 0xb69b9b2d, 0x221e1e3c, 0x92878715, 0x20e9e9c9, 0x49cece87, 0xff5555aa, 0x78282850, 0x7adfdfa5
	.4byte 0x8f8c8c03, 0xf8a1a159, 0x80898909, 0x170d0d1a, 0xdabfbf65, 0x31e6e6d7, 0xc6424284, 0xb86868d0
	.4byte 0xc3414182, 0xb0999929, 0x772d2d5a, 0x110f0f1e, 0xcbb0b07b, 0xfc5454a8, 0xd6bbbb6d, 0x3a16162c
/* table_d1969fc0 */
	.org tables+1024
	.4byte 0x6363c6a5, 0x7c7cf884, 0x7777ee99, 0x7b7bf68d, 0xf2f2ff0d, 0x6b6bd6bd, 0x6f6fdeb1, 0xc5c59154
	.4byte 0x30306050, 0x01010203, 0x6767cea9, 0x2b2b567d, 0xfefee719, 0xd7d7b562, 0xabab4de6, 0x7676ec9a
	.4byte 0xcaca8f45, 0x82821f9d, 0xc9c98940, 0x7d7dfa87, 0xfafaef15, 0x5959b2eb, 0x47478ec9, 0xf0f0fb0b
	.4byte 0xadad41ec, 0xd4d4b367, 0xa2a25ffd, 0xafaf45ea, 0x9c9c23bf, 0xa4a453f7, 0x7272e496, 0xc0c09b5b
	.4byte 0xb7b775c2, 0xfdfde11c, 0x93933dae, 0x26264c6a, 0x36366c5a, 0x3f3f7e41, 0xf7f7f502, 0xcccc834f
	.4byte 0x3434685c, 0xa5a551f4, 0xe5e5d134, 0xf1f1f908, 0x7171e293, 0xd8d8ab73, 0x31316253, 0x15152a3f
	.4byte 0x0404080c, 0xc7c79552, 0x23234665, 0xc3c39d5e, 0x18183028, 0x969637a1, 0x05050a0f, 0x9a9a2fb5
	.4byte 0x07070e09, 0x12122436, 0x80801b9b, 0xe2e2df3d, 0xebebcd26, 0x27274e69, 0xb2b27fcd, 0x7575ea9f
	.4byte 0x0909121b, 0x83831d9e, 0x2c2c5874, 0x1a1a342e, 0x1b1b362d, 0x6e6edcb2, 0x5a5ab4ee, 0xa0a05bfb
	.4byte 0x5252a4f6, 0x3b3b764d, 0xd6d6b761, 0xb3b37dce, 0x2929527b, 0xe3e3dd3e, 0x2f2f5e71, 0x84841397
	.4byte 0x5353a6f5, 0xd1d1b968, 0x00000000, 0xededc12c, 0x20204060, 0xfcfce31f, 0xb1b179c8, 0x5b5bb6ed
	.4byte 0x6a6ad4be, 0xcbcb8d46, 0xbebe67d9, 0x3939724b, 0x4a4a94de, 0x4c4c98d4, 0x5858b0e8, 0xcfcf854a
	.4byte 0xd0d0bb6b, 0xefefc52a, 0xaaaa4fe5, 0xfbfbed16, 0x434386c5, 0x4d4d9ad7, 0x33336655, 0x85851194
	.4byte 0x45458acf, 0xf9f9e910, 0x02020406, 0x7f7ffe81, 0x5050a0f0, 0x3c3c7844, 0x9f9f25ba, 0xa8a84be3
	.4byte 0x5151a2f3, 0xa3a35dfe, 0x404080c0, 0x8f8f058a, 0x92923fad, 0x9d9d21bc, 0x38387048, 0xf5f5f104
	.4byte 0xbcbc63df, 0xb6b677c1, 0xdadaaf75, 0x21214263, 0x10102030, 0xffffe51a, 0xf3f3fd0e, 0xd2d2bf6d
	.4byte 0xcdcd814c, 0x0c0c1814, 0x13132635, 0xececc32f, 0x5f5fbee1, 0x979735a2, 0x444488cc, 0x17172e39
	.4byte 0xc4c49357, 0xa7a755f2, 0x7e7efc82, 0x3d3d7a47, 0x6464c8ac, 0x5d5dbae7, 0x1919322b, 0x7373e695
	.4byte 0x6060c0a0, 0x81811998, 0x4f4f9ed1, 0xdcdca37f, 0x22224466, 0x2a2a547e, 0x90903bab, 0x88880b83
	.4byte 0x46468cca, 0xeeeec729, 0xb8b86bd3, 0x1414283c, 0xdedea779, 0x5e5ebce2, 0x0b0b161d, 0xdbdbad76
	.4byte 0xe0e0db3b, 0x32326456, 0x3a3a744e, 0x0a0a141e, 0x494992db, 0x06060c0a, 0x2424486c, 0x5c5cb8e4
	.4byte 0xc2c29f5d, 0xd3d3bd6e, 0xacac43ef, 0x6262c4a6, 0x919139a8, 0x959531a4, 0xe4e4d337, 0x7979f28b
	.4byte 0xe7e7d532, 0xc8c88b43, 0x37376e59, 0x6d6ddab7, 0x8d8d018c, 0xd5d5b164, 0x4e4e9cd2, 0xa9a949e0
	.4byte 0x6c6cd8b4, 0x5656acfa, 0xf4f4f307, 0xeaeacf25, 0x6565caaf, 0x7a7af48e, 0xaeae47e9, 0x08081018
	.4byte 0xbaba6fd5, 0x7878f088, 0x25254a6f, 0x2e2e5c72, 0x1c1c3824, 0xa6a657f1, 0xb4b473c7, 0xc6c69751
	.4byte 0xe8e8cb23, 0xdddda17c, 0x7474e89c, 0x1f1f3e21, 0x4b4b96dd, 0xbdbd61dc, 0x8b8b0d86, 0x8a8a0f85
	.4byte 0x7070e090, 0x3e3e7c42, 0xb5b571c4, 0x6666ccaa, 0x484890d8, 0x03030605, 0xf6f6f701, 0x0e0e1c12
	.4byte 0x6161c2a3, 0x35356a5f, 0x5757aef9, 0xb9b969d0, 0x86861791, 0xc1c19958, 0x1d1d3a27, 0x9e9e27b9
	.4byte 0xe1e1d938, 0xf8f8eb13, 0x98982bb3, 0x11112233, 0x6969d2bb, 0xd9d9a970, 0x8e8e0789, 0x949433a7
	.4byte 0x9b9b2db6, 0x1e1e3c22, 0x87871592, 0xe9e9c920, 0xcece8749, 0x5555aaff, 0x28285078, 0xdfdfa57a
	.4byte 0x8c8c038f, 0xa1a159f8, 0x89890980, 0x0d0d1a17, 0xbfbf65da, 0xe6e6d731, 0x424284c6, 0x6868d0b8
	.4byte 0x414182c3, 0x999929b0, 0x2d2d5a77, 0x0f0f1e11, 0xb0b07bcb, 0x5454a8fc, 0xbbbb6dd6, 0x16162c3a
/* table_f2065fdc */
	.org tables+2048
	.4byte 0x63c6a563, 0x7cf8847c, 0x77ee9977, 0x7bf68d7b, 0xf2ff0df2, 0x6bd6bd6b, 0x6fdeb16f, 0xc59154c5
	.4byte 0x30605030, 0x01020301, 0x67cea967, 0x2b567d2b, 0xfee719fe, 0xd7b562d7, 0xab4de6ab, 0x76ec9a76
	.4byte 0xca8f45ca, 0x821f9d82, 0xc98940c9, 0x7dfa877d, 0xfaef15fa, 0x59b2eb59, 0x478ec947, 0xf0fb0bf0
	.4byte 0xad41ecad, 0xd4b367d4, 0xa25ffda2, 0xaf45eaaf, 0x9c23bf9c, 0xa453f7a4, 0x72e49672, 0xc09b5bc0
	.4byte 0xb775c2b7, 0xfde11cfd, 0x933dae93, 0x264c6a26, 0x366c5a36, 0x3f7e413f, 0xf7f502f7, 0xcc834fcc
	.4byte 0x34685c34, 0xa551f4a5, 0xe5d134e5, 0xf1f908f1, 0x71e29371, 0xd8ab73d8, 0x31625331, 0x152a3f15
	.4byte 0x04080c04, 0xc79552c7, 0x23466523, 0xc39d5ec3, 0x18302818, 0x9637a196, 0x050a0f05, 0x9a2fb59a
	.4byte 0x070e0907, 0x12243612, 0x801b9b80, 0xe2df3de2, 0xebcd26eb, 0x274e6927, 0xb27fcdb2, 0x75ea9f75
	.4byte 0x09121b09, 0x831d9e83, 0x2c58742c, 0x1a342e1a, 0x1b362d1b, 0x6edcb26e, 0x5ab4ee5a, 0xa05bfba0
	.4byte 0x52a4f652, 0x3b764d3b, 0xd6b761d6, 0xb37dceb3, 0x29527b29, 0xe3dd3ee3, 0x2f5e712f, 0x84139784
	.4byte 0x53a6f553, 0xd1b968d1, 0x00000000, 0xedc12ced, 0x20406020, 0xfce31ffc, 0xb179c8b1, 0x5bb6ed5b
	.4byte 0x6ad4be6a, 0xcb8d46cb, 0xbe67d9be, 0x39724b39, 0x4a94de4a, 0x4c98d44c, 0x58b0e858, 0xcf854acf
	.4byte 0xd0bb6bd0, 0xefc52aef, 0xaa4fe5aa, 0xfbed16fb, 0x4386c543, 0x4d9ad74d, 0x33665533, 0x85119485
	.4byte 0x458acf45, 0xf9e910f9, 0x02040602, 0x7ffe817f, 0x50a0f050, 0x3c78443c, 0x9f25ba9f, 0xa84be3a8
	.4byte 0x51a2f351, 0xa35dfea3, 0x4080c040, 0x8f058a8f, 0x923fad92, 0x9d21bc9d, 0x38704838, 0xf5f104f5
	.4byte 0xbc63dfbc, 0xb677c1b6, 0xdaaf75da, 0x21426321, 0x10203010, 0xffe51aff, 0xf3fd0ef3, 0xd2bf6dd2
	.4byte 0xcd814ccd, 0x0c18140c, 0x13263513, 0xecc32fec, 0x5fbee15f, 0x9735a297, 0x4488cc44, 0x172e3917
	.4byte 0xc49357c4, 0xa755f2a7, 0x7efc827e, 0x3d7a473d, 0x64c8ac64, 0x5dbae75d, 0x19322b19, 0x73e69573
	.4byte 0x60c0a060, 0x81199881, 0x4f9ed14f, 0xdca37fdc, 0x22446622, 0x2a547e2a, 0x903bab90, 0x880b8388
	.4byte 0x468cca46, 0xeec729ee, 0xb86bd3b8, 0x14283c14, 0xdea779de, 0x5ebce25e, 0x0b161d0b, 0xdbad76db
	.4byte 0xe0db3be0, 0x32645632, 0x3a744e3a, 0x0a141e0a, 0x4992db49, 0x060c0a06, 0x24486c24, 0x5cb8e45c
	.4byte 0xc29f5dc2, 0xd3bd6ed3, 0xac43efac, 0x62c4a662, 0x9139a891, 0x9531a495, 0xe4d337e4, 0x79f28b79
	.4byte 0xe7d532e7, 0xc88b43c8, 0x376e5937, 0x6ddab76d, 0x8d018c8d, 0xd5b164d5, 0x4e9cd24e, 0xa949e0a9
	.4byte 0x6cd8b46c, 0x56acfa56, 0xf4f307f4, 0xeacf25ea, 0x65caaf65, 0x7af48e7a, 0xae47e9ae, 0x08101808
	.4byte 0xba6fd5ba, 0x78f08878, 0x254a6f25, 0x2e5c722e, 0x1c38241c, 0xa657f1a6, 0xb473c7b4, 0xc69751c6
	.4byte 0xe8cb23e8, 0xdda17cdd, 0x74e89c74, 0x1f3e211f, 0x4b96dd4b, 0xbd61dcbd, 0x8b0d868b, 0x8a0f858a
	.4byte 0x70e09070, 0x3e7c423e, 0xb571c4b5, 0x66ccaa66, 0x4890d848, 0x03060503, 0xf6f701f6, 0x0e1c120e
	.4byte 0x61c2a361, 0x356a5f35, 0x57aef957, 0xb969d0b9, 0x86179186, 0xc19958c1, 0x1d3a271d, 0x9e27b99e
	.4byte 0xe1d938e1, 0xf8eb13f8, 0x982bb398, 0x11223311, 0x69d2bb69, 0xd9a970d9, 0x8e07898e, 0x9433a794
	.4byte 0x9b2db69b, 0x1e3c221e, 0x87159287, 0xe9c920e9, 0xce8749ce, 0x55aaff55, 0x28507828, 0xdfa57adf
	.4byte 0x8c038f8c, 0xa159f8a1, 0x89098089, 0x0d1a170d, 0xbf65dabf, 0xe6d731e6, 0x4284c642, 0x68d0b868
	.4byte 0x4182c341, 0x9929b099, 0x2d5a772d, 0x0f1e110f, 0xb07bcbb0, 0x54a8fc54, 0xbb6dd6bb, 0x162c3a16
/* table_b799ee7b */
	.org tables+3072
	.4byte 0xc6a56363, 0xf8847c7c, 0xee997777, 0xf68d7b7b, 0xff0df2f2, 0xd6bd6b6b, 0xdeb16f6f, 0x9154c5c5
	.4byte 0x60503030, 0x02030101, 0xcea96767, 0x567d2b2b, 0xe719fefe, 0xb562d7d7, 0x4de6abab, 0xec9a7676
	.4byte 0x8f45caca, 0x1f9d8282, 0x8940c9c9, 0xfa877d7d, 0xef15fafa, 0xb2eb5959, 0x8ec94747, 0xfb0bf0f0
	.4byte 0x41ecadad, 0xb367d4d4, 0x5ffda2a2, 0x45eaafaf, 0x23bf9c9c, 0x53f7a4a4, 0xe4967272, 0x9b5bc0c0
	.4byte 0x75c2b7b7, 0xe11cfdfd, 0x3dae9393, 0x4c6a2626, 0x6c5a3636, 0x7e413f3f, 0xf502f7f7, 0x834fcccc
	.4byte 0x685c3434, 0x51f4a5a5, 0xd134e5e5, 0xf908f1f1, 0xe2937171, 0xab73d8d8, 0x62533131, 0x2a3f1515
	.4byte 0x080c0404, 0x9552c7c7, 0x46652323, 0x9d5ec3c3, 0x30281818, 0x37a19696, 0x0a0f0505, 0x2fb59a9a
	.4byte 0x0e090707, 0x24361212, 0x1b9b8080, 0xdf3de2e2, 0xcd26ebeb, 0x4e692727, 0x7fcdb2b2, 0xea9f7575
	.4byte 0x121b0909, 0x1d9e8383, 0x58742c2c, 0x342e1a1a, 0x362d1b1b, 0xdcb26e6e, 0xb4ee5a5a, 0x5bfba0a0
	.4byte 0xa4f65252, 0x764d3b3b, 0xb761d6d6, 0x7dceb3b3, 0x527b2929, 0xdd3ee3e3, 0x5e712f2f, 0x13978484
	.4byte 0xa6f55353, 0xb968d1d1, 0x00000000, 0xc12ceded, 0x40602020, 0xe31ffcfc, 0x79c8b1b1, 0xb6ed5b5b
	.4byte 0xd4be6a6a, 0x8d46cbcb, 0x67d9bebe, 0x724b3939, 0x94de4a4a, 0x98d44c4c, 0xb0e85858, 0x854acfcf
	.4byte 0xbb6bd0d0, 0xc52aefef, 0x4fe5aaaa, 0xed16fbfb, 0x86c54343, 0x9ad74d4d, 0x66553333, 0x11948585
	.4byte 0x8acf4545, 0xe910f9f9, 0x04060202, 0xfe817f7f, 0xa0f05050, 0x78443c3c, 0x25ba9f9f, 0x4be3a8a8
	.4byte 0xa2f35151, 0x5dfea3a3, 0x80c04040, 0x058a8f8f, 0x3fad9292, 0x21bc9d9d, 0x70483838, 0xf104f5f5
	.4byte 0x63dfbcbc, 0x77c1b6b6, 0xaf75dada, 0x42632121, 0x20301010, 0xe51affff, 0xfd0ef3f3, 0xbf6dd2d2
	.4byte 0x814ccdcd, 0x18140c0c, 0x26351313, 0xc32fecec, 0xbee15f5f, 0x35a29797, 0x88cc4444, 0x2e391717
	.4byte 0x9357c4c4, 0x55f2a7a7, 0xfc827e7e, 0x7a473d3d, 0xc8ac6464, 0xbae75d5d, 0x322b1919, 0xe6957373
	.4byte 0xc0a06060, 0x19988181, 0x9ed14f4f, 0xa37fdcdc, 0x44662222, 0x547e2a2a, 0x3bab9090, 0x0b838888
	.4byte 0x8cca4646, 0xc729eeee, 0x6bd3b8b8, 0x283c1414, 0xa779dede, 0xbce25e5e, 0x161d0b0b, 0xad76dbdb
	.4byte 0xdb3be0e0, 0x64563232, 0x744e3a3a, 0x141e0a0a, 0x92db4949, 0x0c0a0606, 0x486c2424, 0xb8e45c5c
	.4byte 0x9f5dc2c2, 0xbd6ed3d3, 0x43efacac, 0xc4a66262, 0x39a89191, 0x31a49595, 0xd337e4e4, 0xf28b7979
	.4byte 0xd532e7e7, 0x8b43c8c8, 0x6e593737, 0xdab76d6d, 0x018c8d8d, 0xb164d5d5, 0x9cd24e4e, 0x49e0a9a9
	.4byte 0xd8b46c6c, 0xacfa5656, 0xf307f4f4, 0xcf25eaea, 0xcaaf6565, 0xf48e7a7a, 0x47e9aeae, 0x10180808
	.4byte 0x6fd5baba, 0xf0887878, 0x4a6f2525, 0x5c722e2e, 0x38241c1c, 0x57f1a6a6, 0x73c7b4b4, 0x9751c6c6
	.4byte 0xcb23e8e8, 0xa17cdddd, 0xe89c7474, 0x3e211f1f, 0x96dd4b4b, 0x61dcbdbd, 0x0d868b8b, 0x0f858a8a
	.4byte 0xe0907070, 0x7c423e3e, 0x71c4b5b5, 0xccaa6666, 0x90d84848, 0x06050303, 0xf701f6f6, 0x1c120e0e
	.4byte 0xc2a36161, 0x6a5f3535, 0xaef95757, 0x69d0b9b9, 0x17918686, 0x9958c1c1, 0x3a271d1d, 0x27b99e9e
	.4byte 0xd938e1e1, 0xeb13f8f8, 0x2bb39898, 0x22331111, 0xd2bb6969, 0xa970d9d9, 0x07898e8e, 0x33a79494
	.4byte 0x2db69b9b, 0x3c221e1e, 0x15928787, 0xc920e9e9, 0x8749cece, 0xaaff5555, 0x50782828, 0xa57adfdf
	.4byte 0x038f8c8c, 0x59f8a1a1, 0x09808989, 0x1a170d0d, 0x65dabfbf, 0xd731e6e6, 0x84c64242, 0xd0b86868
	.4byte 0x82c34141, 0x29b09999, 0x5a772d2d, 0x1e110f0f, 0x7bcbb0b0, 0xa8fc5454, 0x6dd6bbbb, 0x2c3a1616
