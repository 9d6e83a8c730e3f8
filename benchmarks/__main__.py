"""Run the benchmarks named, or all of them: `python -m benchmarks [NAME ...]`. Use an idle machine."""

import pkgutil
import subprocess
import sys
from importlib import import_module

import benchmarks

NAMES = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if module.name[0] != "_"]


def main(chosen: list[str]) -> int:
    """The exit status: 1 if a target is missed, 2 for an unknown name."""
    if unknown := [name for name in chosen if name not in NAMES]:
        print(f"error: unknown benchmark {unknown[0]!r}; choose from {', '.join(NAMES)}", file=sys.stderr)
        return 2
    if len(chosen) != 1:  # a process for each, as one's objects would slow the next one's garbage collector
        statuses = [subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in chosen or NAMES]
        return int(any(statuses))
    print(*chosen, flush=True)
    missed = 0
    for what, figure, target, met in import_module(f"benchmarks.{chosen[0]}").measure():
        verdict = f" ({target}: {'met' if met else 'MISSED'})" if target else ""
        print(f"  {figure:9.2f}  {what}{verdict}", flush=True)
        missed += not met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
