"""The Blackfin model: known answers through its programs, and timings worked out from the manual's rules."""

from fractions import Fraction
from functools import cache

import programs
import pytest
import test_ecdsa as k163
import vectors
from hypothesis import given, settings
from hypothesis import strategies as st

import reproduce
from reproduce.ciphers import CIPHERS
from reproduce.isa.code import Code, Line, Section
from reproduce.isa.expression import TABLES_AT
from reproduce.models.blackfin import instructions as isa
from reproduce.models.blackfin.energy import energy, packet_energy
from reproduce.papers.bassalee.sequences import execute
from reproduce.papers.studies.later import WHOLE_MESSAGES

BLACKFIN = reproduce.machine("blackfin")
STYLES = pytest.mark.parametrize("style", ["base", "optim", "exten"])
PAPER = [("rijndael", "bytes"), ("rijndael", "one-table"), ("3des", "sums"), ("sha1", None)]


def compiler(style, machine=BLACKFIN, **options):
    return lambda trace: machine.compile(trace, style=style, **options)


def agrees(program, size=32):
    inputs = program.trace.sample(size)
    run = program.run(**inputs)
    assert run.output == program.trace.native(**inputs)
    return run


def text(program):
    return [row for packet in program.code.packets() for row, _ in program.target.isa.text(packet)]


def one(instruction, **operands):
    return [Line(instruction, operands)]


def load(to, pointer, offset=0, form="word"):
    return one(isa.access(False, 4, offset, form), d=to, p=pointer, n=offset)


# Known answers


@STYLES
@pytest.mark.parametrize(("name", "variant"), PAPER)
def test_vectors_of_the_papers_algorithms(name, variant, style):
    vectors.check(name, variant, compiler(style, per_call=True), setup=name != "sha1")


@pytest.mark.parametrize("name", ["des", "3des"])
def test_vectors_of_des_with_additions_natively(name):
    vectors.check(name, "sums")


@pytest.mark.parametrize(
    "name", sorted(set(CIPHERS) - {"rijndael", "3des", "sha1", "ecdsa-k163", *WHOLE_MESSAGES})
)
def test_every_other_cipher(name):
    algorithm = reproduce.cipher(name)
    agrees(BLACKFIN.compile(algorithm.trace(setup=name not in ("chacha20", "sha256"))))


@STYLES
def test_fips_197_without_the_folder_of_vectors(style):
    program = BLACKFIN.compile(reproduce.cipher("rijndael").trace(setup=True), style=style)
    run = program.run(key=bytes(range(16)), data=bytes(range(0, 256, 17)))
    assert run.output.hex() == "69c4e0d86a7b0430d8cdb78070b4c55a"


@cache
def ecdsa(style, verify):
    return BLACKFIN.compile(reproduce.cipher("ecdsa-k163").trace(verify=verify), style=style)


@STYLES
def test_the_signature_of_rfc_6979(style):
    assert ecdsa(style, False).run(key=k163.D, data=b"sample").output == (k163.R, k163.S)


@STYLES
def test_a_sample_of_the_ecdsa_vectors(style):
    entries = vectors.load("ecdsa-k163")
    for valid in True, False:
        entry = next(entry for entry in entries if entry["valid"] is valid)
        qx, qy, r, s = (int(entry[name], 16) for name in ("qx", "qy", "r", "s"))
        run = ecdsa(style, True).run(key=(qx, qy), data=bytes.fromhex(entry["message"]), signature=(r, s))
        assert run.output is valid


@STYLES
@pytest.mark.parametrize(
    ("q", "signature"),
    [
        (k163.Q, (0, k163.S)),
        (k163.Q, (k163.R, k163.S + k163.N)),
        ((k163.Q[0], k163.Q[1] ^ 1), (k163.R, k163.S)),
        (k163.plus(k163.Q, k163.ORDER_TWO), (k163.R, k163.S)),
    ],
    ids=["r is 0", "s is too large", "off the curve", "outside the subgroup"],
)
def test_compiled_verification_refuses_before_it_multiplies_a_point(q, signature, style):
    run = ecdsa(style, True).run(key=q, data=b"sample", signature=signature)
    assert run.output is False
    assert run.calls["multiply"] <= 2


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.integers(0, 1 << 30), st.sampled_from([4, 6, 12]), st.sampled_from([False, 2]))
def test_random_word_programs(seed, variables, unroll):
    with pytest.MonkeyPatch.context() as patch:
        programs.interpret_ciphers(patch)
        trace = programs.random_cipher(seed, variables=variables, depth=3).trace()
        for style in BLACKFIN.styles:
            agrees(BLACKFIN.compile(trace, style=style, unroll=unroll))


# The levels


def test_each_level_uses_its_own_techniques():
    trace = reproduce.cipher("des", "sums").trace()
    listings = {style: "\n".join(text(BLACKFIN.compile(trace, style=style))) for style in BLACKFIN.styles}
    signs = "LSETUP", "||", "EXTRACT", "A1 +=", "[I0++]"
    used = {style: [sign for sign in signs if sign in listing] for style, listing in listings.items()}
    assert used == {"base": [], "optim": ["LSETUP"], "exten": list(signs)}


