"""One algorithm at one level: its program, and what a run of it costs."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

from reproduce.ciphers import cipher
from reproduce.compiler.machine import Machine
from reproduce.compiler.program import Program, Run
from reproduce.models import machine
from reproduce.models.blackfin.energy import energy
from reproduce.models.blackfin.target import Blackfin
from reproduce.tracing import Trace

ALGORITHMS = {"aes": "AES", "3des": "3DES", "sha1": "SHA-1", "ecdsa": "ECDSA"}
LEVELS = {"base": "Base", "optim": "Optim.", "exten": "Exten."}
CIPHERS = "aes", "3des"
Changes = tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Case:
    """One algorithm at one level, as in Tables 1 and 2. The other fields are for experiments."""

    algorithm: str
    level: str
    variant: str | None = None
    tracing: Changes = ()  # keywords of `trace`
    driving: Changes = ()  # those that only change which routines are called
    compiling: Changes = ()  # keywords of `compile`
    style: str | None = None  # of `Styles`, in place of the level's
    machine: Changes = ()  # parameters that the compiler sees
    timing: Changes = ()  # parameters that only the timing model sees
    data_bytes: int = 0  # 0 for one block


class Cost(NamedTuple):
    """The time and energy of a run. Energy is in units of one ALU instruction."""

    cycles: int
    energy: float


class Styles(Blackfin):
    """The Blackfin with three more styles: Exten. with one of the paper's other sequences."""

    codings = {
        **Blackfin.codings,
        "sequence 2": Blackfin.codings["exten"]._replace(extract=False),
        "sequence 4": Blackfin.codings["exten"]._replace(look_up=4),
        "sequence 5": Blackfin.codings["exten"]._replace(look_up=5),
    }


@cache
def _machine(changes: Changes) -> Machine:
    built = machine("blackfin", **dict(changes))
    return Machine(built.name, Styles, built.parameters, built.sources)


def _trace(case: Case) -> Trace:
    name = {"aes": "rijndael", "ecdsa": "ecdsa-k163"}.get(case.algorithm, case.algorithm)
    forms = {"aes": "one-table" if case.level == "exten" else "bytes", "3des": "sums"}
    variant = case.variant or forms.get(case.algorithm)
    return cipher(name, variant).trace(
        **{"setup": case.algorithm in CIPHERS, **dict(case.tracing + case.driving)}
    )


@cache
def program(case: Case) -> Program:
    """The case's code. Cases that differ only in how it is called or timed share it."""
    plain = replace(case, driving=(), timing=(), data_bytes=0)
    processor = _machine(case.machine + case.timing)
    if case == plain:
        options: dict[str, Any] = dict(case.compiling)
        return processor.compile(_trace(case), style=case.style or case.level, per_call=True, **options)
    return program(plain).timed_on(processor, _trace(case))


def inputs(case: Case) -> dict[str, Any]:
    """Seeded keys and data. A short message is one block of SHA-1, padding included."""
    trace = program(case).trace
    size = case.data_bytes or (trace.block_bytes if case.algorithm in CIPHERS else 20)
    sample = trace.sample(size)
    return sample | {"data": sample["data"][:size]}


@cache
def run(case: Case) -> Run:
    """A checked run of the case."""
    return program(case).run(**inputs(case))


@cache
def cost(*cases: Case) -> Cost:
    """What the cases take together."""
    return Cost(sum(run(case).cycles for case in cases), sum(energy(run(case)) for case in cases))
