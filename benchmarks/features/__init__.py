"""Times the features through Python, the command line and the window. `__main__.py` says how to run it."""
