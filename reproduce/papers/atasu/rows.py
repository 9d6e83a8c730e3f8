"""Our values for the paper's rows, keyed by their ids without the paper's name."""

from collections import Counter
from functools import cache
from itertools import product

from reproduce.isa import Line
from reproduce.tracing import Array
from reproduce.tracing.routine import Loop, Op, operations

from ..results import Rows
from ..running import profile
from .runs import DIRECTIONS, KEY_BITS, MISS_CYCLES, Case, Reading, cold, inputs, program, warm

COMPACT = "v1", "v1t", "proposed"
SIZED = "v1", "v1t", "v2"
TABLE_6 = ("v1", "enc"), ("v2", "enc"), ("v1t", "dec"), ("v2", "dec")
TABLE_NAMES = {("enc", 1): "sbox", ("dec", 1): "invsbox", ("enc", 4): "enc", ("dec", 4): "dec"}


def look_up_tables(version: str, direction: str) -> dict[str, Array]:
    """The tables that the function for a block reads, smallest first, by their names in Table 2."""
    body = program(Case(version, direction)).trace.routines["blocks"].body
    tables = dict.fromkeys(op.array for op in operations(body) if op.array and op.array.kind == "table")
    return {TABLE_NAMES[direction, t.width]: t for t in sorted(tables, key=lambda table: table.size)}


def mixes(work: Op | Line) -> bool:
    """Whether an operation, or the one that an instruction serves, is part of (Inv)MixColumn."""
    op = work.origin if isinstance(work, Line) else work
    function = op.source.function if op and op.source else ""
    return "mix_column" in function or function == "xtime"


def mix_operations(version: str, direction: str = "enc") -> dict[str, int]:
    """The XORs, rotates and doublings of one traced round's mixing. An xtime has one subtraction."""
    body = program(Case(version, direction)).trace.routines["blocks"].body
    (rounds,) = (item for item in body if isinstance(item, Loop))
    mixing = (op for op in operations(rounds.body) if mixes(op))
    counts = Counter((op.source.function == "xtime", op.name) for op in mixing if op.source)
    rotates = counts[False, "rotl"] + counts[False, "rotr"]
    return {"xor": counts[False, "xor"], "rotate": rotates, "xtime": counts[True, "sub"]}


def one_mix_column(version: str) -> list[Line]:
    """The instructions that mix the first column to be mixed, picked out of the scheduled code."""
    code = program(Case(version, "enc")).code
    chosen, held = list[Line](), set[str]()  # the registers with a value that the chosen lines made
    for line in code.lines[code.labels["blocks"] :]:
        if mixes(line) and not line.instruction.loads and (not chosen or held.intersection(line.reads)):
            chosen.append(line)
            held.update(line.writes)
        else:
            held.difference_update(line.writes)
    return chosen


def mix_share(case: Case, reading: Reading) -> float:
    """The percentage of a warm block's cycles that go to the instructions that mix."""
    code = program(case, reading)
    first = code.code.labels["blocks"]
    cycles = profile(code, inputs(128, 1))[1][first:]
    return float(100 * cycles[list(map(mixes, code.code.lines[first:]))].sum() / cycles.sum())


def _fixed_rows() -> Rows:
    """Table 2 and section 3.1, which are the same under every reading."""
    rows: Rows = {}
    for direction in DIRECTIONS:
        rows |= {f"t2.{name}": table.size for name, table in look_up_tables("v2", direction).items()}
    for version in COMPACT:
        rows |= {f"mixcolumn.{version}.{name}": count for name, count in mix_operations(version).items()}
    return rows


def _warm_rows(reading: Reading) -> Rows:
    """Tables 3 and 4, and MixColumn's share."""
    rows = {"mixcolumn.share": mix_share(Case("v1", "enc"), reading)}
    for direction in DIRECTIONS:
        rows |= {f"t3.{version}.{direction}": warm(Case(version, direction), reading) for version in COMPACT}
        for version, n in product(("bc", "v2"), KEY_BITS):
            rows[f"t4.{version}.{n}.{direction}"] = warm(Case(version, direction, n), reading)
    return rows


def _memory_rows(reading: Reading) -> Rows:
    """Table 5. V1's key schedules are those of BC's encryption, and V1T's those of its decryption."""
    rows: Rows = {}
    for version in SIZED:
        enc, dec = (program(Case(version, direction), reading) for direction in DIRECTIONS)
        expands = {"v1": ("bc", "enc"), "v1t": ("bc", "dec"), "v2": ("v2", "enc")}[version]
        schedules = [program(Case(*expands, key_bits), reading) for key_bits in KEY_BITS]
        inverse_pass = dec.code.sizes["setup"] - enc.code.sizes["setup"]
        blocks = enc.code.sizes["blocks"] + dec.code.sizes["blocks"]
        sizes = {"code": blocks + inverse_pass + sum(schedule.code.sizes["setup"] for schedule in schedules)}
        sizes["ro"] = sum(map(len, {table.contents for table in (*enc.tables, *dec.tables)}))
        sizes["zi"] = schedules[-1].trace.routines["setup"].arguments[-1].size
        sizes["total"] = sum(sizes.values())
        rows |= {f"t5.{version}.{part}": size for part, size in sizes.items()}
    return rows


def _cold_rows(reading: Reading) -> Rows:
    """Tables 6 to 8, and the misses that the mini-cache saves."""
    rows: Rows = {}
    for version, direction in TABLE_6:
        for name, minicache in ("minicache", True), ("plain", False):
            case = Case(version, direction, minicache=minicache)
            rows[f"t6.{version}.{direction}.{name}"] = cold(case, 1, reading).total()
    for table, direction in zip(("t7", "t8"), DIRECTIONS, strict=True):
        for version, blocks in product(("bc", "v2"), range(1, 5)):
            rows[f"{table}.{version}.{blocks}"] = cold(Case(version, direction), blocks, reading).total()
        plain, mapped = (cold(Case("bc", direction, minicache=m), 1, reading) for m in (False, True))
        rows[f"misses-saved.{direction}"] = (plain["data miss"] - mapped["data miss"]) / MISS_CYCLES
    return rows


@cache
def values(reading: Reading) -> Rows:
    """Every row."""
    return _fixed_rows() | _warm_rows(reading) | _memory_rows(reading) | _cold_rows(reading)
