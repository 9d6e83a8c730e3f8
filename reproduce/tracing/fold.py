"""Turn a tape back into a routine's body, with one Loop for each loop() that ran.

The iterations of a loop must agree row for row. An operand that differs between them is either a row
of the same iteration or becomes a phi. Only the rows are compared, never the values they computed.
"""

from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from . import tape
from .operations import ARITY, CODES, NAMES, operand_bits
from .routine import Body, Loop, Op, Operand, Phi
from .tape import TABLES, A, Array, C, CipherError, constant_of, source_of

Rows = NDArray[np.int64]
Made = dict[tuple[int, int], int]
History = tuple[int, ...]  # the row or constant that one operand is in each iteration
_MUST_AGREE = {"operations": [tape.OPERATION, tape.BITS], "arrays or slices": [*range(tape.ARRAY, tape.BITS)]}
_DIFFERENT = (
    "the iterations of this loop() differ: {}; start a changing variable as a word, such as word(0),"
    " use the counter or a table, or unroll the loop with range()."
)


def fold(rows: Rows, arguments: Sequence[Array], made: Made | None = None) -> Body:
    """Rebuild a routine's operations and loops from the rows of its tape, where argument j is array j + 1.

    `made[row, j]` tells at which row the constant operand j of a row became a word. A constant made before a
    loop may be a variable's first value; any other must be equal in all iterations. Checked tapes omit it.
    """
    return _Folder(rows, arguments, made or {}).body(0, len(rows), [])


class _Folder:
    def __init__(self, rows: Rows, arguments: Sequence[Array], made: Made) -> None:
        self.rows, self.made = rows.copy(), made
        self.arrays = dict(enumerate(arguments, 1))
        self.values: dict[int, Operand] = {}
        self.numbers = count(len(rows))  # phis are numbered like rows, past the end of the tape
        self.ends = self._match_loops()

    def fail(self, row: int, sentence: str) -> CipherError:
        return CipherError(source_of(int(self.rows[row, tape.PLACE])), sentence)

    def _match_loops(self) -> dict[int, int]:
        """The end row of each loop row. An end mark carries the place of its loop's iteration marks."""
        codes, ends, open_loops = self.rows[:, tape.OPERATION], {}, []
        marks = np.flatnonzero((codes == CODES["loop"]) | (codes == CODES["end"]))
        for row, code in zip(marks.tolist(), codes[marks].tolist(), strict=True):
            if code == CODES["loop"]:
                open_loops.append(row)
            elif open_loops and self.rows[open_loops[-1] + 1, tape.PLACE] == self.rows[row, tape.PLACE]:
                ends[open_loops.pop()] = row
            else:
                break
        if open_loops:
            raise self.fail(open_loops[-1], "a loop() must run all its iterations, without break or return.")
        return ends

    def get(self, operand: int, closed: list["_Loop"]) -> Operand:
        if operand < 0:
            return constant_of(operand)
        for loop in closed:
            if loop.start <= operand < loop.stop:
                return loop.result(operand)
        return self.values[operand]

    def body(self, row: int, stop: int, closed: list["_Loop"]) -> Body:
        """Fold rows[row:stop]. `closed` lists the ended loops whose values may be used, and grows."""
        body: Body = []
        while row < stop:
            code, *operands, key, offset, width, entries, bits, place = self.rows[row].tolist()
            name, source = NAMES[code], source_of(place)
            if name == "loop":
                iterations = constant_of(operands[0])
                if iterations > 1:
                    loop = _Loop(self, row, iterations, closed)
                    body.append(loop.loop)
                    closed.append(loop)
                    row = loop.stop
            elif name == "iteration":  # the only iteration of its loop
                self.values[row] = 0
            elif name == "scratch":
                array = Array(f"scratch{len(self.arrays)}", entries, width, "scratch")
                self.arrays.setdefault(key, array)
            elif name != "end":
                args = tuple(self.get(operand, closed) for operand in operands[: ARITY[name]])
                touched = self.arrays.get(key) or TABLES.get(key)
                self.values[row] = op = Op(name, args, source, touched, offset, width, entries=entries)
                op.bits = bits
                body.append(op)
            row += 1
        return body


