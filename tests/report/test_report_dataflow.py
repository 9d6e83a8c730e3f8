"""The dataflow study and `list`, on the real ciphers and machines."""

import pytest

import reproduce
from reproduce.__main__ import main
from reproduce.papers.studies import dataflow


def test_one_papers_lines_keep_their_bounds():
    (job,) = dataflow.jobs("atasu")
    (line,) = job()
    assert (line["cipher"], line["machine"]) == ("rijndael", "sa1110")
    assert line["instructions"] > 160  # ten rounds of sixteen look-ups
    assert line["ilp"] == pytest.approx(line["instructions"] / line["critical_path"], abs=0.001)
    assert line["critical_path"] <= line["lower_bound"] <= min(line["list_cycles"], line["cycles"])


def test_a_hash_is_timed_for_one_compression():
    program = reproduce.machine("c6201").compile(reproduce.cipher("sha1").trace())
    (line,) = dataflow._measure("sha1", ["c6201"])
    assert line["cycles"] == program.run(data=b"abc").cycles < program.run(data=bytes(64)).cycles


def test_list_names_what_there_is(capsys):
    assert main(["list"]) == 0
    assert {"rijndael", "ecdsa-k163", "c6201", "8w+", "burke"} <= set(capsys.readouterr().out.split())
