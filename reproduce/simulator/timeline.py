"""When each instruction of a short window of a run issues, and what it waits for."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reproduce.errors import InputError
from reproduce.isa import Code, Line

from .costs import Timing
from .timing.out_of_order import CAUSES, OutOfOrderTiming

# The causes of the cycles from an instruction's issue on. All others are waits before it.
FROM_ISSUE = "issue", "delay slots", "multi-cycle", "branch"


class Event(NamedTuple):
    """One executed instruction. Cycles count from the start of the run.

    `stalls` has the cycles, by cause, between the issue before and its own, in which nothing issued. On
    an out-of-order core they are those between commits, and `stages` has the cycle of each other stage.
    """

    line: Line
    issue: int
    stalls: dict[str, int]
    stages: dict[str, int]


class Timeline:
    """An observer for `program.run` or `code.call`, which notes `count` instructions after the first `start`.

    Afterwards, `events()` gives them in the order of the program. NOPs are among them.
    """

    def __init__(self, start: int = 0, count: int = 64) -> None:
        if start < 0 or not 0 < count <= 1 << 16:
            raise InputError("a timeline starts at 0 or later, and has 1 to 65,536 instructions")
        self.start, self.count = start, count

    def attach(self, code: Code, timing: Timing) -> None:
        """Start to follow a run."""
        self._code, self._timing, self._seen = code, timing, 0
        self._origin, self._log = sum(timing.causes().values()), None
        self._events, self._carried = list[Event](), Counter[str]()  # the cycles after the last issue
        if isinstance(timing, OutOfOrderTiming):  # one more, for the commit before the first
            self._log = timing.watch(self.start - 1, self.count + 1)

    def advance(self, lines: NDArray[np.int32], addresses: NDArray[np.int64]) -> None:
        """Pass a chunk on to the timing model: around the window, a packet at a time."""
        first, self._seen = self.start - self._seen, self._seen + len(lines)
        wanted = range(max(0, first), min(len(lines), first + self.count))
        if self._log is not None or first > len(lines) or first + self.count <= 0:
            self._events += [Event(self._code.lines[lines[k]], 0, {}, {}) for k in wanted]
            return self._timing.advance(lines, addresses)
        starts = np.flatnonzero(np.array(self._code.opens)[lines])
        cuts = starts[max(0, starts.searchsorted(first, "right") - 2) : starts.searchsorted(wanted.stop) + 1]
        for packet in np.split(np.arange(len(lines)), cuts):
            before = Counter(self._timing.causes())
            self._timing.advance(lines[packet], addresses[packet])
            spent = Counter(self._timing.causes()) - before
            waits = Counter({cause: n for cause, n in spent.items() if cause not in FROM_ISSUE})
            issue, stalls = before.total() + waits.total() - self._origin, dict(self._carried + waits)
            for k in filter(wanted.__contains__, packet.tolist()):
                line = self._code.lines[lines[k]]
                self._events.append(Event(line, issue, stalls if k == packet[0] else {}, {}))
            if len(packet):
                self._carried = spent - waits - Counter({"issue": 1, "delay slots": 1})

    def events(self) -> list[Event]:
        """The instructions of the window: fewer than `count` if the run ended first."""
        if self._log is None:
            return self._events
        rows: Any = self._log.view(np.recarray)
        events = []
        for event, last, row in zip(self._events, rows, rows[1:], strict=False):
            stall = int(row.committed - max(last.committed, self._origin - 1) - 1)
            stages = {name: int(row[name]) - self._origin for name in ("fetched", "dispatched", "committed")}
            stalls = {CAUSES[row.cause]: stall} if stall > 0 else {}
            events.append(Event(event.line, int(row.issued) - self._origin, stalls, stages))
        return events
