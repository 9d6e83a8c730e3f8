/*
 * x for c6201, exported by reproduce 1.0.0.
 * Mode: ECB.
 * Size: 428 bytes of code, 0 of tables.
 * Cycles are the model's, with warm caches, on 1024 bytes of data.
 *
 * void x_blocks(const uint32_t K[44], const void *src, void *dst, uint32_t count);
 *   K      176 bytes: the schedule of a 128-bit key; export with --setup to make it
 *   src    count x 16 bytes, aligned to 4: the input, as bytes in their own order
 *   dst    count x 16 bytes, aligned to 4: the output, likewise
 *   count  at least 1: how many blocks
 *   20370 cycles a call, which is 318.3 for 16 bytes
 *
 * Arrays must not overlap.
 * The processor must be little-endian. This code is for study, not for guarding secrets.
 * Call with interrupts off: registers are in use while new values are on their way to them.
 */

	.arch c62x
	.text

	.balign 32, 0
	.global x_blocks
	.hidden x_blocks
	.type x_blocks, STT_FUNC
x_blocks:
.Lblocks_1:
	   mvk .S1 1, A3                        ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| mvk .S2 1, B5                        ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| subaw .D2 B15, 6, B15
	   mvk .S1 31, A5                       ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| mvk .S2 31, B7                       ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| stw .D2T1 A10, *+B15(24)
	|| nop 1
	|| nop 1
	   mv .L1X B4, A7
	|| mv .L2X A4, B4
	|| mvk .S2 128, B8                      ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	|| mvk .S1 128, A8                      ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	|| stw .D2T1 A11, *+B15(20)
	|| nop 1
	|| nop 1
	|| nop 1
	   mv .L2X A6, B9
	|| mv .L1X B6, A1
	|| mvk .S1 32, A6                       ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| mvk .S2 32, B6                       ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| add .D1 A4, A8, A8                   ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	|| add .D2 B4, B8, B8                   ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	   stw .D2T1 A12, *+B15(16)
	   stw .D2T2 B10, *+B15(12)
	   stw .D2T2 B11, *+B15(8)
	   stw .D2T2 B12, *+B15(4)
.Lblocks_2:
	   ldw .D1T1 *+A7(0), A9                ; modes.py:32  out = _words(transform(K, _each(order, read(src, n))))
	   ldw .D2T2 *+B4(4), B1                ; rc6.py:18  B, D = B + S[0], D + S[1]
	|| ldw .D1T1 *+A7(4), A0                ; modes.py:32  out = _words(transform(K, _each(order, read(src, n))))
	   ldw .D1T2 *+A7(12), B2               ; modes.py:32  out = _words(transform(K, _each(order, read(src, n))))
	|| ldw .D2T1 *+B4(0), A2                ; rc6.py:18  B, D = B + S[0], D + S[1]
	   ldw .D1T2 *+A7(8), B10               ; modes.py:32  out = _words(transform(K, _each(order, read(src, n))))
	   nop 3
	   add .S1 8, A4, A10
	|| mvk .S2 20, B0
	|| add .L1 A0, A2, A0                   ; rc6.py:18  B, D = B + S[0], D + S[1]
	|| add .L2 B2, B1, B1                   ; rc6.py:18  B, D = B + S[0], D + S[1]
.Lblocks_3:
	   addah .D2 B5, B1, B2                 ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   addah .D1 A3, A0, A2                 ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| mpylhu .M2 B1, B2, B11               ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   mpylhu .M1 A0, A2, A11               ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| mpylhu .M2 B2, B1, B12               ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   mpylhu .M1 A2, A0, A12               ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   mpyu .M2 B1, B2, B2                  ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| add .D2 B11, B12, B11                ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   mpyu .M1 A0, A2, A2                  ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| add .L1 A11, A12, A11                ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| shl .S2 B11, 16, B11                 ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   shl .S1 A11, 16, A11                 ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| add .D2 B2, B11, B2                  ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   add .L1 A2, A11, A2                  ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| shru .S2 B2, 27, B11                 ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| shl .S1X B2, 5, A11                  ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| nop 1
	|| nop 1
	|| nop 1
	   add .L2 -1, B0, B0
	|| ldw .D1T2 *+A10(0), B2               ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| shru .S1 A2, 27, A12                 ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| shl .S2X A2, 5, B12                  ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   ldw .D1T1 *+A10(4), A2               ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
	|| add .L2X B12, A12, B12               ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| add .L1X A11, B11, A11               ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| [B0] b .S1 .Lblocks_3
	   xor .S1X A11, B10, A12               ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
	|| and .S2 B12, B7, B10                 ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
	|| xor .L2X B12, A9, B11                ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| and .L1 A11, A5, A9                  ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	   shl .S1X B11, A9, A11                ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| shl .S2X A12, B10, B12               ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
	|| sub .D2 B6, B10, B10                 ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
	|| sub .L1 A6, A9, A9                   ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	   shru .S1X B11, A9, A9                ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| shru .S2X A12, B10, B10              ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
	   add .D2 B12, B10, B11                ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
	|| add .L1 A11, A9, A11                 ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| nop 1
	|| nop 1
	|| nop 1
	|| nop 1
	   add .S1 8, A10, A10
	|| mv .D1 A0, A9
	|| mv .D2 B1, B10
	|| add .L2X B2, A11, B1                 ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| add .L1X A2, B11, A0                 ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
.Lblocks_4:
	   ldw .D1T1 *+A8(40), A2               ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	   ldw .D2T2 *+B8(44), B0               ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	   add .L1 -1, A1, A1
	   [A1] b .S2 .Lblocks_2
	   stw .D2T1 A0, *+B9(4)                ; modes.py:34  dst[j] = order(out[j])
	   stw .D2T2 B1, *+B9(12)               ; modes.py:34  dst[j] = order(out[j])
	|| add .L1 A9, A2, A9                   ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	   add .L2 B10, B0, B0                  ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	|| stw .D2T1 A9, *+B9(0)                ; modes.py:34  dst[j] = order(out[j])
	   stw .D2T2 B0, *+B9(8)                ; modes.py:34  dst[j] = order(out[j])
	|| nop 1
	   add .D1 A7, 16, A7
	|| add .D2 B9, 16, B9
.Lblocks_5:
	   ldw .D2T1 *+B15(24), A10
	   ldw .D2T1 *+B15(20), A11
	   ldw .D2T1 *+B15(16), A12
	   ldw .D2T2 *+B15(12), B10
	   ldw .D2T2 *+B15(8), B11
	|| b .S2 B3
	   ldw .D2T2 *+B15(4), B12
	   addaw .D2 B15, 6, B15
	   nop 3
	.size x_blocks, . - x_blocks
