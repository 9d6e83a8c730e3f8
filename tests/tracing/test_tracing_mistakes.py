"""A mistake in a cipher gives one sentence with its file and line, and edits are never missed."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from shutil import copytree, ignore_patterns

import programs
import pytest
from programs import Interpreted

import reproduce
from reproduce.tracing import CipherError

KEY, BLOCK = bytes(4 * programs.KEY_WORDS), bytes(16)

# The line that must be named ends in "#".
MISTAKES = {
    "if a: b = c #": "branches on a word",
    "while a: a >>= 1 #": "branches on a word",
    "b = c if a == b else d #": "comparison of words",
    "a = max(a, b) #": "comparison of words",
    "a = a % b #": "divided by a positive plain integer",
    "a = 3 // a #": "divided by a positive plain integer",
    "a = a ** 2 #": r"no \*\* operator",
    "a = a * b * c >> 32 #": "could be negative or pass 64 bits",
    "a = a + 1.5 #": "not float",
    "a = [1, 2][a & 3] #": "can reach 3, but its array has 2",
    "a = [b, c][a & 3] #": "can reach 3, but its list has 2",
    "a = list(K)[a & 31] #": r"at most 16 words; keep these in scratch\(32\)",
    "a = {1: 2}[a & 1] #": "dictionary only if",
    "a = bin(a).count('1') #": "plain number",
    "a ^= int(f'{a:032b}'[::-1], 2) #": "something else on a second run",
    "a ^= next(COUNT) #": "something else on a second run",
    "W = [scratch(1) for _ in range(2)]\nW[0][0] = a #": "later call of the same scratch",
    "for i in loop(a): b += 1 #": "plain number",
    "a = K[32] #": "index 32 is outside",
    "a = K[-33] #": "index -33 is outside",
    "a = T8[a] #": "can reach 4294967295",
    "a = T32[a & 511] #": "can reach 511",
    "for i in loop(17):\n    a += K[2 * i] #": "index 32 is outside",
    "a = K[:4][a & 7] #": "can reach 7, but its array has 4",
    "a = T8[16:32][a & 31] #": "can reach 31, but its array has 16",
    "a = as_bytes(K[1:2])[a & 7] #": "can reach 7, but its array has 4",
    "W = scratch(4)\nW[0] = 1\na = W[a & 3] #": "fill the whole scratch array",
    "W = scratch(4)\nW[a & 3] = 1\na = W[0] #": "before anything is stored",
    "W = scratch(1)\nas_bytes(W)[0] = 1\na = W[0] #": "before anything is stored",
    "a = sar(a, 32) #": "shift count must be 0 to 31, not 32",
    "a <<= -1 #": "shift count must be 0 to 31, not -1",
    "a = byte(a, 4) #": "must be 0 to 3, not 4",
    "for i in loop(900000): #\n    a += b": "limit of 1,000,000 operations",
    "T8[0] = a #": "table is constant",
    "W = scratch(4)\na = W[1] #": "before anything is stored",
    "for i in loop(4): #\n    a += b\n    break": "without break or return",
    "for i in loop(4): #\n    return block": "without break or return",
    "n = 0\nfor i in loop(4):\n    a += n #\n    n += 1": r"different constants.*word\(0\)",
    "n = 0\nfor i in loop(4):\n    a += word(n) #\n    n += 1": "different constants",
    "x, y, z = word(0), b & 1, a & 63\nfor i in loop(4):\n    b = K[x] #\n    x, y, z = y, z, x": "reach 63",
    "n = 0\nfor i in loop(4):\n    a = a + b if n else a ^ b #\n    n = 1": "different operations",
    "n = 0\nfor i in loop(4): #\n    if n: a += b\n    n = 1": "different operations",
    "t = T8\nfor i in loop(4):\n    a = t[a & 1] #\n    t = T8[1:]": "different arrays",
    "a = nothing #": "NameError",
}


@pytest.mark.parametrize("lines, words", MISTAKES.items(), ids=list(MISTAKES))
@pytest.mark.parametrize("traced", [False, True])
def test_mistake_is_one_sentence_with_its_place(lines, words, traced):
    made = toy(lines)
    line = next(n for n, text in enumerate(made.source.splitlines(), 1) if text.endswith("#"))
    with pytest.raises(CipherError) as caught:
        made.trace() if traced else made.encrypt(KEY, BLOCK)
    assert re.fullmatch(rf"<cell>, line {line}: .*{words}.*\.", str(caught.value))


def toy(lines):
    body = textwrap.indent(f"a, b, c, d = block\n{lines}\nreturn a, b, c, d\n", "    ")
    return programs.from_source(f"def encrypt(K, block, COUNT=iter(range(99))):\n{body}", "cell")


def test_harmless_integer_start_and_filled_slice_are_accepted():
    made = toy(
        "W, x = scratch(8), 0\nfor j in range(2):\n    W[j] = x = x << 8 | byte(a, j)\nb = W[:2][a & 1]"
    )
    output = Interpreted(made.trace()).run(key=KEY, data=b"\x01\x02" + bytes(14)).output
    assert output[4:8] == b"\x02\x01\0\0"


def test_helper_and_table_redefined_in_a_notebook_are_seen():
    scope = {"__name__": "__main__"}
    exec("from reproduce.ciphers import BlockCipher\nfrom reproduce.tracing import table", scope)
    exec("def encrypt(K, block): return (helper(block[0]),)", scope)
    exec("toy = BlockCipher('toy', encrypt, block_bits=32)", scope)
    cells = {
        "T = table([5, 6])\ndef helper(x): return T[x & 1]": 5,
        "def helper(x): return T[x & 1] + 2": 7,
        "T = table([8, 6])": 10,
    }
    for cell, expected in cells.items():
        exec(cell, scope)
        inputs = {"key": bytes(16), "data": bytes(4)}
        assert scope["toy"].encrypt(**inputs)[0] == expected
        assert Interpreted(scope["toy"].trace()).run(**inputs).output[0] == expected


TOY = """
from reproduce.ciphers import BlockCipher
from reproduce.tracing.routine import operations

