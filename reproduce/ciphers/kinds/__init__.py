"""The kinds of algorithm: classes that turn functions over words into a cipher or a hash."""

from .classes import BlockCipher, Hash, StreamCipher
from .modes import Block, Function

__all__ = ["Block", "BlockCipher", "Function", "Hash", "StreamCipher"]
