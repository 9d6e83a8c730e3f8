# gcc 12.2 -O2 -march=rv32im, of tests/designs/c/everyday.c
	.file	"everyday.c"
	.option nopic
	.attribute arch, "rv32i2p1_m2p0"
	.attribute unaligned_access, 0
	.attribute stack_align, 16
	.text
	.align	2
	.type	rising, @function
rising:
	lui	a4,%hi(calls)
	lw	a5,%lo(calls)(a4)
	slt	a0,a0,a1
	addi	a5,a5,1
	sw	a5,%lo(calls)(a4)
	ret
	.size	rising, .-rising
	.align	2
	.type	falling, @function
falling:
	sgtu	a0,a0,a1
	ret
	.size	falling, .-falling
	.align	2
	.type	quicksort, @function
quicksort:
	li	a5,1
	ble	a1,a5,.L15
	addi	sp,sp,-48
	sw	s7,12(sp)
	li	s7,1073741824
	sw	s2,32(sp)
	sw	s4,24(sp)
	sw	s6,16(sp)
	sw	s8,8(sp)
	sw	ra,44(sp)
	sw	s0,40(sp)
	sw	s1,36(sp)
	sw	s3,28(sp)
	sw	s5,20(sp)
	sw	s9,4(sp)
	mv	s2,a1
	mv	s4,a0
	mv	s6,a2
	addi	s7,s7,-1
	li	s8,1
.L5:
	add	s3,s2,s7
	slli	s3,s3,2
	add	s3,s4,s3
	addi	s5,s2,-1
	mv	s1,s4
	li	s0,0
	li	s9,0
.L9:
	lw	a0,0(s1)
	beq	s5,s0,.L8
	lw	a1,0(s3)
	jalr	s6
	beq	a0,zero,.L7
	lw	a0,0(s1)
.L8:
	slli	a5,s9,2
	add	a5,s4,a5
	lw	a4,0(a5)
	addi	s9,s9,1
	sw	a4,0(s1)
	sw	a0,0(a5)
.L7:
	addi	s0,s0,1
	addi	s1,s1,4
	bne	s2,s0,.L9
	slli	a5,s9,2
	sub	s2,s2,s9
	mv	a0,s4
	mv	a2,s6
	addi	a1,s9,-1
	add	s4,s4,a5
	call	quicksort
	bgt	s2,s8,.L5
	lw	ra,44(sp)
	lw	s0,40(sp)
	lw	s1,36(sp)
	lw	s2,32(sp)
	lw	s3,28(sp)
	lw	s4,24(sp)
	lw	s5,20(sp)
	lw	s6,16(sp)
	lw	s7,12(sp)
	lw	s8,8(sp)
	lw	s9,4(sp)
	addi	sp,sp,48
	jr	ra
.L15:
	ret
	.size	quicksort, .-quicksort
	.align	2
	.globl	memcpy
	.type	memcpy, @function
memcpy:
	addi	a5,a2,-1
	beq	a2,zero,.L19
	li	a2,-1
.L20:
	add	a4,a1,a5
	lbu	a3,0(a4)
	add	a4,a0,a5
	addi	a5,a5,-1
	sb	a3,0(a4)
	bne	a5,a2,.L20
.L19:
	ret
	.size	memcpy, .-memcpy
	.align	2
	.globl	calculate
	.type	calculate, @function
calculate:
	li	a5,7
	bgtu	a0,a5,.L26
	lui	a5,%hi(.L28)
	addi	a5,a5,%lo(.L28)
	slli	a0,a0,2
	add	a0,a0,a5
	lw	a5,0(a0)
	jr	a5
	.section	.rodata
	.align	2
	.align	2
.L28:
	.word	.L35
	.word	.L34
	.word	.L33
	.word	.L32
	.word	.L31
	.word	.L30
	.word	.L29
	.word	.L27
	.text
.L29:
	mulhsu	a2,a1,a2
	srai	a0,a2,1
	ret
.L27:
	ble	a1,a2,.L37
	andi	a1,a1,3
	lui	a5,%hi(steps)
	slli	a1,a1,1
	addi	a5,a5,%lo(steps)
	add	a5,a5,a1
	lh	a0,0(a5)
	ret
.L35:
	addi	a5,a2,1
	li	a4,1
	li	a0,0
	bleu	a5,a4,.L25
	div	a0,a1,a2
	ret
