"""Timing models: each turns a stream of executed instructions into cycles and their causes."""
