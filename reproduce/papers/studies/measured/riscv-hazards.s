# Seed 1 of tests/designs/hazards.py
hazards_1:
addi sp, sp, -16
sw ra, 12(sp)
li a5, 1
lw a1, 0(a0)
lw a2, 4(a0)
lw a3, 8(a0)
lw t0, 12(a0)
lw a1, 28(a0)
call .L1_0
j .L1_1
.L1_0:
lbu zero, 53(a0)
ret
.L1_1:
ori a2, a1, 133
lw a3, 136(a0)
mulhsu zero, t0, t0
fence
mul a3, t0, a1
sgt a1, a2, t0
fence rw, w
sb a3, 93(a0)
sw t0, 172(a0)
lb a2, 112(a0)
slti t0, a1, 1173
sw a0, 0(sp)
sh a2, 148(a0)
lw a4, 0(sp)
lw a1, 56(a0)
lw zero, 48(a4)
li t0, 0x800080
sw zero, 32(a0)
mul a1, a3, t0
divu a2, a1, zero
jal zero, .L1_2
.L1_2:
fence rw, w
bne a1, t0, .L1_3
.L1_3:
div a1, a1, a3
not t0, t0
beq a1, a3, .L1_4
mulh a1, t0, a1
.L1_4:
sltz a1, a3
lw a3, 172(a0)
srai a3, t0, 3
lw t1, 0(a0)
jal t1, .L1_5
.L1_5:
li t1, 0
lw t1, 0(a0)
jal t1, .L1_6
.L1_6:
lbu a2, 64(a0)
li t1, 0
sw a1, 192(a0)
sw a2, 196(a0)
sw a3, 200(a0)
sw t0, 204(a0)
mv a0, a1
lw ra, 12(sp)
addi sp, sp, 16
ret
