"""Every operation at both widths, as Numba compiles it, as Python runs it, and as its trace computes it."""

import networkx as nx
import numpy as np
import programs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reproduce
from reproduce.tracing import Array, CipherError, functions, language
from reproduce.tracing.multiblock import multiblock

WAYS = "numba", "numba's trace", "python", "python's trace", "interpreted"


def defined(text, way="python"):
    """The function f of some source. Numba compiles it if it seems to be the package's own."""
    scope = {name: getattr(language, name) for name in language.__all__}
    scope |= {"__name__": "reproduce.example" if "numba" in way else "example"}
    exec(compile(text, "<example>", "exec"), scope)
    return scope["f"]


def run(text, way, arguments, *arrays, blocks=1):
    function = defined(text, way)
    with pytest.MonkeyPatch.context() as patch:
        if way == "interpreted":
            programs.interpret_ciphers(patch)
        if "trace" in way:
            routine = functions.trace(function, arguments)
            routine = multiblock(routine, looped=True) if blocks > 1 else routine
            programs.interpret(routine, arrays, blocks)
        else:
            functions.native(function, arguments)(*arrays)


A, B, X, Y = 0x80000001, 0x00010023, 0x8000000000000001, 0x0123456789ABCDEF
WORKED = {
    "a + a": 2,
    "b - a": 0x80010022,
    "-b": 0xFFFEFFDD,
    "a * b": 0x80010023,
    "~a": 0x7FFFFFFE,
    "a << b": 8,  # counts use their low five bits: 3
    "a >> b": 0x10000000,
    "rotl(a, b)": 0xC,
    "rotr(a, b)": 0x30000000,
    "rotl(a, 32)": A,
    "byte(b, 2)": 1,
    "bswap(b)": 0x23000100,
    "less(b, a)": 1,
    "less(a, a)": 0,
    "equal(a, a)": 1,
    "select(b & 4, a, b)": B,
    "mulmod(b, 3)": 0x69,
    "mulmod(a - 1, b)": 65537 - 0x23,  # 0 stands for 65536, which is -1
    "mulmod(a - 1, 0)": 1,
    "mulmod(256 * (a & 1), 256)": 0,
    "sar(a, 4)": 0xF8000000,
    "sign_extend(b, 6)": 0xFFFFFFE3,
    "mul_wide(a, a)[1]": 0x40000001,
    "word64(a) * a": 0x4000000100000001,
    "clmul(b, 3)[0]": 0x30065,
    "clmul(a, a)[1]": 0x40000000,
    "add_carry(a, ~a, b)[0]": 0,  # only the lowest bit of b is carried in
    "add_carry(a, ~a, b)[1]": 1,
    "add_carry(a, ~a, 2)[1]": 0,
    "sub_borrow(a, a, 1)[0]": 0xFFFFFFFF,
    "sub_borrow(a, a, 1)[1]": 1,
    "barrier(a)": A,
    "x + x": 2,
    "x + a": 0x8000000080000002,
    "word64(a + a) + x": X + 2,
    "-y": 0xFEDCBA9876543211,
    "y ^ 0xFFFFFFFF00000000": 0xFEDCBA9889ABCDEF,
    "y << b": 0x4D5E6F7800000000,  # six bits count here: 35
    "a >> y": 0x10000,
    "rotr(y, 4)": 0xF0123456789ABCDE,
    "sar(x, 60)": 0xFFFFFFFFFFFFFFF8,
    "sign_extend(y, 32)": 0xFFFFFFFF89ABCDEF,
    "byte(y, 6)": 0x23,
    "bswap(y)": 0xEFCDAB8967452301,
    "less(y, x)": 1,
    "select(x << 63, y, a)": Y,
    "word(y >> 32)": 0x01234567,
    "word64(b) << 32 | a": 0x0001002380000001,
    "mul_wide(x, y)[1]": Y >> 1,
    "clmul(~word64(0), x | -1)[0]": 0x5555555555555555,
    "clmul(x, y)[1]": Y >> 1,
    "add_carry(x, x, 1)[1]": 1,
    "sub_borrow(y, x, 0)[1]": 1,
    "T[a & 1]": 0xFEDCBA9876543210,
    "as_words(given, 16)[5]": 0x89AB,
    "as_words(as_bytes(given), 64)[1]": Y,
    "y + ONE": Y + 1,
}


