"""Legal moves on recipes, and the searchers built from them."""
