"""The cache and the in-order timing model, on cases small enough to work out on paper."""

from collections import OrderedDict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reproduce.isa.code import CODE_AT, Code, Extent, Line, Section
from reproduce.isa.expression import jump, load, store
from reproduce.isa.instruction import Instruction
from reproduce.simulator.timing import cache
from reproduce.simulator.timing.exposed import ExposedTiming
from reproduce.simulator.timing.in_order import Caches, Cost, InOrderTiming

QUICK = settings(max_examples=150, derandomize=True, deadline=None)

ADD = Instruction("add", lambda a: a + 1)
MUL = Instruction("mul", lambda a: a * a)
LOAD = Instruction("load", lambda a: load(a))
STEP = Instruction("step", lambda a: {"d": load(a), "a": a + 4})
PAIR = Instruction("pair", lambda a: {"d": load(a), "e": load(a + 4)})
STORE = Instruction("store", lambda a: store(a, a))
BRANCH = Instruction("branch", lambda a, target: jump(target, a))
END = Instruction("end", lambda target: jump(target), size=0)
COSTS = {
    ADD: Cost(lag=1),
    MUL: Cost(3, [5], "product", lagged=True),
    LOAD: Cost(1, [3], "load"),
    STEP: Cost(1, [3], "load"),
    BRANCH: Cost(taken=4, untaken=8),
}


def line(instruction, d="x", a="y"):
    return Line(instruction, {"d": d, "e": "z", "a": a, "target": "top"})


def timed(packets, addresses=None, order=None, **options):
    """The causes that are not 0, and the cycles of each line."""
    code = Code({"f": [Section("top", [p if isinstance(p, list) else [p] for p in packets])]})
    timing = InOrderTiming(code, lambda line: COSTS.get(line.instruction, Cost()), **options)
    order = list(range(len(code.lines))) if order is None else order
    timing.advance(np.array(order, np.int32), np.array(addresses or [0] * len(order), np.int64))
    assert sum(timing.causes().values()) == timing.per_line.sum()
    return {cause: n for cause, n in timing.causes().items() if n}, timing.per_line.tolist()


def outcomes(policy, tags):
    two_lines = cache.empty(64, 2, 32, policy)
    return "".join("h" if cache.hits(two_lines, 32 * tag, True) else "m" for tag in tags)


def test_a_hit_saves_a_line_under_lru_and_not_under_round_robin():
    assert outcomes("lru", [0, 1, 0, 2, 0, 1]) == "mmhmhm"
    assert outcomes("round-robin", [0, 1, 0, 2, 0, 2]) == "mmhmmh"


@QUICK
@given(
    st.sampled_from(cache.POLICIES),
    st.sampled_from([1, 2, 3, 8]),
    st.sampled_from([1, 4]),
    st.lists(st.tuples(st.integers(0, 700), st.booleans()), max_size=120),
)
def test_the_cache_agrees_with_a_plain_one(policy, ways, sets, accesses):
    ours = cache.empty(16 * ways * sets, ways, 16, policy)
    recent = [OrderedDict() for _ in range(sets)]
    slots, victim = [[None] * ways for _ in range(sets)], [0] * sets
    for address, allocate in accesses:
        tag, s = address // 16, address // 16 % sets
        hit = tag in (recent[s] if policy == "lru" else slots[s])
        assert cache.hits(ours, address, allocate) == hit
        if policy == "lru" and (hit or allocate):
            recent[s][tag] = None
            recent[s].move_to_end(tag)
            if len(recent[s]) > ways:
                recent[s].popitem(last=False)
        elif allocate and not hit:
            slots[s][victim[s]], victim[s] = tag, (victim[s] + 1) % ways


@pytest.mark.parametrize("shape", [(96, 1, 32), (64, 4, 32), (96, 2, 24), (64, 2, 32, "random")])
def test_an_impossible_cache_is_refused(shape):
    with pytest.raises(ValueError, match="no .* cache has"):
        cache.empty(*shape)


def test_a_reader_waits_for_what_is_left_of_the_latency():
    assert timed([line(LOAD), line(ADD, "u", "x")]) == ({"issue": 2, "load": 2}, [1, 3])
    assert timed([line(LOAD), line(ADD, "v"), line(ADD, "u", "x")]) == ({"issue": 3, "load": 1}, [1, 1, 2])


def test_each_written_register_has_its_own_latency():
    assert timed([line(STEP), line(ADD, "u", "y")])[0] == {"issue": 2}


def test_a_slow_line_holds_the_pipeline_and_its_result_comes_later_still():
    assert timed([line(MUL), line(ADD, "u", "x")]) == ({"issue": 2, "multi-cycle": 2, "product": 2}, [3, 3])


