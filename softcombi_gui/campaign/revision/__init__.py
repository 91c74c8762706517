"""Changing the design of a campaign that has data."""
