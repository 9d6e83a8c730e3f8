"""The ratified extensions for bit manipulation (Zb*) and scalar cryptography (Zk*), in their RV32 forms."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, reduce
from operator import or_, xor

from reproduce.compiler.select.algebra import canonical
from reproduce.isa.architecture import data_beside
from reproduce.isa.expression import Binary, Symbol, binary, entry, op
from reproduce.isa.instruction import Instruction, Rule, on_constant, on_registers
from reproduce.tracing import Word, bswap, byte, less, rotl, rotr, select, sign_extend, word

from .instructions import COUNT, less_signed


def _unary(name: str, f: Callable[[Word], Word], unit: str = "alu") -> Instruction:
    return Instruction(f"{name} {{d}}, {{a}}", lambda a: f(a), unit)


def _swapped(a: Word, steps: Sequence[tuple[int, int]]) -> Word:
    """For each (mask, distance) in turn, exchange the mask's bits with those that far above them."""
    for mask, distance in steps:
        differing = (a ^ a >> distance) & mask
        a = a ^ differing ^ differing << distance
    return a


def _crossbar(bits: int) -> Binary:
    """Each field of b picks a field of a, or 0 if it is out of range."""
    fields, mask = 32 // bits, (1 << bits) - 1

    def pick(a: Word, index: Word) -> Word:
        return select(less(index, fields), a >> index * bits & mask, 0)

    return lambda a, b: reduce(or_, (pick(a, b >> at & mask) << at for at in range(0, 32, bits)))


def _times(a: int, b: int) -> int:
    """The product of a byte and a number below 16 in AES's field."""
    product = 0
    for k in 3, 2, 1, 0:
        product = min(product << 1, product << 1 ^ 0x11B) ^ a * (b >> k & 1)
    return product


def _s_box_step(name: str, entries: Sequence[int]) -> Instruction:
    """Byte n of b picks an entry, which is rotated to that byte and added to a."""

    def meaning(a: Word, b: Word, n: Word) -> Word:
        return a ^ rotl(entry(b >> (n << 3) & 255, entries), n << 3)

    return Instruction(f"{name} {{d}}, {{a}}, {{b}}, {{n}}", meaning, "crypto", {"n": range(4)}, pattern=name)


def _aes(name: str, box: Sequence[int], column: Sequence[int]) -> list[Instruction]:
    """The step of a last round, and that of a middle round, which has a column of MixColumns too."""
    mixed = [int.from_bytes(bytes(_times(s, m) for m in column), "little") for s in box]
    return [_s_box_step(name + "i", box), _s_box_step(name + "mi", mixed)]


_CONSTANTS = data_beside(__file__, "cryptography.toml")
_AES, _SM4 = bytes.fromhex(_CONSTANTS["aes"]), bytes.fromhex(_CONSTANTS["sm4"])
_SM4_ROUND = [s ^ s << 8 ^ s << 2 ^ s << 18 ^ (s & 63) << 26 ^ (s & 192) << 10 for s in _SM4]
_SM4_KEY = [s ^ (s & 7) << 29 ^ (s & 254) << 7 ^ (s & 1) << 23 ^ (s & 248) << 13 for s in _SM4]

_SHA256: dict[str, Callable[[Word], Word]] = {
    "sig0": lambda a: rotr(a, 7) ^ rotr(a, 18) ^ a >> 3,
    "sig1": lambda a: rotr(a, 17) ^ rotr(a, 19) ^ a >> 10,
    "sum0": lambda a: rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22),
    "sum1": lambda a: rotr(a, 6) ^ rotr(a, 11) ^ rotr(a, 25),
}


def _sha512(name: str, of_a: Sequence[int], of_b: Sequence[int]) -> Instruction:
    def shifted(x: Word, distances: Sequence[int]) -> list[Word]:
        return [x >> n if n > 0 else x << -n for n in distances]

    return on_registers(name, lambda a, b: reduce(xor, shifted(a, of_a) + shifted(b, of_b)), "crypto")


