"""Critical paths and lower bounds of dataflow graphs.

A graph's nodes are numbered 0, 1, ... in an order that respects its edges. An edge's `latency` is the
least distance between two issues, and a node's `latency`, 1 unless given, the time until it is done.
"""

from .bounds import Bound, lower_bound
from .paths import critical_nodes, critical_path
