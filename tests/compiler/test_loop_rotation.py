"""Loops whose branch is scheduled too soon, and which the C6x's back end then rotates."""

import pytest
from fuzz.configurations import Configuration

import reproduce
from reproduce.compiler import passes

ON_THE_C6X = [seed for seed in range(200) if Configuration(seed).base in ("c6201", "c64x")]


@pytest.mark.parametrize("latency", range(1, 6))
def test_a_shorter_branch_delay_costs_rc6_nothing(latency):
    """Its variable rotations need both .S units in the cycles in which a later branch would issue."""
    trace = reproduce.cipher("rc6").trace()
    machines = reproduce.machine("c6201"), reproduce.machine("c6201", branch_latency=latency)
    before, after = (machine.compile(trace).run(**trace.sample(256)).cycles for machine in machines)
    assert after <= before


@pytest.mark.parametrize("seed", ON_THE_C6X[:12])
def test_any_counted_loop_can_be_rotated(seed, monkeypatch):
    def rotated(function, target, options, baseline):
        marked = passes._branching_early(passes._prepared(function, target, options), 1 + seed % 5)
        return passes.allocations(marked, target, options)[0]

    monkeypatch.setattr(passes, "_no_slower", rotated)
    Configuration(seed).check()  # against plain Python integers
