"""Random programs on every machine, and the contract of `compile` and `run`."""

import math
import operator
import random
from dataclasses import replace
from functools import reduce

import programs
import pytest

import reproduce
from reproduce.compiler.select import covering
from reproduce.models import MACHINES
from reproduce.tracing.routine import size

TARGETS = [(name, style) for name in MACHINES for style in reproduce.machine(name).styles]


def random_case(seed):
    """A trace and options. Many variables make it spill; it is small enough to unroll quickly."""
    draw = random.Random(seed)
    while True:
        shape = {"statements": draw.choice([3, 6, 10]), "depth": draw.choice([0, 1, 2, 3])}
        shape |= {"variables": draw.choice([4, 6, 12, 20]), "memory": draw.random() < 0.6}
        mode = draw.choice(["ecb", "cbc", "ctr"])
        cipher = programs.random_cipher(draw.getrandbits(32), **shape)
        trace = cipher.trace(mode=mode, interleave=1 if mode == "cbc" else draw.choice([1, 1, 2]))
        if size(trace.routines[trace.main].body) * trace.interleave < 250:
            break
    options = {name: draw.random() < 0.25 for name in ("regroup", "per_call", "state_in_memory")}
    return trace, options | {"unroll": draw.choice([False, False, 2, True]), "seed": draw.choice([0, 5])}


def check(program):
    trace = program.trace
    program.run(**trace.sample(3 * trace.block_bytes))  # a run checks its own output
    group = program.run(**trace.sample(trace.interleave * trace.block_bytes))
    assert program.critical_path <= program.lower_bound * trace.interleave <= group.cycles
    assert program.lower_bound <= program.list_cycles


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name, style", TARGETS)
def test_random_code_is_right_and_no_faster_than_its_bound(name, style, seed, monkeypatch):
    programs.interpret_ciphers(monkeypatch)
    if seed % 2:
        monkeypatch.setattr("reproduce.compiler.program.LONG_BLOCK", 0)
    trace, options = random_case(f"{name} {style} {seed}")
    check(reproduce.machine(name).compile(trace, style=style, **options))


@pytest.mark.parametrize("seed", range(30))
def test_random_code_fits_eight_registers(seed, monkeypatch):
    programs.interpret_ciphers(monkeypatch)
    trace, options = random_case(seed)
    check(reproduce.machine("clapp", registers=8, issue_width=2).compile(trace, **options))


@pytest.mark.parametrize("name", MACHINES)
def test_the_search_is_right_repeatable_and_never_slower(name):
    machine, trace = reproduce.machine(name), reproduce.cipher("speck").trace(mode="cbc")
    plain, best, again = (machine.compile(trace, effort=effort) for effort in ("list", "best", "best"))
    check(best)
    inputs = trace.sample(24 * trace.block_bytes)
    assert best.run(**inputs).cycles <= plain.run(**inputs).cycles
    assert list(map(str, best.code.lines)) == list(map(str, again.code.lines))


@pytest.mark.parametrize("name", ["rc6", "mars", "idea"])
def test_code_does_not_depend_on_how_python_rounds_a_sum(name, monkeypatch):
    def code(add_up):
        monkeypatch.setattr(covering, "sum", add_up, raising=False)
        trace = replace(reproduce.cipher(name).trace(decrypt=True))  # a copy shares no selection
        return list(map(str, reproduce.machine("c6201").compile(trace).code.lines))

    # Up to 3.11 Python adds from left to right; from 3.12 on it compensates, nearly as fsum does.
    assert code(lambda costs: reduce(operator.add, costs, 0)) == code(math.fsum)


def test_spilling_more_than_is_needed_can_pay(monkeypatch):
    trace = reproduce.cipher("rijndael").trace  # a new one each time, as a trace keeps its allocation
    machine = reproduce.machine("c6201")
    cycles = machine.compile(trace()).list_cycles
    monkeypatch.setattr(machine.family, "headrooms", machine.family.headrooms[:1])
    assert cycles < machine.compile(trace()).list_cycles


def test_ilp_as_worked_out():
    # A round of RC6 on Clapp's machine: two of 2x + 1 (2), multiply, rotate, xor, rotate and add.
    program = reproduce.machine("clapp").compile(reproduce.cipher("rc6").trace())
    assert program.ilp == (4 + 20 * 14) / (1 + 20 * 9)


def test_the_bound_of_the_best_program_covers_every_idiom():
    machine, trace = reproduce.machine("c64x"), reproduce.cipher("rc6").trace()
    # A round's path: 2x + 1, multiply (2), add, shift, add, rotate (2), xor, rotate (2), add.
    # x + 2 low^2 + (low high << 18) needs no 2x + 1 and one add less. Its two products are made
    # on both sides at once, or one after the other, and either way takes a cycle more.
    assert machine.compile(trace).critical_path // 20 == 12
    assert machine.compile(trace, effort="best").lower_bound // 20 == 11


