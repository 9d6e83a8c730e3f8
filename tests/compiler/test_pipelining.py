"""Software pipelining. Every run checks its output against the native cipher."""

import pytest

import reproduce
from reproduce import BlockCipher, byte, loop, rotl, scratch, table
from reproduce.models import MACHINES

SBOX = table(n * 2654435761 % 2**32 for n in range(256))
FAMILIES = [
    name for name in ("clapp", "c6201", "c64x", "sa1110", "blackfin", "4w", "ibex") if name in MACHINES
]


def summing(iterations):
    """Its iterations are long, and only one addition links each to the next."""

    def encrypt(K, block):
        x, y = block
        for j in loop(iterations):
            x += SBOX[byte(SBOX[byte(K[j & 3] ^ y, 1)], 2)]
        return x, y

    return BlockCipher("summing", encrypt, block_bits=64).trace()


def through_memory(distance):
    def encrypt(K, block):
        x, y = block
        cells = scratch(16)
        for j in range(4):
            cells[j] = K[j] + x
        for j in loop(12):
            cells[j + 4] = SBOX[byte(cells[j + 4 - distance], 0)] ^ y
        return cells[15], cells[14] + cells[13] + cells[12]

    return BlockCipher("through memory", encrypt, block_bits=64).trace()


@pytest.mark.parametrize("name", FAMILIES)
def test_any_count_of_iterations_is_right(name):
    for iterations in 1, 2, 3, 4, 5, 9:
        program = reproduce.machine(name).compile(trace := summing(iterations), pipeline=True)
        program.run(**trace.sample(16))
        assert all(k.stages <= max(2, iterations) for k in program.kernels)


def test_the_interval_reaches_the_bound_of_the_resources():
    machine, trace = reproduce.machine("clapp", issue_width=2), summing(64)
    plain, program = (machine.compile(trace, pipeline=pipeline) for pipeline in (False, True))
    (kernel,) = program.kernels
    # The counter, AND, load, XOR, two of extract and load, the addition, and the loop's count and branch.
    assert (kernel.resource_bound, kernel.recurrence_bound, kernel.interval) == (6, 1, 6)
    assert program.run(**trace.sample(64)).cycles < 0.6 * plain.run(**trace.sample(64)).cycles


@pytest.mark.parametrize("distance, bound", [(1, 7), (2, 4), (3, 3)])
def test_a_recurrence_through_memory_is_divided_by_its_distance(distance, bound):
    # Fetch, mask, load (3), XOR and store make 7 cycles.
    program = reproduce.machine("clapp").compile(trace := through_memory(distance), pipeline=True)
    program.run(**trace.sample(24))
    assert program.kernels[0].recurrence_bound == bound <= program.kernels[0].interval


@pytest.mark.parametrize("name", ["clapp", "c6201"])
def test_a_pipelined_loop_over_blocks_takes_any_number_of_them(name):
    def encrypt(K, block):
        x, y = block
        return SBOX[byte(SBOX[byte(x ^ K[0], 0)], 1)] + y, rotl(x, 3)

    trace = BlockCipher("straight", encrypt, block_bits=64).trace()
    plain, program = (reproduce.machine(name).compile(trace, pipeline=pipeline) for pipeline in (False, True))
    assert program.kernels[0].stages == 2
    for blocks in range(4):
        program.run(**trace.sample(8 * blocks))
    assert program.run(**trace.sample(512)).cycles < 0.8 * plain.run(**trace.sample(512)).cycles


def test_three_blocks_of_rc6_gain_on_the_c6201():
    machine, trace = reproduce.machine("c6201"), reproduce.cipher("rc6").trace(interleave=3)
    plain, program = (machine.compile(trace, per_call=True, pipeline=pipeline) for pipeline in (False, True))
    assert program.run(**trace.sample(480)).cycles < 0.95 * plain.run(**trace.sample(480)).cycles


def test_explain_reports_the_interval_and_both_bounds():
    why = reproduce.explain("speck", "clapp", pipeline=True, session=64)
    (found,) = why.as_dict()["loops"]
    assert (found["interval"], found["resource_bound"], found["recurrence_bound"]) == (
        3,
        1,
        3,
    )  # ROR, ADD, XOR
    assert "starts an iteration every 3 cycles" in str(why)
    assert reproduce.explain("speck", "clapp", session=64).as_dict()["loops"] == []
