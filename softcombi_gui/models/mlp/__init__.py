"""Multilayer perceptrons: training, ensembles and transfer learning."""
