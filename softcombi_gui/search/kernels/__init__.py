"""Compiled moves on one recipe at a time. `search.moves` is their face."""
