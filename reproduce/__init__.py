"""Replications of four papers on how fast ciphers run on processors."""

__version__ = "1.0.0"
