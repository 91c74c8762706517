"""From a spreadsheet with no design to a suggested one: the role of each column, mixtures, ranges and an aim."""
