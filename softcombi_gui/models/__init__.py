"""Surrogate models: what the results say about recipes that nobody has run."""
