"""Related work: results from elsewhere, kept under their own names and matched to the design."""
