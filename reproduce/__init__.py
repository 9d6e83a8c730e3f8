"""Replications of four papers on how fast ciphers run on processors."""

from .ciphers import cipher
from .models import machine

__version__ = "1.0.0"
__all__ = ["cipher", "machine"]
