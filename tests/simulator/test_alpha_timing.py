"""The out-of-order core: tiny programs worked out from the machine's description, and a second model."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reproduce
from reproduce.isa.code import Code, Line, Section
from reproduce.isa.instruction import Instruction
from reproduce.models.alpha import extensions, instructions

FORMS = {i.name: i for i in (*instructions.INSTRUCTIONS, *extensions.ROTATES) if "{b}" in i.syntax}


def operate(name, d, a="x", b="x"):
    return Line(FORMS[name], {"d": d, "a": a, "b": b}), 0


def add(d="y", a="x", b="x"):
    return operate("addl", d, a, b)


def mul(d="y", a="x", b="x"):
    return operate("mull", d, a, b)


def load(d="y", at=0x800000, p="x"):
    return Line(instructions.RELOAD, {"d": d, "p": p, "n": 0}), at


def store(a="x", at=0x800000, p="x"):
    return Line(instructions.SPILL, {"a": a, "p": p, "n": 0}), at


def branch(taken, a="x"):
    return Line(instructions.BRANCH, {"a": a, "target": "start"}), int(taken)


def sbox(d="y", table=0, at=0x800000, a="x", aliased=False):
    instruction = extensions.ALIASED[extensions.SBOXES[0]] if aliased else extensions.SBOXES[0]
    return Line(instruction, {"d": d, "p": "x", "a": a, "table": table}), at


def timed(steps, machine="4w-base", **changes):
    """The causes, and each step's stages. A line that appears twice is one static instruction."""
    lines = list(dict.fromkeys(line for line, _ in steps))
    code = Code({"f": [Section("start", [[line] for line in lines])]})
    changes = {"perfect_memory": True, "issue_order": "oldest"} | changes
    timing = reproduce.machine(machine, **changes).target().costs.timing(code, [])
    order, log = np.array([lines.index(line) for line, _ in steps], np.int32), timing.watch(0, len(steps))
    for part in np.array_split(np.arange(len(steps)), min(3, len(steps))):
        timing.advance(order[part], np.array([at for _, at in steps], dtype=np.int64)[part])
    return timing.causes(), log


def stages(steps, machine="4w-base", **changes):
    _, log = timed(steps, machine, **changes)
    names = {"fetch": "fetched", "dispatch": "dispatched", "issue": "issued", "commit": "committed"}
    return {stage: log[name].tolist() for stage, name in names.items()}


def test_dependent_operations_issue_back_to_back():
    steps = [add("a"), add("b", "a"), add("c", "b")]
    assert stages(steps) == {"fetch": [0] * 3, "dispatch": [1] * 3, "issue": [2, 3, 4], "commit": [4, 5, 6]}
    assert +Counter(timed(steps)[0]) == {"fetch": 5, "dependence": 2}


def test_renaming_leaves_only_true_dependences():
    assert stages([mul("a"), add("b", "a"), add("a"), add("c", "a")])["issue"] == [2, 9, 2, 3]


def test_every_stage_has_the_issue_width():
    found = stages([add() for _ in range(5)], "4w", issue_width=2)
    assert found["fetch"] == [0, 0, 1, 1, 2]
    assert (found["issue"], found["commit"]) == ([2, 2, 3, 3, 4], [4, 4, 5, 5, 6])


def test_the_oldest_take_the_issue_slots():
    steps = [mul("a"), *(add("b", "a") for _ in range(5))]
    assert stages(steps, alu_units=8)["issue"] == [2, 9, 9, 9, 9, 10]


def test_commit_is_in_order_and_four_wide():
    assert stages([mul(), *(add() for _ in range(5))])["commit"] == [10, 10, 10, 10, 11, 11]


def test_multipliers():
    assert stages([mul(), mul(), mul()])["commit"] == [10, 11, 12]
    assert stages([mul(), mul(), mul()], "4w")["commit"] == [7, 7, 8]


