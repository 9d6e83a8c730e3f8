"""The quick run. `make fuzz` is the long one."""

import pytest

from .configurations import Configuration

MENDED = 163, 593, 633, 3313  # a counter stepped after a loop; divisions of what a loop carries


@pytest.mark.parametrize("seed", [*range(60), *MENDED])
def test_a_random_cipher_on_a_random_machine(seed):
    """To see a failing one: cd tests; python -m fuzz --replay SEED"""
    Configuration(seed).check()


def test_a_wrong_meaning_is_noticed():
    configuration = Configuration(1)
    configuration.scopes[1]["rotl"] = configuration.scopes[1]["get"] = lambda *_: 1
    with pytest.raises(AssertionError, match="wrong output"):
        configuration.check()
