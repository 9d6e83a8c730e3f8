"""Rijndael with the 128-bit block (FIPS 197): several ways of coding it."""
