"""From experiments to a sheet for the bench."""
