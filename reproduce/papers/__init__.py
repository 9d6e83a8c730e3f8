"""What is computed for each paper, and for our own studies. Nothing here reads a published result.

A *case* is one thing that a paper measures. A *reading* is the conventions for all of its cases,
and the `readings.toml` in a paper's package states both of its readings in words.
"""
