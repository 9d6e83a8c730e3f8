"""A cipher in everyday Python gives, on words, what the same source gives on Python's integers."""

import random
import struct
import textwrap
import warnings

import cloudpickle
import pytest
from programs import Interpreted

import reproduce
from reproduce import BlockCipher

PRELUDE = """
import copy, functools, itertools, operator, struct
from collections import deque, namedtuple
from dataclasses import dataclass
from struct import unpack
import numpy as np

MASK, MASK64 = 0xFFFFFFFF, 2**64 - 1
BOX = [(7 * i + 3) % 256 for i in range(256)]
BYTES, ARRAY, MAP = bytes(BOX), np.array(BOX, dtype=np.uint8), dict(enumerate(BOX[:16]))
ROWS = [BOX[16 * row : 16 * row + 16] for row in range(16)]
GRID, WIDE, SIGNED = np.array(ROWS), [0x0123456789ABCDEF, 0xFEDCBA9876543210], [-1044, 758]
Pair = namedtuple("Pair", "left right")

def rol(x, n=1, *, bits=32):
    return (x << n | x >> bits - n) & (1 << bits) - 1

def twice(function):
    @functools.wraps(function)
    def wrapper(x):
        return function(function(x))
    return wrapper

@twice
def substitute(x):
    return BOX[x & 255]

def fibonacci(n, x):
    return x if n < 2 else fibonacci(n - 1, x) + fibonacci(n - 2, x ^ n)

class Base:
    box = tuple(BOX)

    def __init__(self, key):
        self.keys = [self.box[k & 255] for k in key]

    @property
    def first(self):
        return self.box[self.keys[0]]

    @classmethod
    def of(cls, x):
        return cls.box[x >> 24]

class Derived(Base):
    def __init__(self, key):
        super().__init__(key[::-1])

    def __xor__(self, x):
        return self.box[(self.first ^ x) & 255]

@dataclass
class State:
    x: int
    y: int = 5
"""

HABITS = """
v = list(block); v.append(v.pop(0) ^ K[0]); v.reverse(); a, b = v
a, b = [x ^ k for x, k in zip(block, K)]
v = K.copy(); v[0] ^= a; a, b = v[0], K[0]
a = sum(x * i for i, x in enumerate(reversed(K), 1))
a, *_, b = K
k = K[:]; k[0] ^= a; a, b = k[0], (K + [b])[0]
a, b = K[-1], K[-3:-1][0] + sum(K[::2])
a = functools.reduce(operator.xor, map(rol, itertools.chain(K, block)))
a = rol(a, bits=32, n=0) ^ rol(b, 32) ^ functools.partial(rol, n=3)(b)
a, b = (a + b) % 2**32, b // 16 % 256
a, b = divmod(a, 1000)
a = (a & 0xFFFF) * (b >> 16) % 65537
a = ((a & 0xFFF) - (b & 0xFFF)) % 3329
a, b = a * b % 0xFFFFFFFB, a * b // 0xFFFFFFFB
a, b = a * b >> 32, a + b >> 32
a = int(a < b) + 2 * (a + b > MASK) + 4 * (a & 1 == 1) + (-(a >= b) & 8)
assert isinstance(a, int) and 0 <= a <= MASK and type(3) is int
a = BOX[a & 255] | BYTES[b >> 24] << 8 | int(ARRAY[b & 255]) << 16 | MAP[a % 16] << 24
a, b = ROWS[a >> 28][a & 15], GRID[b & 15, 3] ^ GRID[2][b >> 28]
a, b = [0xC, 5, 6, 0xB][a & 3], (K[0], K[1], 7)[b % 3]
v = list(K); v[a & 3] ^= b; a, b = v[0] + v[1], v[2] + v[3]
a, b = WIDE[a & 1] >> 20, SIGNED[b & 1] * b
a, b = substitute(a), fibonacci(5, b)
a, b = Derived(K) ^ a, Base.of(b)
s = copy.deepcopy(State(a)); s.x += s.y; a, b = Pair(s.x, b)._replace(right=s.x ^ b)
q = deque(K, 4); q.rotate(); q.append(a); a, b = q[0], {"x": q[-1]}["x"]
x = a << 32 | b; x = rol(x, 13, bits=64) * 0x9E3779B97F4A7C15 & MASK64; a, b = x >> 32, x >> 7
x = sum(BOX[a >> 4 * i & 15] % 16 << 7 * i for i in range(8)); a, b = x >> 29, x
x = functools.reduce(lambda x, y: x << 16 | y & 0xFFFF, K, 0); a, b = x >> 28, x >> 40
x = ~(a << 32 | b) & MASK64 ^ -(b << 32) & MASK64; a, b = x >> 32, 0x21748FE3DA09B65C >> 4 * (a & 15) & 15
a ^= 3**100 % 0xFFFFFFFB ^ (1 << 200) // 7 >> 150
a, b = struct.unpack("<2I", struct.pack(">IHH", a, b & 0xFFFF, 7))
(x,) = unpack(">Q", a.to_bytes(4, "little") + b"\\x01" + b.to_bytes(4, "big")[1:]); a, b = x >> 32, x
v = bytearray(4); v[1] = a & 255; v[2:] = bytes([b >> 24, 9]); a = int.from_bytes(v, "big")
a = int.from_bytes(b"".join(x.to_bytes(4, "big") for x in block)[2:6], "little")
try:|    a = BOX[256]|except IndexError:|    a = BOX[a & 255]|finally:|    b += 1
def steps(x):|    yield from (BOX[x >> n & 255] for n in (0, 8))|a, b = steps(a)
n = 0|while n < 300:|    n += 1|    if n % 100: continue|    a = BOX[a & 255] + BOX[n % 7] * b
for i in loop(7):|    a = (a * 3 + K[i % 4] + BOX[i] + block[i % 2]) & MASK|    b ^= K[i % 3]
""".strip().splitlines()


