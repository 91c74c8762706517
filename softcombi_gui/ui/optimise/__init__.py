"""The Optimise panel: proposing, watching and reviewing the next generation."""
