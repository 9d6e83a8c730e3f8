"""Random assembly programs that are dense in hazards, for any set of extensions.

A program is a function of one argument, a buffer of 64 words. It works on so few registers that nearly
every instruction depends on one just before it, and it leaves those registers in the buffer.
"""

import random
from itertools import count

REGISTERS = "a1", "a2", "a3", "t0"
EDGES = 0, 1, 2, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0xFFFFFFFE, 0xFF00, 0x00800080

# Mnemonics by their operands after the result: registers (r), a 12-bit constant (i), a count (c), a byte (b).
_LOGIC = {"rr": "andn orn xnor rol ror", "rc": "rori", "r": "rev8 zext.h"}
MNEMONICS = {
    "i": {
        "rr": "add sub and or xor slt sltu sll srl sra sgt sgtu",
        "ri": "addi andi ori xori slti sltiu",
        "rc": "slli srli srai",
        "r": "mv not neg seqz snez sltz sgtz",
    },
    "m": {"rr": "mul mulh mulhu mulhsu div divu rem remu"},
    "zba": {"rr": "sh1add sh2add sh3add"},
    "zbb": _LOGIC
    | {"rr": _LOGIC["rr"] + " min minu max maxu", "r": _LOGIC["r"] + " clz ctz cpop sext.b sext.h orc.b"},
    "zbc": {"rr": "clmul clmulh clmulr"},
    "zbs": {"rr": "bclr bset binv bext", "rc": "bclri bseti binvi bexti"},
    "zbkb": _LOGIC | {"rr": _LOGIC["rr"] + " pack packh", "r": "rev8 brev8 zip unzip"},
    "zbkc": {"rr": "clmul clmulh"},
    "zbkx": {"rr": "xperm4 xperm8"},
    "zkne": {"rrb": "aes32esi aes32esmi"},
    "zknd": {"rrb": "aes32dsi aes32dsmi"},
    "zknh": {
        "r": "sha256sig0 sha256sig1 sha256sum0 sha256sum1",
        "rr": "sha512sig0h sha512sig0l sha512sig1h sha512sig1l sha512sum0r sha512sum1r",
    },
    "zksed": {"rrb": "sm4ed sm4ks"},
}


def forms(extension):
    """Each (mnemonic, kinds of operands) of an extension."""
    return [(name, kinds) for kinds, names in MNEMONICS[extension].items() for name in names.split()]


def word(lot):
    """A word that is an edge case, or has any number of leading zeros or ones."""
    short = lot.getrandbits(32) >> lot.randrange(32)
    return lot.choice([lot.choice(EDGES), lot.getrandbits(32), short, short ^ 0xFFFFFFFF])


def buffer(seed):
    lot = random.Random(seed)
    return b"".join(word(lot).to_bytes(4, "little") for _ in range(64))


class _Writer:
    def __init__(self, seed, extensions):
        self.lot, self.extensions = random.Random(seed), extensions
        self.labels = (f".L{seed}_{n}" for n in count())

    def register(self):
        return self.lot.choice([*REGISTERS * 3, "zero"])

    def compute(self):
        lot = self.lot
        name, kinds = lot.choice(forms(lot.choice(["i", "m", lot.choice(["i", *self.extensions])])))
        values = {"i": lot.randrange(-2048, 2048), "c": lot.randrange(32), "b": lot.randrange(4)}
        return [f"{name} " + ", ".join(str(values.get(kind, self.register())) for kind in "r" + kinds)]

    def constant(self):
        upper = f"lui {self.register()}, {self.lot.getrandbits(20)}"
        return [self.lot.choice([upper, f"li {self.lot.choice(REGISTERS)}, {word(self.lot):#x}"])]

    def access(self, base="a0"):
        name = self.lot.choice("lw lw lw lh lhu lb lbu sw sw sh sb".split())
        size = {"w": 4, "h": 2, "b": 1}[name[1]]
        return [f"{name} {self.register()}, {self.lot.randrange(0, 192, size)}({base})"]

    def simple(self, most):
        kinds = self.lot.choices(
            [self.compute, self.access, self.constant], [5, 5, 1], k=self.lot.randint(0, most)
        )
        return [line for kind in kinds for line in kind()]

    def through_pointer(self):
        return ["sw a0, 0(sp)", *self.simple(1), "lw a4, 0(sp)", *self.simple(1), *self.access("a4")]

    def branch(self):
        name, label = (
            self.lot.choice("beq bne blt bge bltu bgeu bgt ble bgtu bleu".split()),
            next(self.labels),
        )
        return [f"{name} {self.register()}, {self.register()}, {label}", *self.simple(2), f"{label}:"]

    def jump(self):
        label = next(self.labels)
        return [f"jal {self.lot.choice(['zero', 't1'])}, {label}", *self.simple(1), f"{label}:"]

    def jump_and_overwrite(self):
        """The link register is the result of the load before. It is cleared, as it holds an address."""
        label = next(self.labels)
        return ["lw t1, 0(a0)", f"jal t1, {label}", f"{label}:", *self.simple(1), "li t1, 0"]

    def indirect_jump(self):
        """The target comes from an addition, a load, a product or a quotient, some instructions before."""
        label = next(self.labels)
        last = self.lot.choice(
            [[], ["sw t1, 0(sp)", "lw t1, 0(sp)"], ["mul t1, t1, a5"], ["divu t1, t1, a5"]]
        )
        link = self.lot.choice(["zero", "t1", "t2"])
        spoil = self.lot.choice([[], [], ["lw t2, 0(a0)"]])
        return [f"la t1, {label}", *last, *self.simple(2), *spoil, f"jalr {link}, 0(t1)", "nop", f"{label}:"]

    def loop(self):
        label, times = next(self.labels), self.lot.randint(1, 3)
        return [f"li a6, {times}", f"{label}:", "addi a6, a6, -1", *self.simple(3), f"bnez a6, {label}"]

    def call(self):
        inner, after = next(self.labels), next(self.labels)
        callee = [f"{inner}:", *self.simple(2), "ret"]
        return [f"call {inner}", *self.simple(1), f"j {after}", *callee, f"{after}:"]

    def fence(self):
        return [self.lot.choice(["fence", "fence rw, w"])]

    def piece(self):
        kinds = self.through_pointer, self.branch, self.branch, self.jump, self.jump_and_overwrite
        return (
            self.simple(4) + self.lot.choice([*kinds, self.indirect_jump, self.loop, self.call, self.fence])()
        )


def program(seed, extensions=()):
    """The text of the function `hazards_SEED`."""
    writer = _Writer(seed, extensions)
    lines = [f"hazards_{seed}:", "addi sp, sp, -16", "sw ra, 12(sp)", "li a5, 1"]
    lines += [f"lw {name}, {4 * k}(a0)" for k, name in enumerate(REGISTERS)]
    lines += [line for _ in range(10) for line in writer.piece()]
    lines += [f"sw {name}, {192 + 4 * k}(a0)" for k, name in enumerate(REGISTERS)]
    return "\n".join([*lines, "mv a0, a1", "lw ra, 12(sp)", "addi sp, sp, 16", "ret", ""])
