"""Checks by tools that must be built first; see docs/export.md."""
