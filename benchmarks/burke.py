"""The speed and memory of the out-of-order model, and the time that Burke's paper takes."""

import time
import tracemalloc
from collections.abc import Callable

import reproduce
from benchmarks import Line, child_seconds, paper_seconds

ITERATIONS = 10_000
SHORT = 1 << 16  # bytes in the shorter session


def _two_rounds() -> list[str]:
    """Table AES for x86-64: the state goes from four registers to four others, and back."""
    lines = []
    first, second = ("eax", "ebx", "ecx", "edx"), ("r8d", "r9d", "r10d", "r11d")
    for round_, (old, new) in enumerate(((first, second), (second, first))):
        for column, target in enumerate(new):
            lines.append(f"movl {16 * round_ + 4 * column}(%r13), %{target}")
            for row in range(4):
                lines.append(f"movl %{old[(column + row) % 4]}, %esi")
                lines += [f"shrl ${8 * row}, %esi"] * (row > 0) + ["movzbl %sil, %esi"] * (row < 3)
                lines.append(f"xorl {1024 * row}(%r12,%rsi,4), %{target}")
    return lines


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _peak(work: Callable[[], object]) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure() -> list[Line]:
    """Times are CPU times, the least of five taken in turn."""
    trace = reproduce.cipher("rijndael").trace(mode="cbc")
    program = reproduce.machine("4w-base").compile(trace)
    oldest = program.timed_on(reproduce.machine("4w-base", issue_order="oldest"))
    short, long = trace.sample(SHORT), trace.sample(10 * SHORT)
    instructions, source = program.run(cold=True, **long).instructions, _two_rounds()
    oldest.run(**short)
    times = [
        (
            _seconds(lambda: program.run(cold=True, **short)),
            _seconds(lambda: program.run(cold=True, **long)),
            _seconds(lambda: oldest.run(cold=True, **long)),
            child_seconds(
                "llvm-mca",
                "-mtriple=x86_64",
                "-mcpu=skylake",
                f"-iterations={ITERATIONS}",
                text="\n".join(source),
            ),
        )
        for _ in range(5)
    ]
    brief, lengthy, by_age, theirs = map(min, zip(*times, strict=True))
    speed, quick = (instructions / ours / (ITERATIONS * len(source) / theirs) for ours in (lengthy, by_age))
    growth = (_peak(lambda: program.run(**long)) - _peak(lambda: program.run(**short))) / (9 * SHORT)
    whole = paper_seconds("burke")
    return [
        ("Rijndael on 4w-base: instructions a second, over llvm-mca's", speed, "10 or more", speed >= 10),
        ('the same with issue_order="oldest"', quick, "40 or more", quick >= 40),
        ("time for a session ten times as long", lengthy / brief, "11 times at most", lengthy / brief <= 11),
        ("bytes of memory for each further byte of data", growth, "copies of the data: under 5", growth < 5),
        ("CPU seconds for Burke's paper", whole, "under 40", whole < 40),
    ]
