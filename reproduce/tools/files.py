"""Writes and checks result files. All have one number format, and a write changes all files or none."""

import csv
import io
import math
import os
import signal
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path
from types import SimpleNamespace

import numpy as np

Record = Mapping[str, str]


def number(value: float, digits: int = 6) -> str:
    """A number as text without an exponent, its decimals rounded to `digits` significant digits."""
    if not math.isfinite(value):
        return "" if math.isnan(value) else str(float(value))
    if abs(value) >= 10 ** (digits - 1):
        return str(round(value))
    return f"{Decimal(f'{float(value):z.{digits}g}'):f}"


def text(value: object) -> str:
    """A value as it stands in a CSV file."""
    if value is None:
        return ""
    if isinstance(value, (bool, np.bool)):
        return str(value).lower()
    return number(float(value)) if isinstance(value, (float, np.floating)) else str(value)


def to_csv(columns: Sequence[object], rows: Iterable[Iterable[object]]) -> str:
    """A table as the text of a CSV file."""
    lines: list[str] = []  # the writer quotes a cell with either character of its own line end, CR LF
    csv.writer(SimpleNamespace(write=lines.append)).writerows(map(text, row) for row in (columns, *rows))
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)


def read_csv(path: Path, columns: Sequence[str]) -> list[Record]:
    """The rows that an earlier run wrote, if there was one. They may have further columns."""
    if not path.exists():
        return []
    header, *rows = _lines(_read(path)) or [[]]
    if header[: len(columns)] != list(columns) or any(len(row) != len(header) for row in rows):
        raise ValueError(f"{path} does not have the columns {', '.join(columns)}; `all` writes it afresh")
    return [dict(zip(header, row)) for row in rows]


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def _lines(content: str) -> list[list[str]]:
    return [row for row in csv.reader(io.StringIO(content)) if any(row)]


def write(contents: Mapping[Path, str]) -> None:
    """Write every file beside its place, then swap them all in. A failure before that changes nothing."""
    staged: dict[Path, Path] = {}
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():  # Ctrl-C and `kill` must not split the swap
            for stop in signal.SIGINT, signal.SIGTERM:
                undo.callback(signal.signal, stop, signal.signal(stop, signal.SIG_IGN))
        for path, content in contents.items():
            if path.is_dir():
                raise ValueError(f"{path} is a directory, so the file of that name cannot be written")
            path.parent.mkdir(parents=True, exist_ok=True)
            staged[path] = path.with_name(f".{path.name}.{os.getpid()}.tmp")
            undo.callback(staged[path].unlink, missing_ok=True)
            staged[path].write_text(content, encoding="utf-8", newline="\n")
        for path, temporary in staged.items():
            temporary.replace(path)


def differences(path: Path, content: str) -> list[str]:
    """One line for each row in which a CSV file differs from its freshly computed content."""
    if not path.is_file():
        return [f"{path}: missing"]
    stored, fresh = _lines(_read(path)) or [[]], _lines(content)
    if stored == fresh:
        return []
    header = fresh[0]
    if stored[0] != header:
        return [f"{path}: has the columns {','.join(stored[0])}, not {','.join(header)}"]

    # A row is named by the fewest leading columns that tell the rows apart.
    widths = range(1, len(header) + 1)
    width = next((n for n in widths if len({tuple(row[:n]) for row in fresh}) == len(fresh)), len(header))
    old, new = ({",".join(row[:width]): row for row in rows[1:]} for rows in (stored, fresh))
    lines = [f"{path}: {key}: missing" for key in new if key not in old]
    for key, row in old.items():
        if key not in new:
            lines.append(f"{path}: {key}: not a result")
        elif row != new[key]:
            cells = zip_longest(header, row, new[key], fillvalue="")
            changes = [f"{column} is {was!r}, computed {now!r}" for column, was, now in cells if was != now]
            lines.append(f"{path}: {key}: {'; '.join(changes)}")
    return lines or [f"{path}: rows are repeated or out of order"]
