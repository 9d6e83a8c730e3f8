"""Replications of four papers on how fast ciphers run on processors. Only the names here are public."""

from .ciphers import AEAD, MAC, Argument, BlockCipher, Hash, Kernel, Sponge, StreamCipher, cipher
from .compiler.select.own_instructions import instruction
from .models import machine
from .tools import timing as _timing  # noqa: F401 (it shows a call of assembled code in Jupyter)
from .tools.draw import save, timeline
from .tools.explain import explain
from .tools.sweep import sweep
from .tracing import language as _language
from .tracing.language import *  # noqa: F403

__version__ = "1.1.0"
__all__ = ["cipher", "machine", "instruction", "explain", "sweep", "timeline", "save"]
__all__ += ["BlockCipher", "StreamCipher", "Hash", "Sponge", "MAC", "AEAD", "Kernel", "Argument"]
__all__ += _language.__all__