def test_rotators():
    steps = [operate("rol", "y") for _ in range(4)]
    assert (stages(steps, "4w")["issue"], stages(steps, "4w+")["issue"]) == ([2, 2, 3, 3], [2] * 4)


def test_a_load_takes_three_cycles_and_one_of_two_ports():
    assert stages([load("a"), load(), load(), add("b", "a")])["issue"] == [3, 3, 4, 5]
    assert stages([load("a"), add("b", "a")], load_latency=6)["issue"] == [3, 8]


def test_an_address_add_takes_an_alu():
    assert stages([load(), add()], alu_units=1)["issue"] == [3, 3]
    assert stages([load(), add()], alu_units=1, split_accesses=False)["issue"] == [3, 2]


def test_a_full_window_waits_for_a_commit():
    assert stages([mul(), add(), add()], window=2)["dispatch"] == [1, 1, 10]


def test_a_full_queue_stops_every_instruction():
    assert stages([load(), add()], load_store_queue=1)["dispatch"] == [1, 6]


def test_a_load_waits_for_every_earlier_store_address():
    steps = [mul("a"), store(p="a"), load(at=0x900000)]
    assert stages(steps)["issue"] == [2, 10, 10]
    assert stages(steps, perfect_disambiguation=True)["issue"] == [2, 10, 3]


@pytest.mark.parametrize("perfect", [False, True])
def test_a_store_forwards_its_data_to_the_same_address_only(perfect):
    steps = [mul("a"), store("a"), load("b"), add("c", "b"), load(at=0x800000 + (4 << 14))]
    assert stages(steps, perfect_disambiguation=perfect)["issue"] == [2, 9, 9, 10, 4]


def test_a_store_takes_a_port_to_commit():
    found = stages([store(), store(), store()])
    assert (found["issue"], found["commit"]) == ([3, 3, 3], [4, 4, 5])


@pytest.mark.parametrize("order", ["oldest", "sim-outorder"])
def test_a_committing_store_holds_no_port_against_loads(order):
    found = stages([store(), add("a"), load(p="a", at=8)], cache_ports=1, issue_order=order)
    assert (found["commit"][0], found["issue"][2]) == (4, 4)


def test_in_sim_outorder_accesses_branches_and_multiplies_overtake_older_operations():
    steps = [mul("a"), add("b", "a"), add("c", "a"), branch(True, "a")]
    assert stages(steps, alu_units=1)["issue"] == [2, 9, 10, 11]
    assert stages(steps, alu_units=1, issue_order="sim-outorder")["issue"] == [2, 10, 11, 9]
    steps = [
        mul("a"),
        load(p="a"),
        load(p="a"),
        load(p="a"),
    ]  # their adds go by age, and then the last is first
    assert stages(steps, cache_ports=1, alu_units=2, issue_order="sim-outorder")["issue"][3] == 11


def test_only_an_sbox_in_the_load_store_queue_overtakes():
    for aliased, issues in (False, [9, 10]), (True, [10, 9]):
        steps = [mul("a"), *(sbox(a="a", aliased=aliased) for _ in "12")]
        assert stages(steps, cache_ports=1, issue_order="sim-outorder")["issue"][1:] == issues


def test_a_taken_branch_ends_a_fetch_block():
    steps = [branch(True), add(), branch(True), add()]
    assert stages(steps)["fetch"] == [0, 1, 1, 2]
    assert stages(steps, "8w+")["fetch"] == [0, 0, 0, 1]


def test_a_misprediction_costs_eight_cycles_or_more():
    assert stages([branch(False), add()])["fetch"] == [0, 9]
    assert stages([mul("a"), branch(False, "a"), add()])["fetch"] == [0, 0, 16]
    assert stages([branch(False), add()], perfect_prediction=True)["fetch"] == [0, 0]


def test_counters_miss_each_loop_exit_and_history_learns_it():
    line, _ = branch(True)
    steps = [(line, taken) for taken in [1, 1, 0] * 6]

    def late_misses(**changes):
        return int((np.diff(stages(steps, **changes)["fetch"])[8:] == 9).sum())

    assert (late_misses(), late_misses(predictor_history=3)) == (3, 0)


