"""What may be varied: the design tree, its XML form, its rules and its compiled form."""
