"""What a single column holds, and what part of a design it would make."""
