"""Loading results, with a preview."""