def test_only_a_lagged_reader_feels_the_lag():
    assert timed([line(ADD), line(MUL, "u", "x")])[0] == {"issue": 2, "multi-cycle": 2, "interlock": 1}
    assert timed([line(ADD), line(ADD, "u", "x")])[0] == {"issue": 2}


def test_a_branch_costs_by_its_outcome_and_hides_latency():
    assert timed([line(BRANCH)], [1])[0] == {"issue": 1, "branch": 4}
    assert timed([line(LOAD), line(BRANCH), line(ADD, "u", "x")])[0] == {"issue": 3, "branch": 8}


def test_a_line_of_no_size_takes_no_cycle():
    assert timed([line(ADD), line(END)], [0, 1, 0, 0], [0, 1, 0, 1]) == ({"issue": 2}, [2, 0])


def test_a_bundle_takes_one_cycle_and_reads_before_it_writes():
    assert timed([[line(LOAD), line(ADD, "u", "x")], line(ADD, "v", "u")]) == ({"issue": 2}, [1, 0, 1])


@pytest.mark.parametrize("second, stalls", [(0x1008, 1), (0x1004, 0), (0x2000, 0)])
def test_two_accesses_of_a_bundle_in_one_bank_stall(second, stalls):
    bundle = [line(LOAD), line(LOAD, "u")]
    causes, _ = timed([bundle, line(LOAD, "v")], [0x1000, second, 0x1000], bank_mask=~0xFFF | 4)
    assert causes.get("bank conflict", 0) == stalls


def caches(*mapped):
    return Caches(10, cache.empty(64, 2, 32), cache.empty(32, 1, 32), cache.empty(32, 1, 32), mapped)


def test_instructions_miss_once_a_line():
    assert CODE_AT % 32 == 0
    causes, per_line = timed([line(ADD) for _ in range(9)], order=[*range(9)] * 2, caches=caches())
    assert causes == {"issue": 18, "instruction miss": 20}
    assert per_line == [12, *[2] * 7, 12]


def test_a_missing_load_stops_the_machine_and_then_has_its_latency():
    causes, _ = timed([line(LOAD), line(ADD, "u", "x")], [64, 0], caches=caches())
    assert causes == {"issue": 2, "instruction miss": 10, "data miss": 10, "load": 2}


def test_a_run_of_words_can_miss_in_two_lines():
    assert timed([line(PAIR)], [60], caches=caches())[0]["data miss"] == 20
    assert timed([line(PAIR)], [56], caches=caches())[0]["data miss"] == 10


def test_mapped_data_is_safe_from_the_rest():
    loads, addresses = [line(LOAD) for _ in range(4)], [64, 128, 64, 128]
    assert timed(loads, addresses, caches=caches())[0]["data miss"] == 40
    assert timed(loads, addresses, caches=caches(Extent("table", 64, 32)))[0]["data miss"] == 20


@QUICK
@given(
    st.lists(st.tuples(st.sampled_from([ADD, MUL, LOAD, STORE]), *[st.sampled_from("xyz")] * 2)), st.data()
)
def test_chunks_change_nothing(rows, data):
    packets = [[line(*row)] for row in [(ADD, "x", "x"), *rows]]
    code, n = Code({"f": [Section("top", packets)]}), len(packets)
    addresses = np.array(data.draw(st.lists(st.integers(0, 40), min_size=n, max_size=n)), np.int64) * 4
    whole, parts = (InOrderTiming(code, lambda x: COSTS.get(x.instruction, Cost()), caches()) for _ in "12")
    order, cut = np.arange(n, dtype=np.int32), data.draw(st.integers(0, n))
    whole.advance(order, addresses)
    parts.advance(order[:cut], addresses[:cut])
    parts.advance(order[cut:], addresses[cut:])
    assert whole.causes() == parts.causes()


WIDE = Instruction("wide", lambda a, b, c, f: {"d": a ^ b, "e": c ^ f})


def wide(**operands):
    return Line(WIDE, dict.fromkeys("abcf", "u") | {"d": "v", "e": "w"} | operands)


def test_a_fourth_source_is_waited_for():
    assert timed([line(LOAD), wide(f="x")])[0] == {"issue": 2, "load": 2}


def test_a_second_result_stalls_the_cross_path_of_an_exposed_pipeline():
    code = Code({"f": [Section("top", [[wide()], [wide(a="w")]])]})
    timing = ExposedTiming(code, lambda instruction: 1, crossed=lambda line: line.operands["a"])
    timing.advance(np.arange(2, dtype=np.int32), np.zeros(2, np.int64))
    assert timing.causes()["cross path"] == 1