class _Loop:
    """Folds one loop, and later finds the phis for those of its values that are used after it."""

    def __init__(self, folder: _Folder, row: int, iterations: int, closed: list["_Loop"]) -> None:
        self.folder, self.row, self.iterations = folder, row, iterations
        self.start, self.stop = row + 1, folder.ends[row]
        self.length = (self.stop - self.start) // iterations
        self.loop = Loop(iterations, source_of(int(folder.rows[row, tape.PLACE])))
        self.variables: dict[tuple[History, int], int] = {}  # the phis' numbers, by history and width
        self.nexts: dict[int, int] = {}
        self.phis: dict[int, Phi] = {}
        self._find_variables(self._same_iterations())
        self.inner = list(closed)
        for (history, bits), number in self.variables.items():
            self._declare(number, folder.get(history[0], closed), bits)
        folder.values[self.start] = self.loop.counter
        self.loop.body = folder.body(self.start + 1, self.start + self.length, self.inner)
        for number, following in self.nexts.items():
            self.phis[number].next = folder.get(following, self.inner)

    def _differ(self, row: int, how: str) -> CipherError:
        return self.folder.fail(row, _DIFFERENT.format(how))

    def _same_iterations(self) -> Rows:
        rows = self.folder.rows[self.start : self.stop]
        firsts = rows[:: self.length, tape.OPERATION]
        if len(rows) % self.iterations or (firsts != CODES["iteration"]).any():
            raise self._differ(self.row, "they do different operations")
        iterations = rows.reshape(self.iterations, self.length, -1)
        for how, columns in _MUST_AGREE.items():
            differs = (iterations[:, :, columns] != iterations[0][:, columns]).any(axis=(0, 2))
            if differs.any():
                raise self._differ(self.start + int(differs.argmax()), f"they use different {how} here")
        return iterations

    def _find_variables(self, iterations: Rows) -> None:
        operands = iterations[:, :, A : C + 1]
        steps = np.arange(self.iterations)[:, None, None] * self.length
        inside = (operands[0] >= self.start) & (operands[0] < self.start + self.length)
        local = inside & (operands - steps == operands[0]).all(axis=0)
        varying = ~local & (operands != operands[0]).any(axis=0)
        for row, column in np.argwhere(varying).tolist():
            history = tuple(operands[:, row, column].tolist())
            if max(history) < 0 and self.folder.made.get((self.start + row, column), 0) >= self.start:
                raise self._differ(self.start + row, "they use different constants here")
            code, bits = iterations[0, row, [tape.OPERATION, tape.BITS]].tolist()
            operands[0, row, column] = self._variable(history, operand_bits(NAMES[code], bits, column))
        pending = list(self.variables.items())
        for (history, bits), number in pending:
            following = self._existing(history[1:], bits)
            if following is None:
                following = self._variable(history[1:], bits)
                pending.append(((history[1:], bits), following))
            self.nexts[number] = following

    def _existing(self, history: History, bits: int) -> int | None:
        """A row, phi or invariant whose value in each iteration t is history[t], if there is one."""
        first = history[0]
        same_row = history == tuple(range(first, first + len(history) * self.length, self.length))
        if same_row and self.start <= first < self.start + self.length:
            return first
        known = (n for (old, w), n in self.variables.items() if w == bits and old[: len(history)] == history)
        invariant = len(set(history)) == 1 and not self.start <= first < self.stop
        return next(known, first if invariant else None)

    def _variable(self, history: History, bits: int) -> int:
        if (history, bits) not in self.variables:
            self.variables[history, bits] = next(self.folder.numbers)
            # A first value from the iteration itself could only be read after it was made.
            if self.start <= history[0] < self.stop:
                raise self._differ(self.row, "a value comes from a different place in each")
        return self.variables[history, bits]

    def _declare(self, number: int, first: Operand, bits: int) -> None:
        self.phis[number] = phi = Phi(first, bits=bits)
        self.loop.phis.append(phi)
        self.folder.values[number] = phi.inside

    def _last(self, number: int) -> int | None:
        """The row whose value a variable holds when the loop has ended."""
        for iteration in reversed(range(self.iterations)):
            number = self.nexts[number]
            if number not in self.nexts:
                return number + iteration * self.length if self.start <= number < self.stop else None
        return None

    def _holding(self, row: int) -> int:
        """The phi that holds this row's value when the loop has ended. It is added if there is none."""
        number = next((number for number in self.nexts if self._last(number) == row), None)
        if number is None:
            last = row - (self.iterations - 1) * self.length
            following = last if last >= self.start else self._holding(row + self.length)
            self._declare(number := next(self.folder.numbers), 0, int(self.folder.rows[row, tape.BITS]))
            self.nexts[number] = following
            self.phis[number].next = self.folder.get(following, self.inner)
        return number

    def result(self, row: int) -> Op:
        """The value of a row of any iteration, for use after the loop."""
        return self.phis[self._holding(row)].result
