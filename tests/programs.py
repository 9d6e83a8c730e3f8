"""Random word programs, and a plain interpreter of folded routines to compare others with."""

import random
from dataclasses import dataclass
from types import SimpleNamespace

from reproduce import tracing
from reproduce.ciphers import BlockCipher
from reproduce.tracing.multiblock import multiblock
from reproduce.tracing.operations import evaluate, permuted
from reproduce.tracing.routine import Loop, Op, unrolled

KEY_WORDS = 32
_EDGES = 0, 1, 2, 3, 8, 15, 16, 31, 32, 63, 255, 0x7FFF, 0x8000, 0xFFFF, 0xFF00, 1 << 31, 0xFFFFFFFF
_BINARY = ["({} " + symbol + " {})" for symbol in ("+", "-", "*", "&", "|", "^", "+", "^")]
_BINARY += ["({} << word({}))", "({} >> word({}))"]  # only a count that is a word may pass 31
_BINARY += [name + "({}, {})" for name in ("rotl", "rotr", "less", "equal", "mulmod")]
_UNARY = ["(~{})", "(-{})", "bswap({})", *(f"byte({{}}, {k})" for k in range(4))]


class _Writer:
    def __init__(self, seed, depth, variables, memory):
        self.random, self.depth, self.memory = random.Random(seed), depth, memory
        self.names = [f"v{j}" for j in range(variables)]
        self.counters = []  # (name, trips) of the loops around this line

    def constant(self):
        return hex(self.random.choice([*_EDGES, *(self.random.getrandbits(n) for n in (5, 12, 32, 32))]))

    def index(self, length):
        """Constant, affine in the counters, or masked data."""
        pick = self.random.choice
        kind = pick(["constant", "data", "affine", "affine"])
        if kind == "data":
            return f"{pick(self.names)} >> {pick([0, 0, 2, 8, 24])} & {length - 1}"
        terms, low, high = "", 0, 0
        for name, iterations in self.counters if kind == "affine" else []:
            stride = pick([-2, -1, 1, 1, 2, 4])
            reach = stride * (iterations - 1)
            if high - low + abs(reach) < length:
                terms += f" {'-' if stride < 0 else '+'} {abs(stride)} * {name}"
                low, high = low + min(reach, 0), high + max(reach, 0)
        return f"{self.random.randrange(-low, length - high)}{terms}"

    def cell(self):
        """An entry of the scratch array, through one of three views that alias."""
        view, length = self.random.choice([("W", 8), ("W", 8), ("W[4:]", 4), ("as_bytes(W)", 32)])
        return f"{view}[{self.index(length)}]"

    def expression(self, size):
        pick = self.random.choice
        if not size:
            return pick(self.names + [name for name, _ in self.counters])
        x = self.expression(size - 1)
        y = self.constant() if self.random.random() < 0.4 else self.expression(self.random.randrange(size))
        match pick(["binary"] * 8 + ["unary", "unary", "select", "permute", "table", "table", "key", "cell"]):
            case "binary":
                return pick(_BINARY).format(*((y, x) if self.random.random() < 0.2 else (x, y)))
            case "unary":
                return pick(_UNARY).format(x)
            case "select":
                return f"select({pick([x, f'{x} & 1', f'less({x}, {y})'])}, {y}, {pick(self.names)})"
            case "permute":
                return f"permute({x}, {y}, PICKS)"
            case "table":
                return f"{pick(['T8', 'T16', 'T32'])}[{pick([f'byte({x}, {pick(range(4))})', f'{x} & 63'])}]"
            case "cell" if self.memory:
                return self.cell()
        return f"K[{self.index(KEY_WORDS)}]"

    def statements(self, count):
        pick = self.random.choice
        for _ in range(count):
            value = self.expression(self.random.randint(1, 3))
            match pick(["update"] * 4 + ["assign", "rotate", "delay", "store", "store", "loop", "loop"]):
                case "assign":
                    yield f"{pick(self.names)} = {pick([value, self.expression(0)])}"
                case "rotate":
                    names = self.random.sample(self.names, self.random.randint(2, len(self.names)))
                    yield f"{', '.join(names)} = {', '.join(names[1:] + names[:1])}"
                case "delay":
                    a, b, c = self.random.sample(self.names, 3)
                    yield f"{a}, {b}, {c} = {b}, {c}, {a} ^ {value}"
                case "store" if self.memory:
                    yield f"{self.cell()} = {value}"
                    yield f"{pick(self.names)} += {self.cell()}"
                case "loop" if len(self.counters) < self.depth:
                    self.counters.append((f"i{len(self.counters)}", pick([1, 2, 2, 3, 4, 5, 7])))
                    yield "for {} in loop({}):".format(*self.counters[-1])
                    yield from ("    " + line for line in self.statements(self.random.randint(1, 5)))
                    self.counters.pop()
                case _:
                    yield f"{pick(self.names)} {pick('^+-')}= {value}"


