"""Serpent's S-boxes and their inverses as Boolean circuits; x0 and y0 are the lowest bits.

Printed by `python tests/serpent_search.py`: change the search, not this file.
"""

from reproduce.tracing import Word


def s0(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """15 gates, depth 5."""
    t1 = (x0 | x3) ^ x1
    t2 = x0 ^ x3
    t4 = (t2 & x1) ^ x0
    t5 = ~x3
    t7 = t5 ^ (t2 | x2)
    t8 = t2 ^ x2
    y3 = t1 ^ x2
    y2 = t1 ^ (t4 & t8)
    t10 = t7 | y3
    y1 = t10 ^ t4
    y0 = t10 ^ t8
    return y0, y1, y2, y3


def s1(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """16 gates, depth 5."""
    t0 = x2 ^ x3
    t1 = x0 ^ x1
    t2 = t1 | x3
    t4 = (t1 & x3) ^ x0
    t5 = ~x0
    t7 = t0 ^ (t5 | x1)
    t8 = t2 ^ t5
    t9 = t0 ^ t2
    t10 = t0 | t8
    t11 = t4 | t9
    y0 = t10 ^ t4
    y2 = t1 ^ t7
    y3 = t11 ^ t7
    y1 = t11 ^ t8
    return y0, y1, y2, y3


def s2(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """15 gates, depth 4."""
    t0 = x1 ^ x2
    t2 = (x0 & x2) ^ x3
    t4 = (x0 | x3) ^ x1
    t5 = t2 & x1
    t6 = t0 ^ x0
    y0 = t0 ^ t2
    y2 = t2 ^ (t4 & t6)
    t8 = t2 & t4
    y1 = t8 ^ (t4 | t6)
    y3 = ~t6 ^ t5
    return y0, y1, y2, y3


def s3(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """16 gates, depth 5."""
    t0 = x1 ^ x3
    t1 = x0 | x3
    t2 = x0 & x1
    t3 = t0 ^ x0
    t4 = t0 | t2
    t6 = t3 ^ (t2 | x2)
    t7 = t3 ^ t4
    t8 = t1 & x2
    t9 = t4 & x1
    t10 = t4 ^ t8
    y1 = t1 ^ t10
    y0 = (t10 & t6) ^ t7
    y3 = t6 ^ t8
    y2 = t6 ^ t9
    return y0, y1, y2, y3


def s4(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """17 gates, depth 4."""
    t0 = x0 | x3
    t2 = t0 ^ (x0 ^ x2)
    t3 = t0 ^ x2
    t4 = x2 | x3
    t5 = x0 ^ x3
    t6 = ~x1
    t8 = (t6 ^ x2) & x0
    t9 = t2 | x1
    t11 = (t5 ^ t6) & t4
    y0 = (t5 | t6) ^ t2
    y3 = t5 ^ t9
    y2 = t11 | t8
    y1 = t11 ^ t3
    return y0, y1, y2, y3


def s5(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """16 gates, depth 5."""
    t0 = ~x1
    t2 = (x0 & x1) ^ x2
    t3 = t0 ^ x3
    t4 = t3 ^ x0
    t5 = t3 | x2
    t6 = t2 ^ t3
    t7 = t0 & t6
    t8 = t4 & t5
    y2 = t7 | t8
    y3 = t2 ^ t8
    t9 = t6 | x3
    y0 = (t4 & x3) ^ t6
    y1 = ~t4 ^ t9
    return y0, y1, y2, y3


def s6(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """18 gates, depth 4."""
    t0 = x1 | x2
    t1 = x1 ^ x2
    t3 = t1 ^ (x0 | x3)
    t4 = x0 ^ x1
    t5 = ~x3
    t6 = t0 ^ t4
    t7 = t3 ^ x1
    t8 = t5 ^ x1
    t9 = t4 ^ t5
    t10 = t3 | t4
    y1 = t7 ^ t9
    t11 = t6 | t9
    t12 = t3 ^ t9
    t13 = t3 & t8
    y2 = t10 ^ t11
    y3 = t11 ^ t12
    y0 = t11 ^ t13
    return y0, y1, y2, y3


def s7(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """18 gates, depth 4."""
    t0 = x0 & x3
    t1 = x2 ^ x3
    t2 = x0 ^ x1
    t3 = ~x0
    t4 = t1 ^ x1
    t6 = t0 ^ (x1 & x2)
    t8 = t4 & (t0 ^ t3)
    t9 = t2 | t3
    t10 = t2 | x2
    t11 = t1 & t10
    t12 = t10 ^ x2
    t13 = t10 & t9
    y0 = t11 ^ t9
    y3 = t13 ^ t6
    y1 = t6 ^ t8
    y2 = t12 | t8
    return y0, y1, y2, y3


def inverse_s0(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """16 gates, depth 5."""
    t1 = (x0 | x1) ^ x2
    t2 = x0 ^ x1
    t3 = t2 ^ x3
    t4 = ~x3
    t5 = t2 & t4
    t7 = (t2 | t4) ^ x1
    t8 = t5 ^ x1
    y2 = t1 ^ t4
    t9 = t1 ^ t3
    t10 = t1 | t7
    y1 = t1 ^ (t8 & t9)
    y0 = t10 ^ t9
    y3 = t10 ^ t8
    return y0, y1, y2, y3


def inverse_s1(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """16 gates, depth 5."""
    t0 = x0 | x1
    t2 = t0 ^ (x0 & x3)
    t3 = x0 ^ x2
    t4 = ~x2
    t5 = x1 ^ x3
    y3 = t3 ^ (t5 & x3)
    t7 = t3 ^ t5
    t8 = t4 ^ t5
    y2 = t7 ^ (t2 | t4)
    t11 = (t2 ^ t8) | y3
    y0 = t11 ^ t2
    y1 = t11 ^ t8
    return y0, y1, y2, y3


def inverse_s2(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """16 gates, depth 5."""
    t0 = ~x2
    t2 = (x2 ^ x3) | x1
    t3 = x1 ^ x3
    t4 = x0 ^ x3
    y0 = t2 ^ t4
    t6 = t4 ^ (t0 | t3)
    t7 = t0 ^ t3
    t8 = t7 ^ x0
    t9 = t6 | y0
    t10 = t6 & y0
    y1 = t7 ^ t9
    y2 = t10 ^ t8
    y3 = (t8 & y0) ^ t9
    return y0, y1, y2, y3


def inverse_s3(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """17 gates, depth 5."""
    t1 = (x2 | x3) & x1
    t2 = x0 | x3
    t3 = t2 ^ x1
    t4 = t2 ^ x2
    t5 = x0 ^ x2
    t6 = x0 ^ x3
    t7 = t1 & x0
    y0 = t1 ^ t4
    y2 = t6 ^ (t3 & t4)
    t10 = (t5 | t6) ^ x1
    y3 = (t10 | t7) ^ x3
    y1 = (t10 & t3) ^ t5
    return y0, y1, y2, y3


def inverse_s4(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """17 gates, depth 6."""
    t0 = x1 | x3
    t1 = ~x1
    t2 = t0 & x0
    t4 = t1 ^ (x2 | x3)
    t5 = x2 & x3
    t6 = t1 ^ t5
    t7 = t2 | t5
    t8 = t2 ^ t4
    t9 = t4 | x0
    t10 = t6 & x0
    y1 = t6 ^ t9
    t11 = t8 ^ x3
    y0 = t10 ^ t8
    y2 = (t11 & y0) ^ t7
    y3 = ~t11
    return y0, y1, y2, y3


def inverse_s5(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """17 gates, depth 5."""
    t0 = x0 & x1
    t1 = t0 | x2
    t2 = t0 | x3
    t3 = x0 ^ x2
    t5 = t2 ^ (t3 & x1)
    t6 = t3 ^ x3
    t7 = x0 & x3
    t9 = t7 ^ ~x1
    y3 = t1 ^ t9
    t10 = t6 & t9
    t11 = t5 ^ x1
    y2 = t10 ^ t5
    y0 = t5 ^ x0
    y1 = t11 ^ (x0 & y3)
    return y0, y1, y2, y3


def inverse_s6(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """16 gates, depth 5."""
    t1 = ~x0 | x2
    t2 = x0 ^ x2
    t3 = x0 ^ x3
    t4 = x1 ^ x3
    t5 = t2 | t3
    t6 = t1 ^ t4
    t7 = t1 ^ t5
    t9 = (t4 ^ t5) & x1
    t10 = t2 ^ x1
    y2 = t10 ^ (t4 | t7)
    y1 = t2 ^ t6
    y0 = t6 ^ t9
    y3 = t7 ^ t9
    return y0, y1, y2, y3


def inverse_s7(x0: Word, x1: Word, x2: Word, x3: Word) -> tuple[Word, Word, Word, Word]:
    """17 gates, depth 6."""
    t0 = x0 ^ x2
    t1 = x2 | x3
    t2 = ~x3
    t4 = t1 ^ (x0 & x3)
    t6 = (t0 ^ t2) | x0
    t7 = t0 ^ x1
    t8 = t1 & t7
    y2 = t8 ^ (t4 | x1)
    t10 = t4 | t7
    t11 = t10 ^ t2
    y0 = t10 ^ t6
    y3 = (t11 & y2) ^ t4
    y1 = t11 ^ y2
    return y0, y1, y2, y3
