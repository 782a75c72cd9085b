"""Measures the figures of docs/validation.md through the command line."""
