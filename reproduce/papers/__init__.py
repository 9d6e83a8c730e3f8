"""One package for each paper: its conventions, experiments and claims. None reads a published result."""
