"""The kinds of algorithm: classes that turn functions over words into a cipher, a hash or a kernel."""

from .algorithm import Algorithm
from .arguments import Argument
from .authenticated import AEAD, MAC
from .block import BlockCipher
from .hashes import Hash, Sponge
from .kernel import Kernel
from .modes import Block, Function
from .stream import StreamCipher

__all__ = [
    "AEAD", "MAC", "Algorithm", "Argument", "Block", "BlockCipher", "Function", "Hash", "Kernel", "Sponge",
    "StreamCipher",
]  # fmt: skip
