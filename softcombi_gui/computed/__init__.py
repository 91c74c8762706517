"""Optimising a function that is computed rather than measured."""
