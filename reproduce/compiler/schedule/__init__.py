"""Instruction scheduling: dependences, and the cycle and unit of each instruction."""
