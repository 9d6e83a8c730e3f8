"""One block of every cipher on every machine: what its graph allows, and what its program takes."""

from collections.abc import Callable, Sequence
from functools import partial

from reproduce.ciphers import CIPHERS, cipher
from reproduce.models import MACHINES, machine

from ..results import Table
from .later import WHOLE_MESSAGES

COLUMNS = "cipher", "machine", "instructions", "critical_path", "ilp", "lower_bound", "list_cycles", "cycles"

# The ciphers and machines whose rows a run of one paper refreshes.
_SUBJECTS = {
    "wollinger": ("rijndael twofish rc6 mars mars-original serpent", "clapp c6201 c64x"),
    "burke": ("3des blowfish idea mars rc4 rc6 rijndael twofish", "4w-base 4w 4w+ 8w+ df"),
    "atasu": ("rijndael", "sa1110"),
    "bassalee": ("rijndael des 3des sha1", "blackfin"),
}
# A signature's control depends on its data, so no one graph describes it.
_NO_BLOCK = "ecdsa-k163", *WHOLE_MESSAGES


def _measure(name: str, machines: Sequence[str]) -> Table:
    """Encrypt one block with the default key size, in CBC mode if the cipher has modes."""
    algorithm = cipher(name)
    trace = algorithm.trace(mode="cbc") if algorithm.modes else algorithm.trace()
    size = algorithm.block_bytes if algorithm.key_bits else 0  # padding fills a hash's block
    lines = []
    for on in machines:
        program = machine(on).compile(trace)
        graph = program.instructions, program.critical_path, program.ilp
        cycles = program.lower_bound, program.list_cycles, program.run(**trace.sample(size)).cycles
        lines.append(dict(zip(COLUMNS, (name, on, *graph, *cycles))))
    return lines


def jobs(paper: str | None = None) -> list[Callable[[], Table]]:
    """One job for each cipher: all of them on every machine, or only those of one paper."""
    ciphers, machines = map(str.split, _SUBJECTS.get(paper, ("", ""))) if paper else (CIPHERS, MACHINES)
    on = [name for name in machines if name in MACHINES]
    return [partial(_measure, name, on) for name in ciphers if name in CIPHERS and name not in _NO_BLOCK]
