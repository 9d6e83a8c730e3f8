"""Machines share the instructions selected for a trace. That must never show in a program."""

import gc
import weakref
from dataclasses import replace
from functools import reduce
from operator import xor
from unittest.mock import Mock

import programs
import pytest

import reproduce
from reproduce.compiler.allocate import allocation
from reproduce.compiler.select import selection
from reproduce.compiler.target import Options
from reproduce.tools.changes import candidates

FAMILIES = "clapp", "c64x", "sa1110", "blackfin", "4w"
SQUARES = reproduce.table(n * n for n in range(16))


def code(program):
    return [(str(line), line.resources) for line in program.code.lines], program.lower_bound


def variations(machine):
    """Each parameter at both ends of its range, and as `explain` moves it."""
    yield from candidates(machine)
    for key, valid in machine.family.architecture.schema.items():
        for value in valid.values[0], valid.values[-1]:
            if not machine.family.architecture.fault({**machine.parameters, key: value}):
                yield key, reproduce.machine(machine, **{key: value})


@pytest.mark.parametrize("regroup", [False, True])
@pytest.mark.parametrize("name", FAMILIES)
def test_a_changed_machine_selects_as_if_it_came_first(name, regroup, monkeypatch):
    programs.interpret_ciphers(monkeypatch)
    trace = programs.random_cipher(3, statements=10, depth=2, variables=6, memory=True).trace(mode="cbc")

    def selected(trace, machine):
        return selection.select(
            trace, trace.main, machine.target(), Options(reassociate=regroup), looped=True
        )

    base = reproduce.machine(name)
    for key, machine in variations(base):
        selected(trace, base)
        assert selected(trace, machine).outline() == selected(replace(trace), machine).outline(), key


def test_chains_are_regrouped_anew_for_another_load_latency():
    def encrypt(K, block):
        (x,) = block
        return (SQUARES[x & 15] ^ (x + 1 << 2) * x ^ x,)

    trace = reproduce.BlockCipher("toy", encrypt, block_bits=32, key_bits=32).trace()
    paths = [reproduce.machine("clapp", load_latency=n).compile(trace).critical_path for n in (1, 20)]
    # The later term needs one XOR: add, shift and multiply (3), or mask and load.
    assert paths == [1 + 1 + 3 + 1, 1 + 20 + 1]


@pytest.mark.parametrize("name", FAMILIES)
def test_one_compilation_leaves_nothing_behind_for_the_next(name):
    machine, trace = reproduce.machine(name), reproduce.cipher("blowfish").trace(mode="cbc")
    choices = [
        {"state_in_memory": True},
        {"unroll": True},
        {"unroll": 1},
        {"per_call": True},
        {"seed": 1},
        {},
    ]
    for options in choices + [{"style": style} for style in machine.styles]:
        assert code(machine.compile(trace, **options)) == code(machine.compile(replace(trace), **options))


@pytest.mark.parametrize("name", ["c6201", "sa1110", "blackfin", "4w", "ibex"])
def test_a_better_machine_gets_the_same_code_after_others(name):
    trace = reproduce.cipher("rc6").trace()
    for key, machine in candidates(reproduce.machine(name)):
        if machine.baseline:
            assert machine.compile(trace).listing() == machine.compile(replace(trace)).listing(), key


def test_shorter_latencies_need_no_new_spilling(monkeypatch):
    trace, spill = reproduce.cipher("blowfish").trace(), Mock(wraps=allocation.spill)
    monkeypatch.setattr(allocation, "spill", spill)
    slow = reproduce.machine("blackfin").compile(trace)
    assert spill.called
    spill.reset_mock()
    quick = reproduce.machine("blackfin", pointer_latency=1, multiplier_stall=0).compile(trace)
    assert not spill.called and quick.list_cycles <= slow.list_cycles


@pytest.mark.parametrize(("name", "reach"), [("sa1110", 4096), ("ibex", 2048), ("c6201", 128)])
def test_keys_at_any_distance_take_one_load_each_and_a_base_for_each_reach(name, reach):
    words = range(0, 2048, 17)

    def total(K, out):
        out[0] = reduce(xor, (K[j] for j in words))

    arrays = {"K": reproduce.Argument(2048, 32, "in"), "out": reproduce.Argument(1, 32, "out")}
    program = reproduce.machine(name).compile(reproduce.Kernel("total", total, arrays).trace())
    K = [j * j for j in range(2048)]
    assert program.run(K=K).output == {"out": [reduce(xor, (j * j for j in words))]}
    selected = [node.instruction for node in program.selected("run").body.nodes()]
    assert sum(i.loads for i in selected if i.kind != "data") == len(words)
    # A load and an XOR for each word, and at most three instructions for each base.
    assert len(selected) <= 2 * len(words) + 3 * (8192 // reach)


def test_machines_with_different_instructions_of_your_own_do_not_share():
    trace = reproduce.cipher("sm4").trace()
    for name in "xor3", "triple":
        own = reproduce.instruction(lambda a, b, c: a ^ b ^ c, name=name)
        program = reproduce.machine("4w", instructions=[own]).compile(trace)
        assert {line.instruction.name for line in program.code.lines} & {"xor3", "triple"} == {name}


def test_machines_that_differ_in_timing_select_once(monkeypatch):
    trace, selections = replace(reproduce.cipher("speck").trace()), []
    family = reproduce.machine("sa1110").family
    monkeypatch.setattr(family, "combine", lambda self, function: selections.append(function))
    for latency in 2, 3, 4:
        reproduce.machine("sa1110", branch_cycles=latency).compile(trace)
    assert len(selections) == 1


def test_selections_are_few_and_go_with_their_trace(monkeypatch):
    trace, selections = reproduce.cipher("speck").trace(), weakref.WeakSet()
    monkeypatch.setattr(reproduce.machine("4w").family, "combine", lambda _, made: selections.add(made))
    for latency in range(1, 100):
        reproduce.machine("4w", multiply_latency=latency).compile(trace)
    gc.collect()
    assert 0 < len(selections) < 70
    del trace
    gc.collect()
    assert not selections


@pytest.mark.parametrize("name", ["c6201", "sa1110"])
def test_compiled_code_is_freed_without_the_garbage_collector(name, monkeypatch):
    trace, functions = reproduce.cipher("speck").trace(), weakref.WeakSet()
    machine = reproduce.machine(name, load_latency=1)
    monkeypatch.setattr(machine.family, "passes", lambda _, copy, options: functions.add(copy))
    gc.disable()
    try:
        program = machine.compile(trace)
        assert functions
        del program, trace
        assert not functions
    finally:
        gc.enable()
