"""Saved pictures and graphs, and the timeline."""

import matplotlib
import networkx as nx
import pytest

import reproduce
from reproduce.__main__ import main
from reproduce.simulator.timeline import Timeline

LOAD_USE = "f: ldr r1, [r0]\n add r1, r1, r1\n str r1, [r0]\n mov pc, lr"
STARTS = {"svg": b"<?xml", "png": b"\x89PNG", "pdf": b"%PDF"}


def test_a_timeline_shows_the_wait_for_a_load_and_leaves_the_arrays_alone():
    data = bytearray([1, 0, 0, 0])
    call = reproduce.machine("sa1110", load_latency=4).assemble(LOAD_USE).call("f", data)
    figure = reproduce.timeline(call, count=3)
    # Each bar is (row, first cycle, cycles). The addition waits in cycles 1 to 3, and issues in 4.
    bars = [(round(bar.get_center()[1]), bar.get_x(), bar.get_width()) for bar in figure.axes[0].patches]
    assert bars == [(0, 0, 1), (1, 1, 3), (1, 4, 1), (2, 5, 1)]
    assert [text.get_text() for text in figure.legends[0].texts] == ["issue", "load use"]
    assert data == bytearray([2, 0, 0, 0])
    with pytest.raises(ValueError, match="ends before instruction 4"):
        reproduce.timeline(call, start=4)


@pytest.mark.parametrize(
    ("what", "machine", "kind"),
    [
        ("trace", "4w", "svg"),
        ("schedule", "c64x", "pdf"),
        ("timeline", "4w", "png"),
        ("explanation", "clapp", "svg"),
    ],
)
def test_the_command_saves_each_picture_and_leaves_matplotlib_as_it_was(tmp_path, what, machine, kind):
    before, out = dict(matplotlib.rcParams.copy()), tmp_path / f"picture.{kind}"
    assert main(["draw", what, "speck", machine, "--out", str(out)]) == 0
    assert out.read_bytes().startswith(STARTS[kind])
    assert dict(matplotlib.rcParams.copy()) == before


def test_graphml_reads_back_with_its_critical_path(tmp_path):
    trace = reproduce.cipher("speck").trace()
    for shown in trace, reproduce.machine("clapp").compile(trace):
        reproduce.save(shown, tmp_path / "speck.graphml")
        graph = nx.read_graphml(tmp_path / "speck.graphml")
        assert sum(op in ("rotl", "rotr") for _, op in graph.nodes(data="op")) == 2 * 27
        assert "step" in dict(graph.nodes(data="function")).values()
    assert nx.dag_longest_path_length(graph, weight="latency") + 1 == 3 * 27 + 1


@pytest.mark.parametrize(
    ("shown", "name", "message"),
    [
        (None, "a.gif", "must end in"),
        (None, "no/a.svg", "no folder"),
        (3, "a.svg", "not int"),
        (3, "a.graphml", "not int"),
    ],
)
def test_what_cannot_be_saved_is_refused(tmp_path, shown, name, message):
    with pytest.raises(ValueError, match=message):
        reproduce.save(shown, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("machine", ["sa1110", "4w"])
@pytest.mark.parametrize("start", [0, 8180])  # the second window spans two of the executor's chunks
def test_a_timeline_ends_the_run_early_and_is_that_of_the_whole_run(machine, start, monkeypatch):
    program = reproduce.machine(machine).compile(trace := reproduce.cipher("speck").trace())
    run = program.run(observer=(whole := Timeline(start, 40)), **trace.sample(4096))
    chunks, advance = [], Timeline.advance
    monkeypatch.setattr(Timeline, "advance", lambda *chunk: chunks.append(advance(*chunk)))
    monkeypatch.setattr("reproduce.tools.pictures.timeline", list)
    assert reproduce.timeline(run, start) == whole.events()
    assert len(chunks) == 1 + bool(start) < run.instructions // 8192
