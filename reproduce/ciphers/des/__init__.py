"""DES and triple DES (FIPS 46-3): one module for each way of coding them."""
