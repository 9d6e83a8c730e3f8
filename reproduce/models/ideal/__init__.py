"""The idealised machine behind Clapp's critical paths."""
