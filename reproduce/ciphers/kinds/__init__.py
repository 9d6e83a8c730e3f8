"""The kinds of algorithm: classes that turn functions over words into a cipher, a hash or a kernel."""

from .algorithm import Algorithm  # noqa: F401
from .arguments import Argument, Kernel  # noqa: F401
from .authenticated import AEAD, MAC  # noqa: F401
from .cipher import BlockCipher, StreamCipher  # noqa: F401
from .hashes import Hash, Sponge  # noqa: F401
from .modes import Block, Function  # noqa: F401
