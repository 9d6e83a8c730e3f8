"""Assembly read by `machine.assemble`: exports, hand-written code, and mistakes."""

import json
import random
import re
from functools import cache

import pytest
from examples import ROOT
from roundtrip import read_back, same_when_read_back

import reproduce
from reproduce.__main__ import main
from reproduce.isa.assembler import MAX_TEXT
from reproduce.tools import export

REAL = "c6201", "c64x", "sa1110", "blackfin", "4w-base"


@cache
def rc6(machine):
    return reproduce.machine(machine).compile(reproduce.cipher("rc6").trace())


@cache
def exported(machine):
    return export.assembly(rc6(machine), "x")


def call(machine, text, *arguments, **options):
    return reproduce.machine(machine).assemble(text).call("f", *arguments, **options)


@pytest.mark.parametrize("machine", REAL)
def test_an_export_reads_back(machine):
    same_when_read_back(rc6(machine))
    same_when_read_back(reproduce.machine(machine).compile(reproduce.cipher("rijndael").trace(mode="cbc")))


@pytest.mark.parametrize("machine", REAL[:4])  # the validation study reads the Alpha's
def test_an_export_of_the_first_release_takes_the_cycles_in_its_header(machine):
    text = (ROOT / "tests" / "released" / "exports" / f"rc6-{machine}.s").read_text()
    inputs = rc6(machine).trace.sample(1024)
    output, _, cycles = read_back(rc6(machine), text, inputs)
    assert output == reproduce.cipher("rc6").encrypt(**inputs)
    assert f" {cycles} cycles a call" in text


def upper_case(text):
    return re.sub(r"(?m)^\t(\|\| |   )?[a-z]\w*", lambda found: found[0].upper(), text)


RESAVED = [
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: text.replace("\t", "    ").rstrip(),
    lambda text: text.replace(", ", " ,\t"),
    lambda text: text.replace("\n.L", "\n# it's a comment\n/* and\n another */\n\n.L"),
    upper_case,
]


@pytest.mark.parametrize("machine", REAL)
def test_a_file_reads_the_same_however_it_is_saved(machine):
    program, inputs = rc6(machine), rc6(machine).trace.sample(32)
    run = program.run(**inputs)
    for change in RESAVED:
        assert read_back(program, change(exported(machine)), inputs) == (
            run.output,
            run.instructions,
            run.cycles,
        )


SUMS = {  # f(words, count) adds up the words; the cycles for three are worked out from the machine's file
    "sa1110": (
        "f: push {r4, lr}; mov r4, #0 @ sum\n1: ldr r2, [r0], #4\n add r4, r2\n subs r1, r1, #1\n bne 1b\n"
        " mov r0, r4\n pop {r4, pc}",
        2 + 1 + 3 * (1 + 2 + 1 + 1) + 2 + 1 + 5,
    ),
    "blackfin": (
        "_f: P0 = R0; P1 = R1; R0 = 0; R1 = 0;\n LSETUP (1f, 1f) LC0 = P1;\n"
        "1: R0 = R0 + R1 (NS) ||\n R1 = [P0++] || NOP; // a bundle\n R0 = R0 + R1; RTS;",
        4 + 1 + 1 + 3 + 1 + 5,  # LSETUP waits a cycle for P1
    ),
    "c6201": (
        "f: mv .L2 B4, B0\n|| zero .L1 A5\nnext: ldw .D1 *A4, A3\n|| sub .L2 B0, 1, B0\n [B0] b .S1 next\n"
        "|| add .L1 4, A4, A4\n nop 3\n add .L1 A5, A3, A5\n nop\n b .S2 B3\n|| mv .L1 A5, A4\n nop 5",
        1 + 3 * 7 + 6,
    ),
    "4w-base": (
        "f: clr $0\n1: ldl $1, 0($16); addl $0, $1, $0 # the sum\n lda $16, 4($16)\n subl $17, 1, $17\n"
        " beq $17, 2f\n br 1b\n2: ret",
        None,
    ),
}


@pytest.mark.parametrize("machine", SUMS)
def test_code_written_by_hand(machine):
    text, cycles = SUMS[machine]
    run = call(machine, text, b"".join(n.to_bytes(4, "little") for n in (1, 20, 300)), 3)
    assert run.output == 321
    assert cycles in (None, run.cycles)


@pytest.mark.parametrize(
    "expression, value",  # as GNU as evaluates them
    [
        ("1+2<<3", 17),
        ("4|1+1", 6),
        ("010+0b11+0x1F", 42),
        ("-7/2", -3),
        ("~0&'A'", 65),
        ("(n+1)*2", 12),
        ("b-a", 7),
    ],
)
def test_expressions(expression, value):
    text = f'f: ldr r0, 1f; bx lr\n1: .word {expression}\n.data\na: .asciz "x;\\n"\n.zero 3\nb:\nn = 5'
    assert call("sa1110", text).output == value % 2**32


def test_a_bytearray_changes_in_place_and_data_is_fresh_at_each_call():
    text = "f: ldr r1, =n; ldr r2, [r1]; add r2, #1; str r2, [r1]; strb r2, [r0]; bx lr; .data; n: .word 41"
    code, out = reproduce.machine("sa1110").assemble(text), bytearray(2)
    assert code.call("f", out, cold=True).cycles > code.call("f", out).cycles
    assert out == b"\x2a\0"


