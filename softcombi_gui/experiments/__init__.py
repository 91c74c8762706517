"""Experiments, samples and results as plain data."""
