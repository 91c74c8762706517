"""Choosing the next generation. Start at `generation.py`; `registry.py` lists the strategies."""
