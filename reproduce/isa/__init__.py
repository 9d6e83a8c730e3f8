"""What a machine is: its instructions, registers, calling convention and parameters, and code for it."""