.L34:
	addi	a5,a2,1
	li	a0,1
	bleu	a5,a0,.L25
	rem	a0,a1,a2
	ret
.L33:
	srl	a2,a2,a1
	ori	a2,a2,1
	divu	a0,a1,a2
	ret
.L32:
	mulh	a0,a1,a2
	ret
.L31:
	mulhu	a1,a1,a2
	srli	a0,a1,8
	ret
.L30:
	sra	a0,a1,a2
	ret
.L26:
	li	a0,999424
	addi	a0,a0,579
	remu	a0,a1,a0
.L25:
	ret
.L37:
	slli	a0,a2,24
	srai	a0,a0,24
	ret
	.size	calculate, .-calculate
	.align	2
	.globl	sum
	.type	sum, @function
sum:
	addi	sp,sp,-48
	addi	t1,sp,20
	sw	a1,20(sp)
	sw	a2,24(sp)
	sw	a3,28(sp)
	sw	a4,32(sp)
	sw	a5,36(sp)
	sw	a6,40(sp)
	sw	a7,44(sp)
	sw	t1,12(sp)
	beq	a0,zero,.L43
	addi	a4,a0,-1
	mv	a5,t1
	li	a0,0
	li	a1,-1
.L42:
	lw	a3,0(a5)
	slli	a2,a0,5
	sub	a0,a2,a0
	addi	a4,a4,-1
	add	a0,a0,a3
	addi	a5,a5,4
	bne	a4,a1,.L42
	addi	sp,sp,48
	jr	ra
.L43:
	li	a0,0
	addi	sp,sp,48
	jr	ra
	.size	sum, .-sum
	.align	2
	.globl	sieve
	.type	sieve, @function
sieve:
	li	t0,-4096
	addi	t0,t0,1568
	li	a3,4096
	add	sp,sp,t0
	li	a4,-4096
	addi	a3,a3,-1584
	add	a3,a3,a4
	addi	a4,sp,16
	add	a4,a3,a4
	li	a3,4096
	li	a5,0
	sw	a4,12(sp)
	addi	a3,a3,-1596
.L47:
	lw	a4,12(sp)
	add	a4,a4,a5
	sb	zero,1596(a4)
	addi	a5,a5,10
	bne	a5,a3,.L47
	li	a4,4096
	li	a5,-4096
	addi	a4,a4,-1584
	add	a4,a4,a5
	addi	a5,sp,16
	add	a5,a4,a5
	li	a3,20
	li	a2,2
	li	a0,0
	sw	a5,12(sp)
	li	a7,1
	li	a6,249
	li	t1,250
	j	.L50
.L48:
	addi	a2,a2,1
	addi	a3,a3,10
	beq	a2,t1,.L55
.L50:
	lw	a5,12(sp)
	add	a5,a5,a3
	lbu	a5,1596(a5)
	bne	a5,zero,.L48
	addi	a0,a0,1
	mv	a4,a3
	mv	a5,a2
.L49:
	lw	a1,12(sp)
	add	a5,a5,a2
	add	a1,a1,a4
	sb	a7,1596(a1)
	add	a4,a4,a3
	ble	a5,a6,.L49
	addi	a2,a2,1
	addi	a3,a3,10
	bne	a2,t1,.L50
.L55:
	li	t0,4096
	addi	t0,t0,-1568
	add	sp,sp,t0
	jr	ra
	.size	sieve, .-sieve
	.align	2
	.globl	everyday
	.type	everyday, @function
everyday:
	addi	sp,sp,-256
	sw	s5,228(sp)
	sw	ra,252(sp)
	sw	s0,248(sp)
	sw	s1,244(sp)
	sw	s2,240(sp)
	sw	s3,236(sp)
	sw	s4,232(sp)
	sw	s6,224(sp)
	sw	s7,220(sp)
	mv	s5,a0
	mv	a5,a0
	addi	a4,sp,88
	addi	a7,a0,120
.L57:
	lw	a6,0(a5)
	lw	a0,4(a5)
	lw	a1,8(a5)
	lw	a2,12(a5)
	lw	a3,16(a5)
	sw	a6,0(a4)
	sw	a0,4(a4)
	sw	a1,8(a4)
	sw	a2,12(a4)
	sw	a3,16(a4)
	addi	a5,a5,20
	addi	a4,a4,20
	bne	a5,a7,.L57
	call	sieve
	mv	s0,a0
	mv	s7,s5
	mv	s2,s5
	li	s1,0
	li	s6,9
	li	s4,63
