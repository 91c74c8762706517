"""Event sourcing: the stored actions, and the state that replaying them gives."""
