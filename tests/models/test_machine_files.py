"""Machine files and keyword variations: what they mean, and how their mistakes are told."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reproduce
from reproduce.models import MACHINES

NARROW = """\
# A narrow core, à la carte
format = 1
extends = "4w"
issue_width = 2
load_latency = { value = 2, source = "its data sheet" }
"""


def load(folder, text, name="core.toml"):
    (path := folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return reproduce.machine(path)


def test_file_changes_what_it_names_and_inherits_the_rest(tmp_path):
    core, base = load(tmp_path, NARROW), reproduce.machine("4w")
    assert core.name == "core"
    assert core.parameters == {**base.parameters, "issue_width": 2, "load_latency": 2}
    assert core.sources == {**base.sources, "issue_width": "assumed", "load_latency": "its data sheet"}
    assert core.parameters == reproduce.machine("4w", issue_width=np.int64(2), load_latency=2).parameters


def test_extends_is_relative_to_the_file_and_an_edit_is_seen(tmp_path):
    load(tmp_path, NARROW)
    (tmp_path / "more").mkdir()
    child = 'extends = "../core.toml"\nwindow = 16\n'
    assert load(tmp_path / "more", child).parameters["issue_width"] == 2
    load(tmp_path, NARROW.replace("issue_width = 2", "issue_width = 3"))
    assert load(tmp_path / "more", child).parameters["issue_width"] == 3


SAVED = {
    "byte order mark": NARROW.encode("utf-8-sig"),
    "Windows": NARROW.replace("\n", "\r\n"),
    "old Mac": NARROW.replace("\n", "\r"),
    "no last newline": NARROW.rstrip(),
    "tabs and blank lines": NARROW.replace("\n", " \t\n\n\t"),
    "single quotes": NARROW.replace('"', "'"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=list(SAVED))
def test_files_as_editors_save_them_load_alike(tmp_path, text):
    parameters = load(tmp_path, text).parameters
    assert (parameters["issue_width"], parameters["load_latency"]) == (2, 2)


MISTAKES = {
    'extends = "4w"\nisue_width = 2': "'isue_width'; the nearest valid one is 'issue_width'",
    'extends = "4w"\nWINDOW = 2': "the nearest valid one is 'window'",
    'extend = "4w"': "'extend'; the nearest valid one is 'extends'",
    'extends = "4w"\nalu_units = 0': "alu_units must be a whole number from 1",
    'extends = "c6201"\nload_latency = -1': "load_latency must be .* not -1",
    'extends = "sa1110"\nregisters = 2': "registers must be",
    'extends = "4w"\nwindow = 1_000_000_000_000': "window must be",
    'extends = "4w"\nwindow = "64"': "window must be",
    'extends = "4w"\nwindow = true': "window must be",
    'extends = "4w"\nprefetch = 1': "prefetch must be one of false, true",
    'extends = "4w"\nwindow = { source = "x" }': "window must be a plain value",
    'extends = "sa1110"\ndcache_bytes = 100': "dcache_bytes",
    'extends = "core.toml"': "extends leads in a cycle",
    'extends = "5w"': "extends an unknown machine '5w'",
    'family = "arm"': "registers is missing",
    'format = 2\nextends = "4w"': "format 2",
    'format = true\nextends = "4w"': "format True",
    "": "needs either extends",
    "extends = 4w": "not TOML.*line 1",
    "a = " + "[" * 5000: "not TOML",
    "#" * 70_000: "at most 65536 bytes",
    NARROW.encode("utf-16"): "UTF-8",
}


@pytest.mark.parametrize("text, words", MISTAKES.items(), ids=list(range(len(MISTAKES))))
def test_mistake_names_the_file_and_key(tmp_path, text, words):
    with pytest.raises(ValueError) as caught:
        load(tmp_path, text)
    assert re.fullmatch(rf".*core\.toml: .*{words}.*", str(caught.value))


def test_cycle_through_two_files(tmp_path):
    (tmp_path / "other.toml").write_text('extends = "core.toml"')
    with pytest.raises(ValueError, match=r"other\.toml: extends leads in a cycle"):
        load(tmp_path, 'extends = "other.toml"')


@st.composite
def variations(draw):
    """A machine with two parameters at an end of their ranges."""
    base = reproduce.machine(draw(st.sampled_from(MACHINES)))
    keys = draw(st.lists(st.sampled_from(list(base.parameters)), min_size=2, max_size=2, unique=True))
    return base, {
        key: base.family.architecture.schema[key].values[draw(st.sampled_from([0, -1]))] for key in keys
    }


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(variations())
def test_extreme_machine_is_refused_by_key_or_computes_the_cipher(variation):
    base, changes = variation
    try:
        machine = reproduce.machine(base, **changes)
    except ValueError as error:
        assert any(key in str(error) for key in changes)
        return
    program = machine.compile(reproduce.cipher("speck").trace())
    run = program.run(key=bytes.fromhex("0001020308090a0b1011121318191a1b"), data=b"-Cutter;")
    assert run.output.hex() == "8b024e4548a56f8c"  # its designers' example
