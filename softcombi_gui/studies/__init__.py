"""Case studies outside catalysis, on the same engine."""
