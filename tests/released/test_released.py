"""What was written for release 1.0.0, or stored by it, still works. The files here never change."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from examples import ROOT, run_examples

import reproduce
from reproduce.tools import loading, sweep_jobs

HERE = Path(__file__).parent
SM4_TEXT = bytes.fromhex("0123456789abcdeffedcba9876543210")
# The inputs and the start of the output, from each algorithm's standard.
ANSWERS = {
    "sm4": ({"key": SM4_TEXT, "data": SM4_TEXT}, "681edf34d206965e86b3e94f536e4246"),
    "camellia": ({"key": SM4_TEXT, "data": SM4_TEXT}, "67673138549669730857065648eabe43"),
    "speck": (
        {"key": bytes.fromhex("0001020308090a0b1011121318191a1b"), "data": bytes.fromhex("2d4375747465723b")},
        "8b024e4548a56f8c",
    ),
    "chacha20": ({"key": bytes(32), "data": bytes(8), "nonce": bytes(12), "counter": 0}, "76b8e0ada0f13d90"),
    "sha256": ({"data": b"abc"}, "ba7816bf8f01cfea414140de5dae2223"),
}


def stem(path):
    return path.stem


@pytest.mark.parametrize("page", sorted(HERE.glob("*.md")), ids=stem)
def test_released_examples_run(page, tmp_path):
    run_examples(page, tmp_path)


@pytest.mark.parametrize("name", ANSWERS)
def test_a_users_copy_of_an_example_cipher(name, tmp_path):
    cipher = loading.cipher(shutil.copy(HERE / "ciphers" / f"{name}.py", tmp_path))
    inputs, answer = ANSWERS[name]
    native = cipher.digest if name == "sha256" else cipher.encrypt
    assert native(**inputs).hex().startswith(answer)
    assert reproduce.machine("sa1110").compile(cipher.trace()).run(**inputs).output.hex().startswith(answer)


@pytest.mark.parametrize("path", sorted(HERE.glob("machines/*.toml")), ids=stem)
def test_a_complete_machine_file_opens_whole(path):
    machine, table = reproduce.machine(path), tomllib.loads(path.read_text(encoding="utf-8"))
    for key in table.keys() - {"format", "family", "description"}:
        assert {"value": machine.parameters[key], "source": machine.sources[key]} == table[key]
    inputs, answer = ANSWERS["speck"]
    options = {"regroup": True, "per_call": True, "state_in_memory": True, "seed": 1}
    assert machine.compile(reproduce.cipher("speck").trace(), **options).run(**inputs).output.hex() == answer


def keys(value, prefix=""):
    """The path of every key in nested dictionaries and lists, but for keys that are data."""
    if isinstance(value, list):
        return {key for item in value for key in keys(item, prefix)}
    if not isinstance(value, dict) or prefix in (".causes", ".path.instructions"):
        return {prefix}
    return {key for name, item in value.items() for key in keys(item, f"{prefix}.{name}")}


def test_explain_keeps_its_keys():
    stored = json.loads((HERE / "stored/explain.json").read_text(encoding="utf-8"))
    fresh = reproduce.explain("speck", "sa1110").as_dict()
    assert fresh["format"] == stored["format"] and keys(stored) <= keys(fresh)


def test_a_stored_sweep_point_is_read_whole_and_kept(tmp_path):
    kept = Path(shutil.copy(HERE / "stored/sweep.points.jsonl", tmp_path))
    stored = json.loads(line := kept.read_text(encoding="utf-8"))
    point, _ = stored.pop("point"), stored.pop("format")
    assert stored.items() <= sweep_jobs.run({point: pytest.fail}, None, kept, False)[point].items()
    table = reproduce.sweep("speck", "clapp", out=tmp_path / "sweep.csv", progress=False)
    assert set((HERE / "stored/sweep.csv").read_text(encoding="utf-8").split()[0].split(",")) <= set(table)
    assert kept.read_text(encoding="utf-8").startswith(line)


# These held the experiments among which a cause was picked by its fit, which the method no longer allows.
WITHDRAWN = {
    *("wollinger-experiments.csv", "wollinger-failed-claims.csv", "burke-experiments.csv", "burke-ladder.csv"),
    *("bassalee-readings.csv", "bassalee-ratio-experiments.csv"),
}


def test_result_files_only_gain_columns():
    headers = json.loads((HERE / "stored/columns.json").read_text(encoding="utf-8"))
    for name, header in ((name, headers[name]) for name in headers.keys() - WITHDRAWN):
        now = (ROOT / "data" / name).read_text(encoding="utf-8").splitlines()[0]
        assert set(header.split(",")) <= set(now.split(",")), name


def test_a_store_through_a_whole_slice_fills_the_schedule_and_scratch():
    def setup(key, K):
        whole = K[:]
        for j in range(4):
            whole[j] = key[3 - j]

    def encrypt(K, block):
        cells = reproduce.scratch(2)
        cells[0], cells[1] = block
        cells[:][0] = K[0]
        return cells[0], cells[1] ^ K[3]

    toy = reproduce.BlockCipher("toy", encrypt, setup=setup, schedule_words=4, block_bits=64)
    key, expected = bytes(range(16)), bytes([12, 13, 14, 15, 0, 1, 2, 3])
    assert toy.encrypt(key, bytes(8)) == expected
    program = reproduce.machine("sa1110").compile(toy.trace(setup=True))
    assert program.run(key=key, data=bytes(8)).output == expected
