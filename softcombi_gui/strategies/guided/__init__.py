"""The guided strategy: batch Bayesian optimisation. Start at `strategy.py`."""
