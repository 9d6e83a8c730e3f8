"""The Blackfin's counts in the validation study, taken again with GDB's simulator."""

import struct

import pytest
from gnu_tools import ARENA, CALLERS, blackfin_cycles, execute

from reproduce.papers.studies import validation
from reproduce.tools import timing


def simulated(line, folder):
    (folder / "caller.s").write_text(CALLERS["bfin-elf"])
    execute("bfin-elf-as", folder / "caller.s", "-o", folder / "caller.o")
    execute("bfin-elf-as", validation.MEASURED / line["listing"], "-o", folder / "listing.o")
    execute("bfin-elf-ld", folder / "caller.o", folder / "listing.o", "-o", folder / "linked")
    rows = map(str.split, execute("bfin-elf-nm", "--portability", folder / "linked").decode().splitlines())
    symbols = {name: int(address, 16) for name, _, address, *_ in rows}
    arena, words = bytearray(256), [symbols["_" + line["function"]]]
    for argument in timing.arguments(line["arguments"].split()):
        words.append(argument if isinstance(argument, int) else symbols["arena"] + len(arena))
        arena += b"" if isinstance(argument, int) else argument
    struct.pack_into(f"<{len(words)}I", arena, 0, *words)
    (folder / "arena").write_bytes(arena.ljust(ARENA, b"\0"))
    with (folder / "arena").open("rb") as stdin:
        return blackfin_cycles(execute("bfin-elf-run", folder / "linked", stdin=stdin))


LINES = [line for line in validation.stored("counts") if line["machine"] == "blackfin"]


@pytest.mark.parametrize("line", LINES, ids=lambda line: line["listing"])
def test_the_simulator_gives_the_stored_count(line, tmp_path):
    assert simulated(line, tmp_path) == int(line["outside"])
