"""From the cells of a sheet to the changes that they make in a campaign."""
