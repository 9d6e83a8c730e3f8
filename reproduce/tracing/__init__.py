"""Words, the language that ciphers are written in, and the traces that they leave."""

from .language import *  # noqa: F403
from .tape import Array, CipherError  # noqa: F401
from .trace import Host, NativeHost, Trace  # noqa: F401
