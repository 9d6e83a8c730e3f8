"""Random ciphers on random machines, compared with plain Python integers. See `python -m fuzz --help`."""
