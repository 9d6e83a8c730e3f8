"""`explain` in Python and on the command line, the loading of users' files, and displays in Jupyter."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import reproduce
from reproduce.__main__ import main
from reproduce.models import MACHINES
from reproduce.tools import loading
from reproduce.tools.changes import candidates
from reproduce.tools.workload import Workload

TOY = """\
from reproduce import BlockCipher, loop, table

S = table(range(255, -1, -1))


def encrypt(K, block):
    (x,) = block
    for i in loop(10):
        x = S[x & 255]  # <b>look up</b>
        x = x * K[0]
    return (x,)


toy = BlockCipher("<toy>", encrypt, block_bits=32, key_bits=32)
"""


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    (path := tmp_path_factory.mktemp("ciphers") / "toy.py").write_text(TOY)
    return path


def command(capsys, *words):
    return main(["explain", *map(str, words)]), *capsys.readouterr()


def test_path_and_changes_of_a_worked_chain(toy):
    """Clapp's machine takes 1 cycle to mask, 3 to look up and 3 to multiply."""
    facts = reproduce.explain(toy, "clapp", session=400).as_dict()
    assert (facts["block"]["lower_bound"], facts["block"]["bound_by"]) == (70, "path")
    assert facts["block"]["count"] == 100
    path = [(line["line"], line["cycles"], line["text"][:10]) for line in facts["path"]]
    assert path == [(9, 40, "x = S[x & "), (10, 30, "x = x * K[")]
    saved = {c["parameter"]: (c["to"], facts["cycles"] - c["cycles"]) for c in facts["changes"]}
    assert saved == {"load_latency": (2, 1000), "multiply_latency": (2, 1000)}


@pytest.mark.parametrize("name", ["c64x", "sa1110", "blackfin", "4w-base"])
def test_figures_are_those_of_a_run_and_each_change_is_measured(name):
    trace = reproduce.cipher("speck").trace(key_bits=96, mode="ctr", interleave=2, setup=True)

    def cycles(**changes):
        return reproduce.machine(name, **changes).compile(trace).run(cold=True, **trace.sample(64)).cycles

    options = dict(key_bits=96, mode="ctr", interleave=2, setup=True, cold=True, session=60)
    facts = reproduce.explain("speck", name, **options).as_dict()
    assert facts["cycles"] == cycles() == sum(facts["routines"].values())
    assert facts["cycles_per_byte"] == cycles() / 64
    assert 0 < max(unit["busy"] for unit in facts["units"]) <= 1
    assert sum(line["cycles"] for line in facts["path"]) == facts["block"]["critical_path"]
    assert facts["changes"]
    for change in facts["changes"]:
        assert change["cycles"] == cycles(**{change["parameter"]: change["to"]}) < facts["cycles"]


@pytest.mark.parametrize("name", ["c6201", "4w"])
def test_screening_finds_the_best_change(name):
    quick, full = (reproduce.explain("rc4", name, thorough=t, session=256).as_dict() for t in (False, True))
    assert quick["changes"][0] == full["changes"][0]
    assert quick["changes_measured"] < full["changes_measured"]


@pytest.mark.parametrize(
    ("cipher", "machine"),
    [
        ("sha1", "c6201"),  # its loads are on no critical path, but each short loop waits for them
        ("rijndael", "ibex"),  # with zkne switched on, nothing is left for zba to do
    ],
)
def test_screening_finds_the_two_best_changes_where_they_hide(cipher, machine):
    quick, full = (reproduce.explain(cipher, machine, thorough=t).as_dict() for t in (False, True))
    assert quick["changes"][:2] == full["changes"][:2]


@pytest.mark.parametrize("machine", ["clapp", "c6201", "ibex"])
def test_a_kernel_that_does_nothing_is_explained(machine):
    idle = reproduce.Kernel("idle", lambda x: None, {"x": reproduce.Argument(4, 32, "inout")})
    assert reproduce.explain(idle, machine).as_dict()["block"]["instructions"] == 0


def test_candidates_double_resources_and_halve_delays():
    moved = {key: machine.parameters[key] for key, machine in candidates(reproduce.machine("c6201"))}
    assert (
        moved.items() >= {"s_units": 2, "registers": 32, "load_latency": 3, "bank_conflicts": False}.items()
    )
    assert not moved.keys() & {"clock_mhz", "issue_width", "generation", "cross_path_stall"}
    assert all(list(candidates(reproduce.machine(name))) for name in MACHINES)