def encrypt_of(lines, loop=reproduce.loop, **names):
    body = textwrap.indent(f"a, b = block\n{lines}\nreturn [a & MASK, b & MASK]", "    ")
    scope = {"loop": loop, "__name__": "notebook", **names}
    exec(f"{PRELUDE}\ndef encrypt(K, block):\n{body}", scope)
    return scope["encrypt"]


def expected(function, key, data):
    blocks = (function([*struct.unpack("<4I", key)], block) for block in struct.iter_unpack("<2I", data))
    return b"".join(struct.pack("<2I", *block) for block in blocks)


KEY, DATA = random.Random(1).randbytes(16), random.Random(2).randbytes(64) + b"\xff" * 8 + bytes(8)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("habit", HABITS)
def test_habit_gives_what_integers_give(habit):
    lines = habit.replace("|", "\n") if ":|" in habit else habit
    cipher = BlockCipher("habit", encrypt_of(lines), block_bits=64)
    wanted = expected(encrypt_of(lines, range), KEY, DATA)
    assert cipher.encrypt(KEY, DATA) == Interpreted(cipher.trace()).run(key=KEY, data=DATA).output == wanted


@pytest.mark.parametrize("iterations", [2, 7])
@pytest.mark.parametrize(
    "step",
    [
        "x, y, z = y, z, x",
        "x, y = y, z",
        "x, y = y, word(0)",
        "for j in loop(2): b ^= a + y; x, y, z = y, z, x",
        "b += K[x] + BOX[y]; x, y, z = z, x, y",
    ],
)
@pytest.mark.parametrize("start", ["word(1), word(2), word(3)", "OUTSIDE"])
def test_a_loop_may_move_constant_words_between_variables(start, step, iterations):
    lines = f"x, y, z = {start}\nfor i in loop({iterations}):\n    a = a * 5 + x\n    {step}\nb ^= x + 4 * z"
    words = encrypt_of(lines, word=reproduce.word, OUTSIDE=[reproduce.word(n) for n in (1, 2, 3)])
    cipher = BlockCipher("moves", words, block_bits=64)
    wanted = expected(encrypt_of(lines, range, word=int, OUTSIDE=[1, 2, 3]), KEY, DATA)
    assert cipher.encrypt(KEY, DATA) == Interpreted(cipher.trace()).run(key=KEY, data=DATA).output == wanted


def test_long_function_keeps_its_jumps_and_the_lines_of_its_errors():
    lines = "for j in range(2):\n" + "    a = BOX[a & 255] + j\n" * 300 + "\n" * 200
    cipher = BlockCipher("long", encrypt_of(lines), block_bits=64)
    assert cipher.encrypt(KEY, DATA) == expected(encrypt_of(lines), KEY, DATA)
    with pytest.raises(ValueError, match=f"line {PRELUDE.count(chr(10)) + 506}: IndexError"):
        BlockCipher("long", encrypt_of(lines + "\na = BOX[256]"), block_bits=64).trace()