@pytest.mark.parametrize(
    "machine, statement, words",
    [
        ("sa1110", "frob r0, r1", "no instruction `frob`"),
        ("sa1110", "add r0, r1, r99", "`r99`|these operands"),
        ("sa1110", "add r0, r1, #257", "257 is not a value"),
        ("sa1110", "bne nowhere", "`nowhere` is not defined"),
        ("sa1110", ".thumb", r"directive \.thumb"),
        ("sa1110", "f: nop", "defined twice"),
        ("sa1110", "mul r0, r0, r1", "both the result"),
        ("sa1110", "b f + 2", "no instruction lies"),
        ("sa1110", ".word 1/0", "by zero"),
        ("sa1110", "nop || nop", "cannot issue together"),
        ("4w-base", "addl $1, 256, $1", "256 is not a value"),
        ("4w-base", "rol $1, 3, $1", "no instruction `rol`"),
        ("blackfin", "R0 = R1 ^ P2;", "P2 cannot be"),
        ("blackfin", "R0 = R1 ^ R2 || R3 = [P0++] || NOP;", "cannot head a bundle"),
        ("c6201", "add .L1 A1, B2, A3", r"needs \.L1X"),
        ("c6201", "add .L1 A1, A2, A3 || sub .L1 A1, A2, A5", "a unit is used twice"),
        ("c6201", "rotl .M1 A1, 3, A2", "no instruction `rotl`"),
    ],
)
def test_a_mistake_is_one_sentence_with_its_line(machine, statement, words):
    with pytest.raises(ValueError, match=rf"^line 3, `.*`: .*({words})[^\n]*$"):
        reproduce.machine(machine).assemble(f"/* one\n two */ f: nop\n{statement}\n nop")


@pytest.mark.parametrize(
    "text, words",
    [
        ("mov r0, #0; ldr r0, [r0]", "line 1, `ldr r0, .r0.`: the address"),
        ("str r0, [r0, #8]", "outside the data, stack and arrays"),
        ("ldr r0, [r0, #1]", "not aligned"),
        ("mvn r0, #3; ldr r0, [r0]", "outside"),
        ("b f", "not returned after 1,000 instructions"),
        ("mov lr, #4", "left the code"),
        ("mov r4, #4", "preserve its caller's registers: r4"),
        (".word 5", "data was run"),
        ("sub sp, sp, #0x200000; add sp, sp, #0x200000", "bytes of stack"),
    ],
)
def test_code_that_goes_wrong(text, words):
    with pytest.raises(ValueError, match=words):
        call("sa1110", f"f: {text}; bx lr", bytearray(8), limit=1000)


def test_bad_calls_and_sizes():
    code = reproduce.machine("sa1110").assemble("f: bx lr")
    for wrong, words in (
        (lambda: code.call("g"), "choose from f"),
        (lambda: code.call("f", "text"), "bytes, a bytearray or"),
        (lambda: code.call("f", 1 << 32), "32-bit integer"),
        (lambda: reproduce.machine("sa1110").assemble(" " * (MAX_TEXT + 1)), "at most"),
        (lambda: reproduce.machine("sa1110").assemble(".data\n.zero 1<<40"), "at most"),
        (lambda: reproduce.machine("sa1110").assemble("@ nothing"), "no instructions"),
        (lambda: reproduce.machine("clapp").assemble(""), "no real processor"),
    ):
        with pytest.raises(ValueError, match=words):
            wrong()


@pytest.mark.parametrize("machine", REAL)
def test_a_damaged_listing_gives_a_result_or_a_value_error(machine):
    generator, outcomes = random.Random(machine), set()
    text = re.sub(r"(?s)/\*.*?\*/|(?<= ); .*?(?=\n)", "", exported(machine))
    pieces = re.findall(r"\w+|\s+|.", text)
    for _ in range(40):
        damaged = list(pieces)
        at, other = generator.randrange(len(pieces)), generator.randrange(len(pieces))
        odd = generator.choice(
            ["", "-1", "99999999999", "\n", "||", "(", "'", '"', "\0", "é", ":", pieces[other]]
        )
        damaged[at : at + generator.choice([0, 1, 1, 12])] = [odd]
        try:
            code = reproduce.machine(machine).assemble("".join(damaged))
            outcomes.add(
                code.call("x_blocks", bytes(176), bytes(32), bytearray(32), 2, limit=9999).cycles > 0
            )
        except ValueError:
            outcomes.add(False)
    assert outcomes == {False, True}


def test_the_command_and_jupyter_show_a_call(tmp_path, capsys):
    (path := tmp_path / "sum.s").write_text(SUMS["sa1110"][0])
    words = ["time", str(path), "sa1110", "f", "hex:010000001400000000010000", "3"]
    assert main([*words, "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["output"], facts["cycles"], facts["causes"]["load use"]) == (277, SUMS["sa1110"][1], 3)
    assert main(words) == 0
    assert "26 cycles, 16 instructions" in capsys.readouterr().out
    assert main([*words, "zeros:many"]) == 2
    assert "Use of units" in call("sa1110", "f: bx lr")._repr_html_()


def test_a_listing_shows_instructions_that_no_assembler_knows():
    xor3 = reproduce.instruction(lambda a, b, c: a ^ b ^ c, name="xor3")
    trace = reproduce.cipher("rijndael").trace()
    assert "sbox.0." in reproduce.machine("4w").compile(trace).listing()
    listing = reproduce.machine("clapp", instructions=[xor3]).compile(trace).listing()
    assert listing.startswith("blocks:\n") and re.search(r"\|\| xor3 r\d+.*/\* \w+\.py:\d+", listing)
