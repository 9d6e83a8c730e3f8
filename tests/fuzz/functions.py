"""Writes a random function twice: in the word language, and for plain integers."""

from typing import NamedTuple

EDGES = (
    0,
    1,
    2,
    3,
    8,
    15,
    16,
    31,
    32,
    63,
    255,
    0x7FFF,
    0x8000,
    0xFFFF,
    0xFF00,
    2**31,
    2**32 - 1,
    2**63,
    -1,
    -2,
)
# Each operation in both languages, on a, b and c of w bits and a count n. The second is then cut to w bits.
OLD = [
    *((f"({{a}} {o} {{b}})",) * 2 for o in "++-*&|^^^"),
    *((f"({{a}} {o} {{n}})",) * 2 for o in ("<<", ">>", "<<", ">>")),
    *((f"({{a}} {o} {{word}}({{b}}))", f"{{a}} {o} {{b}} % {{w}}") for o in ("<<", ">>")),
    ("({b} - {a})", "{b} - {a}"),
    ("(~{a})", "~{a}"),
    ("(-{a})", "-{a}"),
    ("({a} & ~{c})", "{a} & ~{c}"),
    ("rotl({a}, {n})", "rotl({a}, {n}, {w})"),
    ("rotr({a}, {n})", "rotl({a}, -{n}, {w})"),
    ("rotl({a}, {c})", "rotl({a}, {c}, {w})"),
    ("rotr({a}, {c})", "rotl({a}, -{c}, {w})"),
    ("({a} << {n} | {a} >> {w} - {n})", "rotl({a}, {n}, {w})"),
    ("({a} >> {n} & {b})", "{a} >> {n} & {b}"),
    ("byte({a}, {n} // 8)", "{a} >> {n} // 8 * 8 & 255"),
    ("bswap({a})", "bswap({a}, {w})"),
    ("less({a}, {b})", "{a} < {b}"),
    ("less({b}, {a})", "{b} < {a}"),
    ("equal({a} & 3, {b} & 3)", "{a} & 3 == {b} & 3"),
    ("equal({a}, {b})", "{a} == {b}"),
    ("select({a} & 1, {b}, {c})", "{b} if {a} & 1 else {c}"),
    ("select(less({a}, {b}), {c}, {a})", "{c} if {a} < {b} else {a}"),
    ("select({a}, {c}, {b})", "{c} if {a} else {b}"),
]
ONLY_32 = [("mulmod({a}, {b})",) * 2, ("permute({a}, {b}, PICKS)",) * 2]
NEW = [
    ("sar({a}, {n})", "signed({a}, {w}) >> {n}"),
    ("sar({a}, {c})", "signed({a}, {w}) >> {c} % {w}"),
    ("sign_extend({a}, {n})", "signed({a}, {n})"),
    ("barrier({a})", "{a}"),
    ("mul_wide({a}, {b})[1]", "{a} * {b} >> {w}"),
    ("sum(mul_wide({a}, {b}))", "sum(divmod({a} * {b}, 2**{w}))"),
    ("add_carry({a}, {b}, {c})[1]", "{a} + {b} + {c} % 2 >> {w}"),
    ("sum(add_carry({a}, {b}, {c}))", "sum(divmod({a} + {b} + {c} % 2, 2**{w}))"),
    ("add_carry({c}, {b}, add_carry({a}, {c}, 0)[1])[0]", "{c} + {b} + ({a} + {c} >> {w})"),
    ("sum(sub_borrow({a}, {b}, {c}))", "{a} - {b} - {c} % 2 + ({a} < {b} + {c} % 2)"),
    ("({word}({a}) % (3 * {n}))", "{a} % (3 * {n})"),
    ("({word}({a}) // (5 * {n}))", "{a} // (5 * {n})"),
]
CARRY_LESS = [("clmul({a}, {b})[0]", "clmul({a}, {b})"), ("clmul({a}, {c})[1]", "clmul({a}, {c}) >> {w}")]


class Text(NamedTuple):
    words: str
    integers: str


def both(text):
    return Text(text, text)


def filled(template, w, **operands):
    """An operation on these operands."""
    names = {"w": w, "word": "word" if w == 32 else "word64"}
    words, integers = (
        form.format(**names, **{name: text[side] for name, text in operands.items()})
        for side, form in enumerate(template)
    )
    return Text(words, f"(({integers}) % 2**{w})")