def source(seed, statements=10, depth=2, variables=6, memory=True):
    """The text of `encrypt(K, block)`, with loops nested at most `depth` deep and at least four variables.

    Every variable and scratch word reaches the result. Without `memory` there is no scratch array.
    """
    writer = _Writer(seed, depth, variables, memory)
    lines = ["v0, v1, v2, v3 = block"]
    lines += [f"v{j} = {'word(0)' if j == 4 else f'K[{j % KEY_WORDS}]'}" for j in range(4, variables)]
    if memory:
        lines += ["W = scratch(8)", "for j in range(8):", "    W[j] = K[j + 8]"]
    lines += writer.statements(statements)
    lines += [f"v{j % 4} += v{j}" for j in range(4, variables)]
    if memory:
        lines += ["for j in range(4):", "    v0, v1, v2, v3 = v1, v2, v3, (v0 ^ W[j]) + W[j + 4]"]
    lines += ["return v0, v1, v2, v3"]
    return "def encrypt(K, block):\n" + "".join(f"    {line}\n" for line in lines)


_numbers = random.Random(0)
_SCOPE = {name: getattr(tracing, name) for name in tracing.language.__all__}
_SCOPE |= {f"T{n}": tracing.table((_numbers.getrandbits(n) for _ in range(256)), n) for n in (8, 16, 32)}
_SCOPE["PICKS"] = tracing.table(_numbers.sample(range(64), 32), bits=8)


def from_source(text, name="random", built_in=False, **options):
    """A cipher of four words whose schedule is its key. It has no inverse, and `.source` is its text."""
    scope = _SCOPE | {"__name__": "reproduce.example" if built_in else "example"}  # Numba compiles built-ins
    exec(compile(text, f"<{name}>", "exec"), scope)
    made = BlockCipher(name, scope["encrypt"], key_bits=32 * KEY_WORDS, **options)
    made.source = text
    return made


def random_cipher(seed, **options):
    """The cipher of `source(seed, **options)`; depth=0 gives straight-line code."""
    return from_source(source(seed, **options), f"random-{seed}")


def interpret_ciphers(monkeypatch):
    """Trace and run in plain Python for the rest of a test: milliseconds a cipher, and not seconds.

    Only `tracing.functions` is switched, so other code compiled by Numba stays fast.
    """
    monkeypatch.setattr(
        "reproduce.tracing.functions.numba", SimpleNamespace(config=SimpleNamespace(DISABLE_JIT=1))
    )


def interpret(routine, arrays, groups=1):
    """Run a folded routine on NumPy arrays; `groups` is the count of a loop over the blocks."""
    memory = {shape: array.data.cast("B") for shape, array in zip(routine.arguments, arrays, strict=True)}
    values = {}

    def get(operand):
        if isinstance(operand, Op):
            return groups if operand.name == "blocks" else values[operand]
        return operand

    def access(op, index, value=None):
        if op.array not in memory:
            memory[op.array] = op.array.contents or bytearray(b"\xa5" * op.array.size)
        start = op.offset + index * op.width
        assert 0 <= start <= len(memory[op.array]) - op.width
        if value is not None:
            memory[op.array][start : start + op.width] = value.to_bytes(8, "little")[: op.width]
        return int.from_bytes(memory[op.array][start : start + op.width], "little")

    def run(body):
        for item in body:
            if isinstance(item, Loop):
                state = [get(phi.first) for phi in item.phis]
                for iteration in range(get(item.iterations)):
                    values[item.counter] = iteration
                    values.update(zip((phi.inside for phi in item.phis), state))
                    run(item.body)
                    state = [get(phi.next) for phi in item.phis]
                values.update(zip((phi.result for phi in item.phis), state))
            elif item.name in ("load", "store"):
                values[item] = access(item, *map(get, item.args))
            elif item.name == "permute":
                values[item] = permuted(*map(get, item.args), item.array.contents[item.offset :][:32])
            else:
                values[item] = evaluate(item.name, *map(get, item.args), bits=item.bits)

    run(routine.body)


@dataclass
class Interpreted:
    """Stands where a compiled program does, as in `Interpreted(trace).run(**inputs).output`."""

    trace: tracing.Trace
    unroll: bool = False

    def run(self, **inputs):
        return SimpleNamespace(output=self.trace.driver(self, **inputs))

    def array(self, contents):
        return contents.copy()

    def branch(self, taken):
        return taken

    def call(self, name, *arrays):
        routine, groups = self.trace.routines[name], 1
        for shape, array in zip(routine.arguments, arrays):
            if shape.kind == "stream":
                groups, rest = divmod(len(array), shape.length * self.trace.interleave)
                assert groups and not rest
        if any(shape.kind == "stream" for shape in routine.arguments):
            routine = multiblock(routine, self.trace.interleave, looped=True)
        interpret(unrolled(routine) if self.unroll else routine, arrays, groups)
