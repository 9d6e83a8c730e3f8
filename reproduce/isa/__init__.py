"""What a machine is: its instructions, registers, calling convention and parameters, and code for it."""

from .architecture import Architecture, Convention, Latency, Parameters, RegisterClass, Toolchain, defined_in
from .code import Code, Extent, Frame, Illegal, Line, Packet, Section
from .expression import TABLES_AT, Tree
from .instruction import ANY, Instruction, Rule
from .parser import Parser
