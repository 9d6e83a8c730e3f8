"""The executor's micro-operations, against their definitions on Python's integers."""

import random
from functools import reduce
from operator import xor

import pytest

import reproduce
from reproduce.isa.code import CODE_AT, Code, Line, Section
from reproduce.isa.expression import HERE, entry, jump, note, op
from reproduce.isa.instruction import Instruction
from reproduce.models.alpha.instructions import RETURN
from reproduce.simulator.computer import AddressSpace, Computer
from reproduce.simulator.microcode import Executable

COSTS = reproduce.machine("4w").target().costs


def carry_less(a, b):
    return reduce(xor, (b << j for j in range(64) if a >> j & 1), 0)


DEFINITIONS = {
    "sar": lambda n, a, b, c: a - (a >> n - 1 << n) >> b % n,
    "rotl": lambda n, a, b, c: a << b % n | a >> n - b % n,
    "rotr": lambda n, a, b, c: a >> b % n | a << n - b % n,
    "bswap": lambda n, a, b, c: int.from_bytes(a.to_bytes(n // 8, "big"), "little"),
    "mulhi": lambda n, a, b, c: a * b >> n,
    "clmul": lambda n, a, b, c: carry_less(a, b),
    "clmulh": lambda n, a, b, c: carry_less(a, b) >> n,
    "addc": lambda n, a, b, c: a + b + c % 2,
    "carry": lambda n, a, b, c: a + b + c % 2 >> n,
    "subb": lambda n, a, b, c: a - b - c % 2,
    "borrow": lambda n, a, b, c: a - b - c % 2 < 0,
    "divu": lambda n, a, b, c: a // b if b else -1,
    "remu": lambda n, a, b, c: a % b if b else a,
    "clz": lambda n, a, b, c: n - a.bit_length(),
    "popcount": lambda n, a, b, c: a.bit_count(),
}


def computer(*meanings):
    lines = [Line(Instruction("", meaning), {name: name for name in "abcd"}) for meaning in meanings]
    code = Code({"f": [Section("", [[line] for line in (*lines, Line(RETURN))])]})
    return Computer(Executable(code, COSTS), COSTS, AddressSpace())


def result(made, **registers):
    for name, value in registers.items():
        made[name] = value
    made.execute("f", 10)
    return made["d"]


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("kind", DEFINITIONS)
def test_operation_meets_its_definition_whatever_lies_above_its_width(kind, bits):
    made, generator, size = (
        computer(lambda a, b, c: op(kind, a, b, c, bits=bits)),
        random.Random(0),
        1 << bits,
    )
    for _ in range(100):
        values = [
            generator.choice([0, 1, size // 2, size - 2, size - 1, generator.randrange(size)]) for _ in "abc"
        ]
        held = [(value + generator.getrandbits(32) * size) % (1 << 64) for value in values]
        assert result(made, **dict(zip("abc", held))) == DEFINITIONS[kind](bits, *values) % size, values


def test_tables_inside_instructions_are_kept_apart():
    made = computer(lambda a: entry(a, [5, 6, 7]) + entry(a, [10, 20, 1 << 31]))
    assert [result(made, a=a) for a in range(3)] == [15, 26, (1 << 31) + 7]


def test_noted_value_reaches_the_timing_model():
    made, seen = computer(lambda a: {"d": a + 1, "_": note(a)}), []
    made.restart(lambda lines, addresses, results: seen.append(addresses[0]))
    assert result(made, a=41) == 42 and seen == [41]


def test_jump_goes_to_a_byte_address():
    made = computer(lambda a: jump(HERE + a), lambda d: d + 1, lambda d: d + 2)
    assert [result(made, a=distance, d=0) for distance in (4, 8, 12)] == [3, 2, 0]
    for distance in 5, 6, 16, (1 << 32) - CODE_AT:
        with pytest.raises(RuntimeError, match="left its code"):
            result(made, a=distance)
