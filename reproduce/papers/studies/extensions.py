"""Burke's instructions of 2000 against those that RISC-V ratified, all on the CV32E40P.

Each new instruction takes the time of its nearest relative on that core, which is assumed: an SBOX that of
a load, a MULMOD that of a product, and the others one cycle. XBOX is left out, as it needs 64-bit registers.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from reproduce.ciphers import cipher
from reproduce.compiler import Machine, Run
from reproduce.isa import Instruction, Parameters
from reproduce.models import machine
from reproduce.models.alpha.extensions import OPTIMISED, ROTATES, SBOXES
from reproduce.models.riscv.extensions import EXTENSIONS
from reproduce.models.riscv.target import RiscV

from ..results import Table

CORE, MESSAGE_BYTES = "cv32e40p", 1024
BURKES = "3des", "blowfish", "idea", "mars", "rc4", "rc6", "rijndael", "twofish"
TODAYS = "aes-gcm", "ascon-aead128", "chacha20", "poly1305", "sha256", "sha512", "sha3-256", "sm4"
# SM4 is fastest with four tables anyway. The others have a variant that is written for an instruction.
VARIANTS = {"sm4": ("four-tables", "none"), "3des": ("xbox", "SBOX"), "aes-gcm": ("clmul", "zbc", "zbkc")}
PROPOSALS = {
    "ROL": [replace(i, classes={}) for i in ROTATES if i.name in ("rol", "ror")],
    "ROLX": [replace(i, classes={}) for i in OPTIMISED if i.name in ("rolx", "rorx")],
    "SBOX": [replace(i, syntax="sbox {p}, {a}, {d}", unit="load", classes={}) for i in SBOXES],
    "MULMOD": [replace(i, classes={}) for i in OPTIMISED if i.name == "mulmod"],
}
BIT_MANIPULATION = [name for name in EXTENSIONS if name.startswith("zb")]


class _WithProposals(RiscV):
    """RISC-V with some of Burke's instructions. The name of a style lists those that it has."""

    @classmethod
    def styles_of(cls, parameters: Parameters) -> tuple[str, ...]:
        return *PROPOSALS, " ".join(PROPOSALS)

    def built_in(self) -> Sequence[Instruction]:
        return [*super().built_in(), *(i for name in self.style.split() for i in PROPOSALS[name])]

    @property
    def indexed(self) -> bool:  # type: ignore[override]
        """Whether each table needs a pointer of its own, as it does for SBOX, which has no displacement."""
        return "SBOX" in self.style


def _run(name: str, added: Sequence[str]) -> Run:
    """An algorithm's run on the core with these proposals, or with these extensions."""
    switches: dict[str, Any] = {key: True for key in added if key in EXTENSIONS}
    core, style = machine(CORE, **switches), None
    if added and added[0] in PROPOSALS:
        core, style = Machine(CORE, _WithProposals, core.parameters, core.sources), " ".join(added)
    variant, *suited = VARIANTS.get(name, [""])
    trace = cipher(name, variant if {"none", *added}.intersection(suited) else None).trace()
    return core.compile(trace, style=style).run(**trace.sample(MESSAGE_BYTES))


def _used(run: Run, added: Iterable[str]) -> dict[str, frozenset[str]]:
    """The mnemonics in the code, for each proposal or extension that has some there."""
    present = frozenset(line.instruction.name for line in run.program.code.lines)
    found = {key: present & {i.name for i in (PROPOSALS | EXTENSIONS)[key]} for key in added}
    return {key: names for key, names in found.items() if names}


def _measure(name: str) -> Table:
    """An algorithm with all the proposals, with all the extensions, and with each one that it uses alone."""
    runs = {"none": _run(name, []), "Burke": _run(name, [*PROPOSALS]), "ratified": _run(name, [*EXTENSIONS])}
    wholes = [(runs["Burke"], [*PROPOSALS]), (runs["ratified"], [*EXTENSIONS])]
    if _used(runs["ratified"], EXTENSIONS).keys() - BIT_MANIPULATION:  # Zk may hide a use of the others
        wholes.append((_run(name, BIT_MANIPULATION), BIT_MANIPULATION))
    for whole, added in wholes:
        used = _used(whole, added)
        known = {frozenset[str]().union(*used.values()): whole}  # runs by the new instructions that they use
        for key in (key for key in used if key not in runs):
            runs[key] = known[used[key]] = known.get(used[key]) or _run(name, [key])
    return [
        {"cipher": name, "added": key, "cycles_per_byte": run.cycles / MESSAGE_BYTES}
        | {"code_bytes": run.program.code_bytes, "table_bytes": run.program.table_bytes}
        for key, run in runs.items()
    ]


def _aes_block(zkne: bool) -> Table:
    """One call for one AES-128 block, unrolled."""
    trace = cipher("rijndael").trace()
    run = machine(CORE, zkne=zkne).compile(trace, unroll=True, per_call=True).run(**trace.sample(16))
    return [{"aes": "Zkne" if zkne else "tables", "instructions": run.instructions, "cycles": run.cycles}]


def jobs() -> list[Callable[[], Table]]:
    """One job for each algorithm, and two for a block of AES."""
    blocks = [partial(_aes_block, zkne) for zkne in (False, True)]
    return [*(partial(_measure, name) for name in BURKES + TODAYS), *blocks]
