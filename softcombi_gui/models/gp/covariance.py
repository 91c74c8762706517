"""The kernel: a constant, two rational-quadratic kernels with automatic relevance determination, and a linear one.

    k(x, x') = c + Σ v / (1 + |(x - x') / ℓ|²)² + (z / ℓ)·(z' / ℓ)

The sum is over a broad kernel for trends and a fine one for narrow peaks, each on feature columns of its own. z are the
columns of nuisances, hunches and related sources. Columns come in blocks that share a lengthscale ℓ, such as the
one-hot columns of a choice, and blocks come in groups that share a hierarchical prior. A block's "weight" is 1 / ℓ².

Rasmussen and Williams (2006), Gaussian Processes for Machine Learning, sections 4.2 and 5.1. Our ℓ is twice theirs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from softcombi_gui.arrays import Floats, Ints


class KernelTerm(IntEnum):
    """The terms of the kernel that have columns."""

    BROAD = 0
    FINE = 1
    LINEAR = 2  # a column's weight is the prior variance of its slope


class LengthscalePrior(NamedTuple):
    """For one group of blocks: log weight = log(median_weight) + a normal of the group's + a normal of the block's."""

    term: KernelTerm
    median_weight: float
    group_sd: float
    within_sd: float


@dataclass(frozen=True, eq=False)
class KernelStructure:
    """Which block each feature column belongs to, and which group each block."""

    groups: tuple[LengthscalePrior, ...]
    group_of: Ints  # for each block
    block_of: Ints  # for each column

    @classmethod
    def of(cls, groups: Sequence[LengthscalePrior], blocks: Sequence[Sequence[int]]) -> "KernelStructure":
        """From the groups in the order of their terms, and for each the widths of its blocks."""
        widths = [width for group in blocks for width in group]
        group_of = np.repeat(np.arange(len(blocks)), [len(group) for group in blocks])
        return cls(tuple(groups), group_of, np.repeat(np.arange(len(widths)), widths))

    @classmethod
    def plain(cls, columns: int) -> "KernelStructure":
        """A broad kernel alone, with a lengthscale for each column of about [0, 1]."""
        return cls.of([LengthscalePrior(KernelTerm.BROAD, 3 / columns, 1.5, 1.5)], [[1] * columns])

    def with_linear_columns(self, variances: Sequence[float]) -> "KernelStructure":
        """With more columns at the end, whose slopes have these prior variances."""
        groups = [LengthscalePrior(KernelTerm.LINEAR, variance, 0.0, 0.0) for variance in variances]
        new = np.arange(len(groups))
        return KernelStructure(
            (*self.groups, *groups),
            np.append(self.group_of, len(self.groups) + new),
            np.append(self.block_of, len(self.group_of) + new),
        )

    @cached_property
    def block_priors(self) -> Floats:
        """(3, blocks): the log of `median_weight`, `group_sd` and `within_sd`."""
        rows = [(np.log(group.median_weight), group.group_sd, group.within_sd) for group in self.groups]
        return np.asarray(np.reshape(rows, (-1, 3))[self.group_of].T)

    @cached_property
    def term_columns(self) -> list[slice]:
        """The columns of each `KernelTerm`."""
        terms = np.array([group.term for group in self.groups], int)[self.group_of[self.block_of]]
        return [slice(start, stop) for start, stop in pairwise(np.searchsorted(terms, range(len(KernelTerm) + 1)))]


@dataclass(frozen=True, eq=False)
class Covariance:
    """The kernel at given hyperparameters. Its methods take points already multiplied by `inverse_lengthscales`."""

    structure: KernelStructure
    inverse_lengthscales: Floats  # for each column
    output_variances: Floats  # of the broad and the fine kernel
    constant_variance: float  # of the unknown mean

    def between(self, left: Floats, right: Floats) -> Floats:
        """The (left, right) prior covariance."""
        *stationary, linear = self.structure.term_columns
        matrix = left[:, linear] @ right[:, linear].T
        matrix += self.constant_variance
        for columns, variance in zip(stationary, self.output_variances, strict=True):
            term = inverse_quadratic(left[:, columns], right[:, columns])
            term *= term
            term *= variance
            matrix += term
        return matrix

    def variance(self, points: Floats) -> Floats:
        """The diagonal of `between(points, points)`."""
        linear = points[:, self.structure.term_columns[KernelTerm.LINEAR]]
        return np.asarray(self.constant_variance + self.output_variances.sum() + squared_norms(linear))


def squared_norms(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


def inverse_quadratic(left: Floats, right: Floats) -> Floats:
    """1 / (1 + distance²) for each pair of rows. Its square is the rational-quadratic correlation with α = 2."""
    matrix = left @ (-2 * right.T)
    matrix += (1 + squared_norms(left))[:, None]
    matrix += squared_norms(right)
    return np.asarray(np.reciprocal(matrix, out=matrix))