class Toy:
    def __init__(self):
        self.box = [5, 6]

    def encrypt(self, K, block):
        return (self.box[block[0] & 1],)


def test_a_method_is_a_cipher_whose_object_may_be_edited_and_sent_elsewhere():
    toy, code = Toy(), Toy.encrypt.__code__
    cipher = BlockCipher("toy", toy.encrypt, block_bits=32)
    assert cipher.encrypt(KEY, bytes(4))[0] == 5
    toy.box[0] = 9
    assert cipher.encrypt(KEY, bytes(4))[0] == 9
    assert cloudpickle.loads(cloudpickle.dumps(cipher)).encrypt(KEY, bytes(4))[0] == 9
    assert Toy.encrypt.__code__ is code


def test_print_shows_the_real_values_and_only_in_a_real_run(capsys):
    cipher = BlockCipher("loud", encrypt_of('print(a, f"{b:04x}", hex(b), K[:1])'), block_bits=64)
    cipher.encrypt(bytes(16), struct.pack("<4I", 1, 2, 3, 255))
    assert capsys.readouterr().out.splitlines() == [
        "word(0x00000001) 0002 0x2 [0x00000000]",
        "word(0x00000003) 00ff 0xff [0x00000000]",
    ]
    reproduce.machine("sa1110").compile(cipher.trace()).run(key=KEY, data=DATA)
    assert not capsys.readouterr().out


def test_code_that_masks_is_warned_where_a_word_wraps_unlike_an_integer():
    with pytest.warns(RuntimeWarning, match=f"line {PRELUDE.count(chr(10)) + 4}: a word wraps here"):
        BlockCipher("mean", encrypt_of("a = (a + b) >> 1"), block_bits=64).trace()
    with warnings.catch_warnings(action="error"):
        BlockCipher("mean", lambda K, block: (block[0] + K[0] >> 1,), block_bits=32).trace()


@pytest.mark.parametrize("total, differs", [("a + b", True), ("a + b & MASK", False)])
def test_a_masked_rotation_is_warned_of_only_if_python_would_rotate_a_carry_in(total, differs):
    function = encrypt_of(f"a = rol({total}, 24)")
    with warnings.catch_warnings(record=True, action="always") as caught:
        output = BlockCipher("turn", function, block_bits=64).encrypt(KEY, DATA)
    assert (output != expected(function, KEY, DATA)) == differs
    assert any("a word wraps here" in str(warning.message) for warning in caught) == differs


def test_a_whole_slice_of_a_filled_schedule_is_a_copy():
    def setup(key, K):
        K[:] = key
        old = K[:]
        for j in range(4):
            K[j] = old[3 - j]

    cipher = BlockCipher("turned", lambda K, b: (K[3],), None, setup, schedule_words=4, block_bits=32)
    assert cipher.encrypt(KEY, bytes(4)) == KEY[:4]


@pytest.mark.parametrize(
    "habit, remedy",
    [
        ("a = a.bit_count()", "a word's operators"),
        ("a = abs(a)", "a word's operators"),
        ("a = (K * 2)[5]", "list(array)"),
        ("a = a.to_bytes(4).translate(BYTES)[0]", "as a list"),
    ],
)
def test_what_a_stand_in_lacks_is_refused_with_a_remedy(habit, remedy):
    with pytest.raises(ValueError, match=r", line \d+: [^\n]*\.$") as caught:
        BlockCipher("lacking", encrypt_of(habit), block_bits=64).trace()
    assert remedy in str(caught.value)


def test_words_kept_from_the_key_schedule_are_refused():
    kept = [0]

    def setup(key, K):
        kept[:] = key

    cipher = BlockCipher("kept", lambda K, b: (b[0] ^ kept[0],), None, setup, schedule_words=1, block_bits=32)
    with pytest.raises(ValueError, match="kept from an earlier call"):
        cipher.encrypt(KEY, DATA)


def test_an_error_in_a_notebook_names_the_cell():
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}), user_ns={})
    try:
        shell.run_cell("def encrypt(K, block):\n    return (block[0] or 1,)", store_history=True)
        with pytest.raises(ValueError, match=r"^Cell In\[1\], line 2: this branches"):
            BlockCipher("cell", shell.user_ns["encrypt"], block_bits=32).trace()
    finally:
        shell.restore_sys_module_state()
        InteractiveShell.clear_instance()
