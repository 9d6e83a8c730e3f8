"""Rijndael with the 128-bit block (FIPS 197): one module for each way of coding it."""
