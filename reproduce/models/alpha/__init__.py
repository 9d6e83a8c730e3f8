"""The Alphas of Burke, McDonald and Austin, with and without their instructions for ciphers."""
