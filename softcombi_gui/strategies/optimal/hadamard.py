"""Hadamard matrices, whose columns are the two-level orthogonal designs of Plackett and Burman (1946)."""

import numpy as np
from scipy.linalg import circulant

from softcombi_gui.arrays import Ints


def hadamard(order: int) -> Ints | None:
    """One with a first column of ones, by doubling or by Paley's construction; None where neither gives one.

    The second half of a doubled matrix is a foldover, in which no main effect is confounded with an interaction.
    """
    if order == 1:
        return np.ones((1, 1), int)
    if order % 2 == 0 and (half := hadamard(order // 2)) is not None:
        return np.block([[half, half], [half, -half]])
    prime = order - 1
    if order % 4 or any(prime % divisor == 0 for divisor in range(2, prime)):
        return None
    signs = np.where(np.isin(np.arange(prime), np.arange(prime) ** 2 % prime), 1, -1)
    return np.column_stack([np.ones(order, int), np.vstack([circulant(signs), -np.ones(prime, int)])])
