"""ARMv4, as in the StrongARM SA-1110."""