@pytest.mark.parametrize("name", ["c6201", "sa1110", "blackfin", "4w"])
def test_changes_timed_without_compiling_would_compile_alike(name):
    def code(machine):
        program = machine.compile(reproduce.cipher("blowfish").trace())
        return [(str(line), line.address) for line in program.code.lines]

    base = reproduce.machine(name)
    others = [
        machine for key, machine in candidates(base) if base.target().isa.schema[key].changes == "timing"
    ]
    assert others and [code(machine) for machine in others] == [code(base)] * len(others)


def test_a_probe_stops_a_signature_early_and_a_cipher_never():
    def cycles(name):
        session = Workload(reproduce.cipher(name).trace(), 64, False)
        program = reproduce.machine("clapp").compile(session.trace)
        run = session.run(program)
        return session.probe(run)(program), run.cycles

    probed, whole = cycles("ecdsa-k163")
    assert 0 < probed < whole / 20  # 64 of over 4,000 calls
    probed, whole = cycles("speck")
    assert probed == whole


def test_a_probe_of_a_slow_cipher_takes_fewer_blocks():
    session = Workload(reproduce.cipher("3des").trace(), 1024, False)
    run = session.run(program := reproduce.machine("clapp").compile(session.trace))
    # A block takes about 1,560 instructions, so 5,000 of them reach into the fourth of the 128.
    assert session.probe(run)(program) / run.cycles == pytest.approx(4 / 128, rel=0.01)


@pytest.mark.parametrize(("name", "cipher"), [("4w", "blowfish"), ("c6201", "twofish")])
def test_a_moot_parameter_makes_no_difference_once_its_switch_is_thrown(name, cipher):
    base, trace = reproduce.machine(name), reproduce.cipher(cipher).trace()
    schema, program, inputs = base.target().isa.schema, base.compile(trace), trace.sample(64)
    moot = {key: p.moot_with for key, p in schema.items() if p.moot_with}
    assert moot
    for key, switch in moot.items():
        thrown = reproduce.machine(base, **{switch: schema[switch].improved(base.parameters[switch])})
        moved = dict(candidates(thrown)).get(key, thrown)
        before, after = (program.timed_on(m).run(cold=True, **inputs).cycles for m in (thrown, moved))
        assert before == after, key


def test_hash_counts_its_padding_block():
    assert reproduce.explain("sha1", "clapp", session=128).as_dict()["block"]["count"] == 3


def test_wrong_output_is_never_explained(monkeypatch):
    monkeypatch.setattr("reproduce.ciphers.kinds.algorithm.Plan.native", lambda *_, **__: b"other")
    with pytest.raises(RuntimeError, match="wrong output"):
        reproduce.explain("speck", "clapp")


def test_command_takes_files_and_reports_an_unused_instruction(toy, tmp_path, capsys):
    (core := tmp_path / "core.toml").write_text('extends = "clapp"\nload_latency = 10')
    (own := tmp_path / "own.py").write_text(
        "from reproduce import instruction\nxor3 = instruction(lambda a, b, c: a ^ b ^ c, name='xor3')"
    )
    words = toy, core, "--set", "multiply_latency=1", "--instructions", own
    status, out, _ = command(capsys, *words, "--json")
    facts = json.loads(out)
    assert (status, facts["machine"], facts["block"]["critical_path"]) == (0, "core", 120)
    (unused,) = facts["own_instructions"]
    assert (unused["name"], unused["places"], unused["executed"]) == ("xor3", 0, 0)
    text = command(capsys, *words)[1]
    assert text.startswith(f"<toy> on core: {facts['cycles'] / 1024:.2f} cycles per byte\n")
    assert f"Your instruction xor3 never applied. {unused['nearest']}" in text


