"""Regressors with scikit-learn's interface, and uncertainty for those that have none."""
