/*
 * x for sa1110, exported by reproduce 1.0.0.
 * Mode: ECB.
 * Size: 216 bytes of code, 0 of tables.
 * Cycles are the model's, with warm caches, on 1024 bytes of data.
 *
 * void x_blocks(const uint32_t K[44], const void *src, void *dst, uint32_t count);
 *   K      176 bytes: the schedule of a 128-bit key; export with --setup to make it
 *   src    count x 16 bytes, aligned to 4: the input, as bytes in their own order
 *   dst    count x 16 bytes, aligned to 4: the output, likewise
 *   count  at least 1: how many blocks
 *   33881 cycles a call, which is 529.4 for 16 bytes
 *
 * Arrays must not overlap.
 * The processor must be little-endian. This code is for study, not for guarding secrets.
 * Call from ARM code, not Thumb. Addresses are absolute, so link with -no-pie or -static.
 */

	.cpu strongarm1110
	.syntax unified
	.arm
	.section .note.GNU-stack, "", %progbits
	.text

	.balign 32, 0
	.global x_blocks
	.hidden x_blocks
	.type x_blocks, STT_FUNC
x_blocks:
.Lblocks_1:
	stmdb sp!, {r4, r5, r6, r7, r8, r9, r10, r11, lr}
	sub sp, sp, #16
	str r0, [sp, #0]
	mov r0, #0x1                            /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	mov r12, #0x20                          /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
.Lblocks_2:
	str r1, [sp, #4]
	str r2, [sp, #8]
	str r3, [sp, #12]
	ldr r4, [r1, #0]                        /* modes.py:32  out = _words(transform(K, _each(order, read(src, n)))) */
	ldr r5, [r1, #8]                        /* modes.py:32  out = _words(transform(K, _each(order, read(src, n)))) */
	mov r2, #0x14
	ldr r3, [r1, #12]                       /* modes.py:32  out = _words(transform(K, _each(order, read(src, n)))) */
	ldr r6, [sp, #0]
	ldr r1, [r1, #4]                        /* modes.py:32  out = _words(transform(K, _each(order, read(src, n)))) */
	add r7, r6, #8
	ldr r8, [r6, #0]                        /* rc6.py:18  B, D = B + S[0], D + S[1] */
	ldr r9, [r6, #4]                        /* rc6.py:18  B, D = B + S[0], D + S[1] */
	add r1, r1, r8                          /* rc6.py:18  B, D = B + S[0], D + S[1] */
	add r3, r3, r9                          /* rc6.py:18  B, D = B + S[0], D + S[1] */
.Lblocks_3:
	subs r2, r2, #1
	add r8, r0, r1, lsl #1                  /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	add r9, r0, r3, lsl #1                  /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	ldr r10, [r7], #8                       /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	ldr r11, [r7, #-4]                      /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	mul r9, r3, r9                          /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	mul r8, r1, r8                          /* rc6.py:12  return rotl(x * (2 * x + 1), 5) */
	eor lr, r5, r9, ror #27                 /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	mov r5, r3
	eor r3, r4, r8, ror #27                 /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	mov r4, r1
	sub r1, r12, r8, ror #27                /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	sub r8, r12, r9, ror #27                /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	add r3, r10, r3, ror r8                 /* rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2] */
	add r1, r11, lr, ror r1                 /* rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3] */
	mov r1, r1
	mov r3, r3
	bne .Lblocks_3
.Lblocks_4:
	ldr r7, [r6, #168]                      /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	ldr r6, [r6, #172]                      /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	ldr r8, [sp, #12]
	ldr r9, [sp, #8]
	ldr r2, [sp, #4]
	str r1, [r9, #4]                        /* modes.py:34  dst[j] = order(out[j]) */
	str r3, [r9, #12]                       /* modes.py:34  dst[j] = order(out[j]) */
	add r1, r2, #16
	add r2, r9, #16
	subs r3, r8, #1
	add r5, r5, r6                          /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	add r4, r4, r7                          /* rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D */
	str r4, [r9, #0]                        /* modes.py:34  dst[j] = order(out[j]) */
	str r5, [r9, #8]                        /* modes.py:34  dst[j] = order(out[j]) */
	bne .Lblocks_2
.Lblocks_5:
	add sp, sp, #16
	ldmia sp!, {r4, r5, r6, r7, r8, r9, r10, r11, pc}
	.size x_blocks, . - x_blocks
