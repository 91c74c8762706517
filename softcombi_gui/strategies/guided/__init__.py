"""The guided strategy: batch Bayesian optimisation."""
