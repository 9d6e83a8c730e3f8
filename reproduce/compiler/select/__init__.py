"""Instruction selection: from a traced routine to a function in one machine's instructions."""
