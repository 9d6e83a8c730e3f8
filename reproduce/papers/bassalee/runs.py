"""One algorithm at one level: its program under a reading, and what a run of it costs."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from reproduce.ciphers import cipher
from reproduce.compiler import Machine, Program, Run
from reproduce.models import machine
from reproduce.models.blackfin.energy import energy
from reproduce.models.blackfin.target import Blackfin
from reproduce.tracing import Trace

from ..results import Readings
from ..running import trace_once
from . import pseudocode

ALGORITHMS = {"aes": "AES", "3des": "3DES", "sha1": "SHA-1", "ecdsa": "ECDSA"}
LEVELS = {"base": "Base", "optim": "Optim.", "exten": "Exten."}
CIPHERS = "aes", "3des"
SHORT_MESSAGE = 20  # bytes; with its padding, one block of SHA-1


@dataclass(frozen=True)
class Reading:
    """The conventions for all of the paper's programs. The defaults are the first reading."""

    key_setup: bool = True  # whether the ciphers' key schedules are timed
    verifying: bool = False  # whether ECDSA verifies the signature too
    pseudocode: bool = False  # whether the C of AES and SHA-1 has the loops of sections 3.1 and 3.2
    standard_des: bool = False  # whether DES has no shortcut but that of section 4.3.2
    aes_on_halves: bool = False  # whether AES at Exten. keeps each byte of its state in 16 bits
    hot_routines_only: bool = False  # whether Exten. leaves all but the main routine at Optim.
    energy_refitted: bool = False  # whether the energy unit is fitted to the second reading's programs


READINGS = Readings("bassalee", Reading())
FIRST, SECOND = READINGS.first, READINGS.second


@dataclass(frozen=True)
class Case:
    """One algorithm at one level, as in Tables 1 and 2. The other fields serve the paper's comparisons."""

    algorithm: str
    level: str
    textbook: bool = False  # without the algorithm-level optimisation of section 4.3
    sequence: int | None = None  # 2, 4 or 5: what Exten. uses in place of sequence 3 or 6
    multi_issue: bool = True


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
def blackfin(**changes: Any) -> Machine:
    """The machine, with those styles."""
    built = machine("blackfin", **changes)
    return Machine(built.name, Styles, built.parameters, built.sources)


def _source(case: Case, reading: Reading) -> Any:
    """The implementation that the case compiles."""
    exten, textbook = case.level == "exten", case.textbook
    match case.algorithm:
        case "aes" if exten:
            return pseudocode.AES_ON_HALVES if reading.aes_on_halves else cipher("rijndael", "one-table")
        case "aes" if reading.pseudocode:
            return pseudocode.TEXTBOOK_AES if textbook else pseudocode.AES
        case "aes":
            return cipher("rijndael", "textbook" if textbook else "bytes")
        case "3des" if reading.standard_des:
            return pseudocode.TEXTBOOK_TRIPLE_DES if textbook else pseudocode.TRIPLE_DES
        case "3des":
            return cipher("3des", "textbook" if textbook else "sums")
        case "sha1":
            return pseudocode.SHA1 if reading.pseudocode and not exten else cipher("sha1")
    return cipher("ecdsa-k163", "shift-and-add" if textbook else "comb")


@cache
def _compiled(source: Any, setup: bool, style: str, multi_issue: bool, rest_at_optim: bool) -> Program:
    if not rest_at_optim:
        trace = trace_once(source, setup=setup)
        return blackfin(multi_issue=multi_issue).compile(trace, style=style, per_call=True)
    whole, optim = (_compiled(source, setup, each, multi_issue, False) for each in (style, "optim"))
    return Program(whole.trace, whole.machine, whole.target, whole.options, others=dict(optim.routines))


def inputs(program: Program) -> dict[str, Any]:
    """A seeded key, and one block or a short message."""
    size = min(program.trace.block_bytes, SHORT_MESSAGE)
    sample = program.trace.sample(size)
    return sample | {"data": sample["data"][:size]}


@cache
def _run(program: Program, driven_by: Trace | None = None) -> Run:
    """A run of the program, or of its code under the driver of another trace."""
    program = program.timed_on(program.machine, driven_by) if driven_by else program
    return program.run(**inputs(program))


def compiled(case: Case, reading: Reading) -> Program:
    """The case's program. For ECDSA it is the one that signs."""
    setup = reading.key_setup and case.algorithm in CIPHERS
    style = f"sequence {case.sequence}" if case.sequence else case.level
    mixed = reading.hot_routines_only and (case.algorithm, case.level) == ("ecdsa", "exten")
    return _compiled(_source(case, reading), setup, style, case.multi_issue, mixed)


def runs(case: Case, reading: Reading) -> list[Run]:
    """The checked runs of the case's workload: one, or a signature and its verification."""
    program = compiled(case, reading)
    if case.algorithm == "ecdsa" and reading.verifying:
        return [_run(program), _run(program, trace_once(_source(case, reading), verify=True))]
    return [_run(program)]


_energy = cache(energy)


def cost(case: Case, reading: Reading) -> Cost:
    """What the case's whole workload takes."""
    done = runs(case, reading)
    return Cost(sum(run.cycles for run in done), sum(map(_energy, done)))
