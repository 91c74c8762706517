"""Ways to choose the next generation."""