__name__ = "reproduce.toy"  # so that Numba compiles it, like a built-in cipher
exec(open("helper.py").read())

def encrypt(K, block):
    return (step(block[0]),)

toy = BlockCipher("toy", encrypt, block_bits=32)
(add,) = [op for op in operations(toy.trace().routines["blocks"].body) if op.name == "add"]
print(toy.encrypt(bytes(16), bytes(4))[0], add.args[1])
"""


def run_toy(folder, addend, **environment):
    """What a new process computes natively, and finds in the trace."""
    (folder / "toy.py").write_text(TOY)
    (folder / "helper.py").write_text(f"def step(x):\n    return x + {addend}\n")
    clean = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment = clean | {name: str(value) for name, value in environment.items()}
    command = [sys.executable, "-B", "toy.py"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert not done.stderr
    return done.stdout.split()


def test_numbas_cache_is_used_is_never_stale_and_may_be_damaged(tmp_path):
    cache = tmp_path / "cache"
    where = {"PYTHONPATH": Path(reproduce.__file__).parents[1], "NUMBA_CACHE_DIR": cache}

    def cached():
        return {path: path.stat().st_mtime_ns for path in cache.rglob("*.nbc")}

    assert run_toy(tmp_path, 1, **where) == ["1", "1"]
    first = cached()
    assert run_toy(tmp_path, 1, **where) == ["1", "1"]
    assert first and cached() == first
    (code,), (index,) = cache.rglob("*native*.nbc"), cache.rglob("*traced*.nbi")
    for path in code, index:
        os.truncate(path, path.stat().st_size // 2)
    assert run_toy(tmp_path, 1, **where) == ["1", "1"]
    assert run_toy(tmp_path, 2, **where) == ["2", "2"]


def test_installation_with_nowhere_to_write(tmp_path):
    """Files stand where cache folders would go, since permissions do not stop the superuser."""
    package = copytree(
        Path(reproduce.__file__).parent, tmp_path / "reproduce", ignore=ignore_patterns("__pycache__")
    )
    for module in list(package.rglob("__init__.py")):
        (module.parent / "__pycache__").touch()
    home = tmp_path / "home"
    home.touch()
    assert run_toy(tmp_path, 3, HOME=home, XDG_CACHE_HOME=home) == ["3", "3"]
    assert not list(tmp_path.rglob("*.nbi"))
