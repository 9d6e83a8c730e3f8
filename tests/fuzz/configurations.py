"""One configuration for each seed: an algorithm of some kind, a machine, and the compiler's options."""

import random
import re
import warnings

from roundtrip import same_when_read_back

import reproduce
from reproduce import Argument, tracing
from reproduce.models import MACHINES
from reproduce.tools import export

from . import integers
from .functions import Writer
from .integers import blocks, octets, words, xor

_numbers = random.Random(0)
TABLES = {f"T{w}": (w, [_numbers.getrandbits(w) for _ in range(256)]) for w in (8, 16, 32, 64)}
TABLES["PICKS"] = 8, _numbers.sample(range(64), 32)
WORDS = {name: getattr(tracing, name) for name in tracing.language.__all__}
WORDS |= {name: tracing.table(values, w) for name, (w, values) in TABLES.items()}
INTEGERS = vars(integers) | {name: values for name, (_, values) in TABLES.items()}
KINDS = *["block_cipher"] * 5, "stream_cipher", "stream_cipher", "hash", "sponge", "kernel", "mac", "aead"
# Why `instruction` may rightly refuse a random function.
NO_INSTRUCTION = "does not use all|depends on all|must compute one word|permute|64-bit"


class Configuration:
    """`check` raises an exception unless the compiled program gives what plain integers give.

    Each kind's method gives a trace, its inputs, and the right output.
    """

    def __init__(self, seed):
        self.seed, self.draw = seed, random.Random(seed)
        self.pick, self.writer, self.notes = self.draw.choice, Writer(self.draw), []
        self.scopes = WORDS | {"__name__": "example"}, dict(INTEGERS)
        self.w, self.order = self.pick(self.writer.widths), self.pick(["little", "big"])
        self.kind, self.base = self.pick(KINDS), self.pick(MACHINES)

    def __str__(self):
        return "\n".join(
            [f"seed {self.seed}: a {self.kind} of {self.w}-bit {self.order}-endian words", *self.notes]
        )

    def chance(self, probability):
        return self.draw.random() < probability

    def define(self, name, text):
        """The function in both languages."""
        self.notes.append(text.words)
        for source, scope in zip(text, self.scopes):
            exec(compile(source, f"<{name}>", "exec"), scope)
        return [scope[name] for scope in self.scopes]

    def function(self, name, *shape, **options):
        return self.define(name, self.writer.function(name, self.w, *shape, **options))

    def machine(self):
        """A built-in machine with some parameters changed, and perhaps instructions of our own."""
        machine, changes, share = reproduce.machine(self.base), {}, self.pick([0, 0.2, 0.2, 0.5])
        for key, parameter in machine.family.architecture.schema.items():
            if self.chance(share):
                change = {key: self.pick(parameter.values[: self.pick([1, 4, 4, 12, 12, 100])])}
                if not machine.family.architecture.fault(machine.parameters | change):
                    machine, changes = reproduce.machine(machine, **change), changes | change
        self.notes.append(f"machine({self.base!r}, **{changes})")
        for name in (f"own{j}" for j in range(self.pick([0, 0, 0, 1, 3]))):
            text, immediates = self.writer.instruction(name, bits := self.pick(self.writer.widths))
            options = {"unit": self.pick(["alu", "shift", "multiply"]), "latency": self.pick([1, 1, 2, 3, 9])}
            options |= {"immediates": immediates, "bits": bits}
            meaning, _ = self.define(name, text)
            try:
                machine = reproduce.machine(machine, instructions=[reproduce.instruction(meaning, **options)])
                self.notes.append(f"instruction({name}, **{options})")
            except ValueError as refusal:
                assert re.search(NO_INSTRUCTION, str(refusal)), refusal
        return machine

    def keyed(self, length):
        """A key, the schedule that it gives, and the keywords of a cipher with a random set-up or none."""
        key, w = self.draw.randbytes(length * self.w // 8), self.w
        options = {"key_bits": length * w, "byteorder": self.order, "word_bits": w}
        schedule = words(key, w, self.order)
        if self.chance(0.2):
            expand, plain = self.function("expand", length, 1, length)

            def setup(key, K):
                for j, value in enumerate(expand(key, [key[0]])):
                    K[j] = value

            options |= {"setup": setup, "schedule_words": length}
            schedule = plain(octets(schedule, w), schedule[:1])
        return key, bytearray(octets(schedule, w)), options

    def traced(self, algorithm, **options):
        self.notes.append(f"trace(**{options})")
        return algorithm.trace(**options)

    def block_cipher(self):
        w, n, length = self.w, self.pick([1, 2, 2, 4, 4, 5]), self.pick([2, 4, 16, 32])
        (key, K, options), size = self.keyed(length), n * self.w // 8
        mix, plain = self.function("mix", length, n, n)
        mode, decrypt = self.pick(["ecb", "cbc", "ctr"]), self.chance(0.3)
        interleave = self.pick([1, 1, 1, 2, 3]) if mode != "cbc" or decrypt else 1
        cipher = reproduce.BlockCipher("random", mix, mix, block_bits=n * w, **options)
        trace = self.traced(cipher, mode=mode, decrypt=decrypt, interleave=interleave, setup=self.chance(0.7))
        iv = self.pick([self.draw.randbytes(size), b"\xff" * (size - 1) + b"\xfe"])
        data = self.draw.randbytes(size * self.draw.randint(1, 9) - self.pick([0, 1]) * (mode == "ctr"))

        def transform(block):
            return octets(plain(K, words(block, w, self.order)), w, self.order)

        inputs = {"key": key, "data": data} | ({} if mode == "ecb" else {"iv": iv})
        return trace, inputs, integers.mode_of_operation(transform, size, mode, decrypt, iv, data)

    def stream_cipher(self):
        w, n, m, length = self.w, self.pick([1, 2, 4]), self.pick([1, 2, 3]), self.pick([2, 8, 32])
        counter = self.chance(0.3)  # the state only counts, so that blocks can be interleaved
        bytewise, (key, K, options) = w == 32 and n == 1 and self.chance(0.7), self.keyed(length)
        mix, plain = self.function("mix", length, m, m + n, writes=not counter and self.chance(0.7))

        def keystream(K, state):
            values = mix(K, [state[j] for j in range(m)])
            for j in range(m):
                state[j] = (state if counter else values)[j] + 1
            return values[m:]

        bits = 8 if bytewise else n * w
        cipher = reproduce.StreamCipher("random", keystream, block_bits=bits, state_words=m, **options)
        data, stream, state = self.draw.randbytes(self.draw.randint(1, bits)), b"", [0] * m
        while len(stream) < len(data):
            values = plain(K, state)
            state = [(value + 1) % 2**w for value in (state if counter else values[:m])]
            stream += bytes([values[m] % 256]) if bytewise else octets(values[m:], w, self.order)
        trace = self.traced(cipher, interleave=self.pick([1, 2, 3]) if counter else 1, setup=self.chance(0.7))
        return trace, {"key": key, "data": data}, xor(data, stream)

    def hash(self):
        w, n, m = self.w, self.pick([4, 8]), self.pick([1, 2, 5])
        (mix, plain), size = self.function("mix", 256, m + n, m), n * self.w // 8
        table, state = WORDS[f"T{w}"], [self.draw.getrandbits(w) for _ in range(m)]
        algorithm = reproduce.Hash(
            "random", lambda H, block: mix(table, [*H, *block]), state,
            block_bits=n * w, byteorder=self.order, word_bits=w,
        )  # fmt: skip
        data = self.draw.randbytes(self.draw.randrange(4 * size))
        padded = data + b"\x80" + bytes(-(len(data) + 9) % size) + (8 * len(data)).to_bytes(8, self.order)
        for block in blocks(padded, size):
            state = plain(octets(TABLES[f"T{w}"][1], w), state + words(block, w, self.order))
        return self.traced(algorithm), {"data": data}, octets(state, w, self.order)

    def permutation(self, length):
        """A function that changes an array in place, in both languages."""
        n, w = self.draw.randint(1, length), self.w
        mix, plain = self.function("mix", length, n, n, writes=self.chance(0.5))

        def permute(S):
            for j, value in enumerate(mix(S, [S[j] for j in range(n)])):
                S[j] = value

        def on_integers(S):
            S[: n * w // 8] = octets(plain(S, words(S, w)[:n]), w)

        return permute, on_integers

    def sponge(self):
        w, length = self.w, self.pick([4, 6])
        (permute, plain), size = self.permutation(length), self.pick([1, 2]) * w // 8
        S = bytearray(self.draw.randbytes(length * w // 8))
        options = {"rate_bits": 8 * size, "digest_bits": 16 * size, "word_bits": w}
        algorithm = reproduce.Sponge("random", permute, words(S, w), **options)
        data = self.draw.randbytes(self.draw.randrange(5 * size))
        for block in blocks(data + b"\x01" + bytes(-(len(data) + 1) % size), size):
            S[:size] = xor(S, block)
            plain(S)
        first = bytes(S[:size])
        plain(S)
        return self.traced(algorithm), {"data": data}, first + S[:size]

    def kernel(self):
        length = self.pick([2, 8, 20])
        (permute, plain), S = self.permutation(length), bytearray(self.draw.randbytes(length * self.w // 8))
        inputs, algorithm = (
            {"S": words(S, self.w)},
            reproduce.Kernel("random", permute, {"S": Argument(length, self.w)}),
        )
        plain(S)
        return self.traced(algorithm), inputs, {"S": words(S, self.w)}

    def duplex(self):
        """The routine and arrays of a MAC or an AEAD, and its function on a key and data of whole words."""
        (permute, plain), size = self.permutation(256 // self.w), self.w // 8

        def crypt(S, src, dst):
            dst[0] = S[0] = S[0] ^ src[0]
            permute(S)

        def on_integers(key, data):
            S, out = bytearray(key), b""
            for block in blocks(data, size):
                S[:size] = block = xor(S, block)
                out += block
                plain(S)
            return out

        arrays = {"S": Argument(256 // self.w, self.w)}
        arrays |= {
            name: Argument(1, self.w, use, stream=True) for name, use in (("src", "in"), ("dst", "out"))
        }
        inputs = {"key": self.draw.randbytes(32), "data": self.draw.randbytes(size * self.draw.randint(1, 7))}
        return crypt, arrays, inputs, on_integers(inputs["key"], inputs["data"] + bytes(16))

    def mac(self):
        crypt, arrays, inputs, out = self.duplex()

        def driver(run, key, data):
            return run(crypt, S=key, src=data + bytes(16))[-16:]

        return self.traced(reproduce.MAC("random", driver, [crypt], arrays, key_bits=256)), inputs, out[-16:]

    def aead(self):
        crypt, arrays, inputs, out = self.duplex()

        def seal(run, key, nonce, associated, data, tag=None):
            return run(crypt, S=key, src=data), run(crypt, src=nonce)

        algorithm = reproduce.AEAD("random", seal, seal, [crypt], arrays, key_bits=256)
        return self.traced(algorithm), inputs | {"nonce": bytes(16)}, out

    def options(self, machine):
        options = {"style": self.pick(machine.styles), "unroll": self.pick([False, False, False, True, 2, 3])}
        shares = {"pipeline": 0.4, "regroup": 0.3, "per_call": 0.15, "state_in_memory": 0.1}
        options |= {name: True for name, share in shares.items() if self.chance(share)}
        options |= {
            "seed": self.pick([0, 0, self.seed % 100]),
            "effort": "best" if self.chance(0.005) else "list",
        }
        self.notes.append(f"compile(**{options})")
        return options

    def check(self):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about masks of whole words, which random constants can be
            machine = self.machine()
            trace, inputs, expected = getattr(self, self.kind)()
            program = machine.compile(trace, **self.options(machine))
            assert program.run(**inputs).output == expected, "wrong output"
            try:
                export.processor(machine, program.target.style)
            except ValueError:
                return
            if self.chance(0.3) and not program.options.per_call:
                same_when_read_back(program, 3 * trace.block_bytes * trace.interleave)