@pytest.mark.parametrize(
    "words, message",
    [
        ("aes 4w", "unknown cipher 'aes'"),
        ("rijndael:v9 4w", "unknown variant 'v9'"),
        ("missing.py 4w", "there is no file missing.py"),
        ("speck missing.toml", "unknown machine 'missing.toml'"),
        ("speck 4w --session 0", "session must be 1 to"),
        ("speck 4w --session 99999999999", "session must be 1 to"),
        ("speck 4w --key-bits 64", "96 or 128"),
        ("speck 4w --mode cbc --interleave 2", "interleave must be 1"),
        ("speck 4w --set windw=2", "the nearest valid one is 'window'"),
        ("speck 4w --set window", "KEY=VALUE"),
        ("speck 4w --set window=8 --set window=9", "window twice"),
        ("sha1 4w --decrypt", "leave out decrypt"),
    ],
)
def test_bad_argument_is_one_line(capsys, words, message):
    status, out, error = command(capsys, *words.split())
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert message in error


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("x = x * K[0]", "x = x * K[0", "line 10: "),
        ("x = x * K[0]", "x = x if x else K[0]", "line 10: this branches on a word"),
        ("x & 255", "x & 511", "line 9: this index can reach 511"),
        ("255, -1, -1", "nothing", "line 3: NameError"),
        ("block_bits=32", "block_bits=33", "line 14: block_bits must be"),
        ("toy = ", "", "must assign a BlockCipher"),
        ("toy = ", "other = BlockCipher('other', encrypt)\ntoy = ", "toy.py:other, "),
    ],
)
def test_mistake_in_a_file_is_one_line(tmp_path, capsys, old, new, message):
    (path := tmp_path / "toy.py").write_text(TOY.replace(old, new))
    status, _, error = command(capsys, path, "clapp")
    assert (status, error.count("\n")) == (2, 1)
    assert str(path) in error and message in error


def test_file_from_windows_and_an_edit_to_its_neighbour(tmp_path):
    text = "from steps import step\nimport reproduce\nc = reproduce.BlockCipher('c', step, block_bits=32)\n"
    (tmp_path / "c.py").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    for addend in 1, 2:  # within a second and at the same size, which Python's own cache would miss
        (tmp_path / "steps.py").write_text(f"def step(K, block):\n    return (block[0] + {addend},)\n")
        assert loading.cipher(f"{tmp_path / 'c.py'}:c").encrypt(bytes(16), bytes(4))[0] == addend


def test_displays_show_the_figures_and_keep_text_as_text(toy):
    trace = loading.cipher(toy).trace()
    unused = reproduce.instruction(lambda a, b: a & ~b, name="andn")
    program = reproduce.machine("clapp", instructions=[unused]).compile(trace)
    run = program.run(**trace.sample(4))
    pages = [shown._repr_html_() for shown in (trace, program, run, reproduce.explain(toy, "clapp"))]
    assert all("&lt;toy&gt;" in page and "<toy>" not in page and "<table>" in page for page in pages)
    assert "42 operations a block" in pages[0]  # ten times mask, look up, fetch and multiply; load and store
    assert "<img" in pages[0] and "<img" in pages[1] and "andn never applied" in pages[1]
    assert f"{run.cycles} cycles" in pages[2]
    assert "&lt;b&gt;look up" in pages[3]


@pytest.mark.parametrize("name", ["c6201", "sa1110", "blackfin", "df"])
def test_every_family_has_a_schedule_to_show(name):
    assert "<img" in reproduce.machine(name).compile(reproduce.cipher("rc4").trace())._repr_html_()


def test_explain_loads_neither_pandas_nor_matplotlib():
    code = "import reproduce, sys; str(reproduce.explain('speck', 'clapp')); print(*sys.modules)"
    root = Path(reproduce.__file__).parents[1]
    modules = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True).stdout
    assert "numba" in modules.split() and not {"pandas", "matplotlib"} & set(modules.split())


def test_a_second_question_sees_an_edit_of_the_cipher():
    rounds = [2]

    def encrypt(K, block):
        a, b = block
        for _ in range(rounds[0]):
            a, b = b, a ^ b + K[0]
        return a, b

    toy = reproduce.BlockCipher("toy", encrypt, block_bits=64)
    paths = []
    for rounds[0] in 2, 2, 5:
        paths.append(reproduce.explain(toy, "clapp", session=8).as_dict()["block"]["critical_path"])
    assert paths == [4, 4, 10]  # an addition and an XOR for each round
