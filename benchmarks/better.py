"""Whether a better machine ever gets slower code, at the default effort."""

from collections.abc import Iterator

import reproduce
from benchmarks import Line
from reproduce.ciphers import CIPHERS
from reproduce.compiler.machine import Machine
from reproduce.models import MACHINES

PREDICTING = "4w-base", "4w", "4w+", "8w+"
BYTES = 1024


def _improved(machine: Machine) -> Iterator[tuple[str, Machine]]:
    """Each parameter that changes the code, one step better and twice as good."""
    for key, parameter in machine.family.architecture.schema.items():
        now = machine.parameters[key]
        if parameter.changes == "code" and parameter.better and type(now) is int:
            step = now + (1 if parameter.better == "more" else -1)
            for value in sorted({step, parameter.improved(now)} - {now}):
                if value in parameter.values:
                    yield f"{key}={value}", reproduce.machine(machine, **{key: value})


def _worst(name: str, **changes: bool) -> tuple[str, float]:
    """The greatest loss, in percent, over the built-in ciphers and hashes, with a text that says where."""
    machine, losses = reproduce.machine(name, **changes), []
    for cipher in (c for c in CIPHERS if c != "ecdsa-k163"):
        trace = reproduce.cipher(cipher).trace()
        inputs = trace.sample(BYTES)
        cycles = machine.compile(trace).run(**inputs).cycles
        for change, better in _improved(machine):
            losses.append((100 * (better.compile(trace).run(**inputs).cycles / cycles - 1), cipher, change))
    loss, cipher, change = max(losses)
    over, on = sum(other > 2 for other, _, _ in losses), " with ".join([name, *changes])
    return f"% more cycles at worst on {on} ({cipher}, {change}); {over} of {len(losses)} over 2%", loss


def measure() -> list[Line]:
    """Every machine, and the Alphas again with perfect prediction, which shows what branches add."""
    cases = [_worst(name) for name in MACHINES]
    cases += [_worst(name, perfect_prediction=True) for name in PREDICTING]
    return [(what, loss, "at most 2", loss <= 2) for what, loss in cases]
