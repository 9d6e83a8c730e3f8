"""DES and triple DES (FIPS 46-3): several ways of coding them."""
