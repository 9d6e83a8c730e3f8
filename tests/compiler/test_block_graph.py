"""The graph of a block: what passes through the state, and long blocks, whose loops are repeated in it."""

import pytest

import reproduce
from reproduce import Argument, Kernel, StreamCipher, loop, rotl


@pytest.fixture
def every_block_is_long(monkeypatch):
    monkeypatch.setattr("reproduce.compiler.program.LONG_BLOCK", 0)


@pytest.mark.parametrize("name", ["clapp", "c6201", "sa1110", "blackfin", "4w", "ibex"])
def test_the_path_leads_through_a_state_that_stays_in_memory(name):
    def path(rounds):
        def keystream(K, state):
            for _ in loop(rounds):
                state[0] = state[0] + K[0] ^ K[1]
            return (state[0],)

        trace = StreamCipher("chain", keystream, block_bits=32).trace()
        return reproduce.machine(name).compile(trace).critical_path

    assert path(20) - path(10) >= 10 * 3  # a load, an addition and an XOR


@pytest.mark.parametrize("name", ["4w", "sa1110"])
def test_each_of_keccaks_rounds_waits_for_the_one_before(name):
    # At the least: three levels of XORs for a column, two XORs for theta, and an AND and an XOR for chi.
    assert reproduce.machine(name).compile(reproduce.cipher("sha3-256").trace()).critical_path >= 24 * 7


@pytest.mark.usefixtures("every_block_is_long")
def test_a_long_block_leaves_out_counters_pointers_and_branches():
    # RC6 has four additions of whitening. Its round has, twice: a shift, two additions, a product, two
    # rotations and an XOR. All but one of each two lie on the path, where the product takes 3 cycles.
    program = reproduce.machine("clapp").compile(reproduce.cipher("rc6").trace())
    assert (program.instructions, program.critical_path) == (4 + 20 * 14, 1 + 20 * 9)


@pytest.mark.usefixtures("every_block_is_long")
@pytest.mark.parametrize("name", ["c6201", "4w"])
@pytest.mark.parametrize("back", [1, 4])
def test_a_long_block_knows_each_index_that_is_computed_from_counters(name, back):
    def ring(x):
        for i in loop(4):
            for j in loop(8):
                x[8 * i + j & 15] = rotl(x[8 * i + j + 16 - back & 15], 3) + 1

    trace = Kernel("ring", ring, {"x": Argument(16, 32, "inout")}).trace()
    rolled, flat = (reproduce.machine(name).compile(trace, unroll=u) for u in (False, True))
    assert rolled.critical_path == flat.critical_path >= 32 // back * 3


def test_a_block_too_long_for_a_graph_is_refused_but_runs():
    def count(x):
        for i in loop(20_000):
            x[0] += i

    trace = Kernel("count", count, {"x": Argument(1, 32, "inout")}).trace()
    program = reproduce.machine("sa1110").compile(trace)
    assert program.run(**trace.sample(1)).cycles > 20_000
    with pytest.raises(ValueError, match="at most 50,000 operations"):
        program.graph()
