"""Valid programs that once gave a wrong output or a refusal. Every run checks its own output."""

import random
from itertools import combinations

import pytest

import reproduce
from reproduce import BlockCipher, loop, scratch
from reproduce.compiler.ir import Access, Node, Value
from reproduce.compiler.schedule import dependences


def run(machine, trace, **options):
    program = machine.compile(trace, **options)
    program.run(**trace.sample(2 * trace.interleave * trace.block_bytes))
    return program


@pytest.mark.parametrize("latency", [2, 5])
def test_frame_code_waits_for_the_stack_pointer(latency):
    machine = reproduce.machine("clapp", alu_latency=latency, registers=8)
    assert run(machine, reproduce.cipher("speck").trace(interleave=3)).stack_bytes


def test_frame_code_reads_the_stack_pointer_four_times_a_cycle_at_most():
    assert run(
        reproduce.machine("c6201", d_units=8), reproduce.cipher("rijndael").trace(interleave=2)
    ).stack_bytes


def test_a_load_that_nothing_reads_keeps_its_register_until_it_lands():
    def encrypt(K, block):
        (x,), cells = block, scratch(4)
        for j in loop(4):
            cells[j] = x + j
        for _ in loop(3):
            x ^= reproduce.less(cells[x & 3], 0) + K[1]
        return (x,)

    run(reproduce.machine("c6201"), BlockCipher("dead load", encrypt, block_bits=32).trace())


@pytest.mark.parametrize("machine", ["c6201", "blackfin"])
@pytest.mark.parametrize("name", ["andn", "b", "sub", "mv", "extu", "MNOP"])
def test_the_name_of_an_own_instruction_changes_nothing(machine, name):
    trace = reproduce.cipher("speck").trace()

    def code(name):
        own = reproduce.instruction(lambda a, b: reproduce.rotl(a, 3) ^ b, name=name)
        lines = run(reproduce.machine(machine, instructions=[own]), trace).code.lines
        assert any(line.instruction.own for line in lines)
        return [(line.operands, line.resources) for line in lines]

    assert code(name) == code("plain")


def test_a_broken_rule_is_our_fault(monkeypatch):
    machine = reproduce.machine("c6201", load_latency=4)
    monkeypatch.setitem(machine.target().costs.resources, "X1", 4)  # the scheduler believes in more paths
    monkeypatch.setitem(machine.target().costs.resources, "X2", 4)
    with pytest.raises(RuntimeError, match=r"cross path.*fault of reproduce itself"):
        machine.compile(reproduce.cipher("serpent").trace())


@pytest.mark.parametrize("name", ["rc6", "sha1", "sha256"])
def test_no_register_is_moved_to_itself(name):
    for line in reproduce.machine("sa1110").compile(reproduce.cipher(name).trace()).code.lines:
        assert str(line) != f"mov {line.operands.get('d')}, {line.operands.get('d')}"


@pytest.mark.parametrize("name", ["4w", "df"])
def test_a_chain_through_memory_is_on_the_alphas_path(name):
    def encrypt(K, block):
        (x, y), cell = block, scratch(2)
        cell[1] = K[0]
        for _ in loop(100):
            cell[1] = cell[1] + y ^ x
        return cell[1], y

    program = run(reproduce.machine(name), BlockCipher("chain", encrypt, block_bits=64).trace())
    assert program.critical_path // 100 == 3  # a forwarded load, the addition and the XOR


@pytest.mark.parametrize("most", [3, 64])
def test_pruned_memory_edges_still_order_every_pair_that_may_overlap(most):
    target, draw, value = reproduce.machine("clapp").target(), random.Random(most), Value("word", "r")
    for _ in range(40):
        nodes = []
        for _ in range(30):
            access = Access(
                "array", draw.choice("aabc"), draw.randrange(6) * (width := draw.choice([1, 4])), width
            )
            instruction = draw.choice([target.spills, target.reloads])
            nodes.append(Node(instruction, {"p": value, "a": value, "d": value}, access=access))
        follows = [set() for _ in nodes]
        for i, j, _ in dependences.memory_edges(nodes, target, most):
            follows[j] |= {i} | follows[i]
        for (i, a), (j, b) in combinations(enumerate(nodes), 2):
            conflict = (a.instruction.stores or b.instruction.stores) and a.access.may_overlap(b.access)
            assert i in follows[j] or not conflict


@pytest.mark.parametrize("latency", [3, 9])
def test_a_slow_move_of_a_register_to_itself_stays(latency):
    # While the move is under way, its register serves a reload.
    def encrypt(K, block):
        state = [*block, *(word ^ K[0] for word in block)]
        for _ in loop(5):
            state = [*state[1:], state[0] + K[1]]
        return [a ^ b for a, b in zip(state[:4], state[4:], strict=True)]

    machine = reproduce.machine("clapp", issue_width=3, registers=8, alu_latency=latency)
    run(machine, BlockCipher("rotating", encrypt).trace())
