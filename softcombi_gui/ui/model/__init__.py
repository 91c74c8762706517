"""The Model panel: build and test a model, search for one, and learn from related work."""