def test_sbox_on_a_port_takes_two_cycles_and_ignores_stores():
    steps = [mul("a"), store(p="a"), sbox("b"), add("c", "b")]
    assert stages(steps, "4w")["issue"] == [2, 7, 2, 4]


def test_sbox_with_the_alias_bit_is_a_load_without_the_add():
    assert stages([sbox("b", aliased=True), add("c", "b")], "4w+")["issue"] == [2, 4]
    assert stages([mul("a"), store(p="a"), sbox(at=0x900000, aliased=True)], "4w+")["issue"] == [2, 7, 7]


def test_each_sbox_cache_has_its_own_ports():
    steps = [sbox("b"), sbox(), sbox(table=1), add("c", "b")]
    assert (stages(steps, "4w+")["issue"], stages(steps, "8w+")["issue"]) == ([2, 3, 2, 3], [2, 2, 2, 3])
    assert stages([sbox("b", table=4), add("c", "b")], "4w+")["issue"] == [2, 4]


def gaps(steps, machine="4w-base", **changes):
    """For a chain of accesses through real memory, the cycles from each one's issue to the next one's."""
    return np.diff(stages(steps, machine, perfect_memory=False, **changes)["issue"]).tolist()


def chain(*addresses):
    return [*(load("a", at, "a") for at in addresses), load("a", addresses[-1], "a")]


def test_sbox_caches_fill_by_sector_until_a_sync():
    free = {"tlb_latency": 0, "memory_latency": 0, "bus_cycles": 1}
    chained = [sbox("a", at=0x800000 + at, a="a") for at in (0, 4, 32, 1024, 0, 0)]
    assert gaps(chained, "4w+", prefetch=False, **free) == [
        3,
        1,
        3,
        3,
        3,
    ]  # a miss takes 2 more
    synced = [chained[0], (Line(extensions.SBOXSYNC), 0), chained[1], chained[5]]
    assert stages(synced, "4w+", perfect_memory=False, prefetch=False, **free)["issue"] == [2, 2, 6, 9]


def test_instructions_miss_in_their_tlb_and_caches():
    assert stages([add() for _ in range(9)], perfect_memory=False)["fetch"] == [150] * 4 + [151] * 4 + [272]


def test_data_misses_in_the_tlb_and_both_caches():
    a, b, c = (0x800000 + 0x4000 * n for n in range(3))  # one set of the first level, and three pages
    assert gaps(chain(a, a, a + 64, b, c, a), prefetch=False) == [153, 3, 123, 153, 153, 15]


def test_prefetch_brings_the_next_line_one_bus_turn_later():
    # The miss leaves at 183 and the prefetch at 190, so the second access, at 306, waits until 310.
    assert gaps(chain(0x800000, 0x800020)) == [153, 7]
    assert gaps(chain(0x800000, 0x800020), prefetch=False) == [153, 123]


def test_misses_overlap_as_far_as_the_bus_allows():
    steps = [load(at=0x800000), load(at=0x800040)]
    found = stages(steps, perfect_memory=False, prefetch=False, tlb_latency=0)
    assert (found["issue"], found["commit"]) == ([123, 123], [246, 253])