def test_clapp_s_paths_as_worked_out():
    # RC6: whitening, then a round is 2x + 1 (2), multiply (3), rotate, xor, rotate, add.
    # Twofish: whitening at both ends, and extract, load (3), two XORs, two adds, xor, rotate.
    clapp = reproduce.machine("clapp")
    assert clapp.compile(reproduce.cipher("rc6").trace()).critical_path == 1 + 20 * 9
    assert clapp.compile(reproduce.cipher("twofish").trace()).critical_path == 2 + 16 * 10


def test_the_graph_does_not_depend_on_unrolling():
    machine, trace = reproduce.machine("c6201"), reproduce.cipher("twofish").trace()
    rolled, flat = machine.compile(trace), machine.compile(trace, unroll=True)
    assert (rolled.critical_path, rolled.lower_bound) == (flat.critical_path, flat.lower_bound)
    assert flat.code_bytes > 3 * rolled.code_bytes


@pytest.mark.parametrize("blocks", [0, 1, 2, 3, 4, 7])
def test_interleaved_code_takes_any_number_of_blocks(blocks):
    rc6 = reproduce.cipher("rc6")
    program = reproduce.machine("c64x").compile(rc6.trace(mode="cbc", decrypt=True, interleave=3))
    key, iv, data = bytes(range(16)), bytes(range(16, 32)), random.Random(0).randbytes(16 * blocks)
    assert program.run(key=key, iv=iv, data=rc6.encrypt(key, data, mode="cbc", iv=iv)).output == data


def test_set_up_is_timed_only_when_asked():
    machine, rc6 = reproduce.machine("c6201"), reproduce.cipher("rc6")
    inputs = rc6.trace().sample(16)
    without, with_it = (machine.compile(rc6.trace(setup=setup)).run(**inputs) for setup in (False, True))
    assert with_it.output == without.output
    assert with_it.cycles == with_it.by_routine["setup"] + with_it.by_routine["blocks"]
    assert with_it.by_routine["blocks"] == without.cycles


@pytest.mark.parametrize(
    "options, words",
    [
        ({"unroll": 0}, "unroll must be"),
        ({"unroll": -2}, "unroll must be"),
        ({"unroll": "yes"}, "unroll must be"),
        ({"unroll": 10**9}, "unroll must be"),
        ({"effort": "most"}, "list, best"),
        ({"style": "exten"}, "choose from plain"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_bad_options_name_the_choices(options, words):
    with pytest.raises(ValueError, match=words):
        reproduce.machine("c6201").compile(reproduce.cipher("rc6").trace(), **options)


def test_a_cipher_is_not_a_trace():
    with pytest.raises(ValueError, match=r"cipher\.trace\(\)"):
        reproduce.machine("c6201").compile(reproduce.cipher("rc6"))


@pytest.mark.parametrize("name", ["rijndael", "twofish"])  # constant tables, and tables in the key schedule
def test_tables_across_both_ram_blocks_conflict_less(name):
    trace = reproduce.cipher(name).trace()
    plain = reproduce.machine("c6201").compile(trace)
    split = plain.with_options(replace(plain.options, place_data=True))
    assert split.routines["blocks"].allocation.placements[0].offset in (
        0,
        2048,
    )  # the third of four 1 KB tables
    inputs = trace.sample(64 * trace.block_bytes)
    before, after = (program.run(**inputs) for program in (plain, split))
    assert after.causes.get("bank conflict", 0) < 0.75 * before.causes["bank conflict"]
    assert after.cycles < before.cycles


@pytest.mark.parametrize(
    ("name", "machine", "change"),
    [
        ("rc6", "c6201", {"s_units": 2}),
        ("twofish", "c6201", {"registers": 32}),
        ("chacha20", "c6201", {"load_latency": 3}),
        ("twofish", "c64x", {"cross_paths": 2}),
        ("ascon-hash256", "sa1110", {"registers": 15}),
        ("blowfish", "blackfin", {"pointer_latency": 2}),
        ("rijndael", "4w", {"load_latency": 2}),
        ("rijndael", "4w", {"sbox_caches": 1}),
        ("rijndael", "8w+", {"load_latency": 2}),
    ],
)
def test_a_better_machine_is_not_slower(name, machine, change):
    trace = reproduce.cipher(name).trace()
    machines = reproduce.machine(machine), reproduce.machine(machine, **change)
    before, after = (each.compile(trace).run(**trace.sample(512)).cycles for each in machines)
    assert after <= 1.02 * before
