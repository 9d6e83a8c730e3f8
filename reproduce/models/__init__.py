"""The machines: for each family an instruction set, its machine files and a timing model."""

from .files import MACHINES, machine