_ZIP = (0x0000FF00, 8), (0x00F000F0, 4), (0x0C0C0C0C, 2), (0x22222222, 1)
_SINGLE_BIT: dict[str, Binary] = {
    "bclr": lambda a, b: a & ~(1 << b),
    "bset": lambda a, b: a | 1 << b,
    "binv": lambda a, b: a ^ 1 << b,
    "bext": lambda a, b: a >> b & 1,
}
_IN_ZBB_AND_ZBKB = [
    on_registers("andn", lambda a, b: a & ~b),
    on_registers("orn", lambda a, b: a | ~b),
    on_registers("xnor", lambda a, b: ~(a ^ b)),
    on_constant("rori", rotr, COUNT, "rotate"),
    on_registers("rol", rotl, "rotate"),
    on_registers("ror", rotr, "rotate"),
    _unary("rev8", bswap),
    _unary("zext.h", lambda a: a & 0xFFFF),
]
_ZBKC = [on_registers(name, binary(name)) for name in ("clmul", "clmulh")]

EXTENSIONS = {
    "zba": [Instruction(f"sh{n}add {{d}}, {{a}}, {{b}}", lambda a, b, n=n: (a << n) + b) for n in (1, 2, 3)],
    "zbb": [
        *_IN_ZBB_AND_ZBKB,
        _unary("clz", lambda a: op("clz", a)),
        _unary("ctz", lambda a: op("popcount", ~a & a - 1)),
        _unary("cpop", lambda a: op("popcount", a)),
        _unary("sext.b", lambda a: sign_extend(a, 8)),
        _unary("sext.h", lambda a: sign_extend(a, 16)),
        _unary("orc.b", lambda a: reduce(or_, (select(byte(a, k), 255 << 8 * k, 0) for k in range(4)))),
        on_registers("minu", lambda a, b: select(less(a, b), a, b)),
        on_registers("maxu", lambda a, b: select(less(a, b), b, a)),
        on_registers("min", lambda a, b: select(less_signed(a, b), a, b)),
        on_registers("max", lambda a, b: select(less_signed(a, b), b, a)),
    ],
    "zbc": [*_ZBKC, on_registers("clmulr", lambda a, b: op("clmulh", a, b) << 1 | op("clmul", a, b) >> 31)],
    "zbs": [i for n, f in _SINGLE_BIT.items() for i in (on_constant(n + "i", f, COUNT), on_registers(n, f))],
    "zbkb": [
        *_IN_ZBB_AND_ZBKB,
        on_registers("pack", lambda a, b: a & 0xFFFF | b << 16),
        on_registers("packh", lambda a, b: a & 255 | (b & 255) << 8),
        _unary("brev8", lambda a: _swapped(a, [(0x0F0F0F0F, 4), (0x33333333, 2), (0x55555555, 1)])),
        _unary("zip", lambda a: _swapped(a, _ZIP)),
        _unary("unzip", lambda a: _swapped(a, _ZIP[::-1])),
    ],
    "zbkc": _ZBKC,
    "zbkx": [on_registers(f"xperm{bits}", _crossbar(bits)) for bits in (4, 8)],
    "zkne": _aes("aes32es", _AES, (2, 1, 1, 3)),
    "zknd": _aes("aes32ds", [*map(_AES.index, range(256))], (14, 9, 13, 11)),
    "zknh": [
        *(_unary("sha256" + name, f, "crypto") for name, f in _SHA256.items()),
        *(_sha512("sha512" + name, **shifts) for name, shifts in _CONSTANTS["sha512"].items()),
    ],
    "zksed": [_s_box_step("sm4ed", _SM4_ROUND), _s_box_step("sm4ks", _SM4_KEY)],
}


@cache
def forms(instruction: Instruction) -> list[Instruction]:
    """How selection may use an instruction. Chains of XORs are regrouped for those that compute one."""
    if instruction.unit != "crypto":
        return [instruction]
    chain = replace(instruction, pattern=None, reassociate=True)
    by_byte = (canonical(chain, n=n) for n in range(4))
    return [instruction, *by_byte] if chain.immediates else [canonical(chain)]


def _sm4_round(a: Word) -> Word:
    """The function T as SM4's standard writes it, on big-endian words. Zksed works on little-endian ones."""
    b = reduce(xor, (entry(byte(a, n), _SM4) << 8 * n for n in (3, 2, 1, 0)))
    return reduce(xor, (rotl(b, n) for n in (2, 10, 18, 24)), b)


SM4_RULE = Rule(
    lambda: Symbol(canonical(Instruction("", _sm4_round)).tree),
    lambda a: bswap(reduce(lambda total, n: op("sm4ed", total, bswap(a), n), range(4), word(0))),
)
