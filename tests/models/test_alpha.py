"""The Alpha's instructions, styles and machines."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reproduce
from reproduce.ciphers import BlockCipher
from reproduce.compiler.ir import Access
from reproduce.compiler.select.terms import Term, folded, signed
from reproduce.isa.code import Code, Line, Section
from reproduce.isa.expression import TABLES_AT, operation
from reproduce.models.alpha import extensions, instructions
from reproduce.papers.burke.sessions import CIPHERS, TABLE_2, dataflow, program, session, trace
from reproduce.simulator.computer import AddressSpace, Computer
from reproduce.simulator.microcode import Executable
from reproduce.tracing import Array, rotl, rotr
from reproduce.tracing.operations import MASK, MEANINGS, evaluate

TARGET = reproduce.machine("4w").target()
MEMORY = np.frombuffer(random.Random(0).randbytes(1 << 17), np.uint8)
BASE = 1 << 16
# What the rules take their own operations to mean.
PRIVATE = {
    "sll": lambda a, n: a << n,
    "srl": lambda a, n: a >> n,
    "ldah": lambda n: n << 16,
    "lda": lambda a, n: a + signed(n),
    "lea": lambda p, n: p + signed(n),
    "lea_high": lambda p, n: p + (signed(n) << 16),
    "gprelhigh": lambda n: TABLES_AT + n - (signed(n << 16) >> 16),
    "gprellow": lambda p, n: p + (signed(n << 16) >> 16),
    "sext64": lambda a: signed(a),
    "upper": lambda a: a << 32,
    "pair": lambda a, b: a | b,
    "xbox32": lambda a, m, k: sum((a >> (m >> 6 * j & 63) & 1) << 8 * k + j for j in range(8)),
}
PRIVATE |= {"xbox64": PRIVATE["xbox32"], "srl_unclean": PRIVATE["srl"]}


def execute(instruction, values):
    """The result register and the memory, after one instruction."""
    operands = {name: values[name] if name in instruction.immediates else name for name in (*values, "d")}
    operands["table"] = 0
    code = Code({"f": [Section("", [[Line(instruction, operands)], [Line(instructions.RETURN)]])]})
    memory = AddressSpace()
    memory.contents = MEMORY.copy()
    computer = Computer(Executable(code, TARGET.costs), TARGET.costs, memory)
    for name in instruction.sources:
        computer[name] = values[name]
    computer.execute("f", 10)
    return instruction.results and computer["d"], memory.contents


def value_of(tree, values):
    if not isinstance(tree, tuple):
        return values.get(tree, tree)
    name, args = tree[0], [value_of(arg, values) for arg in tree[1:]]
    if operation(name).kind == "load":
        return int.from_bytes(MEMORY[args[0] : args[0] + operation(name).bits // 8].tobytes(), "little")
    kind, bits = operation(name)
    return evaluate(kind, *args, bits=bits) if kind in MEANINGS else PRIVATE[name](*args)


def applies(instruction, values):
    """Whether selection could use it, knowing exactly which bits are set."""

    def term(tree):
        if isinstance(tree, tuple) and operation(tree[0]).kind in MEANINGS:
            return folded(tree[0], tuple(map(term, tree[1:])), None)
        value = value_of(tree, values)
        return value if tree in instruction.immediates or isinstance(tree, int) else Term("any", ones=value)

    if instruction in extensions.SBOXES:
        found = term(instruction.tree)
        index = term(instruction.tree[1][2][1])
        found.access = Access(Array("S", 256), [(index, 4)], 0, 4)
        return instruction.when(found)
    if not instruction.when:
        return True
    found = term(instruction.tree)
    kept = isinstance(found, Term) and (found.name == instruction.tree[0] or instruction.loads)
    return kept and instruction.when(found)


def operands_for(instruction, generator):
    """Values as the pattern sees them, and as the registers hold them."""
    seen, held = {}, {}
    for name, limit in instruction.immediates.items():
        held[name] = generator.choice([limit[0], limit[-1], generator.choice(limit)])
        held[name] = generator.randrange(1 << 20) if "gprel" in instruction.syntax else held[name]
        held[name] &= -8 if instruction.width else -1
        seen[name] = held[name] & MASK
    for name in instruction.sources:
        form = instruction.classes.get(name, "word")
        seen[name] = generator.choice(
            [MASK, 0, 1 << 31, *(generator.getrandbits(n) for n in (7, 15, 32, 32))]
        )
        if instruction.tree[0] in ("sll", "srl") and name == "b":
            seen[name] %= 33
        elif form == "pointer":
            seen[name] = BASE if instruction.width else 1 << 32
        elif form == "quad":
            seen[name] = generator.getrandbits(generator.choice([7, 48, 64])) & (
                0x7DF7DF7DF7DF if instruction.tree[0] == "xbox32" else -1
            )
        elif "p" in instruction.sources and not instruction.width:
            seen[name] %= 1 << 24  # an offset is small
        elif instruction.tree[0] == "lda":
            seen[name] = 1 + seen[name] % 0x7FFF << 16
        held[name] = seen[name] | (generator.getrandbits(32) << 32 if form == "word" else 0)
    return seen, held


@pytest.mark.parametrize("instruction", TARGET.instructions, ids=lambda i: i.name)
def test_pattern_agrees_with_meaning(instruction):
    generator, checked = random.Random(0), 0
    for _ in range(40):
        seen, held = operands_for(instruction, generator)
        if not applies(instruction, seen):
            continue
        checked += 1
        result, memory = execute(instruction, held)
        if instruction.stores:
            at, width = BASE + held["n"], instruction.width
            stored = seen["a"].to_bytes(8, "little")[:width]
            assert memory.tobytes() == MEMORY[:at].tobytes() + stored + MEMORY[at + width :].tobytes()
            continue
        expected = value_of(instruction.tree, seen)
        promised = MASK if instruction.classes.get("d", "word") == "word" else (1 << 64) - 1
        promised >>= seen["b"] if instruction.tree[0] == "srl_unclean" else 0
        assert result & promised == expected & promised, (instruction, held)
    assert checked


def test_longwords_are_sign_extended():
    addl = next(i for i in TARGET.instructions if i.syntax == "addl {a}, {b}, {d}")
    assert execute(addl, {"a": 0x5_7FFFFFFF, "b": 1})[0] == 0xFFFFFFFF_80000000


def turns(K, block):
    a, b = block
    return rotl(a, b) ^ (a >> b) ^ 0x7FFF8000, rotr(b, a) + (b << a) + 0x80008000 ^ 0x12348765


@pytest.mark.parametrize("style", ["original", "rotates"])
@settings(max_examples=10, derandomize=True, deadline=None)
@given(st.binary(min_size=8, max_size=8))
def test_every_count_of_a_shift_or_rotate(style, seed):
    blocks = [bytes([seed[0] & 224 | n, *seed[1:4], seed[4] & 224 | n, *seed[5:]]) for n in range(32)]
    cipher, data = BlockCipher("turns", turns, block_bits=64), b"".join(blocks)
    compiled = reproduce.machine("4w").compile(cipher.trace(), style=style)
    assert compiled.run(key=bytes(16), data=data).output == cipher.encrypt(bytes(16), data)


def mnemonics(compiled):
    return Counter(line.instruction.name.split(".")[0] for line in compiled.code.lines)


@pytest.mark.parametrize(
    "name, wanted",
    [
        ("idea", {"mulmod": 6}),
        ("rijndael", {"sbox": 32, "extbl": 0, "srl": 0}),
        ("3des", {"xbox": 16, "sbox": 16}),
    ],
)
def test_the_extensions_are_selected(name, wanted):
    assert {key: mnemonics(program(name, "optimised"))[key] for key in wanted} == wanted


def test_rolx_is_not_worth_a_copy():
    """Speck XORs a rotated word into one that it still needs."""
    speck = reproduce.cipher("speck").trace(mode="cbc")
    rotates, optimised = (
        reproduce.machine("4w").compile(speck, style=style).run(**speck.sample(256)).cycles
        for style in ("rotates", "optimised")
    )
    assert optimised <= rotates


def test_styles_keep_to_their_instructions():
    new = {"rol", "ror", "rolx", "rorx", "mulmod", "sbox", "sboxsync", "xbox"}
    used = {
        style: {m for name in CIPHERS for m in mnemonics(program(name, style))} & new
        for style in reproduce.machine("4w").styles
    }
    assert used == {"original": set(), "rotates": {"rol", "ror"}, "optimised": new}
    with pytest.raises(ValueError, match="choose from original"):
        reproduce.machine("4w-base").compile(trace("rc6"), style="rotates")


def test_only_a_written_table_has_the_alias_bit():
    def aliased(name):
        lines = program(name, "optimised").code.lines
        return {line.instruction.name.endswith(".a") for line in lines if "table" in line.operands}

    assert (aliased("rc4"), aliased("blowfish")) == ({True}, {False})


def test_key_set_up_ends_with_a_sync():
    compiled = reproduce.machine("4w+").compile(trace("twofish", setup=True))
    syncs = {
        name: sum(p[0].instruction is extensions.SBOXSYNC for section in sections for p in section.packets)
        for name, sections in compiled.code.routines.items()
    }
    assert syncs == {"setup": 1, "blocks": 0}


@pytest.mark.parametrize("name", CIPHERS)
def test_each_style_decrypts_what_another_encrypted(name):
    styles, inputs = reproduce.machine("4w").styles, trace(name).sample(64)
    for there, back in zip(styles, styles[1:] + styles[:1], strict=True):
        secret = program(name, there).run(**inputs).output
        inverse = reproduce.machine("4w").compile(trace(name, back, decrypt=True), style=back)
        assert secret != inputs["data"] == inverse.run(**inputs | {"data": secret}).output


@pytest.mark.parametrize("name", CIPHERS)
def test_no_machine_beats_df(name):
    for style in "original", "optimised":
        cycles = {on: session(name, style, on).cycles for on in ("4w-base", *TABLE_2)}
        assert cycles["df"] == min(cycles.values())


@pytest.mark.parametrize(
    "name", [name for name in CIPHERS if name != "rc4"]
)  # whose stores wait for their addresses
def test_df_agrees_with_the_critical_path(name):
    """One block takes its path, and a cycle each to fetch, dispatch and commit."""
    compiled = reproduce.machine("df").compile(trace(name), style="original", unroll=True, per_call=True)
    cycles = compiled.run(**compiled.trace.sample(compiled.trace.block_bytes)).cycles
    assert cycles == compiled.critical_path + 3


@pytest.mark.parametrize(
    "name, instructions_a_byte, cycles_a_byte",
    [("rc4", 17.5, 6.12), ("rijndael", 45.3, 14.69), ("3des", 308.6, 110.5)],
)
def test_near_sim_outorder(name, instructions_a_byte, cycles_a_byte):
    """Measured with SimpleScalar 3.0, set up as in Burke's section 3.2, on unrolled code from gcc 12."""
    compiled = reproduce.machine("4w-base").compile(trace(name), unroll=True)
    run = compiled.run(**compiled.trace.sample(4096))
    assert run.cycles / run.instructions == pytest.approx(cycles_a_byte / instructions_a_byte, rel=0.2)


