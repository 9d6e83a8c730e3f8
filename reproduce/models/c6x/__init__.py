"""TI's C62x and C64x."""
