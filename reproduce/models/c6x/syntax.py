"""A scheduled instruction as GNU as wants it: the assembler chooses neither units nor paths."""

from reproduce.isa.code import Line

from . import legality

# Most encodings let only the second source cross. These do the same with their sources exchanged.
MIRRORS = {"cmpltu": "cmpgtu", "mpylhu": "mpyhlu"} | {
    name: name for name in ("add", "and", "or", "xor", "cmpeq", "mpyu")
}


def assembly(line: Line) -> str:
    """With its unit, and with operands in the order that the unit's encoding has them."""
    name, operands, syntax = legality.mnemonic(line.instruction), dict(line.operands), line.instruction.syntax
    if not line.resources:
        return syntax
    unit = "." + line.resources[0] + "".join(r if r[0] == "T" else "X" for r in line.resources[2:])
    if legality.crossed(line) == ["a"] and "b" in operands and name in MIRRORS:
        operands["a"], operands["b"] = operands["b"], operands["a"]
        syntax, name = syntax.replace(name, MIRRORS[name], 1), MIRRORS[name]
    if name == "add" and unit[1] == "D" and line.instruction.immediates:
        syntax = "add {a}, {n}, {d}"
    return (
        syntax.replace(f"{name} ", f"{name} {unit} ", 1)
        .format(**operands)
        .replace(f"*+{operands.get('p')}(-", f"*-{operands.get('p')}(")
    )
