"""Analog Devices' Blackfin, with the ten-stage core of the BF53x, running from L1 memory."""
