"""Benchmarks that drive the command line."""