class Writer:
    """Draws a style, such as the widths and operations in use, and then functions in that style."""

    def __init__(self, draw):
        self.draw, self.pick = draw, draw.choice
        self.widths = self.pick([(32,), (32,), (32,), (32, 64), (64, 64, 32)])
        self.operations = OLD + NEW * (draw.random() < 0.5) + CARRY_LESS * (draw.random() < 0.04)
        self.operations = draw.sample(self.operations, draw.randint(6, len(self.operations)))
        self.own = []  # (width, template) of each call of an instruction of our own
        self.variables, self.arrays, self.counters = {}, {}, []

    def constant(self, w):
        return both(
            hex(self.pick([*EDGES, *(self.draw.getrandbits(n) for n in (5, 8, 12, 16, 32, w, w))]) % 2**w)
        )

    def converted(self, text, have, want):
        return text if have == want else filled(("{word}({a})", "{a}"), want, a=text)

    def variable(self, w):
        name = self.pick([*self.variables, *self.variables, *(name for name, _ in self.counters)])
        return self.converted(both(name), self.variables.get(name, 32), w)

    def index(self, length):
        """A constant, a masked word, or an affine function of the loops' counters."""
        kind, terms, low, high = self.pick(["constant", "data", "affine", "affine"]), "", 0, 0
        if kind == "data":
            masked = f"({{a}} >> {self.pick([0, 0, 2, 8, 24])} & {2 ** (length.bit_length() - 1) - 1})"
            return filled(both(masked), 32, a=self.variable(32))
        for name, iterations in self.counters if kind == "affine" else []:
            stride = self.pick([-2, -1, 1, 1, 2, 4])
            if high - low + abs(reach := stride * (iterations - 1)) < length:
                terms += f" {'-' if stride < 0 else '+'} {abs(stride)} * {name}"
                low, high = low + min(reach, 0), high + max(reach, 0)
        return both(f"{self.draw.randrange(-low, length - high)}{terms}")

    def entry(self, array):
        """An entry of an array, through a view of any width: its width, its text, and what `get` takes."""
        own, size = self.arrays[array]
        w = self.pick([own, own, own, 8, 16, *self.widths])
        start = self.pick([0, 0, self.draw.randrange(8 * size // w)])
        view = array if w == own else f"as_bytes({array})" if w == 8 else f"as_words({array}, {w})"
        index = self.index(8 * size // w - start)
        sliced = f"{view}[{start}:]" if start else view
        return max(w, 32), f"{sliced}[{index.words}]", f"{array}, {w}, {start} + {index.integers}"

    def expression(self, w, size):
        if not size:
            return self.variable(w)
        kind = self.pick(
            ["operation"] * 8 + ["table", "table", "entry", "entry", "other width", "own", "own"]
        )
        if kind == "entry" and self.arrays:
            have, words, place = self.entry(self.pick([*self.arrays]))
            return self.converted(Text(words, f"get({place})"), have, w)
        if kind == "other width":
            return self.converted(self.expression(other := self.pick(self.widths), size), other, w)
        if kind == "table":
            bits, index = (
                self.pick([8, 16, *self.widths]),
                self.pick(["{a} >> 8 & 255", "{a} >> 24", "{a} & 63"]),
            )
            found = filled(both(f"T{bits}[{index}]"), max(bits, 32), a=self.expression(32, size - 1))
            return self.converted(found, max(bits, 32), w)
        own = [template for bits, template in self.own if bits == w and kind == "own"]
        template = self.pick(own or self.operations + ONLY_32 * (w == 32 and self.draw.random() < 0.3))
        a, b, c = (self.expression(w, n) for n in (size - 1, self.draw.randrange(size), 0))
        b = self.constant(w) if self.draw.random() < 0.4 and not own else b
        n = self.pick([1, 8, 16, 24, w - 1, self.draw.randrange(1, w), self.draw.randrange(1, w)])
        return filled(template, w, a=a, b=b, c=c, n=both(str(n % 32 if own else n)))

    def statements(self, count, depth, writable):
        for _ in range(count):
            w = self.variables[name := self.pick([*self.variables])]
            value = self.expression(w, self.draw.randint(1, 3))
            match self.pick(["update"] * 4 + ["assign", "rotate", "store", "store", "loop", "loop"]):
                case "assign":
                    value = self.pick([value, self.variable(w)])
                    yield Text(*(f"{name} = {text}" for text in value))
                case "rotate":
                    names = [other for other, bits in self.variables.items() if bits == w]
                    names = self.draw.sample(names, self.draw.randint(1, len(names)))
                    yield both(f"{', '.join(names)} = {', '.join(names[1:] + names[:1])}")
                case "store" if writable:
                    _, words, place = self.entry(self.pick(writable))
                    yield Text(f"{words} = {value.words}", f"put({place}, {value.integers})")
                case "loop" if len(self.counters) < depth:
                    most = 12 // (1 + len(self.counters))
                    self.counters.append((f"i{len(self.counters)}", self.draw.randint(1, most)))
                    yield Text(
                        *(f"for {{}} in {f}({{}}):".format(*self.counters[-1]) for f in ("loop", "range"))
                    )
                    for inner in self.statements(self.draw.randint(1, 4), depth, writable):
                        yield Text(*("    " + text for text in inner))
                    self.counters.pop()
                case _:
                    value = filled(both(f"{{a}} {self.pick('^+-')} {{b}}"), w, a=both(name), b=value)
                    yield Text(*(f"{name} = {text}" for text in value))

    def function(self, name, w, length, inputs, outputs, writes=False):
        """`name(K, x)` takes an array of `length` words and a list of `inputs`, and returns `outputs`.

        Every variable reaches the result. With `writes` it may store into K.
        """
        self.arrays = {"K": (w, length * w // 8)}
        self.variables = {f"v{j}": w for j in range(inputs)}
        lines = [both(f"{', '.join(self.variables)}, = x")]
        for j in range(inputs, inputs + self.pick([0, 1, 2, 4, 12])):
            bits = self.pick(self.widths)
            value = self.pick(
                [filled(("{word}({a})", "{a}"), bits, a=self.constant(bits)), self.expression(bits, 1)]
            )
            lines.append(Text(*(f"v{j} = {text}" for text in value)))
            self.variables[f"v{j}"] = bits
        if self.draw.random() < 0.6:
            bits, size = self.pick([8, 16, *self.widths]), self.pick([8, 16, 32, 64])
            lines.append(Text(f"W = scratch({8 * size // bits}, {bits})", f"W = bytearray({size})"))
            lines.append(
                Text(
                    f"for j in {self.pick(['loop', 'range'])}({size // 4}):", f"for j in range({size // 4}):"
                )
            )
            lines.append(Text("    as_words(W)[j] = word(v0) + j", "    put(W, 32, j, v0 + j)"))
            self.arrays["W"] = bits, size
        writable = [array for array in self.arrays if writes or array == "W"]
        lines += self.statements(self.draw.randint(1, 9), self.pick([0, 1, 2, 2, 3]), writable)
        results = [[] for _ in range(outputs)]
        for j, (variable, bits) in enumerate([*self.variables.items()] * -(-outputs // len(self.variables))):
            whole = filled(both("({a} ^ {a} >> 32)"), 64, a=both(variable)) if bits > w else both(variable)
            results[j % outputs].append(self.converted(whole, bits, w))
        if "W" in self.arrays:
            results[-1].append(self.converted(Text("as_words(W)[word(v0) & 1]", "get(W, 32, v0 & 1)"), 32, w))
        lines.append(
            Text(
                *(f"return [{', '.join(' ^ '.join(t[side] for t in r) for r in results)}]" for side in (0, 1))
            )
        )
        return Text(
            *(f"def {name}(K, x):\n" + "".join(f"    {line[side]}\n" for line in lines) for side in (0, 1))
        )

    def instruction(self, name, w):
        """The text and immediates of a function that could be an instruction. Later functions call it."""
        words, counted, results = (
            "abc"[: self.draw.randint(1, 3)],
            self.draw.random() < 0.3,
            self.pick([1, 1, 1, 2]),
        )
        self.variables, self.arrays, own, self.own = dict.fromkeys(words, w), {}, self.own, []
        operations, self.operations = self.operations, OLD
        values = [self.expression(w, self.draw.randint(1, 2)) for _ in range(results)]
        if counted:
            values[0] = filled(both("({a} ^ a << n)"), w, a=values[0])
        for word in words[1:]:
            values[0] = filled(both(f"({{a}} {self.pick('^+')} {word})"), w, a=values[0])
        parameters = [*words, *"n" * counted]
        called = f"{name}({', '.join(f'{{{p}}}' for p in parameters)})"
        self.operations, self.own = (
            operations,
            [*own, (w, both(called if results == 1 else f"sum({called})"))],
        )
        head = f"def {name}({', '.join(parameters)}):\n    return "
        text = Text(*(head + ", ".join(value[side] for value in values) + "\n" for side in (0, 1)))
        return text, {"n": range(32)} if counted else {}