def test_all_bottlenecks_make_the_baseline():
    base, lifted = reproduce.machine("4w-base").parameters, dict(dataflow())
    assert {key for key in lifted if lifted[key] != base[key]} == set(lifted)
    assert dataflow("Alias", "Branch", "Issue", "Mem", "Res", "Window") == ()


@pytest.mark.parametrize(
    "changes",
    [
        {"issue_width": 2},
        {"registers": 12},
        {"alu_units": 1},
        {"load_latency": 9},
        {"window": 4},
        {"l1_bytes": 1024},
    ],
)
def test_a_poorer_machine_is_right_and_slower(changes):
    inputs = trace("rijndael").sample(256)
    run, usual = (
        reproduce.machine("4w", **c).compile(trace("rijndael")).run(**inputs) for c in (changes, {})
    )
    assert run.output == trace("rijndael").native(**inputs)
    assert run.cycles > usual.cycles
    assert run.instructions <= run.cycles * changes.get("issue_width", 4)


@pytest.mark.parametrize(
    "changes", [{"alu_units": 0}, {"load_latency": -1}, {"registers": 4}, {"window": 10**9}, {"l1_ways": 3}]
)
def test_an_absurd_machine_is_refused(changes):
    with pytest.raises(ValueError, match=next(iter(changes))):
        reproduce.machine("4w", **changes)
