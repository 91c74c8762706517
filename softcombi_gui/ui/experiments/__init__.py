"""The Experiments panel: every recipe with its state and results."""
