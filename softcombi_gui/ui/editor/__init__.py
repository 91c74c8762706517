"""The encoding editor: a design as a tree, with its rules, responses and objectives."""
