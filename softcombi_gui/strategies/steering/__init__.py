"""What a chemist may ask of one generation, beyond what the design asks of all."""
