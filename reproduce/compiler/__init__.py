"""From a trace to one machine's instructions, and their execution.

terms (simplify, form addresses) -> regroup -> selection -> the target's passes -> order -> spilling
-> webs (coalesce) -> scheduler -> webs (colour) -> the target's frame -> code (link) -> executor
"""