@pytest.mark.parametrize("way", WAYS)
def test_operations_give_worked_values(way):
    text = "T, ONE = table([1, 0xFEDCBA9876543210], 64), word64(1)\ndef f(given, out):\n"
    text += "    x, y = read(given, 2)\n    a, b = read(as_words(given[2:]), 2)\n"
    text += "".join(f"    out[{j}] = {expression}\n" for j, expression in enumerate(WORKED))
    arguments, out = [Array("given", 3, 8), Array("out", len(WORKED), 8)], np.zeros(len(WORKED), "<u8")
    run(text, way, arguments, np.array([X, Y, B << 32 | A], "<u8"), out)
    assert dict(zip(WORKED, out.tolist())) == WORKED


STREAMS = """
def f(small, state, wide):
    W = scratch(2, 64)
    W[0], W[1] = state[0], wide[0]
    x, y, z = word64(0xF000000000000000), W[0], word(0)
    for i in loop(3):
        x, y, z = y, x + W[i & 1], z + small[i]
    state[0] = x ^ z
    wide[0] = y
"""


@pytest.mark.parametrize("way", WAYS)
def test_streams_of_two_widths_a_wide_state_and_wide_loop_variables(way):
    small, state, wide = list(range(60000, 60012)), X, [Y, X, 5, Y]
    arrays = np.array(small, "<u2"), np.array([state], "<u8"), np.array(wide, "<u8")
    arguments = Array("small", 3, 2, "stream"), Array("state", 1, 8, "state"), Array("wide", 1, 8, "stream")
    run(STREAMS, way, arguments, *arrays, blocks=4)
    for j in range(4):
        x, y = (state + wide[j]) % 2**64, (0xF000000000000000 + 2 * state) % 2**64
        state, wide[j] = x ^ sum(small[3 * j : 3 * j + 3]), y
    assert (arrays[1].tolist(), arrays[2].tolist()) == ([state], wide)


_CONSTANTS = st.sampled_from([1, 3, 255, 3329, 65537, 0xFFFFFFFB, 2**32, 2**40 + 9, -5])
_LEAVES = st.sampled_from(["a", "b", "(a & 0xFFFF)", "(b & 255)"])


def _modular(inner):
    """Expressions whose low bits are the same whether or not words wrap."""
    return st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*&|^"), inner | _CONSTANTS),
        st.builds("({} << {})".format, inner, st.sampled_from([0, 5, 31, 32, 40, 64])),
        st.builds("({} >> {})".format, inner, st.sampled_from([32, 33, 63, 64])),
        st.builds(
            "({} {} {})".format, inner, st.sampled_from(["%", "//"]), st.sampled_from([3, 3329, 0xFFFFFFFB])
        ),
        st.builds("({} % {})".format, inner, st.sampled_from([16, 2**32, 2**48, 2**64])),
        st.builds("({} {} {})".format, inner, st.sampled_from(["<", "<=", "==", "!="]), inner | _CONSTANTS),
        st.builds("(~{})".format, inner),
    )


_WORDS = st.sampled_from([0, 1, 3328, 3329, 0xFFFF, 2**31, 0xFFFFFFFA, 0xFFFFFFFB, 2**32 - 1]) | st.integers(
    0, 2**32 - 1
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.recursive(_LEAVES, _modular, max_leaves=5), _WORDS, _WORDS)
def test_words_give_what_integers_give_or_refuse(expression, a, b):
    data = np.array([a, b], "<u4")
    try:
        run(f"def f(x):\n    a, b = x\n    x[0] = {expression}\n", "python's trace", [Array("x", 2)], data)
    except CipherError as error:
        assert "could be negative or pass 64 bits" in str(error)
    else:
        assert data[0] == eval(expression) % 2**32


@pytest.mark.parametrize("pin, masked", [(language.barrier, True), (language.word, False)])
def test_barriers_keep_the_mask_in_every_sum_of_a_masked_and(pin, masked):
    def masked_and(K, block):
        a0, a1, b0, b1 = block
        r = K[K[K[1] & 3] & 3]  # it comes late, so the compiler would like to add it last
        return pin(pin(r ^ a0 & b1) ^ a1 & b0) ^ a1 & b1, a0 & b0 ^ r, a0, a1

    trace = reproduce.BlockCipher("masked", masked_and).trace()
    graph = reproduce.machine("c6201").compile(trace, effort="best").graph()
    origins = {n: node["origin"] for n, node in graph.nodes.items() if node["origin"]}
    r = max(n for n, op in origins.items() if op.name == "load" and op.array.name == "K")
    sums = {n for n, op in origins.items() if op.name == "xor"}
    assert len(sums) == 4 and (sums <= nx.descendants(graph, r)) == masked
