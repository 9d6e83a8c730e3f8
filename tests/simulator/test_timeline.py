"""The timeline of a run, on code short enough to time on paper."""

import pytest

import reproduce
from reproduce.simulator.timeline import Timeline


def events(machine, text, start=0, count=64):
    timeline = Timeline(start, count)
    reproduce.machine(machine).assemble(text).call("f", bytes(64), observer=timeline)
    return [(event.issue, event.stalls) for event in timeline.events()]


def test_in_order():
    text = "f: ldr r1, [r0]; mul r2, r1, r1; b 1f; 1: mov pc, lr"
    whole = [(0, {}), (2, {"load use": 1}), (5, {"multi-cycle": 2}), (7, {"branch": 1})]
    assert events("sa1110", text) == whole
    assert events("sa1110", text, 2, 1) == whole[2:3]


def test_exposed():
    text = "f: b .S2 B3\n|| mv .L2X A4, B4\n ldw .D1 *A4, A5\n|| ldw .D2 *B4, B5\n nop 3\n nop"
    assert events("c6201", text) == [
        (0, {}),
        (0, {}),
        (2, {"bank conflict": 1}),
        (2, {}),
        (3, {}),
        (6, {"delay slots": 2}),
    ]


def test_out_of_order():
    text = "f: mull $1, $1, $1; addl $1, 1, $0; ret"
    whole = [(2, {"fetch": 10}), (9, {}), (2, {})]
    assert events("4w-base", text) == whole
    assert events("4w-base", text, 1, 1) == whole[1:2]


@pytest.mark.parametrize("machine", ["c64x", "blackfin", "4w"])
def test_a_window_is_a_part_of_the_whole_and_changes_no_cycle(machine):
    trace = reproduce.cipher("rc6").trace()
    program, inputs = reproduce.machine(machine).compile(trace), trace.sample(320)
    whole, part = Timeline(0, 9000), Timeline(8190, 20)  # across two chunks
    assert len({program.run(observer=t, **inputs).cycles for t in (None, whole, part)}) == 1
    assert part.events() == whole.events()[8190:8210] != []
