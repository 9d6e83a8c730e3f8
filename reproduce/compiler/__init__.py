"""The compiler: from a trace to one machine's code. Each routine goes through these in order.

select/                    simplify the trace and cover it with instructions, giving the SSA form of `ir`
Target.passes              the family's own passes, such as the C6x's choice of sides
schedule/pressure_order    order each block so that it needs few registers
allocate/spilling          spill until that order fits the register files
allocate/coalescing        meet the constraints on registers with copies, and coalesce the copies
schedule/blocks            list-schedule each block within the register limits
allocate/colouring         assign the registers
Target.finish              add the prologue and epilogue, NOPs and literal pools

`Machine.compile` is the way in, and gives a `Program`. `best` searches over the options.
"""

from .ir import Access, Block, Function, Node, Phi, Region, Value
from .machine import Machine
from .program import Program, Run
from .target import Headroom, Options, Target
