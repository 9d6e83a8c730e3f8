"""RISC-V: RV32IM and its extensions for cryptography, on the Ibex and CV32E40P cores."""
