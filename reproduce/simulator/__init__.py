"""Runs machine code and counts its cycles. It knows nothing of how the code was made."""
