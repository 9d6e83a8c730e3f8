"""The kinds of algorithm: classes that turn functions over words into a cipher or a hash."""

from .block import BlockCipher
from .hashes import Hash
from .modes import Block, Function
from .stream import StreamCipher

__all__ = ["Block", "BlockCipher", "Function", "Hash", "StreamCipher"]
