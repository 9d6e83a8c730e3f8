"""Bassalee's section 4.3.1 on words: one table of 256 4-byte entries. That is Atasu's V2."""

from .v2 import CIPHER

__all__ = ["CIPHER"]
