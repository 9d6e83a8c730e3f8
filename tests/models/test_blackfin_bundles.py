"""The bundle checker, on what GNU as accepts and on what it or the manual forbids."""

import pytest

from reproduce.models.blackfin.legality import fault


@pytest.mark.parametrize(
    "bundle",
    [
        "R7 = R7 + R1 (NS) || R1 = [I0++] || NOP;",
        "MNOP || R0 = [P0 + 60] || [I1--] = R2",
        "R0 = R1 << 5 || R2 = B[P0++] (Z) || R3.L = W[I2++]",
        "R0 = ALIGN8 (R1, R1) || W[P0 + 30] = R2 || R3 = [I0]",
        "R4 = EXTRACT (R5, R3.L) (Z) || [SP + 0] = P0 || NOP",
        "R5 = (A1 += R6.H * R1.H), R4 = (A0 += R6.L * R1.L) (IS) || P0 = [SP + 4] || NOP",
        "A1 -= R6.H * R1.H, A0 -= R6.L * R1.L (IS) || [P3++] = R4 || NOP",
    ],
)
def test_legal(bundle):
    assert fault(bundle) == ""


@pytest.mark.parametrize(
    "head",
    [
        *("R0 = R1 ^ R2", "R0 = R1 & R2", "R0 = R1 | R2", "R0 = ~R1", "R0 = R1 + R2", "R0 = R1 - R2"),
        *("R0 += 1", "R0 = R1", "P0 = R1", "R0 = 5 (X)", "R0.L = 300", "R0 <<= 2", "R0 >>= R1"),
        *("R0 = R1.B (Z)", "R0 = R1.L (Z)", "R0 = (R0 + R1) << 2", "P0 = P1 + (P2 << 2)", "R0 *= R1"),
        *("CC = BITTST (R0, 1)", "CC = R0 == R1", "IF CC R0 = R1", "R0 = [P1 + 400]", "RTS"),
        "R4 = (A1 += R6.H * R1.H), R5 = (A0 += R6.L * R1.L) (IS)",
        "R3 = (A1 += R6.H * R1.H), R0 = (A0 += R6.L * R1.L) (IS)",
    ],
)
def test_what_cannot_head_a_bundle(head):
    assert fault(f"{head} || R7 = [I0++] || NOP") == f"{head} cannot head a bundle"


@pytest.mark.parametrize(
    "slot",
    [
        *("R3 = R4 + R5 (NS)", "R3 = R4 ^ R5", "R3 = R4 << 1", "R1 = [R1]", "R3 = [P0 + P1]"),
        *("R3 = [P0 + 64]", "R3 = [P0 + -4]", "R3 = [P0 + 2]", "R3 = W[P0 + 32] (Z)", "R3 = B[P0 + 1] (Z)"),
        *("R3 = [I0 + 4]", "R3 = B[I0] (Z)", "P0 = [I0]", "P0 = B[P1] (Z)"),
    ],
)
def test_what_fits_no_slot(slot):
    for bundle in f"MNOP || {slot} || NOP", f"MNOP || NOP || {slot}":
        assert fault(bundle) == f"{slot} is no 16-bit load or store"


@pytest.mark.parametrize(
    ("bundle", "words"),
    [
        ("MNOP || R0 = [P0] || R1 = [P1]", "index register"),
        ("MNOP || [P0] = R0 || [I0] = R1", "one store"),
        ("MNOP || [I0] = R0 || [I1] = R1", "one store"),
        ("R0 = R1 + R2 (NS) || R0 = [P0] || NOP", "written twice"),
        ("MNOP || R0 = [P0] || R0 = [I0]", "written twice"),
        ("MNOP || R0 = [I0++] || R1 = [I0++]", "written twice"),
        ("R5 = (A1 += R6.H * R1.H), R4 = (A0 += R6.L * R1.L) (IS) || R4 = [P0] || NOP", "written twice"),
        ("R0 = R1 + R2 (NS) || [P0] = R0 || NOP", "stored and written"),
        ("MNOP || R0 = [P0] || [I0] = R0", "stored and written"),
        ("R0 = R1 >> 3 || [SP + 0] = P1 || NOP", "05000074"),
        ("R0 = R1 + R2 (NS) || R3 = [P0]", "two 16-bit"),
        ("MNOP || R0 = [P0] || R1 = [I0] || R2 = [I1]", "two 16-bit"),
    ],
)
def test_what_does_not_go_together(bundle, words):
    assert words in fault(bundle)
