"""These tests need the designs and their tools. With DESIGNS=required, as in CI, a missing one fails them."""

import os

import pytest
from designs import missing


@pytest.fixture(autouse=True)
def tools():
    if names := missing():
        stop = pytest.fail if os.environ.get("DESIGNS") == "required" else pytest.skip
        stop(f"the RISC-V designs are not checked without {', '.join(names)}; see docs/machines-riscv.md")
