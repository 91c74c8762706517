"""Saved models, transfer from them, and training on a plain sheet."""
