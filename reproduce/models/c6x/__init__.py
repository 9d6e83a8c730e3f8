"""TI's C62x and C64x, and the idealised machine behind Clapp's critical paths."""
