"""The open campaign and the worker threads."""
