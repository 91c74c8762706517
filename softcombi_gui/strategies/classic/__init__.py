"""The classic strategy: the model-assisted genetic algorithm of Valero (2010). Start at `strategy.py`."""
