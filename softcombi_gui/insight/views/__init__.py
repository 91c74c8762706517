"""Each topic as words, plots and tables, for the window and the report alike."""
