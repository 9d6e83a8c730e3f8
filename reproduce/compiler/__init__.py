"""From a trace to one machine's instructions, and their execution.

terms (simplify, form addresses) -> regroup -> covering -> selection -> the target's passes -> order
-> allocation (spilling, webs, scheduler) -> the target's frame -> code (link) -> executable -> executor
"""
