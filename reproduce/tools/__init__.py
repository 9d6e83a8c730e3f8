"""What users run on their own ciphers and machines: explain, sweep, export, and pictures."""
