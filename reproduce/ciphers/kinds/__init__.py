"""The kinds of algorithm: classes that turn functions over words into a cipher, a hash or a kernel."""

from .algorithm import Algorithm
from .arguments import Argument, Kernel
from .authenticated import AEAD, MAC
from .cipher import BlockCipher, StreamCipher
from .hashes import Hash, Sponge
from .modes import Block, Function, Tagged