.L58:
	rem	a0,s1,s6
	lw	a2,4(s2)
	lw	a1,0(s2)
	slli	s3,s0,5
	add	s0,s3,s0
	addi	s1,s1,1
	addi	s2,s2,4
	call	calculate
	add	s0,a0,s0
	bne	s1,s4,.L58
	andi	s1,s0,1
	lui	s2,%hi(orders)
	addi	s2,s2,%lo(orders)
	slli	a5,s1,2
	add	a5,s2,a5
	lw	a2,0(a5)
	li	a1,32
	mv	a0,s5
	call	quicksort
	xori	a5,s1,1
	slli	a5,a5,2
	add	s2,s2,a5
	lw	a2,0(s2)
	addi	a0,sp,88
	li	a1,30
	call	quicksort
	addi	a5,sp,24
	addi	a3,sp,88
	addi	a0,s5,32
	li	a4,0
.L59:
	lb	a1,0(s7)
	lw	a2,0(a3)
	sw	a4,4(a5)
	sb	a1,2(a5)
	sh	a2,0(a5)
	addi	s7,s7,4
	mv	a4,a5
	addi	a3,a3,4
	addi	a5,a5,8
	bne	a0,s7,.L59
	addi	a5,sp,80
.L60:
	lh	a4,0(a5)
	lb	a3,2(a5)
	lw	a5,4(a5)
	mul	a4,a4,a3
	add	s0,s0,a4
	bne	a5,zero,.L60
	lui	a1,%hi(.LANCHOR0)
	addi	a1,a1,%lo(.LANCHOR0)
	li	a2,16777216
	addi	a0,a1,20
	li	a4,122
	addi	a2,a2,403
.L64:
	lw	a3,0(a1)
	beq	a4,zero,.L61
.L62:
	addi	a3,a3,1
	slli	a5,a4,24
	lbu	a4,0(a3)
	srai	a5,a5,24
	xor	a5,a5,s0
	mul	s0,a5,a2
	bne	a4,zero,.L62
.L61:
	addi	a1,a1,4
	beq	a0,a1,.L63
	lw	a5,0(a1)
	lbu	a4,0(a5)
	j	.L64
.L63:
	lui	a5,%hi(calls)
	lw	a2,%lo(calls)(a5)
	lui	a5,%hi(steps)
	addi	a5,a5,%lo(steps)
	andi	a4,a2,3
	slli	a4,a4,1
	sh	s0,2(a5)
	add	a5,a5,a4
	lw	a0,24(s5)
	lw	a1,20(s5)
	lh	t3,0(a5)
	lw	t1,28(s5)
	lw	a7,16(s5)
	lw	a6,12(s5)
	lw	a5,8(s5)
	lw	a4,4(s5)
	lw	a3,0(s5)
	sw	a0,4(sp)
	sw	a1,0(sp)
	sw	t3,12(sp)
	sw	t1,8(sp)
	mv	a1,s0
	li	a0,11
	call	sum
	lw	ra,252(sp)
	lw	s0,248(sp)
	lw	s1,244(sp)
	lw	s2,240(sp)
	lw	s3,236(sp)
	lw	s4,232(sp)
	lw	s5,228(sp)
	lw	s6,224(sp)
	lw	s7,220(sp)
	addi	sp,sp,256
	jr	ra
	.size	everyday, .-everyday
	.globl	orders
	.section	.rodata.str1.4,"aMS",@progbits,1
	.align	2
.LC0:
	.string	"zero"
	.align	2
.LC1:
	.string	"one\n"
	.align	2
.LC2:
	.string	"\"two\"; # \\"
	.align	2
.LC3:
	.string	"thr\351e"
	.align	2
.LC4:
	.string	"/* four */"
	.globl	calls
	.section	.rodata
	.align	2
	.set	.LANCHOR0,. + 0
	.type	NAMES, @object
	.size	NAMES, 20
NAMES:
	.word	.LC0
	.word	.LC1
	.word	.LC2
	.word	.LC3
	.word	.LC4
	.section	.sbss,"aw",@nobits
	.align	2
	.type	calls, @object
	.size	calls, 4
calls:
	.zero	4
	.section	.sdata,"aw"
	.align	2
	.type	orders, @object
	.size	orders, 8
orders:
	.word	rising
	.word	falling
	.type	steps, @object
	.size	steps, 8
steps:
	.half	-3
	.half	700
	.half	-32768
	.half	12
