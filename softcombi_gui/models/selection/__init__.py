"""Model selection: cross-validation, and successive halving over a grid of candidates."""
