"""Gaussian process regression, the default model."""