def test_without_multi_issue_there_are_no_bundles():
    program = reproduce.machine("blackfin", multi_issue=False).compile(reproduce.cipher("rijndael").trace())
    agrees(program)
    assert all(len(packet) == 1 for packet in program.code.packets())


def test_a_hardware_loop_saves_its_jumps():
    """Speck's 27 rounds: 26 jumps of 4 more cycles, a last one of 8 more, and the return's 4."""
    trace = reproduce.cipher("speck").trace()
    counted, free = (
        agrees(compiler("optim", reproduce.machine("blackfin", hardware_loops=n), per_call=True)(trace), 8)
        for n in (0, 2)
    )
    assert (counted.causes["branch"], free.causes["branch"]) == (26 * 4 + 8 + 4, 4)


@STYLES
def test_loops_longer_than_a_branch_or_lsetup_reaches(style):
    program = BLACKFIN.compile(reproduce.cipher("des").trace(), style=style, unroll=True)
    agrees(program)
    code = program.code
    assert any(line.instruction is isa.JUMP for line in code.lines)
    for line in code.lines:
        if "last" in line.operands:
            first, last = (code.lines[code.labels[line.operands[end]]].address for end in ("first", "last"))
            assert first - line.address <= 30
            assert last - line.address <= 2046
        elif line.instruction in (isa.BRANCH, isa.LEAVE):
            assert -1024 <= code.lines[code.labels[line.operands["target"]]].address - line.address <= 1022


def test_every_instruction_is_16_or_32_bits_and_every_bundle_64():
    program = BLACKFIN.compile(reproduce.cipher("twofish").trace(setup=True))
    sizes = {tuple(line.instruction.size for line in packet) for packet in program.code.packets()}
    assert sizes == {(0,), (2,), (4,), (4, 2, 2)}


def test_a_users_instruction_can_head_a_bundle():
    xor3 = reproduce.instruction(lambda a, b, c: a ^ b ^ c, name="xor3")
    program = reproduce.machine("blackfin", instructions=[xor3]).compile(reproduce.cipher("rijndael").trace())
    agrees(program)
    assert any(row.startswith("xor3") and "||" in row for row in text(program))


@pytest.mark.parametrize("change", [{"load_latency": -1}, {"hardware_loops": 3}, {"pointer_latency": 10**9}])
def test_absurd_parameters(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        reproduce.machine("blackfin", **change)


# Timing


def test_a_move_to_a_pointer_idles_three_cycles():
    assert execute("P0 = R0; R1 = [P0];", {"R0": TABLES_AT}).cycles == 1 + 3 + 1


def test_only_a_load_into_a_pointer_stalls_its_user():
    assert execute("R1 = [P0]; R2 = R1 + R1;", {"P0": TABLES_AT}).cycles == 2
    assert execute("P1 = [P0]; R2 = P1;", {"P0": TABLES_AT}).cycles == 5


def test_multiplies():
    cycles, _, after = execute("R0 *= R1;", {"R0": 0x10001, "R1": 0x30005})
    assert (cycles, after["R0"]) == (3, 0x80005)
    assert execute("R1 = R1 + R1; R0 *= R1;", {}).cycles == 1 + 1 + 3


@pytest.mark.parametrize(("second", "cycles"), [(8, 2), (4, 1)])
def test_two_accesses_collide_if_they_agree_in_address_bit_2(second, cycles):
    bundle = "MNOP || R0 = [P0] || R1 = [I0++];"
    assert execute(bundle, {"P0": TABLES_AT, "I0": TABLES_AT + second}).cycles == cycles


def test_a_head_reads_what_its_slot_overwrites():
    after = execute("R0 = R1 + R1 (NS) || R1 = [P0] || NOP;", {"R1": 21, "P0": TABLES_AT}).registers
    assert (after["R0"], after["R1"]) == (42, 1000)


def test_the_macs_multiply_signed_halves():
    registers = {"A0": 100, "A1": 200, "R6": 4 << 16 | 2, "R1": 0xFFFF << 16 | 7}
    after = execute("R5 = (A1 += R6.H * R1.H), R4 = (A0 += R6.L * R1.L) (IS);", registers).registers
    assert (after["R4"], after["R5"]) == (114, 196)


def test_a_program_with_an_illegal_bundle_is_refused():
    bundle = one(isa.AND, d="R0", a="R1", b="R2") + load("R3", "P0") + one(isa.NOP)
    with pytest.raises(ValueError, match="cannot head a bundle"):
        BLACKFIN.target().isa.check(
            Code({"f": [Section("start", [bundle])]}), BLACKFIN.target().costs.latency
        )


# Energy


def test_a_bundle_costs_the_average_of_its_members():
    add, fetch = one(isa.ADD, d="R0", a="R1", b="R2"), load("R3", "P0")
    costs = [packet_energy(p, BLACKFIN.parameters) for p in (add, fetch, add + fetch + one(isa.NOP))]
    assert costs == [1, Fraction(130, 100), Fraction(115, 100)]


@STYLES
def test_with_equal_weights_energy_is_time(style):
    flat = reproduce.machine("blackfin", memory_energy=100, multiply_energy=100, stall_energy=100)
    run = agrees(flat.compile(reproduce.cipher("rc6").trace(), style=style))
    assert energy(run) == run.cycles
