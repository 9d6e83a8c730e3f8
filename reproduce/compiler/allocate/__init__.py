"""Register allocation: spilling, coalescing and colouring."""
