"""The C6x model on programs short enough to time from the manual, and its checker on illegal packets."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reproduce
from reproduce.compiler.program import Program
from reproduce.isa.code import Code, Frame, Line, Section
from reproduce.models.c6x import instructions
from reproduce.models.c6x.frame import with_nops
from reproduce.simulator.computer import AddressSpace, Computer
from reproduce.simulator.microcode import Executable

DATA = 0x20000  # the start of a 32 KB block
FORMS = {
    "mvk": "mvk {n}, {d}",
    "mv": "mv {a}, {d}",
    "addi": "add {n}, {a}, {d}",
    "extu": "extu {a}, {n}, {m}, {d}",
    "ldw": "ldw *+{p}({n}), {d}",
    "ldbu": "ldbu *+{p}({n}), {d}",
    "ldwx": "ldw *+{p}[{b}], {d}",
    "stw": "stw {a}, *+{p}({n})",
    "loop": "[{a}] b {target}",
    "return": "b B3",
}
EVERY = *instructions.C64X, instructions.MOVE, instructions.BRANCH, instructions.RETURN
BY_SYNTAX = {instruction.syntax: instruction for instruction in EVERY}


def line(text):
    """From "name unit operands", the operands in the order of the assembly language."""
    name, unit, *values = text.split()
    syntax = FORMS.get(name, name + " {a}, {b}, {d}")
    names = [part.split("}")[0] for part in syntax.split("{")[1:]]
    operands = {n: int(v) if n in "nm" else v for n, v in zip(names, values, strict=True)}
    return Line(BY_SYNTAX[syntax], operands, resources=(unit,))


def packets(text):
    """Cycles are parted by semicolons and may be empty; parallel instructions by ||."""
    return [[line(part) for part in cycle.split("||") if part.strip()] for cycle in text.split(";")]


def run(*sections, machine="c6201", changes=None, **registers):
    """The registers afterwards, and the cycles by cause, less the six that the return takes.

    Sections are labelled s0, s1 and so on. The word at DATA + 4i is 100 + i.
    """
    target = reproduce.machine(machine, **changes or {}).target()
    texts = [*sections, "return S2;;;;;"]
    code = Code({"f": [with_nops(Section(f"s{j}", packets(text))) for j, text in enumerate(texts)]})
    memory = AddressSpace(heap_bytes=DATA + 0x10000)
    memory.contents[DATA : DATA + 0x10000].view("<u4")[:] = 100 + np.arange(0x4000)
    computer = Computer(Executable(code, target.costs), target.costs, memory)
    names = [f"{side}{n}" for side in "AB" for n in range(16)]
    for name, value in (dict.fromkeys(names, 0) | registers).items():
        computer[name] = value
    computer.execute("f", 1000)
    causes = Counter(computer.causes())
    causes["issue"] -= 1
    causes["delay slots"] -= 5
    return {name: computer[name] for name in names}, causes


@pytest.mark.parametrize(
    ("machine", "producer", "delay_slots", "result"),
    [
        ("c6201", "add L1 A2 A3 A5", 0, 9),
        ("c6201", "shl S1 A2 A3 A5", 0, 48),
        ("c6201", "mpyu M1 A2 A3 A5", 1, 18),
        ("c6201", "ldw D1 A4 8 A5", 4, 102),
        ("c64x", "rotl M1 A2 A3 A5", 1, 48),
    ],
)
def test_a_result_lands_after_its_delay_slots_and_earlier_reads_see_the_old_value(
    machine, producer, delay_slots, result
):
    copies = [f"mv L1 A5 A{6 + cycle}" for cycle in range(7)]
    program = f"{producer} || " + ";".join(copies)
    after, causes = run(program, machine=machine, A2=6, A3=3, A4=DATA, A5=7)
    old = 1 + delay_slots  # the copy beside the producer, and one in each slot
    assert [after[f"A{6 + cycle}"] for cycle in range(7)] == [7] * old + [result] * (7 - old)
    assert sum(causes.values()) == 7  # nothing waits


def test_the_load_latency_is_the_machine_files():
    after, _ = run("ldw D1 A4 0 A5;; mv L1 A5 A6; mv L1 A5 A7", changes={"load_latency": 3}, A4=DATA)
    assert (after["A6"], after["A7"]) == (0, 100)


def test_a_packet_reads_before_it_writes():
    after, _ = run("mv L1 A5 A6 || mv S1 A6 A5", A5=1, A6=2)
    assert (after["A5"], after["A6"]) == (2, 1)


def test_a_load_beside_a_store_sees_the_old_word():
    after, _ = run("stw D1 A5 A4 0 || ldw D2 B4 0 B5; ldw D2 B4 0 B6", A4=DATA, B4=DATA, A5=7)
    assert (after["B5"], after["B6"]) == (100, 7)


@pytest.mark.parametrize(("count", "result"), [(31, 1 << 31), (32, 0), (63, 0), (65, 2)])
def test_a_shift_counts_by_six_bits(count, result):
    assert run("shl S1 A4 A5 A6", A4=1, A5=count)[0]["A6"] == result


def test_a_table_look_up_is_a_field_and_a_scaled_load():
    after, causes = run("extu S1 A5 16 24 A6; ldwx D1 A4 A6 A7;;;; ; mv L1 A7 A8", A4=DATA, A5=0x44330511)
    assert after["A8"] == 105
    assert (causes["issue"], causes["delay slots"]) == (3, 4)


def test_a_branch_executes_its_five_delay_slots_taken_or_not():
    count = "addi L2 1 B5 B5"
    after, causes = run(f"addi L1 -1 A1 A1; loop S1 A1 s0; {';'.join([count] * 5)}", "addi L2 1 B6 B6", A1=3)
    assert (after["B5"], after["B6"]) == (15, 1)
    assert sum(causes.values()) == 3 * 7 + 1


@pytest.mark.parametrize(
    ("machine", "name", "distance", "stalls"),
    [
        ("c6201", "ldw", 0, 1),
        ("c6201", "ldw", 4, 0),  # the other two of the four 16-bit banks
        ("c6201", "ldw", 8, 1),
        ("c6201", "ldw", 0x8000, 0),  # the other block
        ("c6201", "ldbu", 1, 1),
        ("c6201", "ldbu", 2, 0),
        ("c64x", "ldw", 8, 0),
        ("c64x", "ldw", 32, 1),  # eight banks of a word
    ],
)
def test_two_accesses_to_one_bank_stall_for_a_cycle(machine, name, distance, stalls):
    program, bases = f"{name} D1 A4 0 A5 || {name} D2 B4 0 B5", {"A4": DATA, "B4": DATA + distance}
    _, causes = run(program, machine=machine, **bases)
    assert (causes["bank conflict"], sum(causes.values())) == (stalls, 1 + stalls)
    assert sum(run(program, machine=machine, changes={"bank_conflicts": False}, **bases)[1].values()) == 1


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 255), st.integers(0, 255))
def test_two_look_ups_clash_when_their_indices_are_both_odd_or_both_even(i, j):
    after, causes = run("ldwx D1 A4 A5 A6 || ldwx D2 B4 B5 B6", A4=DATA, B4=DATA + 1024, A5=i, B5=j)
    assert (after["A6"], after["B6"]) == (100 + i, 356 + j)
    assert causes["bank conflict"] == (i % 2 == j % 2)


def test_accesses_in_different_cycles_never_clash():
    assert run("ldw D1 A4 0 A5; ldw D2 B4 0 B5", A4=DATA, B4=DATA)[1]["bank conflict"] == 0


@pytest.mark.parametrize(
    ("machine", "program", "stalls"),
    [
        ("c64x", "add L1 A2 A3 A5; mv L2 A5 B5", 1),
        ("c64x", "add L1 A2 A3 A5;; mv L2 A5 B5", 0),
        ("c64x", "add L1 A2 A3 A5; mv L1 A5 A6", 0),
        ("c64x", "mpyu M1 A2 A3 A5;; mv L2 A5 B5", 1),
        ("c64x", "ldw D1 A4 0 A5;;;;; mv L2 A5 B5", 0),
        ("c64x", "add L1 A2 A3 A5 || add L2 B2 B4 B6; mv L2 A5 B5 || mv L1 B6 A6", 1),  # one freeze for both
        ("c6201", "add L1 A2 A3 A5; mv L2 A5 B5", 0),
    ],
)
def test_the_c64x_stalls_when_a_fresh_result_crosses(machine, program, stalls):
    _, causes = run(program, machine=machine, A4=DATA)
    assert (causes["cross path"], sum(causes.values())) == (stalls, program.count(";") + 1 + stalls)


@pytest.mark.parametrize(("empty", "nops"), [(1, [1]), (9, [9]), (10, [9, 1]), (20, [9, 9, 2])])
def test_up_to_nine_empty_cycles_take_one_word(empty, nops):
    program = "mv L1 A4 A5" + ";" * empty + "; mv L1 A5 A6"
    code = Code({"f": [with_nops(Section("s", packets(program)))]})
    assert [str(each) for each in code.lines[1:-1]] == [f"nop {n}" for n in nops]
    assert code.sizes["f"] == 4 * (2 + len(nops))
    assert run(program)[1] == {"issue": 2, "delay slots": empty}


FIVE = "mv L1 A4 A5 || mv S1 A4 A6 || mv D1 A4 A7 || mv L2 B4 B5 || mv D2 B4 B6"


@pytest.mark.parametrize(("machine", "words"), [("c6201", [8, 5, 1, 1]), ("c64x", [5, 5, 1, 1])])
def test_only_the_c62x_pads_a_fetch_packet_and_padding_takes_no_cycle(machine, words):
    target = reproduce.machine(machine).target()
    sections = [Section("body", packets(f"{FIVE}; {FIVE}")), Section("exit", [])]
    code = Code({"f": target.finish(sections, Frame(target.isa.convention.frame_start, ()))})
    assert [len(packet) for packet in code.packets()] == words  # the last two are the return and NOP 5
    timing = target.costs.timing(code, [])
    timing.advance(np.arange(sum(words), dtype=np.int32), np.zeros(sum(words), np.int64))
    assert sum(timing.causes().values()) == 2 + 6


def check(machine, text):
    target = reproduce.machine(machine).target()
    target.isa.check(Code({"f": [with_nops(Section("s", packets(text)))]}), target.costs.latency)


EIGHT = f"{FIVE} || mv S2 B4 B7 || mpyu M1 A8 A8 A9 || mpyu M2 B8 B8 B9"
BOTH = "c6201 c64x"
# machines, a breach, the complaint, and the nearest legal code
BREACHES = [
    ("c64x", f"{EIGHT} || mv L1 A4 A10", "too many", EIGHT),
    (BOTH, "mv L1 A4 A5 || mv L1 A4 A6", "unit is used twice", "mv L1 A4 A5 || mv S1 A4 A6"),
    (BOTH, "shl L1 A4 A5 A6", "cannot run it", "shl S1 A4 A5 A6"),
    (BOTH, "mpyu S1 A4 A5 A6", "cannot run it", "mpyu M1 A4 A5 A6"),
    ("c6201", "xor D1 A4 A5 A6", "cannot run it", "add D1 A4 A5 A6"),
    ("c6201", "rotl M1 A4 A5 A6", "cannot run it", "mpyu M1 A4 A5 A6"),
    (BOTH, "add L1 A4 A5 B6", "not on its unit's side", "add L1 A4 A5 A6"),
    (BOTH, "ldw D1 B4 0 A5", "not on its unit's side", "ldw D1 A4 0 B5"),
    (BOTH, "ldwx D1 A4 B5 A6", "not on its unit's side", "ldwx D1 A4 A5 B6"),
    (BOTH, "add L1 B4 B5 A6", "two of its sources cross", "add L1 A4 B5 A6"),
    (BOTH, "mv L1 B4 A5 || mv S1 B5 A6", "cross path is used twice", "mv L1 B4 A5 || mv S2 A4 B6"),
    ("c6201", "mv L1 B4 A5 || mv S1 B4 A6", "cross path is used twice", "mv L1 B4 A5 || mv S1 A4 A6"),
    ("c6201", "add D1 A4 B5 A6", "no cross path", "add S1 A4 B5 A6"),
    (BOTH, "addaw D1 A4 B5 A6", "no cross path", "addaw D1 A4 A5 A6"),
    (BOTH, "shl S1 A4 B5 A6", "cannot cross", "shl S1 B4 A5 A6"),
    ("c64x", "rotl M1 A4 B5 A6", "cannot cross", "rotl M1 B4 A5 A6"),
    (BOTH, "extu S1 B4 8 24 A6", "cannot cross", "extu S1 A4 8 24 A6"),
    ("c6201", "sub S1 B4 A5 A6", "minuend", "sub L1 B4 A5 A6"),
    ("c64x", "sub D1 B4 A5 A6", "minuend", "sub S1 B4 A5 A6"),
    (BOTH, "ldw D1 A4 0 A5 || stw D2 A6 B4 0", "data in one file", "ldw D1 A4 0 B5 || stw D2 A6 B4 0"),
    (
        BOTH,
        "add L1 A4 A4 A5 || add S1 A4 A4 A6 || mv D1 A4 A7",
        "more than four times",
        "add L1 A4 A4 A5 || add S1 A4 A4 A6",
    ),
    (BOTH, "mpyu M1 A4 A4 A5; mv L1 A4 A5", "land in A5 at once", "mpyu M1 A4 A4 A5 || mv L1 A4 A5"),
    (BOTH, "loop S1 A3 s", "no predicate", "loop S1 B2 s"),
    ("c6201", "loop S1 A0 s", "no predicate", "loop S1 A1 s"),
    (BOTH, "return S1", "only .S2", "return S2"),
    ("c6201", f"{FIVE}; {FIVE}", "straddles", f"{EIGHT};; {FIVE}"),
]


@pytest.mark.parametrize(
    ("machine", "breach", "complaint", "legal"),
    [(machine, *rest) for machines, *rest in BREACHES for machine in machines.split()],
)
def test_the_checker_rejects_each_breach_and_not_its_legal_neighbour(machine, breach, complaint, legal):
    check(machine, legal)
    with pytest.raises(ValueError, match=complaint):
        check(machine, breach)


@pytest.mark.parametrize(
    "text", ["xor D1 A4 A5 A6", "add D1 A4 B5 A6", "sub S1 B4 A5 A6", "loop S1 A0 s", f"{FIVE}; {FIVE}"]
)
def test_the_c64x_allows_more(text):
    check("c64x", text)


def with_schedule(program, sections):
    """The program with another schedule, and without the checker, so that only running it can tell."""
    other = Program(program.trace, program.machine, program.target, program.options)
    other.routines = program.routines
    main = program.trace.main
    other.code = Code({main: program.target.finish(sections, program.routines[main].allocation.frame)})
    return other


@pytest.mark.parametrize(("machine", "name"), [("c6201", "rc6"), ("c6201", "twofish"), ("c64x", "rc6")])
def test_any_instruction_moved_into_its_producers_delay_spoils_the_ciphertext(machine, name):
    trace = reproduce.cipher(name).trace()
    program, inputs = reproduce.machine(machine).compile(trace, per_call=True), trace.sample(32)
    scheduled = program.routines[trace.main].scheduled()
    loop = max(scheduled, key=lambda section: section.weight)

    def is_right(early=None):
        sections = [replace(s, packets=[list(packet) for packet in s.packets]) for s in scheduled]
        if early:
            cycle, moved = early
            changed = sections[scheduled.index(loop)].packets
            changed[cycle].remove(moved)
            changed[cycle - 1].append(moved)
        try:
            return with_schedule(program, sections).run(**inputs).output == trace.native(**inputs)
        except RuntimeError:  # a bad address, or a loop that does not end
            return False

    timed = [(cycle, each) for cycle, packet in enumerate(loop.packets) for each in packet]
    landings = {
        (cycle + program.target.costs.latency(x.instruction), r) for cycle, x in timed for r in x.writes
    }
    tight = [(cycle, x) for cycle, x in timed if any((cycle, r) in landings for r in x.reads)]
    assert len(tight) >= 10
    assert is_right()
    assert [str(early[1]) for early in tight if is_right(early)] == []
