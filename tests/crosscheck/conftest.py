"""With CROSSCHECK=build, as `make crosscheck` sets it, missing tools are built and every check runs."""

import os
import subprocess
from pathlib import Path

import pytest
from gnu_tools import BUILT


@pytest.fixture(scope="package", autouse=True)
def built_tools():
    if os.environ.get("CROSSCHECK") == "build":
        script = Path(__file__).with_name("build_tools.sh")
        done = subprocess.run(["sh", script, BUILT], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if done.returncode:
            pytest.exit(done.stderr[-2000:].decode(errors="replace"), 1)
    elif not all((BUILT / "bin" / name).exists() for name in ("tic6x-elf-as", "bfin-elf-as", "bfin-elf-run")):
        pytest.skip("the C6x and Blackfin tools are not built; run make crosscheck")
