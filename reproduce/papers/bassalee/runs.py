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
class Job:
    """A cell of Tables 1 and 2. The other fields are for experiments."""

    algorithm: str
    level: str
    variant: str | None = None
    tracing: Changes = ()  # keywords of `trace`
    driving: Changes = ()  # those that only change which routines are called
    compiling: Changes = ()  # keywords of `compile`
    coding: Changes = ()  # fields of the level's `Coding`
    machine: Changes = ()  # parameters that the compiler sees
    timing: Changes = ()  # parameters that only the timing model sees
    data_bytes: int = 0  # 0 for one block


class Cost(NamedTuple):
    """Energy is in units of one ALU instruction."""

    cycles: int
    energy: float


@cache
def _machine(level: str, coding: Changes, changes: Changes) -> Machine:
    built = machine("blackfin", **dict(changes))
    if not coding:
        return built
    family = type(
        "Recoded", (Blackfin,), {"codings": {level: Blackfin.codings[level]._replace(**dict(coding))}}
    )
    return Machine(built.name, family, built.parameters, built.sources)


def _trace(job: Job) -> Trace:
    name = {"aes": "rijndael", "ecdsa": "ecdsa-k163"}.get(job.algorithm, job.algorithm)
    forms = {"aes": "one-table" if job.level == "exten" else "bytes", "3des": "sums"}
    variant = job.variant or forms.get(job.algorithm)
    return cipher(name, variant).trace(
        **{"setup": job.algorithm in CIPHERS, **dict(job.tracing + job.driving)}
    )


@cache
def program(job: Job) -> Program:
    """The job's code. Jobs that differ only in how it is called or timed share it."""
    plain = replace(job, driving=(), timing=(), data_bytes=0)
    processor = _machine(job.level, job.coding, job.machine + job.timing)
    if job == plain:
        options: dict[str, Any] = dict(job.compiling)
        return processor.compile(_trace(job), style=job.level, per_call=True, **options)
    return program(plain).timed_on(processor, _trace(job))


def inputs(job: Job) -> dict[str, Any]:
    """Seeded keys and data. A short message is one block of SHA-1, padding included."""
    trace = program(job).trace
    size = job.data_bytes or (trace.block_bytes if job.algorithm in CIPHERS else 20)
    sample = trace.sample(size)
    return sample | {"data": sample["data"][:size]}


@cache
def run(job: Job) -> Run:
    """Raises RuntimeError unless the output is that of the native algorithm."""
    return program(job).run(**inputs(job))


@cache
def _energy(job: Job) -> float:
    return energy(run(job))


def cost(*jobs: Job) -> Cost:
    """Of the jobs together."""
    return Cost(sum(run(job).cycles for job in jobs), sum(map(_energy, jobs)))
