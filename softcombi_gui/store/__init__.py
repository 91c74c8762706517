"""The campaign database."""
