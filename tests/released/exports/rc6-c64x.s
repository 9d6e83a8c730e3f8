/*
 * x for c64x, exported by reproduce 1.0.0.
 * Mode: ECB.
 * Size: 268 bytes of code, 0 of tables.
 * Cycles are the model's, with warm caches, on 1024 bytes of data.
 *
 * void x_blocks(const uint32_t K[44], const void *src, void *dst, uint32_t count);
 *   K      176 bytes: the schedule of a 128-bit key; export with --setup to make it
 *   src    count x 16 bytes, aligned to 4: the input, as bytes in their own order
 *   dst    count x 16 bytes, aligned to 4: the output, likewise
 *   count  at least 1: how many blocks
 *   19112 cycles a call, which is 298.6 for 16 bytes
 *
 * Arrays must not overlap.
 * The processor must be little-endian. This code is for study, not for guarding secrets.
 * Call with interrupts off: registers are in use while new values are on their way to them.
 */

	.arch c64x
	.text

	.balign 32, 0
	.global x_blocks
	.hidden x_blocks
	.type x_blocks, STT_FUNC
x_blocks:
.Lblocks_1:
	   mvk .S1 128, A3                      ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	   mv .S2X A6, B5
	|| mvk .L2 1, B7                        ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| mvk .D1 1, A5                        ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| mv .D2 B6, B0
	|| add .L1 A4, A3, A3                   ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
.Lblocks_2:
	   ldw .D1T1 *+A4(0), A6                ; rc6.py:18  B, D = B + S[0], D + S[1]
	|| ldw .D2T2 *+B4(12), B6               ; modes.py:32  out = _words(transform(K, _each(order, read(src, n))))
	   ldw .D2T1 *+B4(4), A7                ; modes.py:32  out = _words(transform(K, _each(order, read(src, n))))
	|| ldw .D1T2 *+A4(4), B8                ; rc6.py:18  B, D = B + S[0], D + S[1]
	   ldw .D2T1 *+B4(0), A8                ; modes.py:32  out = _words(transform(K, _each(order, read(src, n))))
	   nop 1
	   ldw .D2T2 *+B4(8), B9                ; modes.py:32  out = _words(transform(K, _each(order, read(src, n))))
	   mvk .S2 20, B16
	   add .L2 B6, B8, B6                   ; rc6.py:18  B, D = B + S[0], D + S[1]
	|| add .L1 A7, A6, A6                   ; rc6.py:18  B, D = B + S[0], D + S[1]
	   mv .L1X B16, A1
	|| mv .L2X A8, B8
	   add .S1 8, A4, A7
	|| mv .L2X A6, B16
	|| mv .L1X B6, A6
.Lblocks_3:
	   addah .D2 B7, B16, B6                ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| addah .D1 A5, A6, A8                 ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   mpylhu .M1 A6, A8, A9                ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| mpylhu .M2 B16, B6, B17              ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   mpylhu .M1 A8, A6, A16               ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| mpylhu .M2 B6, B16, B18              ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   nop 1
	   mpyu .M1 A6, A8, A8                  ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| mpyu .M2 B16, B6, B6                 ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| add .L2 B17, B18, B17                ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| add .L1 A9, A16, A9                  ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   shl .S1 A9, 16, A9                   ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| shl .S2 B17, 16, B17                 ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   add .L2 B6, B17, B6                  ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| add .L1 A8, A9, A8                   ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   add .L1 -1, A1, A1
	|| ldw .D1T1 *+A7(0), A9                ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| rotl .M1 A8, 5, A8                   ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	|| rotl .M2 B6, 5, B6                   ; rc6.py:12  return rotl(x * (2 * x + 1), 5)
	   ldw .D1T2 *+A7(4), B17               ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
	|| [A1] b .S1 .Lblocks_3
	   xor .L2 B8, B6, B8                   ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| xor .L1X A8, B9, A16                 ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
	   nop 1
	   rotl .M2X A16, B6, B6                ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
	|| rotl .M1X B8, A8, A8                 ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	   nop 1
	   add .S1 8, A7, A7
	|| mv .D2 B16, B8
	|| mv .S2X A6, B9
	|| add .L1 A8, A9, A6                   ; rc6.py:21  A = rotl(A ^ t, u) + S[2 * i + 2]
	|| add .L2 B6, B17, B16                 ; rc6.py:22  C = rotl(C ^ u, t) + S[2 * i + 3]
.Lblocks_4:
	   ldw .D1T2 *+A3(40), B6               ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	   ldw .D1T2 *+A3(44), B17              ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	   add .L2 -1, B0, B0
	   add .D2 B4, 16, B4
	|| [B0] b .S1 .Lblocks_2
	   stw .D2T2 B16, *+B5(4)               ; modes.py:34  dst[j] = order(out[j])
	   stw .D2T1 A6, *+B5(12)               ; modes.py:34  dst[j] = order(out[j])
	|| add .L2 B8, B6, B6                   ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	   add .L2 B9, B17, B8                  ; rc6.py:24  return A + S[2 * r + 2], B, C + S[2 * r + 3], D
	|| stw .D2T2 B6, *+B5(0)                ; modes.py:34  dst[j] = order(out[j])
	   stw .D2T2 B8, *+B5(8)                ; modes.py:34  dst[j] = order(out[j])
	   add .D2 B5, 16, B5
.Lblocks_5:
	   b .S2 B3
	   nop 5
	.size x_blocks, . - x_blocks
