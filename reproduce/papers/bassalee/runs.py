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


@cache
def program(job: Job) -> Program:
    """The job's code."""
    if job.timing or job.data_bytes:
        plain = program(replace(job, timing=(), data_bytes=0))
        return plain.timed_on(_machine(job.level, job.coding, job.machine + job.timing))
    name = {"aes": "rijndael", "ecdsa": "ecdsa-k163"}.get(job.algorithm, job.algorithm)
    variant = job.variant or {"aes": "one-table" if job.level == "exten" else "bytes"}.get(job.algorithm)
    trace = cipher(name, variant).trace(**{"setup": job.algorithm in CIPHERS, **dict(job.tracing)})
    options: dict[str, Any] = dict(job.compiling)
    return _machine(job.level, job.coding, job.machine).compile(
        trace, style=job.level, per_call=True, **options
    )


def inputs(job: Job) -> dict[str, Any]:
    """Seeded keys and data. A short message is one block of SHA-1, padding included."""
    trace = program(job).trace
    size = job.data_bytes or (trace.block_bytes if job.algorithm in CIPHERS else 20)
    sample = trace.sample(size)
    return sample | {"data": sample["data"][:size]}


@cache
def run(job: Job) -> Run:
    """Raises RuntimeError unless the output is that of the native algorithm."""
    given = inputs(job)
    result = program(job).run(**given)
    if result.output != result.program.trace.native(**given):
        raise RuntimeError(f"{job} gives a wrong result")
    return result


def cost(*jobs: Job) -> Cost:
    """Of the jobs together."""
    return Cost(sum(run(job).cycles for job in jobs), sum(energy(run(job)) for job in jobs))
