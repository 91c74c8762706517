"""File formats: bytes to cells, and back."""
