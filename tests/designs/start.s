# What a design runs after its reset. designs.py puts a call's arguments, stack pointer and function
# in the first words of memory, and finds the returned word there afterwards.
	.section .start, "ax"
	.org 0x80
	.irp k, 0, 1, 2, 3, 4, 5, 6, 7
	lw a\k, 4 * \k(zero)
	.endr
	lw sp, 32(zero)
	lw t0, 36(zero)
	nop
	nop
	sw zero, 0x70(zero)	# the count starts
	jalr t0
	.global returned
returned:			# a call of this label measures what the lines here add to a count
	sw a0, 0(zero)
	sw zero, 0x74(zero)	# the count ends
1:	j 1b
