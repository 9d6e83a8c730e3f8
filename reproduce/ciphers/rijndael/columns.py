"""The rounds of Rijndael on a state of four words, for any way of computing one column.

`column(k, a, b, c, d)` gives a new column from its round key and from the four old columns that
supply its rows 0 to 3, so ShiftRows is only the order of the arguments.
"""

from reproduce.tracing import Memory, loop

from ..kinds import Block, Function


def encryption(column: Function, last_column: Function) -> Function:
    """The cipher. `last_column` serves the last round, which has no MixColumns."""

    def encrypt(K: Memory, block: Block) -> Block:
        last = len(K) - 4
        a, b, c, d = block[0] ^ K[0], block[1] ^ K[1], block[2] ^ K[2], block[3] ^ K[3]
        for i in loop(last // 4 - 1):
            a, b, c, d = (
                column(K[4 * i + 4], a, b, c, d),
                column(K[4 * i + 5], b, c, d, a),
                column(K[4 * i + 6], c, d, a, b),
                column(K[4 * i + 7], d, a, b, c),
            )
        return (
            last_column(K[last], a, b, c, d),
            last_column(K[last + 1], b, c, d, a),
            last_column(K[last + 2], c, d, a, b),
            last_column(K[last + 3], d, a, b, c),
        )

    return encrypt


def decryption(column: Function, last_column: Function) -> Function:
    """The inverse cipher: the round keys go backwards, and the rows shift the other way."""

    def decrypt(K: Memory, block: Block) -> Block:
        top = len(K) - 4
        a, b, c, d = block[0] ^ K[top], block[1] ^ K[top + 1], block[2] ^ K[top + 2], block[3] ^ K[top + 3]
        for i in loop(top // 4 - 1):
            a, b, c, d = (
                column(K[top - 4 - 4 * i], a, d, c, b),
                column(K[top - 3 - 4 * i], b, a, d, c),
                column(K[top - 2 - 4 * i], c, b, a, d),
                column(K[top - 1 - 4 * i], d, c, b, a),
            )
        return (
            last_column(K[0], a, d, c, b),
            last_column(K[1], b, a, d, c),
            last_column(K[2], c, b, a, d),
            last_column(K[3], d, c, b, a),
        )

    return decrypt
