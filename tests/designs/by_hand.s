# What people write and gcc does not: macros, numbered registers, and the rarer pseudo-instructions.
	.equ WORDS, 4

	.macro rotate to, by=7, spare=t0
	slli \spare, \to, \by
	srli \to, \to, 32 - \by
	or \to, \to, \spare
	.endm

	.macro absolute x
	bgez \x, .Ldone\@
	neg \x, \x
.Ldone\@:
	.endm

	.macro twice name, x
	.rept 2
	\name \x
	.endr
	.endm

	.text
	.globl by_hand
by_hand:
	mv x29, x1
	.irp k, 1, 2, 3, 4
	lw a\k, WORDS * \k(x10)
	absolute a\k
	.endr
	rotate a1
	rotate a2, 9 + 4
	rotate a3 1 t1
	twice rotate, a4
	sext.b t0, a1; sext.h t1, a2; zext.h t2, a3; zext.b t3, a4
	add t0, t0, 5; sll t1, t1, 3; sltu t2, t2, 100
	sw t0, (a0); sh t1, total, t6
	lh a5, total
	.balign 16
1:	auipc t6, %pcrel_hi(total)
	lw a6, %pcrel_lo(1b)(t6)
	blez a5, 1f
	jal mix
1:	bgtz a5, 1f
	la t6, mix
	jalr t6
1:	.option push
	.option norelax
	call mix
	.option pop
	call mix@plt
	fence.tso
	auipc t6, 0
	jr 12(t6)
	ebreak
	mv ra, t4
	li t2, -0x12345800
	tail mix

mix:	xor a0, a1, t2; add a0, a0, a2; xor a0, a0, a3; add a1, a0, a4; sub a6, t3, a6; xor a0, a0, a6
	ret

	.data
total:	.word 0x12340000
