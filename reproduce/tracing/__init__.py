"""Words, the language that ciphers are written in, and the traces that they leave."""

from .language import *
from .operations import MASK
from .routine import Body, Copier, Loop, Op, Operand, Routine
from .tape import Array, CipherError, Source
from .trace import Host, NativeHost, Trace