def cycle_by_cycle(steps, p):
    """Commit cycles, oldest first, from a plain model with perfect memory and prediction."""
    n, kinds = len(steps), [line.instruction.name for line, _ in steps]
    makers, latest = [], {}
    for j, (line, _) in enumerate(steps):
        makers.append([latest.get(name) for name in line.reads])
        latest.update(dict.fromkeys(line.writes, j))
    done, addressed, commits, dispatched, fetched = {None: 0}, {}, [], 0, 0

    def ready(producers):
        return all(done.get(j, clock + 1) <= clock for j in producers)

    def take(unit):
        free = used["slots"] < p["issue_width"] and used[unit] < p.get(unit, n)
        used.update(["slots", unit] * free)
        return free

    for clock in range(10_000):
        used = Counter()
        for _ in range(p["issue_width"]):
            j = len(commits)
            if j == n:
                return commits
            if done.get(j, clock) >= clock or (kinds[j] == "stq" and used["cache_ports"] == p["cache_ports"]):
                break
            used["cache_ports"] += kinds[j] == "stq"
            commits.append(clock)
        used.clear()
        for j in range(len(commits), dispatched):
            stores = [i for i in range(len(commits), j) if kinds[i] == "stq"]
            if j in done:
                continue
            if kinds[j] not in ("ldq", "stq"):
                unit, latency = ("multiply_units", 7) if kinds[j] == "mull" else ("alu_units", 1)
                if ready(makers[j]) and take(unit):
                    done[j] = clock + latency
            elif j not in addressed:
                if ready(makers[j][:1]) and take("alu_units"):
                    addressed[j] = clock + 1
            elif kinds[j] == "stq":
                if ready(makers[j]) and take("none"):
                    done[j] = clock
            elif all(addressed.get(i, clock + 1) <= clock for i in stores):
                same = [i for i in stores if steps[i][1] == steps[j][1]]
                if (not same or ready(makers[same[-1]])) and take("cache_ports"):
                    done[j] = clock + (1 if same else 2)
        while dispatched < fetched and dispatched - len(commits) < p["window"]:
            if (
                sum(kind in ("ldq", "stq") for kind in kinds[len(commits) : dispatched])
                == p["load_store_queue"]
            ):
                break
            dispatched += 1
        while fetched < min(n, dispatched + p["issue_width"]):
            fetched += 1
            if kinds[fetched - 1] == "bne" and steps[fetched - 1][1]:
                break
    raise AssertionError("the program never ended")


REGISTERS, PLACES = st.sampled_from("abcx"), st.sampled_from([0x800000, 0x800008, 0x810000])
STEPS = st.one_of(
    st.builds(operate, st.sampled_from(["addl", "mull"]), REGISTERS, REGISTERS, REGISTERS),
    st.builds(load, REGISTERS, PLACES, REGISTERS),
    st.builds(store, REGISTERS, PLACES, REGISTERS),
    st.builds(branch, st.booleans(), REGISTERS),
)
UNITS = "issue_width", "alu_units", "multiply_units", "cache_ports"
SIZES = dict.fromkeys(UNITS, st.integers(1, 4)) | dict.fromkeys(
    ("window", "load_store_queue"), st.integers(1, 40)
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(STEPS, min_size=10, max_size=60), st.fixed_dictionaries(SIZES))
def test_one_pass_agrees_with_a_clocked_model(steps, sizes):
    commits = stages(steps, perfect_prediction=True, **sizes)["commit"]
    assert commits == cycle_by_cycle(steps, sizes)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(STEPS, min_size=10, max_size=40), st.integers(1, 40), st.integers(1, 9), st.integers(1, 99))
def test_the_orders_agree_where_nothing_competes(steps, window, queue, latency):
    wide = dict.fromkeys(UNITS, 200) | {"window": window, "load_store_queue": queue, "load_latency": latency}
    assert stages(steps, **wide, issue_order="sim-outorder") == stages(steps, **wide)


def test_bookings_survive_the_growth_of_their_ring():
    steps = [step for _ in range(100) for step in (mul("a", "a"), mul("b", "a"))]
    sizes = {"issue_width": 4, "alu_units": 4, "multiply_units": 1, "cache_ports": 2, "window": 256}
    assert stages(steps)["commit"] == cycle_by_cycle(steps, sizes | {"load_store_queue": 64})


def test_any_number_of_sources_and_results():
    wide = Instruction("wide", lambda a, b, c, f: {"d": a ^ b, "e": c ^ f})
    steps = [mul("f"), (Line(wide, {name: name for name in "abcdef"}), 0), add("y", "e")]
    assert stages(steps)["issue"] == [2, 9, 10]
